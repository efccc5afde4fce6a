"""Works out whose each file is, from the names that an LMS or a person gave to files and folders."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from os.path import commonprefix, splitext

from blackjack_helpers.errors import UserError
from blackjack_tools.lms.files import File, Parts
from blackjack_tools.lms.times import parse_time
from blackjack_tools.text import decode

NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)  # browsers add the second ending
COPY_MARK = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy|-\d{1,2})$")
TIMESTAMP = "timestamp.txt"
NOT_WORK = re.compile(r"(readme|index|manifest)(\.\w+)?|timestamp\.txt|.*\.(csv|tsv|xlsx?|ya?ml|db)", re.IGNORECASE)

# leesam_LATE_12_900_lab.ipynb, or anon_aB3xZ_900_lab.ipynb
CANVAS = re.compile(
    r"(?:(?P<late>LATE_)?anon_(?P<code>[A-Za-z0-9]{5})|(?P<name>[^\s.]*?)_(?P<named_late>LATE_|late_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_.+|(?:text|link)\.html)"
)
# Sam Lee_12_assignsubmission_file
MOODLE = re.compile(r"(?P<label>(?P<name>.*?)(?:_(?P<id>\d+))?)_assignsubmission_.*")
# Lab 1_slee_attempt_2026-03-01-10-00-00_lab.ipynb
BLACKBOARD = re.compile(r"(?P<label>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_.*|(?P<receipt>\.txt))")
# 12-34 - Sam Lee - Mar 1, 2026 926 PM, or 12-34 - N01 - Sam Lee- 1 March, 2026 2126, by the site's locale
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+-\d+) - (?:(?P<number>[^\s]*\d[^\s]*) - )?(?P<name>.+?) ?- "
    r"(?P<day>(?:[^\W\d]+\.? \d\d?|\d\d?\.? (?:de )?[^\W\d]+\.?),? (?:de )?\d{4}|\d{4}-\d\d-\d\d),? "
    r"(?P<hour>\d\d?)[_.h]?(?P<minute>\d\d)(?P<half>\s?[ap]\.?m\b)?.*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Claim:
    """What a file's path says of it. Files with the same label are one student's."""

    file: File
    label: str
    name: str
    lms: str = ""
    lms_id: str = ""
    time: datetime | None = None
    late: bool | None = None
    upload: int = 0  # Canvas numbers its uploads in order
    feedback_name: str = ""
    is_receipt: bool = False


def is_notebook(file: File) -> bool:
    return not file.is_folder and bool(NOTEBOOK.search(file.name))


def stem(name: str) -> str:
    return NOTEBOOK.sub("", name) if NOTEBOOK.search(name) else splitext(name)[0]


def is_named_for(lesson: str, file: File) -> bool:
    """Whether the file has the lesson's own name, or that of a copy of it."""
    name = stem(file.name).casefold()
    return lesson.casefold() in (name, COPY_MARK.sub("", stem(file.name)).casefold())


def claim_files(files: list[File], lesson: str, root: str) -> list[Claim]:
    """A claim for each file that is some student's. `root` names the folder or zip that holds them."""
    claims = [claim for claim in map(_lms_claim, files) if claim]
    if not _is_really_canvas([claim for claim in claims if claim.lms == "Canvas" and is_notebook(claim.file)]):
        claims = [claim for claim in claims if claim.lms != "Canvas"]
    depth, root = _unwrap(files, lesson, root)
    claimed = {claim.file.parts for claim in claims}
    # A folder that holds an LMS's files is the download, not a student.
    downloads = {parts[:end] for parts in claimed for end in range(1, len(parts))}
    for file in _without_other_lessons(files, lesson, depth, root):
        at = depth
        while at < len(file.parts) and file.parts[: at + 1] in downloads:
            at += 1
        if file.parts in claimed or len(file.parts) <= at:
            continue
        if file.is_folder or len(file.parts) > at + 1:
            claims.append(Claim(file, file.parts[at], file.parts[at]))
        elif not NOT_WORK.fullmatch(file.name):
            claims.append(Claim(file, stem(file.name), stem(file.name)))
    return _with_usernames(claims, lesson)


def _without_other_lessons(files: list[File], lesson: str, depth: int, root: str) -> list[File]:
    """Leave out nbgrader's STUDENT/OTHER-LESSON/ folders, and so the students who have handed in nothing else."""
    others = set()
    for file in files:
        folders = file.parts if file.is_folder else file.parts[:-1]
        if len(folders) < depth + 2 or folders[depth + 1] == lesson:
            continue
        if root == "submitted" or file.parts[depth + 2 :] == (TIMESTAMP,):
            others.add(folders[: depth + 2])
    others |= {parts[:-1] for parts in others}
    return [file for file in files if file.parts[: depth + 2] not in others]


