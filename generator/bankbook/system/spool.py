"""Puts values aside on disk, for work that would otherwise hold too much in memory."""

import io
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

Value = TypeVar("Value")


class Spool:
    """A file of values that only this process can open."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, value: Value) -> Callable[[], Value]:
        """Writes a value, and gives the function that reads it back."""
        place = self._file.seek(0, io.SEEK_END)
        pickle.dump(value, self._file)
        return partial(self._read, place)

    def _read(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.load(self._file)


@contextmanager
def spool_in(folder: Path) -> Iterator[Spool]:
    """Gives a Spool that is gone when the block ends. It takes a folder, since the system's own may be in memory."""
    with tempfile.TemporaryFile(dir=folder) as file:
        yield Spool(file)
