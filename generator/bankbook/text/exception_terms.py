"""What an Exception allows and on which conditions, on one line."""

from collections.abc import Callable, Iterator, Sequence

from bankbook.model.body import LIST_ITEMS
from bankbook.model.clauses import Clause
from bankbook.model.edition import Edition
from bankbook.model.record import Record
from bankbook.text.patterns import lazy_pattern
from bankbook.text.reasons import reason_of
from bankbook.text.words import bare, first_few, shorten

# Any other section may limit the relief, whatever it is called.
_NOT_TERMS = {"why", "way back", "reason", "rationale", "justification", "background", "context"}
_DEPARTURE = "departure"  # the template's heading, which says nothing that the terms don't
_UNENDED = lazy_pattern(r"(?m)(?<=[\w)%])(?<!\.\))$(?!\n[a-z•])")  # unless it goes on in small letters or a list
_LONGEST_TERMS = 600
_CUT_SHORT = "[cut short; its full text may limit it further]"
EXCUSES_NO_FINDING = "with paths or Checks left out, so that it excuses no finding"


def terms_of(exception: Record, clauses: Sequence[Clause], longest: int = _LONGEST_TERMS) -> str:
    """The summary, any key `conditions`, and all of the body but its reasons. It says so if it is cut short.

    A body of only reasons is given whole.
    """
    pieces = list(_texts(clauses, _NOT_TERMS)) or list(_texts(clauses, set()))
    text = " ".join(" ".join(pieces).split())
    summary = "" if exception.summary.removesuffix("…") in text else exception.summary
    conditions = "; ".join(exception.extra.get("conditions", ()))
    conditions = "" if conditions in text else f"Conditions: {conditions}"
    lines = (" ".join(piece.split()) for piece in (summary, conditions, *pieces) if piece.strip())
    text = _UNENDED.sub(".", "\n".join(lines)).replace("\n", " ")
    return text if len(text) <= longest else f"{shorten(text, longest)} {_CUT_SHORT}"


def limits_of(exception: Record, edition: Edition) -> list[str]:
    """The passages that may limit it: any key `conditions`, and its body less the reasons, or a row's conditions."""
    clauses = edition.clauses[exception.id]
    # A row's body has no heading to set its reason apart.
    reason = "" if edition.catalog.traits_of(exception).is_strict else reason_of(exception, clauses)
    passages = [*exception.extra.get("conditions", ()), *_texts(clauses, _NOT_TERMS)]
    return [] if exception.withheld else [one for one in passages if one not in reason]


def meant_for(exception: Record, lead: str = ", ", marked: Callable[[str], str] = str) -> str:
    """An Exception's `paths` and `checks` in words after `lead`, so that nobody takes it for wider. Empty for none.

    Each path and Check goes through `marked`. All the other words are our own.
    """
    named = []
    for noun, values in (("paths", exception.paths), ("Checks", exception.checks)):
        if values:
            named.append(f"the {noun} {first_few((marked(shorten(one, 80)) for one in values), 5)}")
    parts = [f"meant for {' and '.join(named)}"] if named else []
    if exception.checks_left_out:
        parts.append(EXCUSES_NO_FINDING)
    return lead + "; ".join(parts) if parts else ""


def _texts(clauses: Sequence[Clause], left_out: set[str]) -> Iterator[str]:
    """The text of each Clause, after its headings. Sections with a heading in `left_out` are passed over."""
    given: set[str] = set()  # headings wait for some text, since a template leaves empty sections
    for clause in clauses:
        headings = [one for one in clause.above if one.is_heading]
        if clause.is_heading or (headings and bare(headings[-1].text) in left_out):
            continue
        for heading in headings:
            if heading.id not in given and bare(heading.text) != _DEPARTURE:
                yield f"{heading.text.rstrip(':')}:"
            given.add(heading.id)
        yield f"• {clause.text}" if clause.kind in LIST_ITEMS else clause.text