def _lms_claim(file: File) -> Claim | None:
    for at, part in enumerate(file.parts):
        if found := MOODLE.fullmatch(part):
            back = f"{found['label']}_assignsubmission_file_" if found["id"] else ""
            return Claim(file, found["label"], found["name"], "Moodle", found["id"] or "", feedback_name=back)
        if found := BLACKBOARD.fullmatch(part):
            time = _time(found["time"], "%Y-%m-%d-%H-%M-%S")
            return Claim(file, found["label"], "", "Blackboard", time=time, is_receipt=bool(found["receipt"]))
        if found := BRIGHTSPACE.fullmatch(part):
            return _brightspace_claim(file, found)
        if at == len(file.parts) - 1 and not file.is_folder and (found := CANVAS.fullmatch(part)):
            return _canvas_claim(file, found)
    return None


def _canvas_claim(file: File, found: re.Match[str]) -> Claim:
    name = found["name"] or ""
    return Claim(
        file,
        label=f"anon_{found['code']}" if found["code"] else f"{name}_{found['id']}",
        name=name,
        lms="Canvas",
        lms_id=found["id"] or "",
        late=bool(found["late"] or found["named_late"]),
        upload=int(found["attachment"] or 0),
        feedback_name=file.name if found["attachment"] else "",
    )


def _brightspace_claim(file: File, found: re.Match[str]) -> Claim:
    claim = Claim(file, f"{found['name']}_{found['id']}", found["name"], "Brightspace", found["number"] or "")
    with suppress(UserError):  # A month in another language leaves the time unknown.
        time = parse_time(f"{found['day']} {found['hour']}:{found['minute']}:00{found['half'] or ''}", UTC)
        return replace(claim, time=time.replace(tzinfo=None))
    return claim


def _time(text: str, form: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, form)
    return None


def _is_really_canvas(notebooks: list[Claim]) -> bool:
    """Whether the names are Canvas's. hw_2026_10_ada.ipynb only looks so, and would merge a class into one."""
    files = {(claim.file.parts[:-1], COPY_MARK.sub("", stem(claim.file.name))) for claim in notebooks}
    uploads = {(claim.label, claim.upload, claim.late) for claim in notebooks}
    one_student_has_all = len({claim.label for claim in notebooks}) == 1 and len(files) > 3
    return len(files) <= 1.5 * len(uploads) and not one_student_has_all


def _unwrap(files: list[File], lesson: str, root: str) -> tuple[int, str]:
    """How many folders wrap the students' own, and the name of the innermost."""
    wrapper: Parts = ()
    while True:
        depth = len(wrapper)
        inside = [file for file in files if len(file.parts) > depth and file.parts[:depth] == wrapper]
        inside = [f for f in inside if f.is_folder or len(f.parts) > depth + 1 or not NOT_WORK.fullmatch(f.name)]
        tops = {file.parts[depth] for file in inside}
        if len(tops) != 1 or _is_one_students([file for file in inside if not file.is_folder], depth, lesson, root):
            return depth, root
        root = tops.pop()
        wrapper += (root,)


def _is_one_students(files: list[File], depth: int, lesson: str, root: str) -> bool:
    """Whether the only entry at this depth is a student's, and not a folder around the class."""
    if not files or len(files[0].parts) == depth + 1:
        return True
    if files[0].parts[depth] == "submitted":
        return False
    notebooks = [file for file in files if is_notebook(file)]
    places = {file.parts[depth + 1 : -1] for file in notebooks or files}
    stamped = any(file.name == TIMESTAMP and len(file.parts) <= depth + 3 for file in files)
    if root == "submitted" and () not in places and all(len(place) == 1 for place in places):
        return True
    own_name = all(is_named_for(lesson, file) for file in notebooks)
    alone_in_lessons_folder = len(notebooks) == 1 and places == {(lesson,)}
    return places <= {(), (lesson,)} and (stamped or own_name or alone_in_lessons_folder)


def _with_usernames(claims: list[Claim], lesson: str) -> list[Claim]:
    """Split Blackboard's ASSIGNMENT_USERNAME, though either half may hold an underscore."""
    receipts: dict[str, list[File]] = {claim.label: [] for claim in claims if claim.lms == "Blackboard"}
    for claim in claims:
        if claim.is_receipt:
            receipts[claim.label].append(claim.file)
    shared = commonprefix(list(receipts)) if len(receipts) > 1 else ""
    title = shared[: shared.rfind("_") + 1] or f"{lesson}_"
    people = {label: _blackboard_person(label, files, title) for label, files in receipts.items()}
    named = []
    for claim in claims:
        if claim.lms == "Blackboard":
            username, name = people[claim.label]
            claim = replace(claim, label=username, lms_id=username, name=name)
        named.append(claim)
    return named


def _blackboard_person(label: str, receipts: list[File], title: str) -> tuple[str, str]:
    """The username and the full name. Where nothing shows the split, the whole label stands for the username."""
    for receipt in receipts:
        with suppress(UserError):
            first_line = decode(receipt.read()).text[:300].partition("\n")[0].strip()
            found = re.fullmatch(r"[^:]+: *(?P<name>.*?) *\((?P<username>[^()]+)\)", first_line)
            if found and label.endswith(f"_{found['username']}"):
                return found["username"], found["name"]
    if label.count("_") == 1:
        return label.partition("_")[2], ""
    return label.removeprefix(title), ""
