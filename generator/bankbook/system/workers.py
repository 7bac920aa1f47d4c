"""Runs pure functions on several cores when there is enough work, and can remember their results."""

import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from bankbook.model.finding import BankbookError

Item = TypeVar("Item", bound=Hashable)
Result = TypeVar("Result")

# Below this, starting processes costs more than it saves.
WORTH_SHARING = 150
_MOST_PROCESSES = 8
_inherited_job: Callable[[], Any] | None = None


class Workers:
    def __init__(self, *, parallel: bool = False, remember: bool = False) -> None:
        self._cores = min(_available_cores(), _MOST_PROCESSES) if parallel else 1
        self._remembered: dict[Hashable, dict[Any, Any]] | None = {} if remember else None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], group: str = "") -> list[Result]:
        """An item is all that its result depends on, so a remembered result equals a fresh one."""
        if self._remembered is None:
            return self._compute(function, items)
        known = self._remembered.get((function, group), {})
        new = [item for item in items if item not in known]
        known.update(zip(new, self._compute(function, new), strict=True))
        self._remembered[function, group] = {item: known[item] for item in items}
        return [known[item] for item in items]

    def _compute(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        if self._cores == 1 or len(items) < WORTH_SHARING:
            return [function(item) for item in items]
        with _pool(self._cores) as pool:
            with _interrupts_held():
                results = pool.map(function, items, chunksize=32)
            return list(results)

    @contextmanager
    def alongside(self, job: Callable[[], Result], size: int) -> Iterator[Callable[[], Result]]:
        """Starts `job` beside the caller's own work, and gives the function that waits for its result."""
        if self._cores == 1 or size < WORTH_SHARING:
            yield job
            return
        with _pool(1, job) as pool:
            with _interrupts_held():
                started = pool.submit(_run_inherited_job)
            yield started.result


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(size: int, job: Callable[[], Any] | None = None) -> Iterator[ProcessPoolExecutor]:
    # Forking skips imports and copies nothing, but is safe only on Linux and without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(size, multiprocessing.get_context(method), _start_worker, (job,))
    try:
        yield pool
    except BrokenProcessPool as cause:
        raise BankbookError(
            "one of Bankbook's processes was killed, most likely for lack of memory; nothing was written. "
            "Free some memory, and run it again"
        ) from cause
    finally:
        with _interrupts_held():
            pool.shutdown(cancel_futures=True)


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


def _start_worker(job: Callable[[], Any] | None) -> None:
    global _inherited_job
    _inherited_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run_inherited_job() -> Any:
    assert _inherited_job
    return _inherited_job()


def _exit_with_parent() -> None:
    """A killed build must not leave workers writing files."""
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)
