"""Small downloads and gradebook exports, made up in each LMS's format."""

import zipfile

from blackjack_tools.lms import read_submissions

LESSON = "01_lists"
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),01 Lists (71),Current Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,10.00,20.00,(read only)\n"
    '"Núñez, José",11,007,jnunez,A,7.50,,75.00\n'
    '"Lee, Sam",12,008,slee,A,EX,3.00,\n'
    '"Lee, Sam",13,009,slee2,B,,,\n'
)
MOODLE = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    '"Participant 11","José Núñez",jnunez@example.org,Submitted,,20.00,-,"two\nlines"\n'
    '"Participant 12","Sam Lee",slee@example.org,Submitted,3.00,20.00,-,\n'
)
MOODLE_FRENCH = (
    "Identifiant,Nom complet,Statut,Note,Note maximale,Dernière modification (note)\n"
    'Participant11,José Núñez,Remis,,"20,00",-\n'
)
MOODLE_GERMAN = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
    "Teilnehmer/in11;José Núñez;Abgegeben;;20,00;-\n"
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 20 Score] |4"\t"Lab [Total Pts: 20 Score] |5"\n'
    '"Núñez"\t"José"\t"jnunez"\t""\t""\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,01_lists Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\n"
    "#007,#jnunez,,#\n"
)


def save(folder, text, encoding="utf-8"):
    path = folder / "sheet.csv"
    path.write_bytes(text.encode(encoding))
    return path


def make_zip(folder, files):
    path = folder / "download.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def make_windows_zip(folder, name, encoding):
    """Of one file, whose name is in an encoding that the zip does not state."""
    raw = name.encode(encoding)
    path = make_zip(folder, {"Q" * len(raw): "a"})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw), raw))
    return path


def make_folder(folder, files):
    for name, text in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(text if isinstance(text, bytes) else text.encode("utf-8"))
    return folder


def take_in(source, **options):
    submissions = read_submissions(source, LESSON, lambda data: None if data == b"other" else 1, **options)
    return {submission.person.student: submission for submission in submissions}
