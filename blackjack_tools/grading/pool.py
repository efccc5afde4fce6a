"""Sends notebooks to this computer's cores, or to a Dask cluster. The workers never import nbgrader."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import psutil

from blackjack_helpers.errors import UserError
from blackjack_tools.marking.assignment import Assignment
from blackjack_tools.marking.limits import ComputerFault, Limits
from blackjack_tools.marking.mark import MarkedNotebook, mark_notebook

MOST_JOBS_ON_WINDOWS = 61
Given = TypeVar("Given")
Made = TypeVar("Made")


class Pool:
    def __init__(self, executor: Executor, jobs: int) -> None:
        self.executor, self.jobs = executor, jobs

    def mark_all(
        self, files: Iterable[tuple[str, bytes]], assignment: Assignment, limits: Limits
    ) -> Iterator[tuple[str, MarkedNotebook | str]]:
        """Each student's marks as they come, or why there are none."""
        return self.run_all(_mark, files, assignment, limits)

    def run_all(
        self,
        job: Callable[[Given, Assignment, Limits], Made],
        files: Iterable[tuple[str, Given]],
        assignment: Assignment,
        limits: Limits,
    ) -> Iterator[tuple[str, Made]]:
        """Only a few files are in memory at a time."""
        waiting, running = iter(files), dict[Future[Made], str]()
        packed = pickle.dumps(assignment)
        while True:
            for student, data in islice(waiting, 3 * self.jobs - len(running)):
                running[self.executor.submit(_unpack_and_run, job, data, packed, limits)] = student
            if not running:
                return
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                if error := future.exception():
                    cause = error if isinstance(error, UserError) else f"{error!r}."
                    raise UserError(f"Grading stopped: {cause} What was finished is kept, so run it again.")
                yield running.pop(future), future.result()


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    if scheduler:
        try:
            from distributed import Client
        except ImportError:
            raise UserError('--scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None
        with Client(scheduler, timeout=10) as client:
            yield Pool(client.get_executor(pure=False), jobs or max(1, sum(client.nthreads().values())))
        return
    jobs = min(jobs or _cores(), MOST_JOBS_ON_WINDOWS if os.name == "nt" else 1024)
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield Pool(executor, jobs)
    finally:
        executor.shutdown(cancel_futures=True)


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _end_with_parent() -> None:
    """Makes a worker ignore Ctrl+C, which its parent handles, and end when that parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


_unpacked = lru_cache(maxsize=1)(pickle.loads)  # So a worker keeps what it has worked out about the lesson.


def _unpack_and_run(job: Callable[..., Made], data: object, assignment: bytes, limits: Limits) -> Made:
    return job(data, _unpacked(assignment), limits)


def _mark(data: bytes, assignment: Assignment, limits: Limits) -> MarkedNotebook | str:
    try:
        return mark_notebook(data, assignment, limits)
    except (ComputerFault, OSError, MemoryError):
        raise
    except UserError as problem:
        return str(problem).rstrip(".")
    except Exception as error:  # One odd notebook must not stop the class.
        return f"the grader could not make sense of it ({type(error).__name__}: {str(error)[:200]})"
