"""Runs pandoc in its sandbox."""

import re
import subprocess

from bankbook.model import limits

# The first version that can read each format with its sandbox on.
_FIRST_VERSIONS = {"asciidoc": (3, 8, 3), "rst": (3,), "docx": (3,)}
_HEAP_EXHAUSTED = 251
HOW_TO_INSTALL = "install pandoc 3.9 or later from https://pandoc.org/installing.html, and put it on the PATH"


class PandocError(Exception):
    """pandoc failed on a document. The message says why, as a clause. It never quotes the document."""


def can_read(version: str, reader: str) -> bool:
    """Whether a version of pandoc is new enough for a format."""
    return tuple(map(int, re.findall(r"\d+", version))) >= _FIRST_VERSIONS[reader]


def tree_of(document: bytes, reader: str) -> bytes:
    """A document's tree, as JSON. Raises PandocError."""
    return run(["--sandbox", "--quiet", f"--from={reader}", "--to=json"], document)


def installed_version() -> str:
    """The version of the pandoc on the PATH, or nothing if there is none."""
    try:
        said = subprocess.run(["pandoc", "--version"], capture_output=True, timeout=limits.CONVERSION_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    version = re.search(rb"\d+(?:\.\d+)+", said)
    return version[0].decode() if version else ""


def run(arguments: list[str], document: bytes) -> bytes:
    """Runs pandoc on a document, within limits of time and memory. Raises PandocError."""
    command = ["pandoc", "+RTS", f"-M{limits.CONVERSION_MEMORY_BYTES}", "-RTS", *arguments]
    try:
        done = subprocess.run(command, input=document, capture_output=True, timeout=limits.CONVERSION_SECONDS)
    except subprocess.TimeoutExpired as cause:
        raise PandocError(
            f"pandoc took over {limits.CONVERSION_SECONDS} seconds on it; split or simplify it"
        ) from cause
    except OSError as cause:
        raise PandocError(f"pandoc can't be run ({cause.strerror}); {HOW_TO_INSTALL}") from cause
    if done.returncode == _HEAP_EXHAUSTED or len(done.stdout) > limits.CONVERTED_TREE_BYTES:
        raise PandocError("it is too large to convert; split or simplify it")
    if done.returncode:
        raise PandocError(f"pandoc can't read it (exit code {done.returncode}); run pandoc on it to see why")
    return done.stdout
