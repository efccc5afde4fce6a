"""The panels of `practice` and `quiz`."""

from collections.abc import Mapping, Sequence
from html import escape

from blackjack_helpers.pictures.arrows import memory_svg
from blackjack_helpers.pictures.memory import Memory
from blackjack_helpers.pictures.panel import panel, preformatted, prose


def _numbered(program: str) -> str:
    return "\n".join(f"{number:2}  {line}".rstrip() for number, line in enumerate(program.split("\n"), start=1))


def puzzle_html(number: int, program: str) -> str:
    return panel(f"<p><strong>Question {number}.</strong> What does this print?</p>{preformatted(_numbered(program))}")


def question_html(number: int, code: str, elsewhere: str, call: str, words: str) -> str:
    more = f"<details><summary>What it uses from elsewhere</summary><div>{preformatted(elsewhere)}</div></details>"
    return panel(
        f"<p><strong>Question {number}.</strong> Here is your code.</p>{preformatted(code)}{elsewhere and more}"
        f"<p>It is called like this.</p>{preformatted(call)}<p>{prose(words)}</p>"
    )


def reply_html(is_right: bool, words: Sequence[str], memory: Memory | None = None) -> str:
    first, *others = words
    sign, kind = ("✓", "bj-passed") if is_right else ("✗", "bj-failing")
    said = f"<p><strong>{sign}</strong> {prose(first)}</p>" + "".join(f"<p>{prose(each)}</p>" for each in others)
    return panel(f'<div role="status">{said}</div>{memory_svg(memory) if memory else ""}', kind)


def standing_html(opening: str, topics: Mapping[str, Sequence[str]]) -> str:
    lists = (
        f"<p><strong>{escape(heading)}</strong></p><ul>{''.join(f'<li>{prose(it)}</li>' for it in items)}</ul>"
        for heading, items in topics.items()
        if items
    )
    return panel(f'<p role="status">{prose(opening)}</p>{"".join(lists)}')
