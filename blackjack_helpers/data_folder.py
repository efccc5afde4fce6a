import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Where this user's profiles and chips are kept."""
    home = os.environ.get("BLACKJACK_HOME") or platformdirs.user_data_dir("blackjack-course", appauthor=False)
    return Path(home).expanduser()
