"""Data in; HTML, SVG or text out. Whatever a student wrote is escaped here."""
