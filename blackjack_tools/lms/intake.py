"""Turns whatever the instructor was handed into one submission per student."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.files import File, Unreadable, files_in_folder, files_in_zip, name_on_disk
from blackjack_tools.lms.owners import (
    BLACKBOARD,
    BRIGHTSPACE,
    MOODLE,
    TIMESTAMP,
    Claim,
    claim_files,
    is_named_for,
    is_notebook,
)
from blackjack_tools.lms.people import Person, student_ids
from blackjack_tools.lms.times import parse_time
from blackjack_tools.text import decode

MOST_IN_ONE_FOLDER = 4  # more copies of the lesson than this suggest a folder of several students

WorkIn = Callable[[bytes], int | None]
"""How many answers a notebook has begun, or None if it is not of the lesson."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """One notebook that a student handed in."""

    file: File
    time: datetime | None = None  # has no zone where the LMS gives none
    marked_late: bool | None = None  # Canvas's own verdict
    upload: int = 0


@dataclass(frozen=True, slots=True)
class Submission:
    """A student's attempts, oldest first, or else the problem that leaves nothing to grade."""

    person: Person
    attempts: tuple[Attempt, ...]
    problem: str = ""
    notes: tuple[str, ...] = ()


def read_submissions(
    source: Path, lesson: str, work_in: WorkIn = lambda _: 0, student: str | None = None
) -> list[Submission]:
    """One submission per student, in order of id. `student` names the owner of a single late file."""
    return _submissions(_claims(source, lesson), source, lesson, work_in, student)


def read_collected(folders: Mapping[str, Path], source: Path, lesson: str, work_in: WorkIn) -> list[Submission]:
    """As `read_submissions`, where each student's folder is known."""
    claims = []
    for student, folder in folders.items():
        for file in [File((), folder, is_folder=True), *files_in_folder(folder)]:
            claims.append(Claim(replace(file, parts=(student, lesson, *file.parts)), student, student))
    return _submissions(claims, source, lesson, work_in, None)


def _submissions(
    all_claims: list[Claim], source: Path, lesson: str, work_in: WorkIn, student: str | None
) -> list[Submission]:
    by_label: dict[str, list[Claim]] = defaultdict(list)
    for claim in all_claims:
        by_label[claim.label].append(claim)
    if not by_label:
        raise UserError(f"{source} holds no submissions of {lesson}.")
    if student:
        if len(by_label) > 1:
            raise UserError(f"--student names one student, but {source} holds the work of {len(by_label)}.")
        [claims] = by_label.values()
        lms_id = student if claims[0].lms == "Blackboard" else claims[0].lms_id
        by_label = {student: [replace(claim, label=student, name=student, lms_id=lms_id) for claim in claims]}
    ids = student_ids(by_label)
    submissions = [_submission(ids[label], claims, lesson, work_in) for label, claims in by_label.items()]
    return sorted(submissions, key=lambda submission: submission.person.student)


def _claims(source: Path, lesson: str) -> list[Claim]:
    if not source.exists():
        raise UserError(f"There is no file or folder named {source}.")
    source = source.resolve()
    if source.is_dir():
        files = files_in_folder(source)
        above = _owners_folders(source, lesson, files)
    elif source.suffix.lower() == ".zip":
        files, above = files_in_zip(source), ()
    else:
        files = [File((name_on_disk(source.name),), source)]
        above = _owners_folders(source.parent, lesson, files)
        beside = source.with_name(TIMESTAMP) if above else None
        if found := BLACKBOARD.fullmatch(source.name):
            beside = source.with_name(f"{found['label']}_attempt_{found['time']}.txt")
        if beside and beside != source and beside.is_file():
            files.append(File((name_on_disk(beside.name),), beside))
    return claim_files([replace(file, parts=above + file.parts) for file in files], lesson, source.stem)


def _owners_folders(folder: Path, lesson: str, files: list[File]) -> tuple[str, ...]:
    """The end of a folder's path, where that says whose the files in it are, as submitted/ada/LESSON does."""
    if MOODLE.fullmatch(folder.name) or BRIGHTSPACE.fullmatch(folder.name):
        return (name_on_disk(folder.name),)
    notebooks = [file for file in files if is_notebook(file)]
    own_name = notebooks and all(len(file.parts) == 1 and is_named_for(lesson, file) for file in notebooks)
    if folder.name == lesson and folder.parent.name and (own_name or folder.parent.parent.name == "submitted"):
        return name_on_disk(folder.parent.name), lesson
    return ()


