"""Writes paths into a command that someone will paste into a terminal."""

import re
import shlex
import sys
from os import PathLike

BARE = re.compile(r"[\w.:/-]*")
# Without these, sh, PowerShell and cmd all read double quotes alike.
SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'[$`"“”„]')
POWERSHELLS_SINGLE_QUOTES = re.compile("['‘’‚‛]")


def quoted(path: str | PathLike[str]) -> str:
    """One argument. Where the shells of Windows disagree, it suits PowerShell, which is JupyterLab's terminal there."""
    text = str(path)
    if sys.platform == "win32":
        if SPECIAL_IN_DOUBLE_QUOTES.search(text):
            return "'" + POWERSHELLS_SINGLE_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
        return _in_double_quotes(text)
    if SPECIAL_IN_DOUBLE_QUOTES.search(text) or "!" in text or "\\" in text:
        return shlex.quote(text)
    return _in_double_quotes(text)


def command_line(program: str, argument: str | PathLike[str]) -> str:
    """A command to paste. PowerShell takes a line that starts with a quote for a string, so cmd may get its own."""
    if sys.platform != "win32":
        return f"{'/'.join(map(quoted, program.split('/')))} {quoted(argument)}"
    is_bare = BARE.fullmatch(program.replace("\\", "/"))
    for_powershell = f"{program if is_bare else '& ' + quoted(program)} {quoted(argument)}"
    for_cmd = f"{program if is_bare else _in_double_quotes(program)} {_in_double_quotes(str(argument))}"
    if for_powershell == for_cmd:
        return for_cmd
    return f"{for_powershell}\nThat is for PowerShell and JupyterLab's Terminal. In Command Prompt, run: {for_cmd}"


def _in_double_quotes(text: str) -> str:
    return text if BARE.fullmatch(text) else f'"{text}"'
