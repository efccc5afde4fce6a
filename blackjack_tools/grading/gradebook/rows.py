"""One lesson's rows in the gradebook, read in a few queries. nbgrader's own methods query and commit for every cell."""

import json
from typing import Any

from nbgrader import api

from blackjack_tools.marking.assignment import Assignment, Question

Row = Any  # an object of one of nbgrader's tables


class LessonRows:
    """A lesson's rows in the gradebook. Nothing that is changed here is saved until the gradebook commits."""

    def __init__(self, gradebook: api.Gradebook, assignment: Assignment) -> None:
        lesson = assignment.name
        kernel = json.dumps(assignment.release["metadata"].get("kernelspec", {}))
        self.db = gradebook.db
        self.lesson = gradebook.update_or_create_assignment(lesson)
        self.master = gradebook.update_or_create_notebook(lesson, lesson, kernelspec=kernel)
        # By table and grade_id, as a written answer is both a GradeCell and a SolutionCell.
        self.cells = {(cell.type, cell.name): cell for cell in self.master._base_cells}

        # The rest are by student.
        self.students = {student.id: student for student in self.db.query(api.Student)}
        self.submissions = {submission.student_id: submission for submission in self.lesson.submissions}
        owners = {submission.id: student for student, submission in self.submissions.items()}
        self.notebooks = {owners[notebook.assignment_id]: notebook for notebook in self.master.submissions}
        self.grades = self._read(api.Grade)
        self.comments = self._read(api.Comment)

    def _read(self, table: Any) -> dict[str, dict[str, Row]]:
        """The rows, by student and then by grade_id."""
        names = {cell.id: cell.name for cell in self.cells.values()}
        owners = {notebook.id: student for student, notebook in self.notebooks.items()}
        rows: dict[str, dict[str, Row]] = {student: {} for student in self.notebooks}
        for row in self.db.query(table).filter(table.cell_id.in_(list(names))):
            if row.notebook_id in owners:
                rows[owners[row.notebook_id]][names[row.cell_id]] = row
        return rows

    def comment_on(self, student: str, question: Question) -> Row | None:
        """A question's comment. nbgrader keeps it on the answer's cell, and not on the test's."""
        return self.comments[student].get(question.answer or question.name)

    def add(self, table: Any, **values: Any) -> Row:
        row = table(id=api.new_uuid(), **values)
        self.db.add(row)
        return row

    def add_student(self, student: str) -> None:
        """Adds only the rows that the student lacks."""
        if student not in self.students:
            self.students[student] = api.Student(id=student)
            self.db.add(self.students[student])
        if student not in self.submissions:
            submission = self.add(api.SubmittedAssignment, assignment_id=self.lesson.id, student_id=student)
            self.submissions[student] = submission
        if student not in self.notebooks:
            link = {"assignment_id": self.submissions[student].id, "notebook_id": self.master.id}
            self.notebooks[student] = self.add(api.SubmittedNotebook, **link)
            self.grades[student], self.comments[student] = {}, {}
            self.add_grades_and_comments(student)

    def add_grades_and_comments(self, student: str) -> None:
        """Adds an empty grade and comment for each cell that lacks one."""
        grades, comments = self.grades[student], self.comments[student]
        for (kind, name), cell in self.cells.items():
            link = {"cell_id": cell.id, "notebook_id": self.notebooks[student].id}
            if kind != "SolutionCell" and name not in grades:
                grades[name] = self.add(api.Grade, needs_manual_grade=True, **link)
            if kind != "GradeCell" and name not in comments:
                comments[name] = self.add(api.Comment, **link)

    def remove_student(self, student: str) -> None:
        rows = [*self.grades.pop(student, {}).values(), *self.comments.pop(student, {}).values()]
        for row in filter(None, (*rows, self.notebooks.pop(student, None), self.submissions.pop(student, None))):
            self.db.delete(row)

    def has_other_work(self, student: str) -> bool:
        submitted = api.SubmittedAssignment
        others = self.db.query(submitted.id).filter(
            submitted.student_id == student, submitted.assignment_id != self.lesson.id
        )
        return others.first() is not None

    def remove_cell(self, key: tuple[str, str]) -> None:
        cell = self.cells.pop(key)
        for own in (*self.grades.values(), *self.comments.values()):
            if cell.name in own and own[cell.name].cell_id == cell.id:
                self.db.delete(own.pop(cell.name))
        self.db.delete(cell)
