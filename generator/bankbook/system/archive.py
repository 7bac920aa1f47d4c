"""Reproducible zip files: they carry neither the clock nor the platform, so the same files give the same bytes."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO


class Archive(zipfile.ZipFile):
    """A zip that is being written, one member at a time."""

    def __init__(self, file: Path | IO[bytes], *, compress: bool = True) -> None:
        super().__init__(file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)

    @contextmanager
    def member(self, name: str) -> Iterator[IO[bytes]]:
        """Adds a member whose content is written bit by bit. It is dated 1980, where a zip's calendar starts."""
        with self.open(name, "w") as stream:
            yield stream
        self.getinfo(name).create_system = 0

    def add(self, name: str, data: bytes) -> None:
        """Adds a member."""
        with self.member(name) as stream:
            stream.write(data)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Makes a zip of files by their names."""
    buffer = io.BytesIO()
    with Archive(buffer) as archive:
        for name, data in files.items():
            archive.add(name, data)
    return buffer.getvalue()
