import pytest

from blackjack_tools.terminal.profiles import store_path


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_HOME", str(tmp_path / "new folder"))
    return store_path()
