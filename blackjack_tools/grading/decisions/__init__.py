"""What the instructor has decided. A flag, a sheet or Formgrader makes a decision, and it stays until withdrawn."""
