"""What Moodle's grading worksheet says of a submission. Its Status is phrases joined by ' - ', in any language."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.times import parse_time

# English, German, French, Spanish, Portuguese, Italian and Dutch
NO = {"no", "nein", "non", "não", "nee"}
NOTHING_SENT = re.compile(r"(no|keine|pas de|sin|nenhum|nessun|geen)", re.IGNORECASE)
UNITS = {
    r"year|jahr|an|año|jaar|jaren": timedelta(days=365),
    r"day|tag|jour|d[ií]a|giorn|dag": timedelta(days=1),
    r"hour|stunde|heure|h?or[ae]|uur|uren": timedelta(hours=1),
    r"min": timedelta(minutes=1),
    r"se[ckg]|s\b": timedelta(seconds=1),
}


@dataclass(frozen=True)
class Status:
    """The cells of one row, which are read only when asked for."""

    text: str
    modified: str = ""
    can_be_changed: str = ""

    @property
    def is_locked(self) -> bool:
        return self.can_be_changed.casefold() in NO

    @property
    def has_work(self) -> bool:
        return bool(self.text) and not NOTHING_SENT.match(self.text)

    @property
    def is_draft(self) -> bool:
        """Whether it is only a draft. Translations keep the brackets of 'Draft (not submitted)'."""
        return bool(re.search(r"^draft|[(（]", self._phrases[0], re.IGNORECASE))

    @property
    def is_late(self) -> bool:
        return bool(self._lateness)

    @property
    def late_by(self) -> timedelta | None:
        """How late it is. None where it is not late, or says so in another language."""
        total = timedelta()
        for number, word in re.findall(r"(\d+)\s*([^\d\s]*)", self._lateness):
            unit = next((span for name, span in UNITS.items() if re.match(name, word, re.IGNORECASE)), None)
            if unit is None:
                return None
            total += int(number) * unit
        return total or None

    @cached_property
    def time(self) -> datetime | None:
        """When it came, without a zone. None where Moodle has granted an extension, which only it allows for."""
        if not any(map(_has_date, self._phrases)):
            with suppress(UserError):
                return parse_time(self.modified, UTC).replace(second=0, tzinfo=None)
        return None

    @property
    def extension(self) -> datetime | None:
        """When an extension that Moodle has granted ends, without a zone."""
        for phrase in filter(_has_date, self._phrases):
            with suppress(UserError):
                return parse_time(re.split(r":\s", phrase)[-1], UTC).replace(tzinfo=None)
        return None

    @property
    def _phrases(self) -> list[str]:
        return self.text.split(" - ")

    @property
    def _lateness(self) -> str:
        spans = (phrase for phrase in self._phrases if re.search(r"\d", phrase) and not _has_date(phrase))
        return next((phrase for phrase in spans if not phrase.endswith("early")), "")


def _has_date(phrase: str) -> bool:
    return bool(re.search(r"\d{4}|\d:\d\d", phrase))
