"""The rows of the lists that scripts draw, as files of the index.

Whatever changes with the day is written for every day on which it differs, so a script only picks rows and joins them.
"""

import datetime as dt
from collections.abc import Callable, Iterable
from typing import Any

from pydantic_core import to_json

from bankbook.model.catalog import Catalog, in_batches
from bankbook.model.clauses import ClausesById
from bankbook.model.history import TODAYS_WORDING, History, Revision, Stay
from bankbook.model.record import Record, RecordType
from bankbook.model.requests import request_name
from bankbook.model.scope import clause_ids, extent_of, relieves_nothing, scope_label, why_no_relief
from bankbook.model.standing import turning_days
from bankbook.outputs.digest.compared import differing_labels
from bankbook.outputs.index.file_names import CARDS_PER_FILE, cards_file
from bankbook.outputs.index.history_files import present_stays
from bankbook.outputs.portal import wording
from bankbook.outputs.portal.dated import dated
from bankbook.outputs.portal.page_writer import Portal, from_site_root
from bankbook.outputs.portal.pages.register import dated_csv
from bankbook.text.exception_terms import terms_of
from bankbook.text.words import shorten

_MOST_SCOPES = 3
_Rules = list[tuple[str, Record]]  # each with the path of its page


def row_files(portal: Portal) -> dict[str, bytes]:
    """Gives the files by their names within a build."""
    files = {"register.json": to_json(_register(portal)), "register-csv.json": to_json(dated_csv(portal))}
    for number, records in enumerate(in_batches(portal.catalog.records, CARDS_PER_FILE)):
        cards = [_todays_card(portal, record) for record in records]
        files[cards_file(number)] = to_json(cards)
    if history := portal.edition.history:
        for number, stays in enumerate(in_batches(present_stays(history), CARDS_PER_FILE)):
            files[f"past/{cards_file(number)}"] = to_json([_past_card(portal, history, stay) for stay in stays])
    return files


def _card(record: Record, **html: str) -> dict[str, Any]:
    """The texts and the pieces of HTML of one Record's row, less the empty ones."""
    parts = {
        "title": shorten(record.title, 300),
        "summary": shorten(record.summary, 300),
        "kind": wording.kind_of(record),
        "name": wording.short_name(record),
        "date": str(record.date or ""),
        "terms": str(wording.whom_and_when(record)) if record.type is RecordType.EXCEPTION else "",
    }
    parts |= {name: from_site_root(piece) for name, piece in html.items()}
    return {name: part for name, part in parts.items() if part or name in ("title", "summary")}


def _todays_card(portal: Portal, record: Record) -> dict[str, Any]:
    rules = portal.catalog.rules_of(record)
    linked = [(rule.url, rule) for rule in rules]
    # From the first day of all, since a reader may ask for a day before the build's.
    notes = _notes(portal, record, dt.date.min, turning_days(rules, dt.date.min), lambda day: linked)
    chips = portal.macros["bb"].scope(record, _MOST_SCOPES)
    card = _card(record, pill=portal.snippet("pill.html", record), chips=chips, notes=notes)
    if portal.edition.site.request_url and record.type is RecordType.POLICY_RULE and record.aliases:
        card["request_name"] = request_name(portal.catalog, record)
    return card | {"scope": scope_label(record)} | _limits(record, rules, portal.edition.clauses, record.id)


def _limits(record: Record, rules: Iterable[Record], clauses: ClausesById, key: str) -> dict[str, Any]:
    """What a limited Exception covers of each rule, and on which terms. `key` is that of its body."""
    if not record.clauses:
        return {}
    covers = {rule.id: {"words": extent_of(record, rule), "ids": clause_ids(record, rule)} for rule in rules}
    return {"covers": covers, "conditions": terms_of(record, clauses[key])}


