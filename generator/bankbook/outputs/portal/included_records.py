"""The banner on a hand-written page that includes a Record's text, which would otherwise read as a plain rule."""

import datetime as dt
import re
from collections.abc import Iterable
from html import escape

from bankbook.model.record import Record
from bankbook.model.standing import why_not_in_force

# Front matter, and a title that opens the page. The engine looks for both at the very top.
_OPENING = re.compile(r"(?:---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n)?(?:\s*# [^\n]*\n)?", re.DOTALL)


def with_banners(page: str, records: Iterable[Record], day: dt.date, depth: int) -> str:
    """The page with a banner for each Record that is not in force, or will end. `depth` counts its folders."""
    banners = "".join(_banner(record, day, "../" * depth) for record in records)
    opening = _OPENING.match(page)
    end = opening.end() if opening else 0
    return page[:end] + banners + page[end:]


def _banner(record: Record, day: dt.date, root: str) -> str:
    if reason := why_not_in_force(record, day):
        mark, words = (
            " data-bb-not-in-force",
            f"<strong>Not in force.</strong> This page quotes a Record that {escape(reason)}.",
        )
    elif record.effective_to and record.effective_to < dt.date.max:  # the page may be read on a later day
        mark, words = "", f"This page quotes a Record that is in force only through {record.effective_to}."
    else:
        return ""
    link = f"[See its standing]({root}{record.url}index.md)"
    return f'\n<div class="bb-banner bb-banner--past" role="note"{mark}><p>{words}</p></div>\n\n{link}\n\n'
