"""Puts a Record's front matter in canonical form. The body's bytes, comments and unknown keys are kept."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.header_edit import NotEditableError, flow_list, known_lines
from bankbook.markup import frontmatter
from bankbook.markup.decoding import decode
from bankbook.markup.frontmatter import Field, Shape, quote
from bankbook.model.finding import Finding, error, errors_among
from bankbook.sources.bank.folder import files_in_bank, record_files
from bankbook.sources.bank.header import HeaderReader
from bankbook.sources.bank.keys import KNOWN_KEYS, LEADING_KEYS, LIST_KEYS, TRAILING_KEYS
from bankbook.sources.bank.record_file import ParsedRecord, RecordFile, parse_record
from bankbook.sources.reading import Reading
from bankbook.system.files import shown
from bankbook.system.workers import Workers

_LINE_END = re.compile(r"\r\n|\r|\n")
_COMMENT_START = re.compile(r"(?:^|\s)#")


class _Rewrite(NamedTuple):
    """A file's new bytes, or the reason why it is left as it is. One that is in canonical form has neither."""

    data: bytes = b""
    refusal: str = ""


def rewrites(
    bank: LocalBank, only: set[Path], findings: list[Finding], workers: Workers
) -> Iterator[tuple[Path, bytes]]:
    """Each file that `fmt` would change, with its new bytes. One that is unsafe to rewrite is added to `findings`."""
    reading = Reading(findings=findings)
    listed = record_files(files_in_bank(bank.spec.path, bank.config, reading), bank.spec, bank.config, reading)
    files = {path: file for path, file in listed if not only or not only.isdisjoint((path, *path.parents))}
    all_parsed = workers.cached_map(parse_record, list(files.values()), may_store=ParsedRecord.may_be_cached)
    sound = {}
    for (path, file), parsed in zip(files.items(), all_parsed, strict=True):
        errors = [problem.at(shown(path)) for problem in errors_among(parsed.problems)]
        findings += errors
        if parsed.record and not errors:
            sound[path] = file
    # The new bytes are not scrubbed, so the cache learns only which files need nothing.
    results = workers.cached_map(_rewrite, list(sound.values()), may_store=lambda result: result == _Rewrite())
    for path, (data, refusal) in zip(sound, results, strict=True):
        if refusal:
            findings.append(error(1, "fmt", refusal).at(shown(path)))
        elif data:
            yield path, data


def _rewrite(file: RecordFile) -> _Rewrite:
    try:
        data = formatted(file)
    except NotEditableError as refusal:
        return _Rewrite(refusal=str(refusal))
    if data == file.data:
        return _Rewrite()
    before, after = parse_record(file), parse_record(file._replace(data=data))
    if (after.record, after.body.markdown) != (before.record, before.body.markdown):
        return _Rewrite(refusal="its front matter can't be rewritten without changing what it means; tidy it by hand")
    return _Rewrite(data)


def formatted(file: RecordFile) -> bytes:
    """The file's bytes with its front matter in canonical form. Raises NotEditableError."""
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
    # Text that was read by a guess could be garbled for good.
    refusal = f"it is left as it is, since its encoding is a guess ({decoded.encoding}); save it as UTF-8 first"
    try:
        data = (header + old[len(old_header) :]).encode(codec)
    except UnicodeEncodeError as cause:
        raise NotEditableError(refusal) from cause
    if not decoded.codec and _lines_beyond_ascii(data) != _lines_beyond_ascii(file.data):
        raise NotEditableError(refusal)
    return data


def _lines_beyond_ascii(data: bytes) -> list[bytes]:
    """The lines whose meaning depends on the encoding. They may be moved, but not changed."""
    return sorted(line for line in data.splitlines() if not line.isascii() or b"\0" in line)


def tidy_lines(header: str, file: RecordFile) -> list[str]:
    """Rewrites the text between a file's two `---` lines. Each comment moves with its key."""
    # Not scrubbed: a private span belongs in the file, though in no output.
    fields, _ = frontmatter.parse_fields(header, 0)
    known = known_lines(HeaderReader(fields, file.rules, []).record(file.type, file.path))
    lines = header.split("\n")
    groups = {key: [line] for key, line in known.items()}
    others: list[str] = []
    start = 0
    for field in fields:
        key = field.name if field.name in KNOWN_KEYS else None
        above = [line.strip() for line in lines[start : field.line] if line.strip().startswith("#")]
        start = field.last_line + 1
        empty = f"{key}: []" if key in LIST_KEYS else f"{key}:"
        line = known.get(key, empty) if key else _other_line(field, fields, lines)
        if line is None:
            others += [*above, *lines[field.line : start]]
            continue
        unescaped = line.replace('\\"', '"')
        comments = [(number, text) for number, text in _comments(field, fields, lines) if text not in unescaped]
        beside = "".join(f" {comment}" for number, comment in comments if number == field.line)
        group = [*above, *(comment for number, comment in comments if number != field.line), line + beside]
        if key:
            groups[key] = group
        else:
            others += group
    leading, trailing = (
        [line for key in keys for line in groups.get(key, ())] for keys in (LEADING_KEYS, TRAILING_KEYS)
    )
    return [*leading, *others, *trailing, *(line.strip() for line in lines[start:] if line.strip().startswith("#"))]


def _other_line(field: Field, fields: list[Field], lines: list[str]) -> str | None:
    """The new line for a custom key, or None if it can stay as written, which keeps a number a number."""
    own = lines[field.line : field.last_line + 1]
    # An empty item would be lost, since fields hold none.
    has_empty_item = any(
        re.search(r"""(?:^\s*-|[\[,])\s*(?:""|''|~|null)\s*(?:$|[,\]#])|^\s*-\s*$""", line) for line in own
    )
    is_tall_list = field.shape is Shape.LIST and len(own) > 1 and not has_empty_item and not field.raw.startswith("&")
    loses_anchor = field.raw.startswith("*") and any(
        f"&{field.raw[1:]}" in one.raw for one in fields if one.name in KNOWN_KEYS
    )
    if not (is_tall_list or field.nested or field.repaired or loses_anchor):
        return None
    if field.shape is Shape.SCALAR:
        return f"{quote(field.key)}: {quote(field.text)}"
    bare = {line.strip().removeprefix("- ").partition(" #")[0].strip() for line in own}
    items = (
        value if value in bare and re.fullmatch(r"[\w.+-]+", value) else flow_list([value])[1:-1]
        for value in field.values
    )
    return f"{quote(field.key)}: [{', '.join(items)}]"


def _comments(field: Field, fields: list[Field], lines: list[str]) -> Iterator[tuple[int, str]]:
    """A field's comments, with their lines. A # starts one if the front matter reads the same without it."""
    values = [(one.key, one.values) for one in fields]
    for number in range(field.line, field.last_line + 1):
        for mark in list(_COMMENT_START.finditer(lines[number]))[:20]:
            cut = [*lines[:number], lines[number][: mark.start()], *lines[number + 1 :]]
            if [(one.key, one.values) for one in frontmatter.parse_fields("\n".join(cut), 0).fields] == values:
                yield number, lines[number][mark.start() :].strip()
                break
