"""Other tools' callouts as GitHub's alerts, line for line, so that a banner in one is read and shown."""

import re
from bisect import bisect

from bankbook.markup.markdown import code_lines, parse
from bankbook.model.catalog import grouped

_OPENING = re.compile(r"(?P<mark>!!!|\?\?\?\+?|:::+) ?(?P<kind>[A-Za-z]+)(?P<title>[ \[].*)?")
_HINT = re.compile(r"^(?:!!!|\?\?\?|:::)", re.MULTILINE)
_MYST = re.compile(r"^(`{3,})\{(warning|caution|danger|attention|important|note)\}((?:.*\n){1,40}?)\1$", re.MULTILINE)
_ALERTS = {
    "TIP": ("tip", "hint", "success"),
    "IMPORTANT": ("important",),
    "WARNING": ("warning", "attention"),
    "CAUTION": ("caution", "danger", "error", "failure"),
}


def as_alerts(text: str) -> str:
    """The text with the callouts of MkDocs, Docusaurus and MyST rewritten. Those inside code stay."""
    text = _MYST.sub(r":::\2\3:::", text) if "```{" in text else text
    if not _HINT.search(text):
        return text
    lines, in_code = text.split("\n"), code_lines(parse(text))
    fences = (number for number, line in enumerate(lines) if line.startswith(":::") and number not in in_code)
    closings = grouped(fences, lambda number: [lines[number].rstrip()])
    for start, line in enumerate(lines):
        opening = _OPENING.fullmatch(line.rstrip()) if start not in in_code else None
        if opening is None:
            continue
        if opening["mark"].startswith(":"):
            ends = closings.get(opening["mark"], [])
            if not ends or ends[-1] < start:
                continue
            end = ends[bisect(ends, start)]
            lines[start + 1 : end + 1] = [*(f"> {inner}" for inner in lines[start + 1 : end]), ""]
        else:
            end = start + 1
            while end < len(lines) and (not lines[end].strip() or lines[end].startswith(("    ", "\t"))):
                end += 1
            while not lines[end - 1].strip():
                end -= 1
            lines[start + 1 : end] = [re.sub(r"^(?: {4}|\t)?", "> ", inner) for inner in lines[start + 1 : end]]
        lines[start] = _marker(opening["kind"].lower(), (opening["title"] or "").strip(" \"'[]"))
    return "\n".join(lines)


def _marker(kind: str, title: str) -> str:
    alert = next((alert for alert, kinds in _ALERTS.items() if kind in kinds), "NOTE")
    is_said = alert != "NOTE" or kind in ("note", "info")
    return f"> [!{alert}] {title or ('' if is_said else kind.capitalize())}".rstrip()
