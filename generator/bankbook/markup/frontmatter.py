"""YAML or TOML front matter, read as text with line numbers.

PyYAML's loaders retype `No` and `1.10`, hide a repeated key and expand aliases, so this reads its events instead.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

import yaml

from bankbook.model import limits
from bankbook.model.finding import Problem, error, warning
from bankbook.text.printable import one_line

BAD_ESCAPE = "an escape that starts with \\U names no character"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = re.compile(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML = re.compile(r"[ \t]*(?P<header>\+\+\+[ \t]*\n.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_TOML_KEY = re.compile(r"""[ \t]*(?:[\w-]+\.)*["']?(?P<key>[^="'\s][^="']*)["']?[ \t]*=""")
_KEY_LINE = re.compile(r"(?P<key>\w[\w .-]{0,80}):(?P<value>.*)")
_KEY_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s-]+")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_BARE = re.compile(r"[^\W_][^\[\]{}#\"\\]*(?<![\s:])")
# YAML 1.2, which ltm reads, has numbers that PyYAML's 1.1 takes for text.
_NUMBER = re.compile(r"\d*\.?\d+(?:[eE][-+]?\d+)?|0o[0-7]+")


class Shape(Enum):
    SCALAR = auto()
    LIST = auto()
    MAPPING = auto()  # its values are flattened to "key: value"


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    line: int
    last_line: int
    values: tuple[str, ...]
    shape: Shape = Shape.SCALAR
    raw: str = ""  # what follows the colon on the key's line
    quoted: bool = False
    nested: bool = False
    repaired: bool = False
    scrubbed: bool = False

    @property
    def name(self) -> str:
        """The key in its canonical spelling."""
        return _KEY_GAP.sub("_", self.key.strip()).lower()

    @property
    def text(self) -> str:
        return ", ".join(self.values)


class Split(NamedTuple):
    """A file's front matter and body, each with the line that it starts on."""

    header: str | None  # TOML keeps its opening +++, which tells `parse_fields` what it is
    header_line: int
    body: str
    body_line: int

    @property
    def is_toml(self) -> bool:
        """Whether the front matter is between lines of +++, as Hugo and Zola write it."""
        return (self.header or "").startswith("+++")


class _UnreadableError(Exception):
    def __init__(self, line: int, message: str, rule: str = "frontmatter") -> None:
        self.problem = error(line, rule, message)


def split(text: str) -> Split:
    """Parts the front matter, if there is any, from the body."""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    if toml := _TOML.match(text, start):
        header_line = text.count("\n", 0, start) + 1
        return Split(toml["header"], header_line, text[toml.end() :], header_line + toml["header"].count("\n") + 1)
    opening = _OPENING.match(text, start)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Split(None, 1, text, 1)
    header = text[opening.end() : closing.start()]
    header_line = text.count("\n", 0, opening.end()) + 1
    return Split(header, header_line, text[closing.end() :], header_line + header.count("\n") + 1)


def parse_fields(header: str, first_line: int) -> tuple[list[Field], list[Problem]]:
    if len(header) > limits.FRONT_MATTER_CHARACTERS:
        message = f"the front matter is over {limits.FRONT_MATTER_CHARACTERS:,} characters; move prose to the body"
        return [], [error(first_line, "limit", message)]
    if header.startswith("+++"):
        return _parse_toml(header.partition("\n")[2], first_line + 1)
    try:
        return _Reader(header, first_line).fields(), []
    except _UnreadableError as whole:
        if whole.problem.rule == "limit":
            return [], [whole.problem]
    # Key by key, so that one bad line neither hides the others' findings nor loses their values.
    fields, problems = [], []
    for line, chunk in _chunks(header, first_line):
        try:
            fields += _Reader(chunk, line).fields()
        except _UnreadableError as unreadable:
            if field := _as_unquoted_text(chunk, line):
                fields.append(field)
                message = f"the value of {field.key} is not valid YAML, and was read as text; put it in quotes"
                problems.append(warning(line, "canonical-form", message))
            else:
                problems.append(unreadable.problem)
    return fields, problems


def _parse_toml(header: str, first_line: int) -> tuple[list[Field], list[Problem]]:
    # tomllib gives no lines, so each key's are looked up.
    key_lines: dict[str, list[int]] = {}
    for number, line in enumerate(header.split("\n"), first_line):
        if written := _TOML_KEY.match(line):
            key_lines.setdefault(written["key"].strip(), []).append(number)
    try:
        return list(_toml_fields(tomllib.loads(header, parse_float=str), key_lines, first_line)), []
    except (ValueError, RecursionError) as cause:
        place = re.search(r"at line (\d+)", str(cause))
        message = 'this is not valid TOML; write one `key = "value"` a line, closing quotes and brackets'
        return [], [error(first_line + (int(place[1]) - 1 if place else 0), "frontmatter", message)]


def _toml_fields(table: dict[str, Any], key_lines: dict[str, list[int]], first_line: int) -> Iterator[Field]:
    """The keys under a [heading] count as top-level ones, since Hugo and Zola keep a status in [params] or [extra]."""
    for key, value in table.items():
        items = value if isinstance(value, list) else [value]
        nested = any(isinstance(item, dict) for item in items)
        if nested and not key_lines.get(key):
            for item in items:
                yield from _toml_fields(item if isinstance(item, dict) else {}, key_lines, first_line)
            continue
        line = key_lines[key].pop(0) if key_lines.get(key) else first_line
        values = tuple(filter(None, _toml_texts(value)))
        shape = Shape.LIST if isinstance(value, list) else Shape.MAPPING if nested else Shape.SCALAR
        raw = json.dumps(value, ensure_ascii=False, default=str)
        yield Field(one_line(key), line, line, values, shape, raw, quoted=isinstance(value, str), nested=nested)


def _toml_texts(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{one_line(key)[:200]}: {text}" for key, item in value.items() for text in _toml_texts(item)]
    if isinstance(value, list):
        return [text for item in value for text in _toml_texts(item)]
    return [str(value).lower() if isinstance(value, bool) else one_line(str(value))]


def _chunks(header: str, first_line: int) -> Iterator[tuple[int, str]]:
    lines = header.split("\n")
    starts = sorted({0, *(number for number, line in enumerate(lines) if _KEY_LINE.match(line))})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield first_line + start, "\n".join(lines[start:end])


def _as_unquoted_text(chunk: str, line: int) -> Field | None:
    """Only a value on one line: a further line could be a mis-indented key, which must not vanish into text."""
    first, *rest = chunk.split("\n")
    written = _KEY_LINE.match(first)
    if not written or any(other.strip() and not other.lstrip().startswith("#") for other in rest):
        return None
    value = written["value"].strip()
    closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(value[:1])
    if closer and closer not in value[1:]:
        return None
    return Field(written["key"].strip(), line, line, (one_line(value),), raw=value, repaired=True)


class _Reader:
    def __init__(self, header: str, first_line: int) -> None:
        self.lines = header.split("\n")
        self.first_line = first_line
        self.events: Iterator[Any] = iter(yaml.parse(header, Loader=_LOADER))
        self.anchors: dict[str, Field] = {}
        self.aliases = 0
        self.characters = 0

    def fields(self) -> list[Field]:
        try:
            return list(self._top_level())
        except (yaml.YAMLError, ValueError, OverflowError) as cause:
            mark = getattr(cause, "context_mark", None) or getattr(cause, "problem_mark", None)
            line = self.first_line + (min(mark.line, len(self.lines) - 1) if mark else 0)
            reason = getattr(cause, "problem", None) or "an unreadable character"
            raise _UnreadableError(
                line, f"this is not valid YAML ({reason}); write one `key: value` a line, closing quotes and brackets"
            ) from cause

    def _top_level(self) -> Iterator[Field]:
        for event in self.events:
            if isinstance(event, yaml.MappingStartEvent):
                while not isinstance(key := next(self.events), yaml.MappingEndEvent):
                    yield self._field(key)
            elif isinstance(event, yaml.NodeEvent):
                raise _UnreadableError(self._line(event), "the front matter must be `key: value` lines")

    def _field(self, key: Any) -> Field:
        if not isinstance(key, yaml.ScalarEvent):
            raise _UnreadableError(self._line(key), "a key must be plain text")
        line = self._line(key)
        value = self._node(next(self.events), depth=1)
        raw = self.lines[min(line - self.first_line, len(self.lines) - 1)].partition(":")[2].strip()
        last_line = max(line, value.last_line)
        return Field(one_line(key.value), line, last_line, value.values, value.shape, raw, value.quoted, value.nested)

    def _node(self, event: Any, depth: int) -> Field:
        line = self._line(event)
        if depth > limits.YAML_DEPTH:
            raise _UnreadableError(line, f"the YAML is nested over {limits.YAML_DEPTH} deep; keep it flat", "limit")
        if isinstance(event, yaml.AliasEvent):
            return replace(self._alias(event), last_line=line)
        if isinstance(event, yaml.ScalarEvent):
            values = () if not event.style and event.value in _NULLS else (one_line(event.value),)
            last_line = self._last_line(event) if event.value else 0
            node = Field("", line, last_line, tuple(filter(None, values)), quoted=bool(event.style))
        else:
            node = self._collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _collection(self, start: Any, depth: int) -> Field:
        items = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            items.append(self._node(event, depth + 1))
        last_line = self._line(event) if start.flow_style else max(item.last_line for item in items)
        if isinstance(start, yaml.SequenceStartEvent):
            values = tuple(value for item in items for value in item.values)
            nested = any(item.shape is not Shape.SCALAR for item in items)
            return Field("", 0, last_line, values, Shape.LIST, nested=nested)
        pairs = zip(items[::2], items[1::2], strict=True)
        values = tuple(text for key, value in pairs for text in _flattened(key, value))
        self._spend(values, start)
        return Field("", 0, last_line, values, Shape.MAPPING, nested=True)

    def _alias(self, event: Any) -> Field:
        if event.anchor not in self.anchors:
            raise _UnreadableError(self._line(event), "a value that starts with * must be in quotes")
        self.aliases += 1
        self._spend(self.anchors[event.anchor].values, event)
        return self.anchors[event.anchor]

    def _spend(self, values: tuple[str, ...], event: Any) -> None:
        self.characters += sum(map(len, values))
        if self.aliases > limits.YAML_ALIASES or self.characters > limits.FILE_BYTES:
            message = f"the YAML has over {limits.YAML_ALIASES} aliases, or expands too far; write the values out"
            raise _UnreadableError(self._line(event), message, "limit")

    def _line(self, event: Any) -> int:
        return self.first_line + int(event.start_mark.line)

    def _last_line(self, event: Any) -> int:
        return self.first_line + int(event.end_mark.line) - int(event.end_mark.column == 0)


def _flattened(key: Field, value: Field) -> list[str]:
    return [f"{key.text[:200]}: {text}" for text in value.values] or [key.text]


def quote(value: str, *, in_list: bool = False) -> str:
    """A value as YAML that every parser reads back as the same text."""
    bare = _BARE.fullmatch(value) and ": " not in value and not (in_list and ("," in value or "?" in value))
    if bare and not _NUMBER.fullmatch(value) and not _is_retyped(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_retyped(value: str) -> bool:
    return any(pattern.match(value) for _, pattern in yaml.SafeLoader.yaml_implicit_resolvers.get(value[0], []))
