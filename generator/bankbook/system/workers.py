"""Runs pure functions on several cores when there is enough work, and can remember their results."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Generic, TypeVar

from bankbook.model.catalog import in_batches
from bankbook.model.finding import BankbookError
from bankbook.system.scratch import scratch_folder

Item = TypeVar("Item", bound=Hashable)
Result = TypeVar("Result")

# Below this, starting processes costs more than it saves.
WORTH_SHARING = 150
_MOST_PROCESSES = 8
_BATCH_SIZE = 50
_KILLED = (
    "one of Bankbook's processes was killed, most likely for lack of memory; nothing was written. "
    "Free some memory, and run it again"
)
_pool_functions: list[Callable[[Sequence[Any]], list[Any]]] = []  # in a pool's worker, the one that it runs


@dataclass(frozen=True)
class _OneByOne(Generic[Item, Result]):
    """A function of one item, as a function of a batch. Unlike a lambda, it can be sent to a worker and compared."""

    function: Callable[[Item], Result]

    def __call__(self, batch: Sequence[Item]) -> list[Result]:
        return [self.function(item) for item in batch]


class Workers:
    """Shares work between processes if `parallel`, and keeps the results of `map` for next time if `remember`."""

    def __init__(self, *, parallel: bool = False, remember: bool = False) -> None:
        self._cores = min(_available_cores(), _MOST_PROCESSES) if parallel else 1
        self._remembered: dict[Hashable, dict[Any, Any]] | None = {} if remember else None
        self._forgets = True  # whether `map` keeps only the results of its latest call
        self._latest: dict[str, tuple[object, Any]] = {}

    def never_forgetting(self) -> "Workers":
        """Gives Workers that start with all that these remember, and add every result to it."""
        twin = Workers()
        twin._cores, twin._forgets = self._cores, False
        twin._remembered = {job: dict(results) for job, results in (self._remembered or {}).items()}
        return twin

    def forget(self) -> None:
        """Frees all that is remembered, and remembers nothing from now on."""
        self._remembered, self._latest = None, {}

    def unless_done(self, name: str, inputs: object, job: Callable[[], Result]) -> Result:
        """Runs `job`, unless the last job of that name had equal inputs, whose result is then given."""
        if name not in self._latest or self._latest[name][0] != inputs:
            self._latest[name] = inputs, job()
        result: Result = self._latest[name][1]
        return result

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], group: str = "") -> list[Result]:
        """Calls `function` on each item; its result must depend on nothing else, since it may be remembered."""
        return self.map_batches(_OneByOne(function), items, group)

    def map_batches(
        self, function: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], group: str = ""
    ) -> list[Result]:
        """As `map`, for a function that takes several items at a time and gives a result for each."""
        return self._recall((function, group), items, partial(self._compute, function))

    def map_in_threads(self, function: Callable[[Item], Result], items: Sequence[Item], group: str) -> list[Result]:
        """As `map`, for work that waits for another program. `group` must name the function."""
        return self._recall(group, items, partial(_in_threads, function))

    def _recall(
        self, job: Hashable, items: Sequence[Item], compute: Callable[[Sequence[Item]], list[Result]]
    ) -> list[Result]:
        if self._remembered is None:
            return compute(items)
        known = self._remembered.setdefault(job, {})
        if new := [item for item in dict.fromkeys(items) if item not in known]:
            known.update(zip(new, compute(new), strict=True))
        if self._forgets:
            self._remembered[job] = {item: known[item] for item in items}
        return [known[item] for item in items]

    def _compute(self, function: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
        batches = in_batches(items, _BATCH_SIZE)
        if self._cores == 1 or len(items) < WORTH_SHARING:
            return list(chain.from_iterable(map(function, batches)))
        pool = ProcessPoolExecutor(self._cores, _context(), _start_pool_worker, (function,))
        try:
            with _interrupts_held():
                results = pool.map(_work_on, batches)
            return list(chain.from_iterable(results))
        except BrokenProcessPool as cause:
            raise BankbookError(_KILLED) from cause
        finally:
            with _interrupts_held():
                pool.shutdown(cancel_futures=True)

    @contextmanager
    def alongside(self, job: Callable[[], Result], size: int) -> Iterator[Callable[[], Result]]:
        """Starts `job` beside the caller's own work, and gives the function that waits for its result.

        A job that is still running when the block ends is stopped.
        """
        if self._cores == 1 or size < WORTH_SHARING:
            yield job
            return
        # Through a pipe, a finished worker would keep all its memory until the caller came for the result.
        with scratch_folder() as folder:
            outcome_file = folder / "outcome"
            process = _context().Process(target=_save_outcome, args=(job, outcome_file))
            try:
                with _interrupts_held():
                    process.start()
                yield cache(partial(_wait_for_outcome, process, outcome_file))
            finally:
                with _interrupts_held():
                    if process.is_alive():
                        process.kill()
                        process.join()


def _in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(min(_available_cores(), _MOST_PROCESSES))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _save_outcome(job: Callable[[], Any], file: Path) -> None:
    _start_worker()
    outcome: tuple[Any, Exception | None]
    try:
        outcome = job(), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops the traceback
        outcome = None, error
    file.write_bytes(pickle.dumps(outcome))


def _wait_for_outcome(process: BaseProcess, file: Path) -> Any:
    process.join()
    if process.exitcode:
        raise BankbookError(_KILLED)
    result, error = pickle.loads(file.read_bytes())
    if error:
        raise error
    return result


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _context() -> Any:
    # Forking skips imports and copies nothing, but is safe only on Linux and without other threads.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return multiprocessing.get_context("fork" if can_fork else "spawn")


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts Ctrl-C off until the block ends. A process started meanwhile inherits that, until it can ignore it."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    gc.freeze()  # or the collector would go through the parent's objects, and so copy the memory that they share
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _start_pool_worker(function: Callable[[Sequence[Any]], list[Any]]) -> None:
    """Gives a worker its function once, and not with each batch, since a function may hold much."""
    _start_worker()
    _pool_functions.append(function)


def _work_on(batch: Sequence[Any]) -> list[Any]:
    return _pool_functions[-1](batch)


def _exit_with_parent() -> None:
    """Ends this process when its parent ends, so that a killed build leaves no worker writing files."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
