class UserError(Exception):
    """A problem that the user can put right. The command line prints its message and no traceback."""


class BadValue(ValueError):
    """The game was given a value that makes no sense. A notebook shows the message and none of our frames."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
