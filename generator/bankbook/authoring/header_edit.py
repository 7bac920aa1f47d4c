"""Sets keys in a Record's front matter, and leaves every other byte of its file as it was."""

import re
from collections.abc import Mapping

from bankbook.authoring.canonical import key_line
from bankbook.markup import frontmatter
from bankbook.markup.decoding import decode
from bankbook.markup.frontmatter import Field
from bankbook.sources.bank.keys import KNOWN_KEYS, LEADING_KEYS

Values = Mapping[str, tuple[str, ...]]  # by key

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# Quoted values are matched too, so that a # inside one is passed over.
_QUOTED_OR_COMMENT = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|((?:^[ \t]*|[ \t]+)#[^\r\n]*)""")
# It gives each byte a character and back, so that text in a guessed encoding is never decoded and written again.
_BYTE_FOR_BYTE = "latin-1"


class NotEditableError(Exception):
    """The file can't be edited safely. The message says why, and what to do."""


def values_in(data: bytes) -> Values:
    """What a file's front matter says, as it is written."""
    return {field.name: field.values for field in _fields(data)}


def with_values(data: bytes, changes: Values) -> bytes:
    """A file's bytes with these keys set. Raises NotEditableError."""
    decoded = decode(data)
    is_ascii = all(value.isascii() for values in changes.values() for value in values)
    if not decoded.codec and (b"\0" in data or not is_ascii):
        raise NotEditableError(f"its encoding is a guess ({decoded.encoding}); save it as UTF-8 first")
    codec = decoded.codec or _BYTE_FOR_BYTE
    edited = data
    for key, values in changes.items():
        lines = _LINE.findall(edited.decode(codec))
        edited = "".join(_with_line(lines, _fields(edited), key, key_line(key, values))).encode(codec)
    if values_in(edited) != {**values_in(data), **changes}:
        advice = "run `bankbook fmt` on it" if decoded.codec else "save it as UTF-8"
        raise NotEditableError(f"its front matter can't be edited a line at a time; {advice} first")
    return edited


def _fields(data: bytes) -> list[Field]:
    split = frontmatter.split(decode(data).text)
    return frontmatter.parse_fields(split.header or "", split.header_line).fields


def _comment_in(line: str) -> str:
    return "".join(_QUOTED_OR_COMMENT.findall(line))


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
