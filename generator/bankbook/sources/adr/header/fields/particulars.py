"""Reads a document's ids, type, scope, people and dates, which a list of policies needs besides its status."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.model.finding import Problem, warning
from bankbook.model.record import APPROVED_BY, Record, RecordType, Status
from bankbook.settings.schema import SourceSettings
from bankbook.sources.adr.header.fields.days import BOUNDS, StatedDays, days_of, with_implementation_date
from bankbook.sources.adr.header.fields.naming import aliases_of, without_alias
from bankbook.sources.adr.header.fields.reviews import review_months, revision_days
from bankbook.sources.adr.header.find.labelled_values import LabelledValue, key_of, stated_values
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.settle.ruling import Doubt, Verdict
from bankbook.text.languages import meanings
from bankbook.text.patterns import lazy_pattern
from bankbook.text.placeholders import names_nobody
from bankbook.text.words import bare

_TYPE_OF = {word: RecordType(name) for word, name in meanings("types").items()}
_NOT_A_NAME = lazy_pattern(r"(?i)\[.*\]|(?:e-?mail|url|phone|slack|role|title): .*")
_LONGEST_NAME = 100

_FACET = lazy_pattern(r"(?P<prefix>[A-Za-z][A-Za-z0-9-]*): ?(?!//)(?P<value>\S+)")
_EVERYONE = lazy_pattern(r"(?:all|any|every\w*|global|whole|entire|(?:org\w*|company|enterprise) ?wide)\b.*|")


class OwnScope(NamedTuple):
    """What a document gives under a label such as "Applies to"."""

    facets: tuple[str, ...]
    has_other_names: bool  # which are not Facets, and don't mean everyone
    file_line: int


class Particulars(NamedTuple):
    """What a document states of its ids, type, people and dates."""

    aliases: tuple[str, ...]
    type: LabelledValue | None
    owners: tuple[str, ...]
    approvers: tuple[str, ...]
    scope: OwnScope | None
    days: StatedDays
    days_of_a_policy: StatedDays
    review_months: int | None
    revised: tuple[dt.date, ...]  # the latest stands for its last review, where it states none
    draft: Doubt | None
    site_keys: frozenset[str]  # front matter that lays out a page of its own site, and is no fact about it


def particulars_of(layout: Layout, title: str, draft: Doubt | None, verdict: Verdict) -> Particulars:
    """Reads them from a document's labelled values, its title and its file's name. `draft` is its `draft_mark`."""
    stated = list(stated_values(layout))

    def under(key: str) -> list[LabelledValue]:
        return [one for one in stated if one.key == key]

    written_titles = (*(one.text for one in layout.stated("title")), *(one.heading for one in layout.titles))
    titles = [plain(written[:300]) for written in written_titles]
    aliases = aliases_of([one.text for one in under("id")], layout.path, titles)
    site_keys = frozenset(field.key for field in layout.document.fields if field.nested or field.name == "order")
    days = days_of(layout, stated, verdict)
    months = review_months(layout, title)
    return Particulars(
        aliases,
        next(iter(under("type")), None),
        _names(under("owners")),
        _names(under("approvers")),
        _own_scope(layout, under("applies_to")),
        days,
        with_implementation_date(days, stated, layout.words.months),
        months,
        revision_days(layout, has_cycle=bool(months)),
        draft,
        site_keys,
    )


def with_particulars(record: Record, stated: Particulars, settings: SourceSettings) -> tuple[Record, list[Problem]]:
    """The Record with its particulars, and what is unclear in them. It must have the settings' status and Facets."""
    days, unclear, rough = stated.days_of_a_policy if settings.type else stated.days
    record = replace(
        record,
        aliases=stated.aliases,
        owners=stated.owners or record.owners,
        effective_from=days.get("effective_from", record.effective_from),
        effective_to=days.get("effective_to", record.effective_to),
        review_by=days.get("review_by"),
        last_confirmed=days.get("last_confirmed"),
        review_months=stated.review_months,
        extra={**record.extra, APPROVED_BY: stated.approvers} if stated.approvers else record.extra,
    )
    if stated.revised and (settings.type or stated.review_months):
        record = replace(record, last_confirmed=record.last_confirmed or stated.revised[-1], revised_on=stated.revised)
    # Each warning about what keeps it from binding, with the reason that the portal shows.
    doubts = {unclear[key]: "Its first or last day is unclear" for key in BOUNDS if key in unclear}
    problems = [*unclear.values(), *rough] if settings.type else list(rough)
    if stated.scope:
        facets, problem = _narrowed(record.applies_to, stated.scope, settings)
        problems += filter(None, [problem])
        if facets is not None:
            record = replace(record, applies_to=facets)
        elif problem:
            doubts[problem] = "Whom it applies to is unclear"
    # Without a `type`, the folder is one of ADRs, where "type" means something else.
    if settings.type:
        record = _as_typed(record, stated, settings, doubts)
    if doubts and record.status is Status.ACCEPTED:
        record = replace(record, status=None, status_text=next(iter(doubts.values())))
    return record, list(dict.fromkeys([*problems, *doubts]))


