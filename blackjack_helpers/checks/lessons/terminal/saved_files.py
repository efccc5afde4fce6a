"""Functions that save profiles as JSON and load them again. They run in a scratch folder: see runner/scratch.py."""

import json
from pathlib import Path
from typing import Any

from blackjack_helpers.checks.call import Call, FailedCall, same
from blackjack_helpers.checks.lesson import Function, Kind, Mistake

VERSION = 1


def start_with(path: str, text: str | None) -> None:
    """Leave this one file in the scratch folder, or none."""
    for old in filter(Path.is_file, Path().iterdir()):
        old.unlink()
    if text is not None:
        Path(path).write_bytes(text.encode())


def close_files(call: Call) -> Call:
    """Closes forgotten files, as Python would when the function ends. A run keeps the function's variables."""
    for value in call.run.variables.values():
        if hasattr(value, "detach") and hasattr(value, "close"):
            value.close()
    return call


def file_text(profiles: Any) -> str:
    return json.dumps({"version": VERSION, "profiles": profiles}, ensure_ascii=False)


def parsed(text: str | bytes) -> Any:
    """What the text holds, or None if it is not JSON in UTF-8."""
    try:
        return json.loads(text)
    except ValueError:
        return None


def contents(path: str) -> bytes:
    return Path(path).read_bytes() if Path(path).is_file() else b""


def working_save(profiles: Any, path: str) -> None:
    Path(path).write_bytes(file_text(profiles).encode())


def working_load(path: str) -> Any:
    return json.loads(contents(path) or file_text({}))["profiles"]


def path_ignored(call: FailedCall) -> str | None:
    path = call.before[-1]
    if call.raised(FileNotFoundError):
        opened = [Path(str(getattr(call.run.error, "filename", ""))).name]
    else:
        opened = [file.name for file in Path().iterdir()]
    if opened and path not in opened:
        return f"It opened {opened[0]!r}, but was asked for {path!r}. Which parameter holds the file's name?"
    return None


def garbles_accents(call: FailedCall) -> bool:
    garbled = call.problem == Kind.RESULT and "Ã" in repr(call.result)
    return garbled or call.problem == "encoding" or call.raised(UnicodeError)


def holds_json_as_a_string(call: FailedCall) -> bool:
    held = parsed(call.came)
    return isinstance(held, str) or (isinstance(held, dict) and isinstance(held.get("profiles"), str))


def raises_its_own_value_error(call: FailedCall) -> bool:
    place = call.run.place
    return type(call.run.error) is ValueError and place is not None and place.text().startswith("raise")


def laid_out_differently(call: FailedCall) -> str | None:
    if call.problem == "file" and isinstance(held := parsed(call.came), dict):
        if held.keys() != {"version", "profiles"}:
            return "The file needs just two keys, 'version' and 'profiles'. Compare yours, letter by letter."
        if not same(held["version"], VERSION):
            return "The version should be the whole number 1. Look at what you store, and for quotes around it."
    return None


EITHER_WAY: list[Function] = [
    Mistake("json_not_imported", raises=(NameError, "'json'"),
            say="Python does not know `json` yet. Put `import json` back at the top of this cell, and run it."),
    Mistake("text_and_file_mixed_up",
            raises=(Exception, "no attribute 'read'", "no attribute 'write'", "JSON object must be",
                    "dumps() takes", "argument: 'fp'"),
            say="`dumps` and `loads` work with text, and `dump` and `load` with an open file. Which do you have here?"),
    path_ignored,
    Mistake("encoding_not_named", when=garbles_accents,
            say="The accents went wrong. The check opens files as Windows does, so that your game works there too. "
                "Does your `open` name UTF-8 as its encoding?"),
]  # fmt: skip
SAVING_MISTAKES: list[Function] = [
    *EITHER_WAY,
    Mistake("opened_the_wrong_way",
            when=lambda call: call.raised(OSError, "not writable")
                or isinstance(call.run.error, FileNotFoundError | FileExistsError),
            say="Saving must work whether or not the file is there yet. Look at the letter that you give to `open`."),
    Mistake("added_to_the_old_file", on="old text",
            say="The file's old text is still there. Which letter makes `open` replace a file?"),
    Mistake("not_turned_into_json",
            when=lambda call: call.raised(TypeError, "write() argument")
                or (call.problem == "file" and call.came.startswith("{'")),
            say="A file takes text, and `str` does not make JSON. Which function of `json` does?"),
    Mistake("nothing_written", on="file", when=lambda call: not call.came,
            say="`json.dumps` only makes the text. Which of your lines writes it to the file?"),
    Mistake("turned_into_json_twice", on="file", when=holds_json_as_a_string,
            say="A whole dictionary was saved as one string. Count your calls to `json`: one is enough."),
    Mistake("version_left_out", on="file", when=lambda call: same(parsed(call.came), call.before[0]),
            say="The file holds the profiles alone. Look at the example: what is around them?"),
    laid_out_differently,
]  # fmt: skip
LOADING_MISTAKES: list[Function] = [
    *EITHER_WAY,
    Mistake("missing_file_not_caught", raises=FileNotFoundError,
            say="A new player has no file yet. Is the `open` inside a `try`, and which error does your `except` name?"),
    Mistake("file_changed_by_loading",
            when=lambda call: call.problem == "changed" or call.raised(OSError, "not readable"),
            say="Loading should only read. `'w'` empties a file as it opens it, so look at what you give to `open`."),
    Mistake("text_not_parsed",
            when=lambda call: call.raised(TypeError, "string indices")
                or (call.problem == Kind.RESULT and str(call.result).startswith('{"')),
            say="What a file gives you is still text. Which function of `json` turns it into a dictionary?"),
    Mistake("whole_file_returned", on=Kind.RESULT,
            when=lambda call: isinstance(call.result, dict) and "version" in call.result,
            say="That is the whole file, version and all. Which part of it does the caller want?"),
    Mistake("saved_profiles_not_found", on=Kind.RESULT, when=lambda call: call.result == {},
            say="The file is there and is good. Do you open `path`? Does an `except` with no name hide some other "
                "error?"),
    Mistake("missing_file_misreported", on=Kind.RESULT, when=lambda call: not contents(call.before[0]),
            say="With no file there are no profiles yet. Look at what your code returns in that case."),
    Mistake("good_file_refused", raises=json.JSONDecodeError,
            say="The file holds good JSON. Is `json.loads` given its text, and not its name? A file can be read once."),
    Mistake("good_file_refused", on=Kind.ERROR, when=raises_its_own_value_error,
            say="This file's version is the number 1. Look at the test above your `raise`."),
    Mistake("bad_file_accepted", on="accepted", when=lambda call: call.run.returned and parsed(call.came) is None,
            say="The error from `json` was caught. Your `except` should name only the error for a missing file."),
    Mistake("bad_file_accepted", on="accepted", when=lambda call: call.run.returned,
            say="Is the version compared with 1, and does a `raise` follow that no `except` of yours catches?"),
]  # fmt: skip
