"""Waits for files to change, using the operating system's notifications."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

# Network drives and some containers' mounts send no notifications, and neither does midnight.
RECHECK_SECONDS = 5
_SETTLE_SECONDS = 0.05  # an editor saves a file in several steps
_SLICE_SECONDS = 0.25  # on Windows, Ctrl-C takes effect only once a wait has ended
_WRITES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


def wait_until(has_changed: Callable[[], bool], paths: Iterable[Path]) -> None:
    """Returns once `has_changed` is true, asking it whenever something at or under `paths` is written.

    The paths need not exist. The first question is asked after the watching starts, so no change is missed.
    """
    targets = {Path(os.path.realpath(path)) for path in paths}
    while True:
        folders = folders_to_watch(targets)
        with _watching(folders, targets) as written:
            while folders == folders_to_watch(targets):
                if has_changed():
                    return
                _wait_for_a_write(written)


def _wait_for_a_write(written: threading.Event) -> None:
    for _ in range(int(RECHECK_SECONDS / _SLICE_SECONDS)):
        if written.wait(_SLICE_SECONDS):
            time.sleep(_SETTLE_SECONDS)
            written.clear()
            return


def folders_to_watch(targets: Set[Path]) -> dict[Path, bool]:
    """Each folder, and whether to watch all below it. The nearest folder above a target sees that come and go."""
    folders = {}
    for target in targets:
        # Path.is_dir raises for a name that is too long, and a link in a body may give any name.
        above = next(filter(os.path.isdir, target.parents), target)
        for folder in filter(os.path.isdir, (above, target)):
            folders[folder] = folder in targets
    return folders


@contextmanager
def _watching(folders: Mapping[Path, bool], targets: Set[Path]) -> Iterator[threading.Event]:
    written = threading.Event()

    class Handler(events.FileSystemEventHandler):
        def on_any_event(self, event: events.FileSystemEvent) -> None:
            for name in filter(None, (event.src_path, event.dest_path)):
                path = Path(os.fsdecode(name))
                if any(path.is_relative_to(target) or target.is_relative_to(path) for target in targets):
                    written.set()

    observer = Observer()
    observer.start()
    try:
        for folder, is_recursive in folders.items():
            with suppress(OSError):  # it has just gone, or the system is out of watches; the recheck covers it
                observer.schedule(Handler(), str(folder), recursive=is_recursive, event_filter=_WRITES)
        yield written
    finally:
        observer.stop()
        observer.join()
