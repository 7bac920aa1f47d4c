"""YAML or TOML front matter, read as text with line numbers."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import yaml

from bankbook.markup.yaml_reader import YamlError, YamlLimitError, last_line_of, line_of, read_yaml, text_of
from bankbook.model import limits
from bankbook.model.finding import Problem, error, warning
from bankbook.text.patterns import lazy_pattern
from bankbook.text.printable import one_line

_OPENING = lazy_pattern(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = lazy_pattern(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML = lazy_pattern(r"[ \t]*(?P<header>\+\+\+[ \t]*\n.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_TOML_KEY = lazy_pattern(r"""[ \t]*(?:[\w-]+\.)*["']?(?P<key>[^="'\s][^="']*)["']?[ \t]*=""")
_KEY_LINE = lazy_pattern(r"(?P<key>\w[\w .-]{0,80}):(?P<value>.*)")
_STARTS_WITH_A_STAR = lazy_pattern(r"(?:- |: )\*[*./]")  # as a glob may, which YAML takes for an alias
_KEY_GAP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])|[\s-]+")
_BARE = lazy_pattern(r"[^\W_][^\[\]{}#\"\\]*(?<![\s:])")
# YAML 1.2, which ltm reads, has numbers that PyYAML's 1.1 takes for text.
_NUMBER = lazy_pattern(r"\d*\.?\d+(?:[eE][-+]?\d+)?|0o[0-7]+")


class Shape(Enum):
    """Whether a key holds one value, a list or a mapping."""

    SCALAR = auto()
    LIST = auto()
    MAPPING = auto()  # its values are flattened to "key: value"


_SHAPES = {yaml.ScalarNode: Shape.SCALAR, yaml.SequenceNode: Shape.LIST, yaml.MappingNode: Shape.MAPPING}


@dataclass(frozen=True, slots=True)
class Field:
    """One key of the front matter, with its values as text."""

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
    item_sizes: tuple[int, ...] = ()  # in a list of mappings, how many of the values each item gave

    @property
    def name(self) -> str:
        """The key in its canonical spelling."""
        return _canonical(self.key)

    @property
    def text(self) -> str:
        """The values as one text, with commas between."""
        return ", ".join(self.values)


@lru_cache(maxsize=1000)  # files repeat a few keys, and their Records can then share the names
def _canonical(key: str) -> str:
    return _KEY_GAP.sub("_", key.strip()).lower()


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


class Parsed(NamedTuple):
    """The fields that could be read, and what was wrong with the rest."""

    fields: list[Field]
    problems: list[Problem]


def split(text: str) -> Split:
    """Separates the front matter, if there is any, from the body."""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    toml = _TOML.match(text, start)
    if toml:
        header_line = text.count("\n", 0, start) + 1
        return Split(toml["header"], header_line, text[toml.end() :], header_line + toml["header"].count("\n") + 1)
    opening = _OPENING.match(text, start)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Split(None, 1, text, 1)
    header = text[opening.end() : closing.start()]
    header_line = text.count("\n", 0, opening.end()) + 1
    return Split(header, header_line, text[closing.end() :], header_line + header.count("\n") + 1)


def parse_fields(header: str, first_line: int) -> Parsed:
    """Reads the header that `split` found into fields, with a problem for each part that can't be read."""
    if len(header) > limits.FRONT_MATTER_CHARACTERS:
        message = f"the front matter is over {limits.FRONT_MATTER_CHARACTERS:,} characters; move prose to the body"
        return Parsed([], [error(first_line, "limit", message)])
    if header.startswith("+++"):
        return _parse_toml(header.partition("\n")[2], first_line + 1)
    try:
        return Parsed(_yaml_fields(header, first_line), [])
    except YamlLimitError as limit:
        return Parsed([], [_problem(limit, header, first_line)])
    except YamlError:
        return _key_by_key(header, first_line)


def _key_by_key(header: str, first_line: int) -> Parsed:
    """Reads each key alone, so that one bad line neither hides the others' findings nor loses their values."""
    fields, problems = [], []
    for line, chunk in _chunks(header, first_line):
        try:
            fields += _yaml_fields(chunk, line)
        except YamlError as cause:
            field = None if isinstance(cause, YamlLimitError) else _as_unquoted_text(chunk, line)
            if field:
                fields.append(field)
                message = f"the value of {field.key} is not valid YAML, and was read as text; put it in quotes"
                problems.append(warning(line, "canonical-form", message))
            else:
                problems.append(_problem(cause, chunk, line))
    return Parsed(fields, problems)


def _problem(cause: YamlError, header: str, first_line: int) -> Problem:
    line = first_line + min(cause.start_line - 1, header.count("\n"))
    if isinstance(cause, YamlLimitError):
        return error(line, "limit", f"the YAML is not read, since {cause.reason}; keep it flat, and write values out")
    advice = "write one `key: value` a line, closing quotes and brackets"
    if _STARTS_WITH_A_STAR.search(header):
        advice = 'put each value that starts with * in quotes, as in "**/*.py"'
    return error(line, "frontmatter", f"this is not valid YAML ({cause.reason}); {advice}")


