"""Advice on a run that ended badly outside a check, as in `play` and `step`."""

from blackjack_helpers.checks.catalogue import EXERCISES
from blackjack_helpers.checks.diagnosis.cause import Cause
from blackjack_helpers.checks.diagnosis.errors import overwritten_builtin
from blackjack_helpers.checks.diagnosis.old_profiles import advice_on_old_profiles
from blackjack_helpers.checks.diagnosis.seen.general import cause_of_crash
from blackjack_helpers.checks.judge import status_of
from blackjack_helpers.checks.verdict import Status
from blackjack_helpers.runner import Run
from blackjack_helpers.runner.state import Namespace


def advice_on(outcome: Run, namespace: Namespace) -> Cause:
    if advice := overwritten_builtin(outcome, namespace) or advice_on_old_profiles(outcome):
        return Cause(None, advice)
    own = outcome.record.steps[0].code.co_name if outcome.record.steps else ""
    helpers = [EXERCISES[name] for name in outcome.failed_inside if name in EXERCISES and name != own]
    working = {helper.name for helper in helpers if status_of(helper, namespace) is Status.PASSED}
    if len(working) == len({helper.name for helper in helpers}) and own in EXERCISES:
        working.update(EXERCISES[own].tools)
    return cause_of_crash(outcome, working, namespace)
