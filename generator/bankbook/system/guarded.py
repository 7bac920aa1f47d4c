"""Runs native code on users' files, in a process for each, so that a crash or a hang costs only that file."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bankbook.model import limits
from bankbook.system.processes import available_cores, interrupts_held, process_context, start_worker

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Job(NamedTuple):
    place: int
    process: Any
    deadline: float


def map_guarded(
    function: Callable[[Item], Result], items: Sequence[Item], if_stopped: Callable[[str], Result]
) -> list[Result]:
    """Calls `function` on each item, within limits of time and memory. `if_stopped` makes a result of a reason."""
    results: dict[int, Result] = {}
    waiting = deque(enumerate(items))
    running: dict[Connection, _Job] = {}
    try:
        while waiting or running:
            while waiting and len(running) < available_cores():
                _start(function, *waiting.popleft(), running)
            ready = wait(list(running), max(0, min(job.deadline for job in running.values()) - time.monotonic()))
            for pipe, job in list(running.items()):
                if pipe in ready:
                    results[job.place] = _received(pipe, if_stopped)
                elif time.monotonic() >= job.deadline:
                    reason = f"reading it took over {limits.CONVERSION_SECONDS} seconds; split or simplify it"
                    results[job.place] = if_stopped(reason)
                else:
                    continue
                _end(pipe, running)
    finally:
        for pipe in list(running):
            _end(pipe, running)
    return [results[place] for place in range(len(items))]


def _start(function: Callable[[Any], Any], place: int, item: object, running: dict[Connection, _Job]) -> None:
    context = process_context()
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_send_result, args=(function, item, theirs))
    with interrupts_held(), theirs:
        process.start()
        running[ours] = _Job(place, process, time.monotonic() + limits.CONVERSION_SECONDS)


def _received(pipe: Connection, if_stopped: Callable[[str], Result]) -> Result:
    try:
        result: Result = pipe.recv()
    except (EOFError, OSError):
        return if_stopped("reading it crashed or ran out of memory; export it again, or split it")
    return result


def _end(pipe: Connection, running: dict[Connection, _Job]) -> None:
    with interrupts_held(), pipe:
        process = running.pop(pipe).process
        process.kill()
        process.join()


def _send_result(function: Callable[[Any], Any], item: object, pipe: Connection) -> None:
    start_worker()
    if sys.platform == "linux":  # no other system enforces a limit on memory
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        most, ceiling = in_use + limits.CONVERSION_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]
        if ceiling == resource.RLIM_INFINITY or most < ceiling:
            resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no copy of the file's text
    pipe.send(function(item))
