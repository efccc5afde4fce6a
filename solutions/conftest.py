def pytest_collectstart(collector):
    """nbval compares the text of each output. Its HTML says the same, and the browser tests look at that."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