def _submission(student: str, claims: list[Claim], lesson: str, work_in: WorkIn) -> Submission:
    notebooks, faults = _notebooks(claims)
    notes = []
    work = {claim.file: work_in(claim.file.read()) if len(notebooks) > 1 else 0 for claim in notebooks}
    if right := [claim for claim in notebooks if work[claim.file] is not None]:
        if wrong := sorted({claim.file.name for claim in notebooks} - {claim.file.name for claim in right}):
            faults.append(f"{_listed(wrong)} is not this lesson")
        notebooks = right
    lms = claims[0].lms
    if not lms and len(notebooks) > MOST_IN_ONE_FOLDER and not _has_own_copy(notebooks, lesson):
        advice = "if these notebooks are several students', grade that folder alone"
        return Submission(_person(student, claims[0]), (), f"{len(notebooks)} notebooks in one folder", (advice,))
    if not notebooks:
        return Submission(_person(student, claims[0]), (), "; ".join(faults) or _what_came_instead(claims))

    by_time: dict[datetime | None, list[Claim]] = defaultdict(list)
    for claim in sorted(notebooks, key=lambda claim: _preference(claim, work[claim.file] or 0, lesson), reverse=True):
        by_time[claim.time].append(claim)
    chosen = []
    for time in sorted(by_time, key=lambda time: time or datetime.min):
        best, *others = by_time[time]
        chosen.append(best)
        if others:
            notes.append(f"several notebooks: took {_shown(best)}, not {_listed([_shown(c) for c in others])}")
    notes += [f"passed over: {fault}" for fault in faults]
    if (last := chosen[-1].time) and any(claim.time and claim.time > last for claim in claims):
        notes.append("the last attempt holds no notebook of this lesson")
    if student.casefold() == lesson.casefold():
        notes.append("the file's name does not say whose it is: rename it STUDENT.ipynb, or give --student")
    stamp = None
    try:
        stamp = _timestamp(claims)
    except UserError:
        notes.append(f"{TIMESTAMP} holds no readable time")
    attempts = tuple(Attempt(claim.file, claim.time or stamp, claim.late, claim.upload) for claim in chosen)
    return Submission(_person(student, chosen[-1]), attempts, notes=tuple(notes))


def _person(student: str, claim: Claim) -> Person:
    return Person(student, claim.name or claim.label, claim.lms, claim.lms_id, claim.feedback_name)


def _notebooks(claims: list[Claim]) -> tuple[list[Claim], list[str]]:
    """The notebooks that can be read, with those in a student's own zip, and why the others cannot."""
    found, readable, faults = [], [], []
    for claim in claims:
        if is_notebook(claim.file):
            found.append(claim)
        elif claim.file.name.lower().endswith(".zip") and not claim.file.is_folder:
            try:
                inner = filter(is_notebook, files_in_zip(claim.file))
                found += [replace(claim, file=replace(file, parts=claim.file.parts + file.parts)) for file in inner]
            except Unreadable as error:
                faults.append(str(error))
    for claim in found:
        try:
            if not claim.file.read().strip():
                raise Unreadable(f"{claim.file.name} is empty")
            readable.append(claim)
        except Unreadable as error:
            faults.append(str(error))
    return readable, faults


def _has_own_copy(notebooks: list[Claim], lesson: str) -> bool:
    folders = {claim.file.parts[:-1] for claim in notebooks}
    return len(folders) == 1 and any(is_named_for(lesson, claim.file) for claim in notebooks)


def _preference(claim: Claim, work: int, lesson: str) -> tuple[object, ...]:
    """Ranks a file: any work, the last upload, the most work, the lesson's name, least nested, the highest copy."""
    file = claim.file
    own_name = is_named_for(lesson, file)
    name_length = len(file.name) if own_name else 0  # Puts "lab (10)" after "lab (9)", and that after "lab".
    return work > 0, claim.upload, work, own_name, -len(file.parts), name_length, file.parts


def _timestamp(claims: list[Claim]) -> datetime | None:
    """The time that nbgrader's exchange recorded. In an LMS download, such a file would be the student's own."""
    stamps = [claim.file for claim in claims if claim.file.name == TIMESTAMP and not claim.lms]
    if not stamps:
        return None
    outermost = min(stamps, key=lambda file: len(file.parts))
    return parse_time(decode(outermost.read()).text[:100], UTC)


def _what_came_instead(claims: list[Claim]) -> str:
    work = [claim for claim in claims if not (claim.file.is_folder or claim.is_receipt or claim.file.name == TIMESTAMP)]
    if not work:
        return "no file was attached" if claims[0].lms == "Blackboard" else "the folder is empty"
    if all(claim.file.name.endswith(("_text.html", "_link.html", "onlinetext.html")) for claim in work):
        return "a text entry or a link, not a notebook"
    names = sorted(claim.file.name for claim in work)
    kind = "a PDF" if all(name.lower().endswith(".pdf") for name in names) else "another kind of file"
    return f"{kind}, not a notebook: {_listed(names)}"


def _shown(claim: Claim) -> str:
    return "/".join(claim.file.parts[-2:])


def _listed(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
