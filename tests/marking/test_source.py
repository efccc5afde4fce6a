import gc
import time
from concurrent.futures import ThreadPoolExecutor

from blackjack_tools.marking.source import parse
from tests.course import reference


def test_cells_can_be_parsed_in_several_threads():
    """Python 3.11's parser fails if another thread parses while the garbage collector has it paused."""

    def let_others_run(*_):
        time.sleep(0.0001)

    gc.callbacks.append(let_others_run)
    try:
        with ThreadPoolExecutor(4) as threads:
            parsed = list(threads.map(parse, [(reference("play_against_dealer") + "\n") * 5] * 20))
    finally:
        gc.callbacks.remove(let_others_run)
    assert {len(tree.body) for _, tree in parsed} == {5}
