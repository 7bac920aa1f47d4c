"""Reproducible zip files."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    """Makes a zip that carries neither the clock nor the platform, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
            entry.create_system = 0
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=3)
    return buffer.getvalue()
