"""Writes front matter's keys in canonical form, and sets them in a file without changing any other byte."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bankbook.corpus.required import RENEWED_ON
from bankbook.markup import frontmatter
from bankbook.markup.decoding import decode
from bankbook.markup.frontmatter import Field, quote
from bankbook.markup.yaml_reader import last_line_of, line_of, read_yaml
from bankbook.model.record import REJECTED_ON, Record
from bankbook.sources.bank.header import ALIASES
from bankbook.sources.bank.keys import DATE_KEYS, KNOWN_KEYS, LEADING_KEYS, LIST_KEYS, TRAILING_KEYS
from bankbook.sources.path_keys import PATHS
from bankbook.sources.rule_keys import CHECKS_LEFT_OUT, CLAUSES, FOR_AGENTS

Values = Mapping[str, tuple[str, ...]]  # by key

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# Quoted values are matched too, so that a # inside one is passed over.
_QUOTED_OR_COMMENT = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|((?:^[ \t]*|[ \t]+)#[^\r\n]*)""")
# It gives each byte a character and back, so that text in a guessed encoding is never decoded and written again.
_BYTE_FOR_BYTE = "latin-1"


def known_lines(record: Record) -> dict[str, str]:
    """Each key that has a value, as its line, in canonical order."""
    own = {"schema": "1", "memory_type": record.type, CLAUSES: tuple(named.name for named in record.clauses)}
    lines = {}
    for key in (*LEADING_KEYS, CLAUSES, *record.extra, *TRAILING_KEYS):
        if value := own.get(key) or record.extra.get(key) or getattr(record, key, None):
            lines[key] = key_line(key, as_texts(value))
    return lines


def as_texts(value: object) -> tuple[str, ...]:
    """One value, or a tuple of them, as the texts that front matter holds."""
    return tuple(filter(None, map(str, value if isinstance(value, tuple) else [value])))


def key_line(key: str, values: tuple[str, ...]) -> str:
    """One key with its values, in canonical form."""
    if key in (*LIST_KEYS, ALIASES, PATHS, "controls", "checks", CLAUSES) or len(values) != 1:
        return f"{quote(key)}: {flow_list(values)}"
    is_flag = key in (FOR_AGENTS, CHECKS_LEFT_OUT) and values[0] in ("true", "false")
    is_bare = is_flag or key in ("schema", *DATE_KEYS, RENEWED_ON, REJECTED_ON)
    return f"{quote(key)}: {values[0] if is_bare else quote(values[0])}"


def flow_list(values: Iterable[str]) -> str:
    """Values as a YAML list on one line, quoted where they need it."""
    return f"[{', '.join(quote(value, in_list=True) for value in values)}]"


class NotEditableError(Exception):
    """The file can't be edited safely. The message says why, and what to do."""


def values_in(data: bytes) -> Values:
    """What a file's front matter says, as it is written."""
    return {field.name: field.values for field in _fields(data)}


def with_values(data: bytes, changes: Values) -> bytes:
    """A file's bytes with these keys set. One that is given no values is taken out. Raises NotEditableError."""
    decoded = decode(data)
    is_ascii = all(value.isascii() for values in changes.values() for value in values)
    if not decoded.codec and (b"\0" in data or not is_ascii):
        raise NotEditableError(f"its encoding is a guess ({decoded.encoding}); save it as UTF-8 first")
    codec = decoded.codec or _BYTE_FOR_BYTE
    edited = data
    for key, values in changes.items():
        lines = _LINE.findall(edited.decode(codec))
        if values:
            lines = _with_line(lines, _fields(edited), key, key_line(key, values))
        else:
            lines = _without_key(lines, _fields(edited), key)
        edited = "".join(lines).encode(codec)
    wanted = {key: values for key, values in {**values_in(data), **changes}.items() if values or key not in changes}
    if values_in(edited) != wanted:
        advice = "run `bankbook fmt` on it" if decoded.codec else "save it as UTF-8"
        raise NotEditableError(f"its front matter can't be edited a line at a time; {advice} first")
    return edited


def with_list_item(text: str, keys: Sequence[str], item: str) -> str:
    """YAML with an item added to the list under some keys, which are made if need be. The caller checks the result."""
    node: Any = read_yaml(text).root
    while keys and node.id == "mapping" and (found := [value for key, value in node.value if key.value == keys[0]]):
        node, keys = found[0], keys[1:]
    item = quote(item, in_list=True)
    if node.id == "sequence" and node.flow_style:
        place = node.end_mark.index - 1
        return text[:place] + (", " if node.value else "") + item + text[place:]
    lines = [f"{'  ' * depth}{quote(key)}:" for depth, key in enumerate(keys)]
    lines = [*lines[:-1], f"{lines[-1]} [{item}]"] if keys else [f"- {item}"]
    end = "\r\n" if "\r\n" in text else "\n"
    old, place = (text.removesuffix(end) + end).split(end), last_line_of(node) or line_of(node)
    if node.id == "mapping":  # in alphabetical order, since two branches that both add at the end would conflict
        earlier = [part for pair in node.value if pair[0].value < keys[0] for part in pair]
        place = max(map(last_line_of, earlier), default=place)
    indent = " " * (2 if keys and node.id == "scalar" else node.start_mark.column)
    return end.join([*old[:place], *(indent + line for line in lines), *old[place:]])


def _fields(data: bytes) -> list[Field]:
    split = frontmatter.split(decode(data).text)
    return frontmatter.parse_fields(split.header or "", split.header_line).fields


def _comment_in(line: str) -> str:
    return "".join(_QUOTED_OR_COMMENT.findall(line))


def _without_key(lines: list[str], fields: list[Field], key: str) -> list[str]:
    old = next((field for field in fields if field.name == key), None)
    return [*lines[: old.line - 1], *lines[old.last_line :]] if old else lines


def _with_line(lines: list[str], fields: list[Field], key: str, line: str) -> list[str]:
    """Puts a key's line in place of its old ones, with their comments, or else where canonical order has it."""
    old = next((field for field in fields if field.name == key), None)
    if not fields:  # an earlier edit broke the YAML, which the caller will find
        return lines
    model = lines[fields[0].line - 1]
    indent = model[: len(model) - len(model.lstrip(" "))]
    end = model[len(model.rstrip("\r\n")) :]
    if old is None:
        earlier = KNOWN_KEYS[: KNOWN_KEYS.index(key)] if key in KNOWN_KEYS else LEADING_KEYS
        place = max((one.last_line for one in fields if one.name in earlier), default=fields[0].line - 1)
        return [*lines[:place], indent + line + end, *lines[place:]]
    first, *rest = lines[old.line - 1 : old.last_line]
    beside = _comment_in(first) + first[len(first.rstrip("\r\n")) :]
    above = [indent + comment.lstrip(" \t") + end for comment in map(_comment_in, rest) if comment]
    return [*lines[: old.line - 1], *above, indent + line + beside, *lines[old.last_line :]]
