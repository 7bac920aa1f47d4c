"""Reads a document's ids, type, owners, approvers and dates, which a list of policies needs besides its status."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, get_args

from bankbook.markup.markdown import plain
from bankbook.model.catalog import grouped
from bankbook.model.finding import Problem, warning
from bankbook.model.record import APPROVED_BY, Record, RecordType, Status
from bankbook.settings.schema import SourceSettings
from bankbook.sources.adr.aliases import aliases_of, without_alias
from bankbook.sources.adr.drafts import DraftMark, policy_draft_mark
from bankbook.sources.adr.labelled_values import DateKey, Stated, key_of, stated_values
from bankbook.sources.adr.layout import Layout
from bankbook.sources.adr.vocabulary import phrases
from bankbook.text.dates import DateError, find_dates
from bankbook.text.placeholders import names_nobody
from bankbook.text.words import bare, shorten

_TYPE_WORDS = {
    RecordType.POLICY_RULE: "policyrule, policy rule, policy, standard, rule",
    RecordType.DECISION: "decision, decision record, adr",
    RecordType.CONTEXT: "context, guidance, guideline, guidelines, guide, background, informational, supplement",
    RecordType.EXCEPTION: "exception, waiver, exemption",
}
_TYPE_OF = {word: record_type for record_type, listed in _TYPE_WORDS.items() for word in phrases(listed)}
_BOUNDS = ("effective_from", "effective_to")
_UNSETTLED = re.compile(r"(?i)\d{4}|\btb[acd]\b|\bto be\b|\bpending\b")  # unlike "on approval" and "none"
_NOT_A_NAME = re.compile(r"(?i)\[.*\]|(?:e-?mail|url|phone|slack|role|title): .*")
_LONGEST_NAME = 100


class PolicyDoubt(NamedTuple):
    """A reason why a policy can't be taken as binding, and the warning that tells its keeper."""

    reason: str
    problem: Problem


class Particulars(NamedTuple):
    """What a document states of its ids, type, people and dates."""

    aliases: tuple[str, ...]
    type: Stated | None
    owners: tuple[str, ...]
    approvers: tuple[str, ...]
    days: dict[DateKey, dt.date]
    unclear_days: dict[DateKey, Problem]
    draft: PolicyDoubt | None
    site_keys: frozenset[str]  # front matter that lays out a page of its own site, and is no fact about it


def particulars_of(layout: Layout, title: str, draft: DraftMark | None) -> Particulars:
    """Reads them from a document's labelled values, its title and its file's name. `draft` is its `draft_mark`."""
    stated = list(stated_values(layout))
    under = grouped(stated, lambda one: [one.key])
    written_titles = (*(one.text for one in layout.stated("title")), *(one.heading for one in layout.titles))
    titles = [plain(written[:300]) for written in written_titles]
    draft = draft or policy_draft_mark(layout, title, stated)
    return Particulars(
        aliases_of([one.text for one in under.get("id", ())], layout.path, titles),
        next(iter(under.get("type", ())), None),
        _names(under.get("owners", ())),
        _names(under.get("approvers", ())),
        *_days(under, layout.words.months),
        _as_draft(draft) if draft else None,
        frozenset(field.key for field in layout.document.fields if field.nested or field.name == "order"),
    )


def with_particulars(record: Record, stated: Particulars, settings: SourceSettings) -> tuple[Record, list[Problem]]:
    """The Record with its particulars, and what is unclear in them. Its status must have the settings applied."""
    record = replace(
        record,
        aliases=stated.aliases,
        owners=stated.owners or record.owners,
        review_by=stated.days.get("review_by"),
        last_confirmed=stated.days.get("last_confirmed"),
        extra={**record.extra, APPROVED_BY: stated.approvers} if stated.approvers else record.extra,
    )
    # Without a `type`, the folder is one of ADRs, where "type" and "implementation date" mean other things.
    return (record, []) if settings.type is None else _as_typed(record, stated, settings)


