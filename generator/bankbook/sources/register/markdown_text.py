"""Takes out of a Markdown register what its author has hidden, before its tables are parsed.

A comment or a private tag on a line of its own would otherwise end a table, and the rows below it would be lost.
"""

import re
from typing import NamedTuple

from bankbook.markup.markdown import comments_blanked
from bankbook.markup.scrubbing.scrub import Scrubbed, scrub

CELL_BORDER = re.compile(r"(?<!\\)\|")


class VisibleText(NamedTuple):
    """The lines that are left."""

    lines: dict[int, str]  # by their places in the whole text, from 0
    spans: Scrubbed  # with only the private spans that were taken out


def visible_text(text: str) -> VisibleText:
    """Drops comments and private spans. A span within one cell stays, and is dealt with as in any register."""
    lines = text.split("\n")
    spans = []
    for cut in scrub(text, is_record=True).edits:
        if cut.credential or cut.is_home_folder:
            continue
        if "\n" not in cut.removed and "|" in lines[cut.line] and not CELL_BORDER.search(cut.removed):
            continue
        spans.append(cut)
    # Whole lines go, since the cells after a span would otherwise move under other headings.
    private: set[int] = set()
    for cut in spans:
        if "\n" not in cut.removed and "|" not in lines[cut.line]:  # the rest of a heading still counts
            lines[cut.line] = lines[cut.line].replace(cut.removed, "")
            continue
        private.update(range(cut.line, cut.line + cut.removed.strip().count("\n") + 1))
    public = "\n".join("" if place in private else line for place, line in enumerate(lines))
    visible = {}
    for place, line in enumerate(comments_blanked(public).split("\n")):
        if place not in private and (line.strip() or not lines[place].strip()):
            visible[place] = line
    return VisibleText(visible, Scrubbed("", tuple(spans)))
