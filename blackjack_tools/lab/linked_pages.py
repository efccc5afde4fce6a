"""Lets a link in a report open its feedback page in JupyterLab."""

from jupyter_server.base.handlers import AuthenticatedFileHandler


class LinkedPages(AuthenticatedFileHandler):
    def check_xsrf_cookie(self) -> None:
        """A link in a shown page carries the login, but not the proof of where it was that Jupyter also wants.

        That proof keeps another site from reading a file as its script or picture. It cannot read a page that opens.
        """
        if not (self.request.path.endswith(".html") and self.request.headers.get("Sec-Fetch-Mode") == "navigate"):
            super().check_xsrf_cookie()
