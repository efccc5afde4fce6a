"""Makes the gradebook's cells follow the master, as nbgrader's SaveCells does, but also after grading has begun."""

from nbgrader import api

from blackjack_helpers.ipynb import nbgrader_of
from blackjack_tools.grading.gradebook.rows import LessonRows
from blackjack_tools.marking.assignment import Assignment

TABLES = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}  # by the flag in a cell's metadata


def cells_or_points_differ(rows: LessonRows, assignment: Assignment) -> bool:
    stored_points = {name: cell.max_score for (kind, name), cell in rows.cells.items() if kind != "SolutionCell"}
    return set(_cells_of(assignment)) != set(rows.cells) or _points_of(assignment) != stored_points


def follow_master(rows: LessonRows, assignment: Assignment) -> None:
    for dropped in rows.cells.keys() - _cells_of(assignment):
        rows.remove_cell(dropped)
    _save_cells(rows, assignment)
    _save_sources(rows, assignment)
    for student in rows.notebooks:
        rows.add_grades_and_comments(student)


def _cells_of(assignment: Assignment) -> list[tuple[str, str]]:
    """The table and the grade_id of each row that the master calls for."""
    return [
        (kind, name)
        for name, cell in assignment.hidden.items()
        for flag, kind in TABLES.items()
        if nbgrader_of(cell).get(flag)
    ]


def _points_of(assignment: Assignment) -> dict[str, float]:
    return {question.name: question.points for question in assignment.questions}


def _save_cells(rows: LessonRows, assignment: Assignment) -> None:
    points = _points_of(assignment)
    for kind, name in _cells_of(assignment):
        if (kind, name) not in rows.cells:
            rows.cells[kind, name] = rows.add(getattr(api, kind), name=name, notebook_id=rows.master.id)
        if kind != "SolutionCell":
            rows.cells[kind, name].max_score = points[name]
            rows.cells[kind, name].cell_type = assignment.hidden[name]["cell_type"]


def _save_sources(rows: LessonRows, assignment: Assignment) -> None:
    """Saves the cells' sources anew, since nbgrader takes the order of these rows for that of the cells."""
    rows.db.query(api.SourceCell).filter(api.SourceCell.notebook_id == rows.master.id).delete()
    for name, cell in assignment.hidden.items():
        flags = nbgrader_of(cell)
        rows.add(
            api.SourceCell,
            name=name,
            notebook_id=rows.master.id,
            cell_type=cell["cell_type"],
            source=cell["source"],
            checksum=flags.get("checksum"),
            locked=not flags.get("solution") and bool(flags.get("grade") or flags.get("locked")),
        )
        rows.db.flush()
