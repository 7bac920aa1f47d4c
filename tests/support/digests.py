"""The Digest of an Edition, for tests that need no site."""

import tempfile
from pathlib import Path

from bankbook.outputs.digest.files import write_digest


def digest_files(edition):
    """Every file of the Digest, by its path in a site."""
    with tempfile.TemporaryDirectory() as folder:
        write_digest(edition, Path(folder))
        files = sorted(file for file in Path(folder).rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
