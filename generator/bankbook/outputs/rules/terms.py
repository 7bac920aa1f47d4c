"""An Exception's terms, in its author's words. Without them, an agent would take it to lift the whole rule."""

from collections.abc import Iterator, Sequence

from bankbook.model.body import LIST_ITEMS, Block, BlockKind
from bankbook.model.record import Record
from bankbook.text.words import bare, shorten

# Any other section may limit the relief, whatever it is called.
_NOT_TERMS = {"why", "way back", "reason", "rationale", "justification", "background", "context"}
_DEPARTURE = "departure"  # the template's heading, which says nothing that the terms don't
_LONGEST = 600
_CUT_SHORT = "[cut short; fetch it for the rest, which may limit it further]"


def terms_of(exception: Record, prose: Sequence[Block]) -> str:
    """The summary, any key `conditions`, and all of the body but its reasons. A body of only reasons is given whole."""
    text = " ".join(_texts(prose, _NOT_TERMS)) or " ".join(_texts(prose, set()))
    text = " ".join(text.split())
    summary = "" if exception.summary.removesuffix("…") in text else exception.summary
    conditions = "; ".join(exception.extra.get("conditions", ()))
    conditions = "" if conditions in text else f"Conditions: {conditions}."
    text = " ".join(filter(None, (summary, conditions, text)))
    return text if len(text) <= _LONGEST else f"{shorten(text, _LONGEST)} {_CUT_SHORT}"


def _texts(prose: Sequence[Block], left_out: set[str]) -> Iterator[str]:
    """The text of each block, after its headings. Sections with a heading in `left_out` are passed over."""
    section = ""
    pending: list[Block] = []  # headings wait for some text, since a template leaves empty sections
    for block in prose:
        if block.kind is BlockKind.HEADING:
            section = bare(block.text)
            pending = [*(one for one in pending if one.level < block.level), block]
        elif section not in left_out:
            yield from (f"{one.text.rstrip(':')}:" for one in pending if bare(one.text) != _DEPARTURE)
            yield f"• {block.text}" if block.kind in LIST_ITEMS else block.text
            pending = []
