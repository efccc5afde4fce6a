"""The course as a static JupyterLite site."""
