"""One Record as blocks that stand alone. We word them as statements, since Copilot filters out instructions."""

import datetime as dt
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from typing import NamedTuple

from bankbook.model.body import RECORD_SCHEME, Block, BlockKind, Span, text_block
from bankbook.model.catalog import grouped
from bankbook.model.clauses import Clause
from bankbook.model.controls import controls_in_words
from bankbook.model.edition import UNPUBLISHED_WORDS, Edition
from bankbook.model.formats import PDF, format_of
from bankbook.model.record import Record, RecordType
from bankbook.model.reviews import CONFIRMED_BY
from bankbook.model.scope import (
    clause_ids,
    exceptions_in_force,
    extent_of,
    in_scope,
    relief,
    relieves_nothing,
    rules_relieved,
    scope_label,
    why_no_relief,
)
from bankbook.model.standing import in_force, is_review_overdue
from bankbook.text.exception_terms import meant_for, terms_of
from bankbook.text.words import counted, first_few, shorten

ENTRY_LEVEL = 2
_LONGEST_TITLE = 300
_LONGEST_ALIAS = 60
_MOST_ALIASES = 3
_MOST_RULES = 3
_MOST_MARKS = 3
_BRIEF = 240


class DigestEntry(NamedTuple):
    """One Record in the Digest: its title and facts, the Exceptions to it, and its body."""

    record: Record
    head: list[Block]
    exceptions: list[Block]
    body: list[Block]

    @property
    def blocks(self) -> list[Block]:
        """All the entry's blocks, in reading order."""
        return [*self.head, *self.exceptions, *self.body]


def entry(record: Record, edition: Edition, facets: Set[str] | None = None) -> DigestEntry:
    """Writes a Record's entry in the Digest. For a reader with `facets`, only their relief is marked in its body."""
    head = [
        as_heading(title_of(record), ENTRY_LEVEL),
        fact("Id", record.id),
        fact("Type", record.type),
    ]
    if record.aliases:
        head.append(fact("Also known as", ", ".join(record.aliases)))
    head.append(fact("Source", record.source))
    head.append(fact("Applies to", scope_label(record)))
    head.append(fact("Owners", ", ".join(record.owners) or "none named"))
    if record.approvers:
        head.append(fact("Approved by", ", ".join(record.approvers)))
    head.append(fact("Dates", dates_of(record)))
    if reviews := _reviews_of(record, edition.day):
        head.append(fact("Reviews", reviews))
    if record.controls:
        head.append(fact("Controls", controls_in_words(record)))
    if format_of(record.path) is PDF:
        head.append(fact("Text", "extracted from a PDF, so tables and layout may differ from the original"))
    head += [link_to(record, edition), *_rules(record, edition)]
    summary = [as_paragraph(f"Summary: {record.summary}")] if record.summary else []
    return DigestEntry(
        record, head, list(_exceptions(record, edition, facets)), [*summary, *_body(record, edition, facets)]
    )


def title_of(record: Record) -> str:
    """Gives a Record's title, shortened to fit a heading."""
    return shorten(record.title, _LONGEST_TITLE)


def as_heading(text: str, level: int) -> Block:
    """Makes a heading."""
    return text_block(BlockKind.HEADING, text, level)


def as_paragraph(text: str) -> Block:
    """Makes a paragraph."""
    return text_block(BlockKind.PARAGRAPH, text)


def as_bullet(text: str) -> Block:
    """Makes an item of a list."""
    return text_block(BlockKind.BULLET, text)


def fact(label: str, value: str) -> Block:
    """Makes a line of the form "Label: value"."""
    return text_block(BlockKind.FACT, f"{label}: {value}")


def link_to(record: Record, edition: Edition) -> Block:
    """Makes the line that links to a Record's page."""
    return link_line(record.url, edition)


def link_line(path: str, edition: Edition) -> Block:
    """Makes the line that links to a page of the site."""
    address = edition.site.digest_address(path)
    return Block(BlockKind.FACT, (Span("Link: "), Span(address, address if "://" in address else "")))


def dates_of(record: Record) -> str:
    """Puts a Record's date, first day and last day into words."""
    dates = [
        f"dated {record.date}" if record.date else "undated",
        f"first day {record.effective_from}" if record.effective_from else "",
        last_day_of(record),
    ]
    return "; ".join(filter(None, dates))


def _reviews_of(record: Record, day: dt.date) -> str:
    """Puts a Record's last review and its next into words."""
    words = []
    if record.last_confirmed:
        reviewers = ", ".join(record.extra.get(CONFIRMED_BY, ()))
        words.append(f"last reviewed {record.last_confirmed}" + (f" by {reviewers}" if reviewers else ""))
    if is_review_overdue(record, day):
        words.append(f"next review OVERDUE, due by {record.review_by}, and it still binds")
    elif record.review_by:
        words.append(f"next review by {record.review_by}")
    if record.review_months:
        words.append(f"due every {counted(record.review_months, 'month')}")
    return "; ".join(words)


def last_day_of(record: Record) -> str:
    """Puts a Record's last day, or its lack of one, into words."""
    return f"last day {record.effective_to}" if record.effective_to else "no last day"


def name_of(record: Record, edition: Edition) -> str:
    """Names a Record by title and id, or by id alone if it isn't in force, so it can't be quoted as a rule."""
    if not in_force(record, edition.day):
        return f"{record.id} (not in force)"
    return f"{title_of(record)} ({ids_of(record)})"


