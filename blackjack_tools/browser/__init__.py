"""What runs only on the course's website, where Python is Pyodide."""
