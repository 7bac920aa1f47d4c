"""A page for each Record."""

import datetime as dt
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from bankbook.model.body import unpacked
from bankbook.model.catalog import MENTIONS, Catalog, grouped
from bankbook.model.controls import pieces_of
from bankbook.model.formats import PDF, format_of
from bankbook.model.record import UNPUBLISHED, Record, Status
from bankbook.model.requests import request_link, request_period, request_values
from bankbook.model.reviews import CONFIRMED_BY
from bankbook.model.standing import turning_days
from bankbook.model.terms import whole_life
from bankbook.model.timeline import Timeline
from bankbook.outputs.portal.page_writer import Page, Portal
from bankbook.outputs.portal.pages.revisions import timeline_of
from bankbook.outputs.portal.wording import tab_warning
from bankbook.sources.adr.originals import PROMOTED_HASH
from bankbook.sources.control_ids import without_frameworks
from bankbook.sources.path_keys import FILES, PATHS
from bankbook.sources.rule_keys import CHECKS_LEFT_OUT, FOR_AGENTS, control_label
from bankbook.text.checks import CHECKS, parse_check
from bankbook.text.cycles import cycle_in_value

_CHAIN_REACH = 6
_MOST_CONTENTS = 60
_SETTINGS_IN_WORDS = {
    "facets": "scope",
    "applies_to": "scope",
    "controls": "Controls",
    "checks": "Checks",
    "for_agents": "whether it is for agents",
    "effective_from": "first day",
    "effective_to": "last day",
    "last_confirmed": "last review",
    "review_by": "next review",
}


class Link(NamedTuple):
    """A relation between the page's Record and another."""

    relation: str
    id: str
    record: Record | None  # None if it is unpublished, or nobody has the id


def pages(portal: Portal) -> Iterator[Page]:
    """Yields a page for each Record."""
    timeline = Timeline(portal.edition.history) if portal.edition.history else None
    for record in portal.catalog.records:
        values = partial(_values, portal, record, timeline)
        page = portal.page_made_later("record.html", record.url, record.title, "browse/", values)
        yield page._replace(title=tab_warning(portal.catalog, record, portal.day) + page.title)


def _values(portal: Portal, record: Record, timeline: Timeline | None) -> dict[str, Any]:
    """What the template needs for one Record."""
    catalog, rendered, source = portal.catalog, portal.rendered[record.id], portal.catalog.sources[record.source]
    incoming = [Link(relation, other.id, other) for relation, other in catalog.backlinks(record.id)]
    top = min((heading.level for heading in rendered.contents), default=0)
    contents = [(one.anchor, one.text, one.level - top) for one in rendered.contents if one.level <= top + 1]
    chain = catalog.chain(record, _CHAIN_REACH)
    return {
        "record": record,
        "body": Markup(unpacked(rendered.html)),
        "controls": grouped(catalog.controls.of(record), lambda one: [one.control.framework]),
        "checks": list(map(parse_check, record.checks)),
        "reviewers": record.extra.get(CONFIRMED_BY, ()),
        "review_days": _review_days(record, portal.day),
        "from_settings": [_SETTINGS_IN_WORDS.get(key, key) for key in record.from_settings],
        "is_extracted": format_of(record.path) is PDF,
        "original": portal.edition.bodies[record.id].original,
        "other_facts": _other_facts(record),
        "contents": contents[:_MOST_CONTENTS],
        "more_contents": len(contents[_MOST_CONTENTS:]),
        "tab_warning": partial(tab_warning, catalog, record),
        "ends": catalog.chain_ends(record),
        "ends_unpublished": catalog.leads_to_unpublished(record),
        "replaces_unpublished": UNPUBLISHED in record.supersedes,
        "chain": chain,
        "has_earlier": _leaves_out_earlier(chain, record, catalog),
        "exceptions": sorted(catalog.exceptions_to(record.id), key=longest_lasting_first),
        "outgoing": _outgoing(record, catalog),
        "incoming": incoming,
        "terms": whole_life(timeline, record.id) if timeline and record.id in portal.edition.terms else [],
        "request_period": request_period(catalog, record) if portal.edition.site.request_url else None,
        "request_values": partial(request_values, portal.edition.site, catalog, record),
        "request_link": request_link,
        "timeline": timeline_of(record.id, portal),
        "source": source,
        "file": source.repo_path(record.path) if record.path else "",
    }


def _review_days(record: Record, day: dt.date) -> list[dt.date]:
    """The later days on which its review may become overdue, or cease to be."""
    days = turning_days([record], day)
    if record.review_by and record.review_by < dt.date.max:
        days.append(record.review_by + dt.timedelta(days=1))
    return days


def _leaves_out_earlier(chain: list[Record], record: Record, catalog: Catalog) -> bool:
    """Whether the part of a chain that is shown lacks some of the Record's forerunners."""
    shown = [one.id for one in chain]
    return any(old.id not in shown for one in chain[: shown.index(record.id) + 1] for old in catalog.predecessors(one))


def longest_lasting_first(record: Record) -> tuple[bool, int]:
    """An order that keeps ended Records below live ones on any day."""
    return record.status is not Status.ACCEPTED, -(record.effective_to or dt.date.max).toordinal()


def _other_facts(record: Record) -> dict[str, tuple[str, ...]]:
    """The author's own keys, less those that the page shows under a label of its own."""
    shown = {
        "id": record.aliases,
        "alias": record.aliases,
        "own": record.owners,
        "approv": record.approvers,
        "type": (record.type,),
        FILES: record.paths,
        FOR_AGENTS: ("false", "no", "off"),
    }
    # These have a place of their own, where they are not tidied as prose.
    has_its_place = {PATHS: record.paths, CHECKS: record.checks, CHECKS_LEFT_OUT: record.checks_left_out}
    facts = {}
    for key, values in record.extra.items():
        if key == PROMOTED_HASH or has_its_place.get(key.lower()):
            continue
        if _only_repeats_reviews(key, values, record) or _only_repeats_controls(key, values, record):
            continue
        if not any(stem in key.lower() and set(values) <= set(known) for stem, known in shown.items()):
            facts[key] = values
    return facts


def _only_repeats_reviews(key: str, values: tuple[str, ...], record: Record) -> bool:
    if key == CONFIRMED_BY:
        return record.last_confirmed is not None
    text = " ".join(values)
    # More words may add "and after each incident".
    if not record.review_months or "review" not in key.lower() or len(text.split()) > 3:
        return False
    return cycle_in_value(text) == record.review_months


def _only_repeats_controls(key: str, values: tuple[str, ...], record: Record) -> bool:
    if not record.controls or not control_label(key):
        return False
    return set(pieces_of(without_frameworks(" ".join(values)))) <= set(pieces_of(" ".join(record.controls)))


def _outgoing(record: Record, catalog: Catalog) -> list[Link]:
    """What a Record relates to, and then what its body only mentions. Its chain has a place of its own."""
    links = [Link(link.name, link.target, catalog.by_id.get(link.target)) for link in record.related]
    named = {record.id, *record.successors, *record.supersedes, *(link.id for link in links)}
    for other in catalog.mentions.get(record.id, ()):
        if other in catalog.by_id and other not in named:
            links.append(Link(MENTIONS, other, catalog.by_id[other]))
    return links