def _as_typed(record: Record, stated: Particulars, settings: SourceSettings) -> tuple[Record, list[Problem]]:
    """Applies what counts only where the Source has a `type`: the stated type, the period and a draft's marks."""
    own_type = _TYPE_OF.get(bare(stated.type.text)) if stated.type else None
    unclear = stated.unclear_days
    doubts = [PolicyDoubt("Its first or last day is unclear", unclear[key]) for key in unclear if key in _BOUNDS]
    if stated.type and own_type is RecordType.EXCEPTION:
        message = "a document can't be an Exception, so it is not in force; put it in a register or a Bank"
        doubts.append(
            PolicyDoubt(f"Its type is {stated.type.text}", warning(stated.type.file_line, "document-type", message))
        )
        own_type = RecordType.CONTEXT
    if stated.draft and record.path not in settings.statuses and _would_bind(record, stated.draft, settings):
        doubts.append(stated.draft)
        record = replace(record, status=None, status_text=stated.draft.reason)
    if doubts and record.status is Status.ACCEPTED:
        record = replace(record, status=None, status_text=doubts[0].reason)
    typed = replace(
        record,
        type=own_type or RecordType(settings.type or record.type),
        title=without_alias(record.title, record.aliases),
        effective_from=record.effective_from or stated.days.get("effective_from"),
        effective_to=record.effective_to or stated.days.get("effective_to"),
        extra=_other_keys(record, stated),
    )
    return typed, list(dict.fromkeys([*unclear.values(), *(doubt.problem for doubt in doubts)]))


def _would_bind(record: Record, draft: PolicyDoubt, settings: SourceSettings) -> bool:
    """Whether only the mark of a draft stands between a policy and being accepted."""
    missed_default = record.status is None and record.status_text in ("", draft.reason)
    return (settings.default_status if missed_default else record.status) is Status.ACCEPTED


def _other_keys(record: Record, stated: Particulars) -> dict[str, tuple[str, ...]]:
    """The author's own keys, less the layout of their own site and the dates that the header now holds."""
    kept = (key for key in record.extra if key not in stated.site_keys and key_of(key) not in stated.days)
    return {key: record.extra[key] for key in kept} | ({APPROVED_BY: stated.approvers} if stated.approvers else {})


def _as_draft(mark: DraftMark) -> PolicyDoubt:
    message = f"“{mark.words}” marks it as a draft, so it binds nobody; take that out, or settle it under statuses"
    return PolicyDoubt(mark.words, warning(mark.file_line, "adr-status", message))


def _days(
    under: Mapping[str, list[Stated]], months: Mapping[str, int]
) -> tuple[dict[DateKey, dt.date], dict[DateKey, Problem]]:
    """The days that can be read, and a warning for each that can't."""
    days: dict[DateKey, dt.date] = {}
    unclear: dict[DateKey, Problem] = {}
    for key in get_args(DateKey):
        for one in under.get(key, under.get("period", []) if key in _BOUNDS else [])[:1]:
            try:
                found = _days_in(one, key, months)
                # A period gives only the day that has no label of its own.
                days |= {bound: day for bound, day in found.items() if bound == key or one.key != "period"}
            except DateError as reason:
                unclear[key] = warning(one.file_line, "adr-date", f"“{shorten(one.text, 60)}” {reason}")
    return days, unclear


def _days_in(stated: Stated, key: DateKey, months: Mapping[str, int]) -> dict[DateKey, dt.date]:
    found = find_dates(stated.text, months)
    is_range = len(found) == 2 and bool(re.search(r"\b(?:to|until|through)\b|\s[-–—]\s", stated.text))
    if is_range and key in _BOUNDS:
        return {"effective_from": found[0], "effective_to": found[1]}
    if found and stated.key == "period":
        return {"effective_to" if re.match(r"(?i)until|to\b", stated.text) else "effective_from": found[0]}
    if not found and key in _BOUNDS and _UNSETTLED.search(stated.text):
        raise DateError("is not a whole date; write it as YYYY-MM-DD")
    return {key: found[0]} if found else {}


def _names(stated: Iterable[Stated]) -> tuple[str, ...]:
    """Splits stated values into names. A comma alone doesn't split: "Ana Silva, Head of Security" is one person."""
    parts = (part.strip() for one in stated for part in re.split(r";|,? (?=@)|, (?=[a-z-]+:\S)", one.text))
    names = (part.removeprefix("name: ") for part in parts if not _NOT_A_NAME.fullmatch(part))
    return tuple(dict.fromkeys(name for name in names if len(name) <= _LONGEST_NAME and not names_nobody(name)))
