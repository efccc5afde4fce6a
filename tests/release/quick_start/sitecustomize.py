"""Python runs this as it starts, if its folder is on PYTHONPATH. It spares a stock nbgrader command half its time."""

from blackjack_tools.grading.command import prepare_for_nbgrader

prepare_for_nbgrader()
