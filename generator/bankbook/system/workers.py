"""Runs pure functions on several cores when there is enough work, and remembers their results."""

import gc
import multiprocessing
import pickle
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from bankbook.model.catalog import in_batches
from bankbook.model.finding import BankbookError
from bankbook.system.guarded import map_guarded
from bankbook.system.memo import Memo, key_and_size
from bankbook.system.processes import available_cores, can_fork, interrupts_held, process_context, start_worker
from bankbook.system.scratch import scratch_folder

Item = TypeVar("Item")
Result = TypeVar("Result")

# In bytes of input. Below this, forking costs more than it saves. Where a worker must start Python anew, it takes more.
WORTH_SHARING = 60_000
_SPAWNING_FACTOR = 20
_BATCHES_PER_PROCESS = 32  # enough for all to finish at about the same time
_QUEUED_PER_WORKER = 3  # batches, so that it never waits while this process is busy with one
_KILLED = (
    "one of Bankbook's processes was killed, most likely for lack of memory; nothing was written. "
    "Free some memory, and run it again"
)
_pool_functions: list[Callable[[Any], Any]] = []  # in a pool's worker, the one that it runs


class Workers:
    """Does the work on single files, and remembers its results. It is shared between processes if `parallel`."""

    def __init__(self, *, parallel: bool = False) -> None:
        self._cores = available_cores() if parallel else 1
        self._memo = Memo()
        self._latest: dict[str, tuple[object, Any]] = {}

    def cached_map(
        self,
        function: Callable[[Item], Result],
        items: Sequence[Item],
        *,
        may_store: Callable[[Result], bool] = lambda result: True,
        in_threads: bool = False,
        if_stopped: Callable[[str], Result] | None = None,
    ) -> list[Result]:
        """Gives a pure function's result for each item, from the cache where it can. Both must be plain data.

        A result that `may_store` refuses is kept only in memory. Use `in_threads` for work that waits for a program.
        With `if_stopped`, the work is done in guarded processes, and that function gives the result of one that fails.
        """
        measured = [key_and_size(function, item) for item in items]
        keys = [key for key, _ in measured]
        results = self._memo.recall(function, keys)
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in results}
        if new:
            size = sum(size for key, size in measured if key in new)
            work = list(new.values())
            if if_stopped:
                made = map_guarded(function, work, if_stopped)
            elif in_threads:
                made = _in_threads(function, work)
            else:
                made = self.map(function, work, size)
            new_results = dict(zip(new, made, strict=True))
            self._memo.keep(new_results, may_store)
            results |= new_results
        return [results[key] for key in keys]

    def memoize_last(self, name: str, inputs: object, job: Callable[[], Result]) -> Result:
        """Runs `job`, unless the last job of that name had equal inputs, whose result is then given."""
        if name not in self._latest or self._latest[name][0] != inputs:
            self._latest[name] = inputs, job()
        result: Result = self._latest[name][1]
        return result

    def forget_unused(self) -> None:
        """Frees the results that were not asked for since the last call. A server calls it between its rounds."""
        self._memo.forget_unused()

    def forget(self) -> None:
        """Frees all that is kept in memory."""
        self._memo, self._latest = Memo(), {}

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], size: int) -> list[Result]:
        """Calls `function` on each item. `size` is how many bytes it must work through in all."""
        if len(items) < 2 or not self._is_worth_sharing(size):
            return list(map(function, items))
        batches = deque(in_batches(items, 1 + len(items) // (self._cores * _BATCHES_PER_PROCESS)))
        pool = ProcessPoolExecutor(self._cores - 1, process_context(), _start_pool_worker, (function,))
        sent: list[Future[list[Result]]] = []
        done_here: list[Result] = []
        try:
            while batches:
                if sum(not future.done() for future in sent) < _QUEUED_PER_WORKER * (self._cores - 1):
                    with interrupts_held():
                        sent.append(pool.submit(_work_on, batches.popleft()))
                else:
                    # This process works too, from the other end. Whatever it compiles or imports serves later work.
                    done_here[:0] = map(function, batches.pop())
            return [*chain.from_iterable(future.result() for future in sent), *done_here]
        except BrokenProcessPool as cause:
            raise BankbookError(_KILLED) from cause
        finally:
            with interrupts_held():
                pool.shutdown(cancel_futures=True)

    @property
    def is_parallel(self) -> bool:
        """Whether there is another core to share work with."""
        return self._cores > 1

    def _is_worth_sharing(self, size: int) -> bool:
        least = WORTH_SHARING if can_fork() else WORTH_SHARING * _SPAWNING_FACTOR
        return self._cores > 1 and size >= least and not multiprocessing.parent_process()  # a worker starts no others

    @contextmanager
    def alongside(self, job: Callable[[], Result], size: int) -> Iterator[Callable[[], Result]]:
        """Starts `job` beside the caller's own work, and gives the function that waits for its result.

        `size` is how many bytes it must work through. A job that is still running when the block ends is stopped.
        """
        if not self._is_worth_sharing(size):
            yield job
            return
        # Through a pipe, a finished worker would keep all its memory until the caller came for the result.
        with scratch_folder() as folder:
            outcome_file = folder / "outcome"
            gc.freeze()  # as in a worker
            process = process_context().Process(target=_save_outcome, args=(job, outcome_file))
            try:
                with interrupts_held():
                    process.start()
                yield cache(partial(_wait_for_outcome, process, outcome_file))
            finally:
                with interrupts_held():
                    if process.is_alive():
                        process.kill()
                        process.join()


def _in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(available_cores())
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _save_outcome(job: Callable[[], Any], file: Path) -> None:
    start_worker()
    try:
        file.write_bytes(pickle.dumps((job(), None)))
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops the traceback
        file.write_bytes(pickle.dumps((None, error)))


def _wait_for_outcome(process: BaseProcess, file: Path) -> Any:
    process.join()
    if process.exitcode:
        raise BankbookError(_KILLED)
    result, error = pickle.loads(file.read_bytes())
    if error:
        raise error
    return result


def _start_pool_worker(function: Callable[[Any], Any]) -> None:
    """Gives a worker its function once, and not with each batch, since a function may hold much."""
    start_worker()
    _pool_functions.append(function)


def _work_on(batch: Sequence[Any]) -> list[Any]:
    return list(map(_pool_functions[-1], batch))
