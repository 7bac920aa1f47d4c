"""YAML, TOML or JSON front matter, read as text with line numbers."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import yaml

from bankbook.markup.yaml_reader import YamlError, YamlLimitError, last_line_of, line_of, read_yaml, text_of
from bankbook.model import limits
from bankbook.model.finding import Problem, error, warning
from bankbook.text.checks import CHECKS, on_one_line
from bankbook.text.patterns import lazy_pattern
from bankbook.text.printable import one_line

_OPENING = lazy_pattern(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = lazy_pattern(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_TOML = lazy_pattern(r"[ \t]*(?P<header>\+\+\+[ \t]*\n.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_TOML_KEY = lazy_pattern(r"""^[ \t]*(?:[\w-]+\.)*["']?(?P<key>[^="'\s][^="']*)["']?[ \t]*=""")
_KEY_LINE = lazy_pattern(r"(?P<key>\w[\w .-]{0,80}):(?P<value>.*)")
_LOWER_CASE_KEY = lazy_pattern(r"\s*+[a-z][\w-]*:(?!\S)")
_STARTS_WITH_A_STAR = lazy_pattern(r"(?:- |: )\*[*./]")  # as a glob may, which YAML takes for an alias
_KEY_GAP = lazy_pattern(r"(?<=[a-z])(?=[A-Z])|[\s-]+")
_BARE = lazy_pattern(r"[^\W_][^\[\]{}#\"\\]*(?<![\s:])")
# YAML 1.2, which ltm reads, has numbers that PyYAML's 1.1 takes for text.
_NUMBER = lazy_pattern(r"\d*\.?\d+(?:[eE][-+]?\d+)?|0o[0-7]+")

# A bare object as Hugo writes it, or one after `---json` (Eleventy) or `;;;` (Hexo).
_JSON_OPENING = lazy_pattern(r'\s*+(?:(?:---json|;;;)\s*+)?(?=\{\s*")')
_JSON_CLOSING = lazy_pattern(r"(?:\s*\n(?:---|;;;))?[ \t]*(?:\n|\Z)")
_JSON_KEY = lazy_pattern(r'"([^"\\]+)"\s*:')


class Shape(Enum):
    """Whether a key holds one value, a list or a mapping."""

    SCALAR = auto()
    LIST = auto()
    MAPPING = auto()  # its values are flattened to "key: value"


_SHAPES = {yaml.ScalarNode: Shape.SCALAR, yaml.SequenceNode: Shape.LIST, yaml.MappingNode: Shape.MAPPING}


@dataclass(frozen=True)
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

    @cached_property
    def name(self) -> str:
        """The key in its canonical spelling."""
        return _KEY_GAP.sub("_", self.key.strip()).lower()

    @property
    def text(self) -> str:
        """The values as one text, with commas between."""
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


class Parsed(NamedTuple):
    """The fields that could be read, and what was wrong with the rest."""

    fields: list[Field]
    problems: list[Problem]


def read(text: str) -> tuple[Split, Parsed]:
    """Separates and reads a text's front matter, in any of the three formats."""
    parts = split(text)
    if parts.header is None:
        return _read_unopened(text) or _read_json(text)
    return parts, parse_fields(parts.header, parts.header_line)


def _read_unopened(text: str) -> tuple[Split, Parsed] | None:
    """Reads YAML that has only its closing dashes, as comply writes it. As for JSON, the Split has no `header`.

    Its keys are in lower case, unlike those of "Status: accepted" above a rule.
    """
    opening = _LOWER_CASE_KEY.match(text)
    closing = opening and _CLOSING.search(text, 0, limits.FRONT_MATTER_CHARACTERS)
    if not closing or "\n\n#" in text[: closing.start()]:  # YAML would take a heading for a comment
        return None
    fields, problems = parse_fields(text[: closing.start()], 1)
    names = {field.name for field in fields}
    is_sound = all(problem.rule == "canonical-form" for problem in problems)
    if not (is_sound and all(_LOWER_CASE_KEY.match(f"{field.key}:") for field in fields)):
        return None
    if len(names) < 2 and names.isdisjoint(("name", "title")):  # a heading such as "note: read this first"
        return None
    return Split(None, 1, text[closing.end() :], text.count("\n", 0, closing.end()) + 1), Parsed(fields, problems)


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
        for text in _yaml_texts(value, _tidier(key.value)):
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


def _tidier(key: str) -> Callable[[str], str]:
    """The function that puts a key's values on one line. In a Check's pattern, every space counts."""
    return on_one_line if key.strip().lower() == CHECKS else one_line


