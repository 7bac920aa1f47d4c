"""The lines of a Record's front matter in canonical order and form, with its comments and custom keys kept."""

import re
from collections.abc import Iterator

from bankbook.authoring.canonical import flow_list, known_lines
from bankbook.markup import frontmatter
from bankbook.markup.frontmatter import Field, Shape, quote
from bankbook.sources.bank.header import HeaderReader
from bankbook.sources.bank.keys import KNOWN_KEYS, LEADING_KEYS, LIST_KEYS, TRAILING_KEYS
from bankbook.sources.bank.record_file import RecordFile

_COMMENT_START = re.compile(r"(?:^|\s)#")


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
    if not (is_tall_list or field.repaired or loses_anchor):
        return None
    if field.shape is not Shape.LIST:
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
