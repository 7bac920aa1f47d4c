"""Reads a document's ids, type, scope, people and dates, which a list of policies needs besides its status."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.catalog import grouped
from bankbook.model.finding import Problem, warning
from bankbook.model.record import APPROVED_BY, Record, RecordType, Status
from bankbook.settings.schema import SourceSettings
from bankbook.sources.adr.header.fields.days import BOUNDS, StatedDays, days_of, with_implementation_date
from bankbook.sources.adr.header.fields.naming import aliases_of, without_alias
from bankbook.sources.adr.header.fields.own_scope import OwnScope, narrowed, own_scope
from bankbook.sources.adr.header.find.labelled_values import LabelledValue, key_of, stated_values
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.settle.ruling import Verdict
from bankbook.sources.adr.header.veto.drafts import DraftMark, policy_draft_mark
from bankbook.text.languages import meanings
from bankbook.text.patterns import lazy_pattern
from bankbook.text.placeholders import names_nobody
from bankbook.text.words import bare

_TYPE_OF = {word: RecordType(name) for word, name in meanings("types").items()}
_NOT_A_NAME = lazy_pattern(r"(?i)\[.*\]|(?:e-?mail|url|phone|slack|role|title): .*")
_LONGEST_NAME = 100


class PolicyDoubt(NamedTuple):
    """A reason why a document can't be taken as binding, and the warning that tells its keeper."""

    reason: str
    problem: Problem


class Particulars(NamedTuple):
    """What a document states of its ids, type, people and dates."""

    aliases: tuple[str, ...]
    type: LabelledValue | None
    owners: tuple[str, ...]
    approvers: tuple[str, ...]
    scope: OwnScope | None
    days: StatedDays
    days_of_a_policy: StatedDays
    draft: PolicyDoubt | None
    site_keys: frozenset[str]  # front matter that lays out a page of its own site, and is no fact about it


def particulars_of(layout: Layout, title: str, draft: DraftMark | None, verdict: Verdict) -> Particulars:
    """Reads them from a document's labelled values, its title and its file's name. `draft` is its `draft_mark`."""
    stated = list(stated_values(layout))
    under = grouped(stated, lambda one: [one.key])
    written_titles = (*(one.text for one in layout.stated("title")), *(one.heading for one in layout.titles))
    titles = [plain(written[:300]) for written in written_titles]
    draft = draft or policy_draft_mark(layout, title, stated)
    days = days_of(layout, stated, verdict)
    return Particulars(
        aliases_of([one.text for one in under.get("id", ())], layout.path, titles),
        next(iter(under.get("type", ())), None),
        _names(under.get("owners", ())),
        _names(under.get("approvers", ())),
        own_scope(layout, under.get("applies_to", [])),
        days,
        with_implementation_date(days, stated, layout.words.months),
        _as_draft(draft) if draft else None,
        frozenset(field.key for field in layout.document.fields if field.nested or field.name == "order"),
    )


def with_particulars(record: Record, stated: Particulars, settings: SourceSettings) -> tuple[Record, list[Problem]]:
    """The Record with its particulars, and what is unclear in them. It must have the settings' status and Facets."""
    days, unclear = stated.days_of_a_policy if settings.type else stated.days
    record = replace(
        record,
        aliases=stated.aliases,
        owners=stated.owners or record.owners,
        effective_from=days.get("effective_from", record.effective_from),
        effective_to=days.get("effective_to", record.effective_to),
        review_by=days.get("review_by"),
        last_confirmed=days.get("last_confirmed"),
        extra={**record.extra, APPROVED_BY: stated.approvers} if stated.approvers else record.extra,
    )
    doubts = [PolicyDoubt("Its first or last day is unclear", unclear[key]) for key in BOUNDS if key in unclear]
    problems = list(unclear.values()) if settings.type else []
    if stated.scope:
        facets, problem = narrowed(record.applies_to, stated.scope, settings)
        problems += filter(None, [problem])
        if facets is not None:
            record = replace(record, applies_to=facets)
        elif problem:
            doubts.append(PolicyDoubt("Whom it applies to is unclear", problem))
    # Without a `type`, the folder is one of ADRs, where "type" means something else.
    if settings.type:
        record = _as_typed(record, stated, settings, doubts)
    if doubts and record.status is Status.ACCEPTED:
        record = replace(record, status=None, status_text=doubts[0].reason)
    return record, list(dict.fromkeys([*problems, *(doubt.problem for doubt in doubts)]))


def _as_typed(record: Record, stated: Particulars, settings: SourceSettings, doubts: list[PolicyDoubt]) -> Record:
    """Applies what counts only where the Source has a `type`: the stated type and a draft's marks. Adds to `doubts`."""
    own_type = _TYPE_OF.get(bare(stated.type.text)) if stated.type else None
    if stated.type and own_type is RecordType.EXCEPTION:
        message = "a document can't be an Exception, so it is not in force; put it in a register or a Bank"
        problem = warning(stated.type.file_line, "document-type", message)
        doubts.append(PolicyDoubt(f"Its type is {stated.type.text}", problem))
        own_type = RecordType.CONTEXT
    if stated.draft and record.path not in settings.statuses and _would_bind(record, stated.draft, settings):
        doubts.append(stated.draft)
        record = replace(record, status=None, status_text=stated.draft.reason)
    return replace(
        record,
        type=own_type or RecordType(settings.type or record.type),
        title=without_alias(record.title, record.aliases),
        extra=_other_keys(record, stated),
    )


def _would_bind(record: Record, draft: PolicyDoubt, settings: SourceSettings) -> bool:
    """Whether only the mark of a draft stands between a policy and being accepted."""
    missed_default = record.status is None and record.status_text in ("", draft.reason)
    return (settings.default_status if missed_default else record.status) is Status.ACCEPTED


def _other_keys(record: Record, stated: Particulars) -> dict[str, tuple[str, ...]]:
    """The author's own keys, less the layout of their own site and the dates that the header now holds."""
    held: set[str] = set(stated.days_of_a_policy.clear)
    if stated.days != stated.days_of_a_policy:
        held.add("implementation")
    kept = {key: record.extra[key] for key in record.extra if key not in stated.site_keys and key_of(key) not in held}
    if stated.approvers:
        kept[APPROVED_BY] = stated.approvers
    return kept


def _as_draft(mark: DraftMark) -> PolicyDoubt:
    message = f"“{mark.words}” marks it as a draft, so it binds nobody; take that out, or settle it under statuses"
    return PolicyDoubt(mark.words, warning(mark.file_line, "adr-status", message))


def _names(stated: Iterable[LabelledValue]) -> tuple[str, ...]:
    """Splits stated values into names. A comma alone doesn't split: "Ana Silva, Head of Security" is one person."""
    parts = (part.strip() for one in stated for part in re.split(r";|,? (?=@)|, (?=[a-z-]+:\S)", one.text))
    names = (part.removeprefix("name: ") for part in parts if not _NOT_A_NAME.fullmatch(part))
    return tuple(dict.fromkeys(name for name in names if len(name) <= _LONGEST_NAME and not names_nobody(name)))
