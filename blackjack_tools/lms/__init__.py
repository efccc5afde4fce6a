"""The way from a learning management system's download to its gradebook. Nothing here runs a notebook."""

from blackjack_tools.lms.deadlines import ATTEMPT_RULES, Deadline
from blackjack_tools.lms.feedback_zip import write_feedback_zip
from blackjack_tools.lms.files import Unreadable
from blackjack_tools.lms.intake import Attempt, Submission, read_submissions
from blackjack_tools.lms.people import Person
from blackjack_tools.lms.register import Matching, Register
from blackjack_tools.lms.roll import Roll
from blackjack_tools.lms.roster import Roster, Upload, read_roster
from blackjack_tools.lms.sheets import parse_number, read_records, write_sheet

__all__ = [
    "ATTEMPT_RULES",
    "Attempt",
    "Deadline",
    "Matching",
    "Person",
    "Register",
    "Roll",
    "Roster",
    "Submission",
    "Unreadable",
    "Upload",
    "parse_number",
    "read_records",
    "read_roster",
    "read_submissions",
    "write_feedback_zip",
    "write_sheet",
]