def ids_of(record: Record) -> str:
    """A Record's id with its first aliases, by which staff know it: "kQ7vN2xLp4, POL-7"."""
    return ", ".join([record.id, *_aliases(record)])


def short_name_of(record: Record) -> str:
    """Names a Record without its title: "kQ7vN2xLp4 (POL-7)"."""
    return f"{record.id} ({', '.join(_aliases(record))})" if record.aliases else record.id


def _aliases(record: Record) -> list[str]:
    return [shorten(alias, _LONGEST_ALIAS) for alias in record.aliases[:_MOST_ALIASES]]


def effect_of(exception: Record, edition: Edition) -> str:
    """Says, for a line of a list, which rules an Exception in force gives relief from, or that there are none."""
    rules = [rule for rule in rules_relieved(edition.catalog, exception) if in_force(rule, edition.day)]
    if not rules:
        return f"relieves nothing, because {why_no_relief(edition.catalog, exception)}"
    return relief_from(name_of(rule, edition) + limit_of(exception, rule, edition.day) for rule in rules)


def limit_of(exception: Record, rule: Record, day: dt.date) -> str:
    """Says, after a name, what a limited Exception covers. A rule that is not in force is never quoted."""
    extent = extent_of(exception, rule)
    limits = [f"covers only {extent}; the rest of the rule still binds"] if extent and in_force(rule, day) else []
    limits.append(meant_for(exception, lead=""))
    return "".join(f" [{limit}]" for limit in limits if limit)


def relief_from(rule_names: Iterable[str]) -> str:
    """Says that an Exception gives relief from these rules. It is a bounded departure, and doesn't lift them whole."""
    return f"relief, on its own terms, from {first_few(rule_names, _MOST_RULES)}"


def _rules(record: Record, edition: Edition) -> Iterator[Block]:
    if record.type is not RecordType.EXCEPTION:
        return
    names = [name_of(rule, edition) + limit_of(record, rule, edition.day) for rule in edition.catalog.rules_of(record)]
    yield fact("Exception to PolicyRule", "; ".join(names) or UNPUBLISHED_WORDS)
    if not in_force(record, edition.day):
        return
    if relieves_nothing(edition.catalog, record, edition.day):
        yield fact("Effect", f"this Exception {effect_of(record, edition)}")
    else:
        yield fact("Effect", "it relieves only the scope above, and the PolicyRule still binds everyone else")


def _exceptions(record: Record, edition: Edition, facets: Set[str] | None) -> Iterator[Block]:
    if record.type is not RecordType.POLICY_RULE:
        return
    granted = exceptions_in_force(edition.catalog, record, edition.day)
    yield fact("Exceptions", f"{len(granted)} in force, each only for its own scope" if granted else "none in force")
    for one in granted:
        line = f"{name_of(one, edition)}; applies to {scope_label(one)}; {last_day_of(one)}"
        if facets is not None:
            line += "; it is for this scope" if in_scope(one, facets) else "; it is not for this scope"
        yield as_bullet(line + limit_of(one, record, edition.day))


def _body(record: Record, edition: Edition, facets: Set[str] | None) -> list[Block]:
    """Gives a Record's body, with its headings below the entry's own and its links to Records put into words."""
    blocks = edition.clauses[record.id]
    top = min((block.level for block in blocks if block.kind is BlockKind.HEADING), default=0)
    marks = _marks(record, edition, facets)
    body: list[Block] = []
    for block in blocks:
        if block.id in marks:
            block = replace(block, spans=(*block.spans, Span(marks[block.id])))
        if block.kind is BlockKind.HEADING:
            block = Clause(block.kind, block.spans, min(6, block.level - top + ENTRY_LEVEL + 1), parent=block.parent)
        for span in block.spans:
            if span.href and span.href.startswith(RECORD_SCHEME):
                block = replace(block, spans=tuple(_worded(one, edition) for one in block.spans))
                break
        body.append(block)
    return body


def _marks(rule: Record, edition: Edition, facets: Set[str] | None) -> dict[str, str]:
    """The words that follow each Clause that an Exception covers, by its id."""
    granted = exceptions_in_force(edition.catalog, rule, edition.day)
    lead = "Relief" if facets is None else "Relief for this scope"
    if facets is not None:
        granted = relief(edition.catalog, rule, facets, edition.day).yours
    words = {
        one.id: f"Exception {short_name_of(one)}, only for {shorten(scope_label(one), _BRIEF)}, "
        f"with {last_day_of(one)}{meant_for(one)}, "
        f"on these terms: “{terms_of(one, edition.clauses[one.id], _BRIEF)}”"
        for one in granted
        if one.clauses
    }
    return {
        clause_id: f" [{lead}: {first_few((words[one.id] for one in same), _MOST_MARKS)}]"
        for clause_id, same in grouped(granted, lambda one: clause_ids(one, rule)).items()
    }


def _worded(span: Span, edition: Edition) -> Span:
    other = edition.catalog.by_id.get(span.href.removeprefix(RECORD_SCHEME))
    if other is None:
        return span
    if in_force(other, edition.day):
        return Span(f"{span.text} (Record {ids_of(other)})")
    return Span(f"Record {name_of(other, edition)}")