def _past_card(portal: Portal, history: History, stay: Stay) -> dict[str, Any]:
    record = stay.revision.record

    def rules_on(day: dt.date) -> _Rules:
        rules = []
        for rule_id in record.rule_ids:
            revision = history.revision_on(rule_id, day)
            if revision and revision.is_present and revision.record.type is RecordType.POLICY_RULE:
                rules.append((_page_of(revision), revision.record))
        return rules

    revisions = [revision for rule_id in record.rule_ids for revision in history.revisions.get(rule_id, ())]
    turns = turning_days([revision.record for revision in revisions], stay.first)
    turns += [revision.day for revision in revisions]
    notes = _notes(portal, record, stay.first, [day for day in turns if day <= stay.last], rules_on)
    chips = portal.macros["parts"].past_scope(record, _MOST_SCOPES)
    card = _card(record, chips=chips, notes=notes) | {"page": _page_of(stay.revision), "aliases": record.aliases[:1]}
    limits = _limits(record, (rule for _, rule in rules_on(stay.first)), history.clauses, stay.revision.wording)
    return card | limits | {"wording": stay.revision.wording} | _since(portal, history, stay.revision)


def _since(portal: Portal, history: History, revision: Revision) -> dict[str, Any]:
    """How a Revision differs from today's Record, and the page that compares them. Empty if it doesn't, or is gone."""
    old, new = revision.record, portal.catalog.by_id.get(revision.record.id)
    if new is None:
        return {}
    if old.withheld or new.withheld:
        # Stubs look alike, so only a later Revision shows that there was a change.
        is_latest = revision.order == history.revisions[old.id][-1].order
        words = "" if is_latest else "It has changed, but not all of its wording is published."
    else:
        labels = differing_labels(old, new)
        if revision.wording != TODAYS_WORDING + new.id or (old.title, old.summary) != (new.title, new.summary):
            labels.insert(0, "Wording")
        words = f"Changed: {', '.join(labels)}." if labels else ""
    page = f"{new.url}#bb-history" if revision.is_dropped else f"{revision.url}#bb-today"
    return {"since": {"words": words, "page": page}} if words else {}


def _page_of(revision: Revision) -> str:
    return revision.record.url if revision.is_dropped else f"{revision.url}#bb-wording"


def _notes(
    portal: Portal, record: Record, first: dt.date, turns: Iterable[dt.date], rules_on: Callable[[dt.date], _Rules]
) -> str:
    """The paragraphs under a Record's summary, for the day `first` and each later one."""
    parts = portal.macros["parts"]

    def rules_note(day: dt.date) -> str:
        rules = rules_on(day)
        catalog = Catalog([rule for _, rule in rules], ())
        why = why_no_relief(catalog, record, "that rule is not in force")
        return str(parts.rules_note(record, rules, why if relieves_nothing(catalog, record, day) else ""))

    notes = ""
    if record.type is RecordType.EXCEPTION:
        notes += str(dated(first, turns, "div", caller=rules_note))
    if record.status_text:
        notes += str(parts.status_note(record))
    return notes


def _register(portal: Portal) -> dict[str, Any]:
    """Each row's cells, and what it is sorted and filtered by. They are in one file, since that needs every row."""
    catalog = portal.catalog
    positions = {record.id: position for position, record in enumerate(catalog.records)}
    exceptions = [record for record in catalog.records if record.type is RecordType.EXCEPTION]
    rule_titles: dict[int, str] = {}
    rows = []
    for record in exceptions:
        rules = catalog.rules_of(record)
        rule_titles |= {positions[rule.id]: rule.title for rule in rules}
        rows.append(
            {
                "position": positions[record.id],
                "cells": from_site_root(portal.macros["parts"].register_cells(record)),
                "title": record.title,
                "rules": [positions[rule.id] for rule in rules],
                "scope": record.applies_to,
                "owners": record.owners,
                "first": str(record.effective_from or ""),
                "last": str(record.effective_to or ""),
            }
        )
    return {"rules": list(rule_titles.items()), "rows": rows}