def _chunks(header: str, first_line: int) -> Iterator[tuple[int, str]]:
    lines = header.split("\n")
    starts = sorted({0, *(number for number, line in enumerate(lines) if _KEY_LINE.match(line))})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield first_line + start, "\n".join(lines[start:end])


def _as_unquoted_text(chunk: str, line: int) -> Field | None:
    """Takes a one-line value as text. A further line could be a mis-indented key, which must not vanish into it."""
    first, *rest = chunk.split("\n")
    written = _KEY_LINE.match(first)
    if not written or any(other.strip() and not other.lstrip().startswith("#") for other in rest):
        return None
    value = written["value"].strip()
    closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(value[:1])
    if closer and closer not in value[1:]:
        return None
    return Field(written["key"].strip(), line, line, (one_line(value),), raw=value, repaired=True)


def _yaml_fields(header: str, first_line: int) -> list[Field]:
    root = read_yaml(header, fast=True, max_aliases=limits.YAML_ALIASES).root
    if root and not isinstance(root, yaml.MappingNode):
        raise YamlError("the front matter must be `key: value` lines", line_of(root))
    lines, fields, characters = header.split("\n"), [], 0
    for key, value in root.value if root else ():
        line = line_of(key)
        if not isinstance(key, yaml.ScalarNode):
            raise YamlError("a key must be plain text", line)
        values = []
        for text in _yaml_texts(value):
            values.append(text)
            # Flattening a mapping repeats its keys for each value below them.
            characters += len(text)
            if characters > limits.FILE_BYTES:
                raise YamlLimitError("it expands past the limit", line)
        shape = _SHAPES[type(value)]
        holds_collections = shape is Shape.LIST and not all(isinstance(one, yaml.ScalarNode) for one in value.value)
        fields.append(
            Field(
                one_line(key.value),
                first_line + line - 1,
                first_line + max(line, last_line_of(value)) - 1,
                tuple(values),
                shape,
                raw=lines[min(line, len(lines)) - 1].partition(":")[2].strip(),
                quoted=shape is Shape.SCALAR and bool(value.style),
                nested=shape is Shape.MAPPING or holds_collections,
                item_sizes=tuple(len(list(_yaml_texts(one))) for one in value.value) if holds_collections else (),
            )
        )
    return fields


def _yaml_texts(node: yaml.Node) -> Iterator[str]:
    if isinstance(node, yaml.ScalarNode):
        text = text_of(node)
        if text:
            yield text
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _yaml_texts(item)
    else:
        for key, value in node.value:
            name, is_empty = ", ".join(islice(_yaml_texts(key), 20)), True
            for text in _yaml_texts(value):
                is_empty = False
                yield f"{name[:200]}: {text}"
            if is_empty:
                yield name


def _parse_toml(header: str, first_line: int) -> Parsed:
    # tomllib gives no lines, so each key's are looked up.
    key_lines: dict[str, list[int]] = {}
    for number, line in enumerate(header.split("\n"), first_line):
        written = _TOML_KEY.match(line)
        if written:
            key_lines.setdefault(written["key"].strip(), []).append(number)
    try:
        return Parsed(list(table_fields(tomllib.loads(header, parse_float=str), key_lines, first_line)), [])
    except (ValueError, RecursionError) as cause:
        place = re.search(r"at line (\d+)", str(cause))
        message = 'this is not valid TOML; write one `key = "value"` a line, closing quotes and brackets'
        return Parsed([], [error(first_line + (int(place[1]) - 1 if place else 0), "frontmatter", message)])


def table_fields(table: dict[str, Any], key_lines: dict[str, list[int]], first_line: int) -> Iterator[Field]:
    """Makes fields of parsed TOML or JSON, given the lines on which each key is written.

    The keys under a [heading] count as top-level ones, since Hugo and Zola keep a status in [params] or [extra].
    """
    for key, value in table.items():
        items = value if isinstance(value, list) else [value]
        nested = any(isinstance(item, dict) for item in items)
        if nested and not key_lines.get(key):
            for item in items:
                yield from table_fields(item if isinstance(item, dict) else {}, key_lines, first_line)
            continue
        line = key_lines[key].pop(0) if key_lines.get(key) else first_line
        values = tuple(filter(None, _texts(value)))
        shape = Shape.MAPPING if nested else Shape.SCALAR
        if isinstance(value, list):
            shape = Shape.LIST
        raw = json.dumps(value, ensure_ascii=False, default=str)
        sizes = tuple(len(_texts(item)) for item in items) if nested else ()
        is_text = isinstance(value, str)
        yield Field(one_line(key), line, line, values, shape, raw, quoted=is_text, nested=nested, item_sizes=sizes)


def _texts(value: object) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict):
        return [f"{one_line(key)[:200]}: {text}" for key, item in value.items() for text in _texts(item)]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [str(value).lower() if isinstance(value, bool) else one_line(str(value))]


def quote(value: str, *, in_list: bool = False) -> str:
    """A value as YAML that every parser reads back as the same text."""
    bare = _BARE.fullmatch(value) and ": " not in value and not (in_list and ("," in value or "?" in value))
    if bare and not _NUMBER.fullmatch(value) and not _is_retyped(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_retyped(value: str) -> bool:
    return any(pattern.match(value) for _, pattern in yaml.SafeLoader.yaml_implicit_resolvers.get(value[0], []))
