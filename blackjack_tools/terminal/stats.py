"""`blackjack stats`: one profile's figures, or the leaderboard."""

import difflib
from collections.abc import Mapping

from blackjack_helpers.errors import UserError
from blackjack_helpers.game.record import GAMES_FOR_A_RANK, Record
from blackjack_tools.terminal.profiles import clean_name, load_records, store_path


def show_stats(name: str | None) -> None:
    records = load_records(store_path())
    if name is None:
        print(leaderboard(records) if records else "There are no profiles yet. Start one with: blackjack play")
        return
    name = clean_name(name)
    if name not in records:
        close = difflib.get_close_matches(name, records, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "To list the profiles, run: blackjack stats"
        raise UserError(f"There is no profile named {name!r}. {advice}")
    print(profile(name, records[name]))


def profile(name: str, record: Record) -> str:
    labelled = {"Name": name} | _figures(record)
    labelled["Rank"] = record.rank or f"- (starts at {GAMES_FOR_A_RANK} games)"
    return "\n".join(f"{label}: {figure}" for label, figure in labelled.items())


def leaderboard(records: Mapping[str, Record]) -> str:
    """The leaderboard's lines. Names stand last, so that a long or wide one pushes no column aside."""
    labels = list(_figures(Record()))
    rows = [["#", *labels, "Name"]]
    for place, name in enumerate(sorted(records, key=lambda name: (_standing(records[name]), name)), start=1):
        rows.append([str(place), *_figures(records[name]).values(), name])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    return "\n".join("  ".join([*map(str.rjust, row, widths), row[-1]]) for row in rows)


def _standing(record: Record) -> tuple[bool, float, int]:
    """The order on the leaderboard: ranked players first, then the better ratio, then more games."""
    unbeaten = float("inf") if record.wins else 0.0
    return record.rank is None, -(unbeaten if record.ratio is None else record.ratio), -record.games


def _figures(record: Record) -> dict[str, str]:
    # Rounded down, so that 0.799 does not show as the 0.80 that earns an A.
    ratio = f"{100 * record.wins // record.losses / 100:.2f}" if record.losses else "-"
    counts = {label.capitalize(): str(count) for label, count in record._asdict().items()}
    return {"Games": str(record.games), **counts, "Ratio": ratio, "Rank": record.rank or "-"}
