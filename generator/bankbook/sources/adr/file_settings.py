"""Makes a document's Record from its own header and from what the settings say about it."""

from dataclasses import replace
from typing import Any

from bankbook.model.finding import Problem, warning
from bankbook.model.record import RETIRED, Record, RecordType, Status
from bankbook.settings.file_entries import FileFacts
from bankbook.settings.schema import SourceSettings
from bankbook.sources.adr.header.fields.days import BOUNDS, StatedDays
from bankbook.sources.adr.header.fields.particulars import Particulars, with_particulars
from bankbook.sources.adr.header.reader import AdrHeader
from bankbook.sources.control_ids import as_texts, controls_as_listed


def record_of(
    header: AdrHeader, facts: FileFacts, settings: SourceSettings, facets: tuple[str, ...]
) -> tuple[Record, list[Problem]]:
    """The Record, and what is unclear in it. `facets` are those of its Source."""
    given, problems = dict(facts.given), []
    record = replace(header.record, applies_to=facets, owners=settings.owners)
    status = given.get("status", settings.default_status)
    own_settings = {"type": given.get("type", settings.type)}
    if _is_settled(header, facts, settings):
        record = replace(record, status=status, status_text="")
        own_settings["statuses"] = {record.path: status}
    elif header.not_a_rule or header.states_status or header.may_state_status:
        record = _with_own_status(record, header)
        if given.pop("status", None) and facts.is_status_named:
            problems.append(_contradiction(header))
    else:
        record = replace(record, status=status)
    # After the status, since no status from the settings makes an unclear last day clear.
    if given:
        stated = _not_given(header.particulars, given)
        record, doubts = with_particulars(record, stated, settings.model_copy(update=own_settings))
        record = replace(record, **_as_fields(given), from_settings=tuple(given))
    else:
        record, doubts = with_particulars(record, header.particulars, settings)
    start, end = record.effective_from, record.effective_to
    if start and end and end < start:
        message = f"its last day, {end}, is before its first, {start}, so it never binds; correct one of them"
        problems.append(warning(1, "adr-date", message))
        if record.status is Status.ACCEPTED:
            record = replace(record, status=None, status_text="Its last day is before its first")
    return record, problems + doubts


def settled_rules(header: AdrHeader, facts: FileFacts, settings: SourceSettings) -> set[str]:
    """The rules whose findings about a document's own header no longer matter, since the settings give those facts."""
    rules = set()
    if _is_settled(header, facts, settings):
        rules.add("adr-status")
    if facts.given.keys() & {"date", *BOUNDS}:
        rules.add("adr-date")  # `record_of` reports any first or last day that is still unclear
    return rules


def _is_settled(header: AdrHeader, facts: FileFacts, settings: SourceSettings) -> bool:
    """Whether the settings decide a document's status, whatever it says itself.

    Another team may withdraw a policy long after `files` accepted it, and a glob may match a draft. Neither must bind.
    """
    status = facts.given.get("status")
    if status is not Status.ACCEPTED or header.record.path in settings.statuses:
        return status is not None
    return facts.is_status_named and header.record.status not in RETIRED


def _with_own_status(record: Record, header: AdrHeader) -> Record:
    if header.states_status:
        return record
    return replace(record, status_text=header.draft_words or header.not_a_rule)


def _contradiction(header: AdrHeader) -> Problem:
    message = (
        f"`files` says that it is accepted, but it says that it is {header.record.status}, so it binds nobody; "
        "take that status out of `files`, or move it to `statuses` if the document is misread"
    )
    return warning(header.status_line, "settings", message)


def _not_given(stated: Particulars, given: dict[str, Any]) -> Particulars:
    """What a document states, less what the settings give instead, so that a doubt about that ends too."""

    def remaining(days: StatedDays) -> StatedDays:
        unclear = {key: doubt for key, doubt in days.unclear.items() if key not in given}
        return days._replace(unclear=unclear, rough=() if "effective_from" in given else days.rough)

    return stated._replace(
        type=None if "type" in given else stated.type,
        scope=None if "facets" in given else stated.scope,
        days=remaining(stated.days),
        days_of_a_policy=remaining(stated.days_of_a_policy),
    )


def _as_fields(given: dict[str, Any]) -> dict[str, Any]:
    """The given facts as fields of a Record, but for the status."""
    fields = {key: value for key, value in given.items() if key not in ("status", "facets")}
    if "facets" in given:
        fields["applies_to"] = given["facets"]
    if "controls" in given:
        fields["controls"] = as_texts(controls_as_listed(given["controls"]))
    if "type" in given:
        fields["type"] = RecordType(given["type"])
    return fields
