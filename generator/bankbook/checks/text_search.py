"""Searches a checkout's files for the patterns of `no-text` Checks."""

import codecs
import json
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import re2

from bankbook.checks.outcomes import CheckHit, Found
from bankbook.checks.repo_files import RepoFiles
from bankbook.model import limits
from bankbook.text.checks import line_options, line_pattern
from bankbook.text.rule_marks import lines_of_rules

_OPENING_BYTES = 8000  # as in git, a NUL among these marks a file as binary
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class _UnsearchedError(Exception):
    """A file can't be searched. The message says why, and what to do."""


class TextSearch:
    """Reads each file once for all patterns together, and again only to find the lines that match."""

    def __init__(self, files: RepoFiles, patterns: Iterable[str]) -> None:
        self._files = files
        self._places = {pattern: place for place, pattern in enumerate(dict.fromkeys(patterns))}
        options = line_options()
        options.max_mem *= len(self._places) + 1
        self._all_patterns = re2.Set.SearchSet(options)
        for pattern in self._places:
            self._all_patterns.Add(f"(?m){pattern}")
        self._all_patterns.Compile()
        self._matching: dict[str, Sequence[int]] = {}  # by file, the places of the patterns that are in it
        self._gaps: dict[str, CheckHit] = {}
        self._misencoded: dict[str, CheckHit] = {}  # gaps for any pattern that is not ASCII

    def search(self, pattern: str, files: Sequence[str]) -> Found:
        """The lines of some files that match one of the patterns."""
        for file in files:
            if file not in self._matching:
                self._matching[file] = self._patterns_in(file)
        place, compiled = self._places[pattern], line_pattern(pattern)
        hits: list[CheckHit] = []
        for file in (one for one in files if place in self._matching[one]):
            for text in self._texts(file):
                quoted = lines_of_rules(file, text)  # a rule's own words may well name what it forbids
                lines = (line for line in _matching_lines(compiled, text) if line not in quoted)
                hits += (CheckHit("this line matches the pattern", file, line) for line in lines)
        gaps = self._gaps if pattern.isascii() else self._misencoded | self._gaps
        return Found(hits, [gaps[file] for file in files if file in gaps])

    def _patterns_in(self, file: str) -> Sequence[int]:
        return [place for text in self._texts(file) for place in self._all_patterns.Match(text) or ()]

    def _texts(self, file: str) -> Iterator[bytes]:
        for name in self._files.on_disk[file]:
            try:
                yield self._as_utf_8(_content(f"{self._files.root}/{name}"), file)
            except _UnsearchedError as cause:
                self._gaps[file] = CheckHit(str(cause), file)
            except OSError as cause:
                self._gaps[file] = CheckHit(f"it can't be read ({cause.strerror}); check its permissions", file)

    def _as_utf_8(self, data: bytes, file: str) -> bytes:
        """A file's text with LF line ends. No encoding is guessed, since a wrong guess would hide a match."""
        encoding = json.detect_encoding(data)  # UTF-8, 16 or 32
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            text = data.decode(encoding, errors="replace")
            self._misencoded[file] = CheckHit("only ASCII can be looked for in it; save it as UTF-8", file)
        return text.encode().replace(b"\r\n", b"\n")


def _content(path: str) -> bytes:
    """A text file's bytes. A binary file, a link and a submodule have none."""
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        return b""
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123 (making a Path takes as long as reading a file)
        data = stream.read(_OPENING_BYTES)
        if b"\0" in data and not data.startswith(_WIDE_MARKS):
            return b""
        if status.st_size > limits.SEARCHED_FILE_BYTES:
            limit = limits.SEARCHED_FILE_BYTES // limits.MEGABYTE
            raise _UnsearchedError(f"it is over the limit of {limit} MB; move it out of git, or of the Record's paths")
        return data + stream.read()


def _matching_lines(compiled: Any, text: bytes) -> Iterator[int]:
    """The number of each line that matches a `line_pattern`, from 1."""
    last_end = len(text.removesuffix(b"\n"))  # no line follows the last line break
    start, line = 0, 1
    while text and start <= last_end:
        found = compiled.search(text, start, last_end)
        if not found:
            return
        line += text.count(b"\n", start, found.start())
        yield line
        line_end = text.find(b"\n", found.end())
        if line_end < 0:
            return
        start, line = line_end + 1, line + 1
