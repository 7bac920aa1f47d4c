"""An ADR's summary, taken from the decision itself where it has one."""

import re
from collections.abc import Iterator

from bankbook.markup.markdown import plain
from bankbook.sources.adr.sections import Section
from bankbook.sources.adr.statements import Layout
from bankbook.text.words import shorten

_SHORTEST, _LONGEST = 12, 240
_FIELD = re.compile(r"[*_]*\w[\w -]{0,24}[*_]*:[*_]* +\S+(?: \S+){0,3}")  # such as "Authors: Ana and Bo"
_FIRST_SENTENCES = re.compile(r".{40,}?[.!?。](?=\s+[^a-z]|$)")


def summary_of(layout: Layout) -> str:
    """Takes the first sentence or two of the stated summary, or else of the decision, the context or any text."""
    text = next((text for text in _candidates(layout) if len(text) >= _SHORTEST), "")
    sentences = _FIRST_SENTENCES.match(text)
    return shorten(sentences[0] if sentences else text, _LONGEST)


def _candidates(layout: Layout) -> Iterator[str]:
    yield from (plain(statement.text) for statement in layout.statements if statement.label == "summary")
    sections = layout.content
    for wanted in ("decision", "summary", "context", None):
        for section, following in zip(sections, [*sections[1:], None], strict=False):
            if layout.words.label(section.heading) == wanted:
                inner = following if following and following.level > section.level else section
                yield _opening(section if section.paragraphs else inner)
    yield " ".join(plain(line.text) for line in layout.preamble[:12] if not _FIELD.fullmatch(line.text))


def _opening(section: Section) -> str:
    """The first paragraph, with the list that it leads into."""
    texts = [(text, is_item) for written, is_item in section.paragraphs[:8] if (text := plain(written))]
    if not texts:
        return ""
    lead, _ = texts[0]
    if lead.lower().startswith("in the context of") and lead.endswith(","):  # a Y-statement, a paragraph to each part
        chosen = next((text for text, _ in texts if text.lower().startswith("we decided")), lead)
        return chosen[0].upper() + chosen[1:].rstrip(",.") + "."
    leads_on = lead.endswith((":", ",", "because")) or len(lead) < 30
    items = [text.rstrip(".") for text, is_item in texts[1:5] if is_item] if leads_on else []
    return f"{lead} {'; '.join(items)}." if items else lead
