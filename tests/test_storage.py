import pytest

from blackjack_helpers.errors import UserError
from blackjack_helpers.storage import replace_file


def test_a_file_is_replaced_whole_and_no_draft_is_left(tmp_path):
    path = tmp_path / "new" / "file"
    for data in (b"the first", b"next"):
        replace_file(path, data)
    with pytest.raises(UserError, match="Cannot write"):
        replace_file(path.parent, b"a folder is in the way")
    assert path.read_bytes() == b"next"
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]
