"""Tells one installation of Bankbook from another, so that no cache hands one the other's results."""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from bankbook import version
from bankbook.system.files import walk

PACKAGE = Path(version.__file__).parent


@cache
def installation_digest() -> str:
    """A hash of Python's version, every library's, and Bankbook's own files.

    The files count because an install from git or from a checkout changes without a new version number.
    """
    digest = hashlib.sha256(ascii((sys.version, sys.getfilesystemencoding(), version.__version__)).encode())
    for folder in sys.path:
        with suppress(OSError):
            # Each of these names holds a library's version. importlib.metadata takes far longer to say the same.
            libraries = sorted(name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))  # noqa: PTH208
            digest.update("".join(map(ascii, libraries)).encode())
    for file, _ in walk(PACKAGE):
        with suppress(OSError):
            digest.update(os.fsencode(file) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
