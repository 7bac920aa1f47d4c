"""Puts a Record's front matter in canonical form. The body's bytes, comments and unknown keys are kept."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.tidy_header import tidy_lines
from bankbook.markup import frontmatter
from bankbook.markup.decoding import decode
from bankbook.model.finding import Finding, error, errors_among
from bankbook.sources.bank.folder import files_in_bank, record_files
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.sources.reading import Reading
from bankbook.system.files import shown

_LINE_END = re.compile(r"\r\n|\r|\n")


class GuessedEncodingError(Exception):
    """Tidying the file would write back text that was read by a guess, which could garble it for good."""

    def __init__(self, encoding: str) -> None:
        super().__init__(f"it is left as it is, since its encoding is a guess ({encoding}); save it as UTF-8 first")


class Rewrite(NamedTuple):
    """A file and its new bytes."""

    path: Path
    data: bytes


def rewrites(bank: LocalBank, only: set[Path], findings: list[Finding]) -> Iterator[Rewrite]:
    """The Records that `fmt` would change. One that can't be rewritten safely is added to `findings` instead."""
    reading = Reading(findings=findings)
    for path, file in record_files(
        files_in_bank(bank.spec.path, bank.config, reading), bank.spec, bank.config, reading
    ):
        if only and only.isdisjoint((path, *path.parents)):
            continue
        before = parse_record(file)
        errors = [problem.at(shown(path)) for problem in errors_among(before.problems)]
        findings += errors
        if errors or before.record is None:
            continue
        try:
            data = formatted(file)
        except GuessedEncodingError as refusal:
            findings.append(error(1, "fmt", str(refusal)).at(shown(path)))
            continue
        if data == file.data:
            continue
        after = parse_record(file._replace(data=data))
        if (after.record, after.body.markdown) == (before.record, before.body.markdown):
            yield Rewrite(path, data)
        else:
            message = "its front matter can't be rewritten without changing what it means; tidy it by hand"
            findings.append(error(1, "fmt", message).at(shown(path)))


def formatted(file: RecordFile) -> bytes:
    """The file's bytes with its front matter in canonical form. Raises GuessedEncodingError."""
    decoded = decode(file.data)
    split = frontmatter.split(decoded.text)
    codec = decoded.codec or decoded.encoding
    old = file.data.decode(codec)
    ends = list(islice(_LINE_END.finditer(old), split.body_line - 1))
    old_header = old[: ends[-1].end()] if len(ends) == split.body_line - 1 else old
    mark = "\ufeff" if old.startswith("\ufeff") and codec != "utf-8" else ""
    lines = ("---", *tidy_lines(split.header or "", file), "---")
    header = mark + "".join(line + ends[-1][0] for line in lines)
    if header == old_header:
        return file.data
    try:
        data = (header + old[len(old_header) :]).encode(codec)
    except UnicodeEncodeError as cause:
        raise GuessedEncodingError(decoded.encoding) from cause
    if not decoded.codec and _lines_beyond_ascii(data) != _lines_beyond_ascii(file.data):
        raise GuessedEncodingError(decoded.encoding)
    return data


def _lines_beyond_ascii(data: bytes) -> list[bytes]:
    """The lines whose meaning depends on the encoding. They may be moved, but not changed."""
    return sorted(line for line in data.splitlines() if not line.isascii() or b"\0" in line)