def _as_typed(record: Record, stated: Particulars, settings: SourceSettings, doubts: dict[Problem, str]) -> Record:
    """Applies what counts only where the Source has a `type`: the stated type and a draft's marks. Adds to `doubts`."""
    own_type = _TYPE_OF.get(bare(stated.type.text)) if stated.type else None
    if stated.type and own_type is RecordType.EXCEPTION:
        message = "a document can't be an Exception, so it is not in force; put it in a register or a Bank"
        doubts[warning(stated.type.file_line, "document-type", message)] = f"Its type is {stated.type.text}"
        own_type = RecordType.CONTEXT
    if stated.draft and record.path not in settings.statuses and _would_bind(record, stated.draft, settings):
        words, line, _ = stated.draft
        message = f"“{words}” marks it as a draft, so it binds nobody; take that out, or settle it under statuses"
        doubts[warning(line, "adr-status", message)] = words
        record = replace(record, status=None, status_text=words)
    return replace(
        record,
        type=own_type or RecordType(settings.type or record.type),
        title=without_alias(record.title, record.aliases),
        extra=_other_keys(record, stated),
    )


def _would_bind(record: Record, draft: Doubt, settings: SourceSettings) -> bool:
    """Whether only the mark of a draft stands between a policy and being accepted."""
    missed_default = record.status is None and record.status_text in ("", draft.words)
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


def _names(stated: Iterable[LabelledValue]) -> tuple[str, ...]:
    """Splits stated values into names. A comma alone doesn't split: "Ana Silva, Head of Security" is one person."""
    parts = (part.strip() for one in stated for part in re.split(r";|,? (?=@)|, (?=[a-z-]+:\S)", one.text))
    names = (part.removeprefix("name: ") for part in parts if not _NOT_A_NAME.fullmatch(part))
    return tuple(dict.fromkeys(name for name in names if len(name) <= _LONGEST_NAME and not names_nobody(name)))


def _own_scope(layout: Layout, stated: Sequence[LabelledValue]) -> OwnScope | None:
    """None if it names no Facet and only describes its readers in the text, as "Applies to: staff in Leeds" does."""
    names = [name.strip(" [].'\"") for one in stated for name in re.split(r"[,;]| and ", one.text)]
    facets = [f"{found['prefix'].lower()}:{found['value']}" for found in map(_FACET.fullmatch, names) if found]
    has_key = any(field.name == "applies_to" and field.values for field in layout.document.fields)
    if not facets and (not has_key or not names or _EVERYONE.fullmatch(bare(names[0]))):
        return None
    return OwnScope(tuple(dict.fromkeys(facets)), len(facets) < len(list(filter(None, names))), stated[0].file_line)


def _narrowed(
    of_source: tuple[str, ...], own: OwnScope, settings: SourceSettings
) -> tuple[tuple[str, ...] | None, Problem | None]:
    """The document's Facets, or None if they are unclear, and any warning. It never reaches past its Source's."""
    is_adr_folder = settings.type is None
    if is_adr_folder and not own.facets:  # an ADR's key often names parts of its own repo
        return of_source, None
    if own.has_other_names:
        message = "applies_to holds something that is not a Facet, so it binds nobody; write each as in team:payments"
        return None, warning(own.file_line, "document-scope", message)
    # Policies are for other repos, so the Facet that their own repo is given by default is no limit.
    if not of_source or (settings.facets is None and not is_adr_folder):
        return own.facets, None
    shared = tuple(facet for facet in own.facets if facet in of_source)
    if shared == own.facets:
        return shared, None
    if is_adr_folder and settings.facets is None:
        shared = of_source
    outside = ", ".join(facet for facet in own.facets if facet not in of_source)
    effect = f"binds only {', '.join(shared)}" if shared else "binds nobody"
    message = (
        f"it applies to {outside}, but its Source is only for {', '.join(of_source)}, so it {effect}; "
        "add that to the Source's `facets`, or write `facets: []` there"
    )
    return shared or None, warning(own.file_line, "document-scope", message)
