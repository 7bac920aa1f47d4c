"""Other tools' callouts as GitHub's alerts, line for line, so that a banner in one is read and shown."""

import re
from bisect import bisect

from bankbook.markup.markdown import code_lines, parse
from bankbook.model.catalog import grouped
from bankbook.text.patterns import lazy_pattern

_OPENING = lazy_pattern(r"(?P<mark>!!!|\?\?\?\+?|:::+) ?(?P<kind>[A-Za-z]+)(?P<title>[ \[].*)?")
_MARKS = ("!!!", "???", ":::")
_MYST = lazy_pattern(r"^(`{3,})\{(warning|caution|danger|attention|important|note)\}((?:.*\n){1,40}?)\1$", re.MULTILINE)
_ALERTS = {
    "TIP": ("tip", "hint", "success"),
    "IMPORTANT": ("important",),
    "WARNING": ("warning", "attention"),
    "CAUTION": ("caution", "danger", "error", "failure"),
}


def as_alerts(text: str) -> str:
    """The text with the callouts of MkDocs, Docusaurus and MyST rewritten. Those inside code stay."""
    if "```{" in text:
        text = _MYST.sub(r":::\2\3:::", text)
    if not (text.startswith(_MARKS) or any(f"\n{mark}" in text for mark in _MARKS)):
        return text
    lines = text.split("\n")
    in_code = code_lines(parse(text))
    fences = (number for number, line in enumerate(lines) if line.startswith(":::") and number not in in_code)
    closings = grouped(fences, lambda number: [lines[number].rstrip()])
    for start, line in enumerate(lines):
        opening = _OPENING.fullmatch(line.rstrip())
        if opening is None or start in in_code:
            continue
        if opening["mark"].startswith(":"):
            ends = closings.get(opening["mark"], [])
            if not ends or ends[-1] < start:
                continue
            end = ends[bisect(ends, start)]
            lines[start + 1 : end] = [f"> {inner}" for inner in lines[start + 1 : end]]
            lines[end] = ""
        else:
            end = _end_of_indented(lines, start + 1)
            lines[start + 1 : end] = [re.sub(r"^(?: {4}|\t)?", "> ", inner) for inner in lines[start + 1 : end]]
        lines[start] = _marker(opening["kind"].lower(), (opening["title"] or "").strip(" \"'[]"))
    return "\n".join(lines)


def _end_of_indented(lines: list[str], start: int) -> int:
    """Where a run of indented lines ends, not counting the blank lines after it."""
    end = start
    while end < len(lines) and (not lines[end].strip() or lines[end].startswith(("    ", "\t"))):
        end += 1
    while not lines[end - 1].strip():
        end -= 1
    return end


def _marker(kind: str, title: str) -> str:
    alert = next((alert for alert, kinds in _ALERTS.items() if kind in kinds), "NOTE")
    if not title and alert == "NOTE" and kind not in ("note", "info"):
        title = kind.capitalize()
    return f"> [!{alert}] {title}".rstrip()
