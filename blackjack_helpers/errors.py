class UserError(Exception):
    """A problem that the user can put right. The command line prints its message and no traceback."""
