"""Runs native code on users' files, in other processes, so that a crash or a hang costs only that file."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from bankbook.model import limits
from bankbook.system.processes import available_cores, interrupts_held, process_context, start_worker

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Job(NamedTuple):
    place: int
    deadline: float


def map_guarded(
    function: Callable[[Item], Result], items: Sequence[Item], if_stopped: Callable[[str], Result]
) -> list[Result]:
    """Calls `function` on each item, within limits of time and memory. `if_stopped` makes a result of a reason."""
    results: dict[int, Result] = {}
    waiting = deque(range(len(items)))
    processes: dict[Connection, Any] = {}
    jobs: dict[Connection, _Job] = {}
    try:
        while waiting or jobs:
            while waiting and len(jobs) < available_cores():
                pipe = next((idle for idle in processes if idle not in jobs), None) or _start(function, processes)
                jobs[pipe] = _Job(waiting.popleft(), time.monotonic() + limits.CONVERSION_SECONDS)
                with suppress(OSError):  # a process that has ended is noticed below
                    pipe.send(items[jobs[pipe].place])
            first_deadline = min(job.deadline for job in jobs.values())
            ready = wait(list(jobs), max(0, first_deadline - time.monotonic()))
            for pipe, job in list(jobs.items()):
                if pipe not in ready and time.monotonic() < job.deadline:
                    continue
                del jobs[pipe]
                try:
                    if pipe not in ready:
                        raise TimeoutError
                    results[job.place] = pipe.recv()
                except (EOFError, OSError) as failure:
                    results[job.place] = if_stopped(_reason(failure))
                    _end(pipe, processes)
    finally:
        for pipe in list(processes):
            _end(pipe, processes)
    return [results[place] for place in range(len(items))]


def _reason(failure: Exception) -> str:
    if isinstance(failure, TimeoutError):
        return f"reading it took over {limits.CONVERSION_SECONDS} seconds; split or simplify it"
    return "reading it crashed or ran out of memory; export it again, or split it"


def _start(function: Callable[[Any], Any], processes: dict[Connection, Any]) -> Connection:
    context = process_context()
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(function, theirs))
    with interrupts_held(), theirs:
        process.start()
        processes[ours] = process
    return cast(Connection, ours)


def _end(pipe: Connection, processes: dict[Connection, Any]) -> None:
    with interrupts_held(), pipe:
        process = processes.pop(pipe)
        process.kill()
        process.join()


def _serve(function: Callable[[Any], Any], pipe: Connection) -> None:
    """Takes one item after another, since a new process would compile the readers' patterns again."""
    start_worker()
    while True:
        try:
            item = pipe.recv()
        except EOFError:  # the parent has ended
            return
        _limit_memory()
        pipe.send(function(item))


def _limit_memory() -> None:
    """Each item gets the same room, whatever earlier ones have left behind."""
    if sys.platform == "linux":  # no other system enforces a limit on memory
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        most, ceiling = in_use + limits.CONVERSION_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]
        if ceiling == resource.RLIM_INFINITY or most < ceiling:
            resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no copy of the file's text