def _yaml_texts(node: yaml.Node, tidy: Callable[[str], str] = one_line) -> Iterator[str]:
    if isinstance(node, yaml.ScalarNode):
        text = text_of(node, tidy)
        if text:
            yield text
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _yaml_texts(item, tidy)
    else:
        for key, value in node.value:
            name, is_empty = ", ".join(islice(_yaml_texts(key), 20)), True
            for text in _yaml_texts(value):
                is_empty = False
                yield f"{name[:200]}: {text}"
            if is_empty:
                yield name


def _parse_toml(header: str, first_line: int) -> Parsed:
    key_lines = _key_lines(_TOML_KEY, header, first_line)
    try:
        return Parsed(list(_table_fields(tomllib.loads(header, parse_float=str), key_lines, first_line)), [])
    except (ValueError, RecursionError) as cause:
        place = re.search(r"at line (\d+)", str(cause))
        message = 'this is not valid TOML; write one `key = "value"` a line, closing quotes and brackets'
        return Parsed([], [error(first_line + (int(place[1]) - 1 if place else 0), "frontmatter", message)])


def _key_lines(key: re.Pattern[str], written: str, first_line: int) -> dict[str, list[int]]:
    """The lines on which each key is written, which the parsers of TOML and JSON don't give."""
    lines: dict[str, list[int]] = {}
    for number, line in enumerate(written.split("\n"), first_line):
        for name in key.findall(line):
            lines.setdefault(name.strip(), []).append(number)
    return lines


def _table_fields(table: dict[str, Any], key_lines: dict[str, list[int]], first_line: int) -> Iterator[Field]:
    """Makes fields of parsed TOML or JSON, given the lines on which each key is written.

    The keys under a [heading] count as top-level ones, since Hugo and Zola keep a status in [params] or [extra].
    """
    for key, value in table.items():
        items = value if isinstance(value, list) else [value]
        nested = any(isinstance(item, dict) for item in items)
        if nested and not key_lines.get(key):
            for item in items:
                yield from _table_fields(item if isinstance(item, dict) else {}, key_lines, first_line)
            continue
        line = key_lines[key].pop(0) if key_lines.get(key) else first_line
        values = tuple(filter(None, _texts(value, _tidier(key))))
        shape = Shape.MAPPING if nested else Shape.SCALAR
        if isinstance(value, list):
            shape = Shape.LIST
        raw = json.dumps(value, ensure_ascii=False, default=str)
        sizes = tuple(len(_texts(item)) for item in items) if nested else ()
        is_text = isinstance(value, str)
        yield Field(one_line(key), line, line, values, shape, raw, quoted=is_text, nested=nested, item_sizes=sizes)


def _texts(value: object, tidy: Callable[[str], str] = one_line) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict):
        return [f"{one_line(key)[:200]}: {text}" for key, item in value.items() for text in _texts(item)]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item, tidy)]
    return [str(value).lower() if isinstance(value, bool) else tidy(str(value))]


def _read_json(text: str) -> tuple[Split, Parsed]:
    """Separates the object that opens a text from its body. One that can't be read stays in the body, with a warning.

    The Split has no `header`, which is for YAML and TOML. So a Bank, whose Records must have YAML, refuses the file.
    """
    whole, opening = Split(None, 1, text, 1), _JSON_OPENING.match(text)
    if not opening:
        return whole, Parsed([], [])
    start, first_line = opening.end(), opening[0].count("\n") + 1
    decoder = json.JSONDecoder(object_pairs_hook=_each_key_once, parse_float=str)
    try:
        table, length = decoder.raw_decode(text[start : start + limits.FRONT_MATTER_CHARACTERS])
        key_lines = _key_lines(_JSON_KEY, text[start : start + length], first_line)
        fields = list(_table_fields(table, key_lines, first_line))
    except (ValueError, RecursionError) as cause:
        fix = 'write each "key": "value" once, with commas between'
        message = f"the front matter is not valid JSON, or is too long; {fix}"
        return whole, Parsed([], [warning(first_line + getattr(cause, "lineno", 1) - 1, "frontmatter", message)])
    closing = _JSON_CLOSING.match(text, start + length)
    if not closing:
        return whole, Parsed([], [])  # a sentence that opens with an object
    return Split(None, first_line, text[closing.end() :], text.count("\n", 0, closing.end()) + 1), Parsed(fields, [])


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated key, since the value that JSON would drop may be the true status."""
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ValueError("a key is repeated")
    return table


def quote(value: str, *, in_list: bool = False) -> str:
    """A value as YAML that every parser reads back as the same text."""
    bare = _BARE.fullmatch(value) and ": " not in value and not (in_list and ("," in value or "?" in value))
    if bare and not _NUMBER.fullmatch(value) and not _is_retyped(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_retyped(value: str) -> bool:
    return any(pattern.match(value) for _, pattern in yaml.SafeLoader.yaml_implicit_resolvers.get(value[0], []))
