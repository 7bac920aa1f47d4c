"""Prepares reStructuredText: takes out comments, includes and conditional text, and keeps examples as they are."""

import re
from collections import deque

from bankbook.markup.conversion.prepared import GAP, NumberedLine, Prepared, scrubbed_lines
from bankbook.text.patterns import lazy_pattern

# Two dots open a directive, a target, a footnote, a substitution or else a comment. They may follow a list's marker.
_EXPLICIT = lazy_pattern(
    r"(?P<lead> *(?:(?:[-*+]|\d+\.|#\.|:[^:]+:) +)*)\.\.(?:$| +(?:"
    r"(?P<substitution>\|[^|]+\| +)?(?P<name>\w[\w:.+-]*?) ?::(?: +(?P<argument>.*)|$)"
    r"|(?P<target>_.*:|\[\S+\](?: |$)|\|[^|]+\|)|))"
)
_INCLUDE_IN_A_CELL = lazy_pattern(r"(?<=\| )\s*\.\. +(?:literal)?include::[^|]*(?=\|)")
_FROM_A_FILE = lazy_pattern(r"\s*:(?:file|url):")
_ADORNMENT = lazy_pattern(r"([^\w\s])\1{2,}")
_INCLUDES = {"include", "literalinclude", "mdinclude"}
_CONDITIONALS = {"only", "ifconfig"}
_CODE = {"code", "code-block", "sourcecode", "math", "raw", "csv-table"}
# A diagram's source is shown as code, in this language. The portal draws Mermaid.
_DIAGRAMS = {"mermaid": "mermaid", "graphviz": "dot", "digraph": "dot", "graph": "dot", "uml": "plantuml"}
# Banners that PEPs and their like define for themselves.
_ENDINGS = {"superseded", "withdrawn", "rejected"}
# Navigation, and notes that Sphinx keeps from readers.
UNSHOWN = {"contents", "toctree", "sectnum", "index", "meta", "todo", "todolist", "comment", "highlight"}


def prepare_rst(text: str) -> Prepared:
    """The document without private text, comments, includes and conditional text."""
    prepared = Prepared()
    waiting = deque(scrubbed_lines(text.expandtabs(), prepared, keep_columns=True))
    kept: list[str] = []
    headings = 0
    while waiting:
        line = waiting.popleft()
        explicit = _EXPLICIT.match(line.text)
        if explicit:
            kept += _read_explicit(line, explicit, waiting, prepared, is_in_header=headings < 2)
            continue
        if _ADORNMENT.fullmatch(line.text) and kept and kept[-1]:
            headings += 1
            kept.append(_long_enough(line.text, kept))
            continue
        if _INCLUDE_IN_A_CELL.search(line.text):
            prepared.leave_out_include(line.number, is_in_header=headings < 2)
        kept.append(_INCLUDE_IN_A_CELL.sub(lambda include: " " * len(include[0]), line.text))
        if line.text.endswith("::") and waiting and not waiting[0].text:
            kept += _take_example(waiting, _indent_of(line.text))
    prepared.data = "\n".join([*kept, ""]).encode()
    return prepared


def _long_enough(underline: str, above: list[str]) -> str:
    """Sphinx forgives a heading's line that is too short, and pandoc doesn't. An overline is lengthened in `above`."""
    is_overlined = above[-2:-1] == [underline]
    if len(underline) < 4 or not (is_overlined or not any(above[-2:-1])):
        return underline
    lengthened = underline.ljust(len(above[-1]), underline[0])
    if is_overlined:
        above[-2] = lengthened
    return lengthened


def _take_block(waiting: deque[NumberedLine], indent: int) -> list[str]:
    """Takes the lines that are indented further, with the empty ones among and after them."""
    block = []
    while waiting and not waiting[0].text[: indent + 1].strip():
        block.append(waiting.popleft().text)
    return block


def _take_example(waiting: deque[NumberedLine], indent: int) -> list[str]:
    """Takes the literal block that follows a paragraph's `::`. It ends at a line indented less than its first."""
    own_indent = next((_indent_of(line.text) for line in waiting if line.text), 0)
    return _take_block(waiting, own_indent - 1) if own_indent > indent else []


def _indent_of(text: str) -> int:
    return len(text) - len(text.lstrip(" "))


def _options(waiting: deque[NumberedLine], indent: int) -> list[str]:
    options = []
    for line in waiting:
        if not line.text or line.text[: indent + 1].strip():
            break
        options.append(line.text)
    return options


def _read_explicit(
    line: NumberedLine, explicit: re.Match[str], waiting: deque[NumberedLine], prepared: Prepared, *, is_in_header: bool
) -> list[str]:
    """Gives the lines that stand for a directive or a comment."""
    lead, name, argument = explicit["lead"], (explicit["name"] or "").lower(), explicit["argument"] or ""
    indent = len(lead)
    nothing = [f"{lead}..", ""]  # an empty comment, which still ends a list or a quotation above it
    if explicit["target"]:
        return [line.text]
    options = _options(waiting, indent)
    if line.text == f"{lead}.." and not options:
        return [line.text]
    reads_a_file = name and any(map(_FROM_A_FILE.match, options))
    if name in _INCLUDES or (name in _DIAGRAMS and "." in argument) or reads_a_file:
        _take_block(waiting, indent)
        prepared.leave_out_include(line.number, is_in_header=is_in_header)
        return nothing if is_in_header or explicit["substitution"] else [lead + GAP, ""]
    if name == "only" and argument in ("html", "builder_html", "format_html"):
        return [f"{lead}.. container::"]
    if name in _CONDITIONALS:
        prepared.leave_out_conditional(line.number, "\n".join(_take_block(waiting, indent)))
        return nothing
    if not name or name in UNSHOWN:
        _take_block(waiting, indent)
        return nothing
    if name in _ENDINGS:
        return [f"{lead}.. warning:: {name.capitalize()}{f': {argument}' if argument else '.'}"]
    if name == "date":  # in its sandbox, pandoc would write a day in 1970
        return [f"{lead}.. {explicit['substitution'] or ''}replace:: (the day of the build)"]
    if name in _DIAGRAMS:
        block = _take_block(waiting, indent)
        has_options = options and options[0].lstrip().startswith(":")
        return [f"{lead}.. code:: {_DIAGRAMS[name]}", "", *block[len(options) if has_options else 0 :]]
    return [line.text, *(_take_block(waiting, indent) if name in _CODE else ())]
