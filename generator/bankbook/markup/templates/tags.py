"""Finds the tags of ERB, Jinja, Liquid, Go, Handlebars, Hugo and MDX in a text, and says what each is for."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from bankbook.text.patterns import lazy_pattern

_CODE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)(?:[^`\n]|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++){1,2000}+(?P=ticks)(?!`)"
)
_COMMENT = (
    r"<%-?#.*?(?:%>|\Z)|\{#-?\s.*?(?:#\}|\Z)|(?<!\{)\{#[^{}]*#\}|\{\{!--.*?(?:--\}\}|\Z)|\{\{!.*?(?:\}\}|\Z)"
    r"|(?:\{\{-? ?/\*|\{ ?/\*\s).*?(?:\*/ ?-?\}\}?|\Z)|\{/\*[^{}]*\*/\}"
)
_TAG = (
    r"<%(?:(?!<%).)*?%>|\{\{\{?(?:(?!\{\{).)*?\}\}\}?|\{%(?:(?!\{%).)*?%\}"
    r"|^\\(?:pagebreak|newpage)[ \t]*$"  # for pandoc
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_MDX = (
    r"^(?:import|export) (?:[^\n]|\n(?![ \t]*\n))*+"
    rf"|</?(?:[A-Z][\w.]*+|[a-z]++(?=\s[^<>]*?=\{{))(?:[^<>{{}}\"']|\"[^\"<]*+\"|'[^'<]*+'|{_BRACES})*+>"
    rf"|(?=\{{[^{{}}\n]*(?:&&|\?|=>)\s*[(<]){_BRACES}"
)
_IN_MARKDOWN = lazy_pattern(rf"{_CODE}|(?P<comment>{_COMMENT})|(?P<tag>{_TAG})", re.DOTALL | re.MULTILINE)
_IN_MDX = lazy_pattern(rf"{_CODE}|(?P<comment>{_COMMENT})|(?P<jsx>{_MDX})|(?P<tag>{_TAG})", re.DOTALL | re.MULTILINE)
_NAME = lazy_pattern(r"[\w./-]*")
_RUBY_BLOCK = lazy_pattern(r"(?:\bdo|\{)\s*(?:\|[^|]*\|)?$")
_CONDITION = lazy_pattern(r"(?i)if\w*|unless|case|when|switch|for|each|while|range|with|tablerow|macro|define|only")
_INCLUDE = lazy_pattern(r"include\w*|partial|render|template|import_?file|readfile|insert|embed")
_UNSHOWN = lazy_pattern(r"(?i)comment|hidden|hide|todo|internal|private")
_SILENT = lazy_pattern(r"assign|set|from|import|extends|layout|else|elsif|elif|break|continue|liquid|do|#.*")


class Role(Enum):
    """What a tag does."""

    COMMENT = auto()
    SILENT = auto()  # it shows nothing, as an import or an assignment doesn't
    VALUE = auto()
    INCLUDE = auto()
    HIDES = auto()  # it opens a block that is never shown
    CONDITION = auto()  # it opens a block that is shown only sometimes, or once for each item of some data
    CONDITIONAL = auto()  # such a block as a whole
    WRAPPER = auto()  # it opens a block that is shown, if a tag closes it. Otherwise it stands for something
    ELEMENT = auto()  # of HTML, with code for its attributes
    END = auto()


class Tag(NamedTuple):
    """One tag, with its place in the text."""

    start: int
    end: int
    role: Role
    name: str = ""  # for an END, that of the block that it closes, or empty for the innermost
    inner: str = ""  # without its delimiters
    needs_end: bool = False  # an END without a name may close it


def tags_in(text: str, start: int, *, is_mdx: bool) -> Iterator[Tag]:
    """The tags from a place on, but for those in code."""
    for found in (_IN_MDX if is_mdx else _IN_MARKDOWN).finditer(text, start):
        if found.lastgroup == "comment":
            yield Tag(*found.span(), Role.COMMENT)
        elif found.lastgroup in ("tag", "jsx"):
            yield _tag(found[0])._replace(start=found.start(), end=found.end())


def _tag(written: str) -> Tag:
    if written.startswith(("{{<", "{{%")):
        return _shortcode(written[3:-3].strip())
    if written.startswith("{{"):
        return _in_double_braces(written.strip("{}").strip("-~").strip())
    if written.startswith("{%"):
        return _statement(written[2:-2].strip("-").strip())
    if written.startswith("<%"):
        return _erb(written[2:-2].strip("-=").strip(), shows=written.startswith(("<%=", "<%%")))
    if re.match("<(?!img)[a-z]", written):
        return Tag(0, 0, Role.ELEMENT, _name_in(written[1:]))
    if written.startswith("<"):
        return _shortcode(written[1:-1].strip())
    return Tag(0, 0, Role.CONDITIONAL if written.startswith("{") else Role.SILENT)


def _name_in(inner: str) -> str:
    found = _NAME.match(inner)
    return found[0] if found else ""


def _opening(inner: str, *, needs_end: bool = False) -> Tag:
    name, role = _name_in(inner), Role.WRAPPER
    if _CONDITION.fullmatch(name) and not name.lower().startswith("iframe"):
        role = Role.CONDITION
    elif _UNSHOWN.fullmatch(name):
        role = Role.HIDES
    elif _INCLUDE.fullmatch(name):
        role = Role.INCLUDE
    return Tag(0, 0, role, name, inner, needs_end)


def _shortcode(inner: str) -> Tag:
    """Hugo's, or a component of MDX."""
    if inner.startswith("/*"):  # Hugo shows this one as it is
        return Tag(0, 0, Role.VALUE)
    if inner.startswith("/"):
        return Tag(0, 0, Role.END, inner[1:].strip())
    return _opening(inner)


