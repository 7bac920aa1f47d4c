"""Starts worker processes safely."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

_MOST_PROCESSES = 8


def available_cores() -> int:
    """How many processes are worth running at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_PROCESSES)


def can_fork() -> bool:
    """Forking skips imports and copies nothing, but is safe only on Linux and without other threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def process_context() -> Any:
    """The quickest way of starting a process that is safe now."""
    return multiprocessing.get_context("fork" if can_fork() else "spawn")


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Puts Ctrl-C off until the block ends. A process started meanwhile inherits that, until it can ignore it."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker() -> None:
    """Readies a new process, which leaves Ctrl-C to its parent and ends with it."""
    gc.freeze()  # or the collector would go through the parent's objects, and so copy the memory that they share
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Ends this process when its parent ends, so that a killed build leaves no worker writing files."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
