"""A Record's Clauses one by one, for `show` and for agents."""

from collections.abc import Iterator
from typing import Any

from bankbook.model.body import Block
from bankbook.model.clauses import Clause
from bankbook.model.edition import Edition
from bankbook.model.record import Record
from bankbook.model.scope import clause_ids, exceptions_in_force, extent_of, scope_label
from bankbook.model.standing import standing
from bankbook.outputs.digest.entries import as_paragraph, fact, last_day_of, link_line, name_of
from bankbook.outputs.digest.plain import to_text
from bankbook.outputs.digest.single_item import warning_for
from bankbook.text.clause_numbers import number_of
from bankbook.text.clause_text import ends_a_list, section_of, words_of
from bankbook.text.exception_terms import meant_for, terms_of
from bankbook.text.strength import strength_of


def clause_as_json(clause: Clause, record: Record, edition: Edition) -> dict[str, Any]:
    """Gives a Clause as `show --clauses --json` prints it."""
    return {
        "id": clause.id,
        "section": section_of(clause),
        "text": clause.text,
        "strength": strength_of(clause),
        "number": number_of(clause) or None,
        "aside": clause.aside,
        "url": edition.site.address(f"{record.url}#{clause.id}"),
    }


def clause_as_line(clause: Clause) -> str:
    """A Clause after its headings and lead-ins, with a mark if it is an aside."""
    line = " › ".join(filter(None, (section_of(clause), " ".join(words_of(clause).split()))))
    aside = clause.aside
    return f"[Not a duty: {aside.label}] {line}" if aside else line


def clause_as_text(clause: Clause, record: Record, edition: Edition) -> tuple[str, str]:
    """Gives a warning if its Record doesn't bind, and a Clause's text with what stands under it or ends its list."""
    clauses = edition.clauses[record.id]
    under = [one for one in clauses if clause in one.above]
    beside = [one for one in clauses if one.parent is clause.parent]
    ending = [one for one in beside[-1:] if one is not clause and ends_a_list(one)]
    blocks = [
        fact("Clause", " ".join(filter(None, (number_of(clause), clause.id)))),
        fact("Of", f"{record.type} {record.id}, whose whole text may qualify it"),
        fact("Standing", f"{standing(record, edition.day).label.lower()}, as of {edition.day}"),
        fact("Applies to", scope_label(record)),
        link_line(f"{record.url}#{clause.id}", edition),
        *_exceptions({one.id for one in (clause, *under)}, record, edition),
        *(as_paragraph(clause_as_line(one)) for one in (clause, *under, *ending)),
    ]
    return warning_for(record, edition), f"{record.title}\n{to_text(blocks)}"


def _exceptions(ids: set[str], rule: Record, edition: Edition) -> Iterator[Block]:
    """The Exceptions in force that cover any of some Clauses, or that may."""
    for one in exceptions_in_force(edition.catalog, rule, edition.day):
        covered = clause_ids(one, rule)
        if not covered or not ids.isdisjoint(covered):
            facts = name_of(one, edition), f"only for {scope_label(one)}", extent_of(one, rule), last_day_of(one)
            terms = terms_of(one, edition.clauses[one.id])
            limits = meant_for(one, lead=""), terms and f"terms: {terms}"
            yield fact("Exception", "; ".join(filter(None, (*facts, *limits))))