def _statement(inner: str) -> Tag:
    """Jinja's or Liquid's."""
    name = _name_in(inner)
    if name.startswith("end"):
        return Tag(0, 0, Role.END, name.removeprefix("end"))
    if _SILENT.fullmatch(name or inner[:1]) or name == "when":
        return Tag(0, 0, Role.SILENT)
    return _opening(inner)


def _in_double_braces(inner: str) -> Tag:
    """Go's or Handlebars', or a value in Jinja or Liquid."""
    name = _name_in(inner)
    if inner.startswith(("#", "^")):
        return Tag(0, 0, Role.CONDITION, _name_in(inner[1:].strip()), inner)
    if inner.startswith("/") or inner == "end":
        return Tag(0, 0, Role.END, inner.removeprefix("end").lstrip("/ "))
    if name == "else" or (":=" in inner.partition('"')[0] and inner.startswith("$")):
        return Tag(0, 0, Role.SILENT)
    if inner.startswith(">"):
        return Tag(0, 0, Role.INCLUDE, "", inner)
    if name != inner and name in ("if", "range", "with", "define", "block", "template", "partial"):
        return _opening(inner, needs_end=True)
    return Tag(0, 0, Role.VALUE, name, inner)


def _erb(inner: str, *, shows: bool) -> Tag:
    name = _name_in(inner)
    if inner.rstrip(");") in ("end", "}"):
        return Tag(0, 0, Role.END)
    is_whole = inner.endswith((" end", "\nend")) or inner.startswith("}")
    if name in ("if", "unless", "case", "for", "while", "until") and not is_whole:
        return Tag(0, 0, Role.CONDITION, name, inner, needs_end=True)
    if _RUBY_BLOCK.search(inner[-200:]) and not is_whole:
        return Tag(0, 0, Role.WRAPPER if shows else Role.CONDITION, name, inner, needs_end=True)
    if not shows:
        return Tag(0, 0, Role.SILENT)
    return Tag(0, 0, Role.INCLUDE if _INCLUDE.fullmatch(name) else Role.VALUE, name, inner)
