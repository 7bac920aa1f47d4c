"""The one filter between what was read and what is published. Every output is written from its result."""

import datetime as dt
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.drift import drifts
from bankbook.corpus.load import Corpus, catalog_of
from bankbook.corpus.rendering import clauses_on_demand
from bankbook.corpus.withholding import link_words
from bankbook.model.body import Body, TargetKind, packed
from bankbook.model.edition import Edition
from bankbook.model.record import UNPUBLISHED, NamedClause, Record, Relation, minding_lost_checks
from bankbook.model.reviews import reviewed
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import Source, SourceRecord
from bankbook.sources.locator import linked_path
from bankbook.sources.memory.merging import merge
from bankbook.text.checks import CHECKS
from bankbook.text.printable import printable_name
from bankbook.text.words import shorten

WITHHELD_NOTICE = "The text of this Record is withheld. Its owners can say what it requires."
WITHHELD_PART = "a part that is withheld"
_DOTTED_WORD, _SUFFIX = re.compile(r"[\w.-]+"), re.compile(r"\.\w+")


def edition_of(corpus: Corpus, day: dt.date) -> Edition:
    """What may be published: a stub for each withheld Record, and nothing of what `accepted_only` leaves out."""
    restrictions, catalog = corpus.restrictions, corpus.catalog
    records, bodies = _records(corpus, restrictions.unpublished_ids)
    records = _with_changed_originals(records, corpus)
    records = [reviewed(record, corpus.reviews.get(record.id, ()), day) for record in records]
    facets = {*catalog.holders, *(facet for record in records for facet in record.applies_to)}
    sources = {
        name: _with_only(facets, source)
        for name, source in catalog.sources.items()
        if source.traits.holds_records or name not in restrictions.accepted_only_sources
    }
    # Merged again, since a merged Memory holds the words of all its copies.
    allowed = [memory for memory in corpus.memories if sources.keys() >= set(memory.sources)]
    memories = catalog.memories if len(allowed) == len(corpus.memories) else merge(allowed)
    files = {name: path for path, name in corpus.assets.items()}
    assets = {name: files[name] for body in bodies.values() for name in body.targets_of(TargetKind.ASSET)}
    assets |= {body.original: files[body.original] for body in bodies.values() if body.original}
    published = catalog_of(records, sources.values(), memories, bodies, catalog.frameworks)
    return Edition(published, clauses_on_demand(bodies), day, corpus.site, bodies, assets)


def _with_only(facets: Set[str], source: Source) -> Source:
    """Cuts a Source's implied Facets down to these, so that software which no repo or Record names stays private."""
    implied = {
        facet: tuple(one for one in more if one in facets)
        for facet, more in source.implied_facets.items()
        if facet in facets
    }
    return replace(source, implied_facets=implied)


class HiddenRecords(NamedTuple):
    """The withheld and unpublished Records, of which every trace is taken out of those that are published."""

    dropped: Set[str]  # the ids of those that get no stub
    words: Mapping[str, str]  # what replaces a link to each, by its id. A link's own words often repeat a title
    file_names: Mapping[str, str]  # the same, by the name of its file

    @classmethod
    def of(cls, withheld: Set[str], dropped: Set[str], entries: Iterable[SourceRecord]) -> "HiddenRecords":
        """Hides the Records with these ids, whose files are among `entries`."""
        words = link_words(withheld, dropped)
        hidden = (one for one in entries if one.record.id in words and one.first_line == 1)
        return cls(dropped, words, {printable_name(one.file.name): words[one.record.id] for one in hidden})

    def applied(self, entry: SourceRecord, body: Body) -> tuple[Record, Body]:
        """A Record and its body, with no word of those that are hidden."""
        record = entry.record
        if self.words:
            body = body.with_links_hidden(self.words)
            record = _without_mentions(entry, body, self.file_names)
            if record.checks and not self.words.keys().isdisjoint(record.rule_ids):
                record = _without_checks(record)
            record = _without_links_to(self.dropped, record)
        if record.clauses:
            record = replace(record, clauses=published_clauses(record, self.words))
        return record, body

    def stub(self, record: Record, notice: str = WITHHELD_NOTICE) -> tuple[Record, Body]:
        """What stands in for a Record and its body."""
        return _without_links_to(self.dropped, stub_of(record)), Body(packed(f"<p>{notice}</p>\n"))


def _records(corpus: Corpus, dropped: Set[str]) -> tuple[list[Record], dict[str, Body]]:
    withheld = corpus.restrictions.withheld_ids
    hidden_records = HiddenRecords.of(withheld, dropped, corpus.entries.values())
    records, bodies = [], {}
    for record_id, entry in corpus.entries.items():
        if record_id in dropped:
            continue
        if record_id in withheld:
            record, bodies[record_id] = hidden_records.stub(entry.record)
        else:
            record, bodies[record_id] = hidden_records.applied(entry, corpus.bodies[record_id])
        records.append(record)
    return records, bodies


def _with_changed_originals(records: list[Record], corpus: Corpus) -> list[Record]:
    """Warns in the summary of each promoted Record whose original has changed, since every output gives that."""
    by_id = {record.id: record for record in records}
    for drift in drifts(corpus):
        copy = by_id.get(drift.copy.id)
        if copy is None or copy.withheld or not (drift.original and drift.has_changed):
            continue
        notice = "Caution: its original has changed since it was promoted, and may now say otherwise."
        if original := by_id.get(drift.original.record.id):
            notice += f" Read {corpus.site.address(original.url)} too"
            notice += f", which opens “{shorten(original.summary, 100)}”" if original.summary else "."
        if copy.summary:
            notice += f" As promoted: {copy.summary}"
        by_id[copy.id] = replace(copy, summary=notice)
    return list(by_id.values())


def stub_of(record: Record) -> Record:
    """A withheld Record's stand-in, with what standing and scope need, so that nobody concludes there is no rule."""
    return Record(
        id=record.id,
        type=record.type,
        title=f"Withheld {record.type}",
        status=record.status,
        source=record.source,
        path="",  # a file's name repeats its title
        date=record.date,
        effective_from=record.effective_from,
        effective_to=record.effective_to,
        supersedes=record.supersedes,
        superseded_by=record.superseded_by,
        also_superseded_by=record.also_superseded_by,
        applies_to=record.applies_to,
        checks_left_out=record.limits_findings,
        clauses=published_clauses(record, record.rule_ids),
        for_agents=record.for_agents,
        owners=record.owners,
        related=record.related,
        withheld=True,
    )


def published_clauses(exception: Record, hidden: Container[str]) -> tuple[NamedClause, ...]:
    """An Exception's Clauses without their names, which may quote private or old words.

    Of those in a `hidden` rule, it only says that they exist. Even an id would let a guess at the words be checked.
    """
    published = []
    for named in exception.clauses:
        if named.rule_id in hidden:
            published.append(NamedClause("", named.rule_id, (), WITHHELD_PART))
        else:
            published.append(replace(named, name=""))
    return tuple(published)


def _without_mentions(entry: SourceRecord, body: Body, names: Mapping[str, str]) -> Record:
    """The header without the file names of hidden Records, or the words of links to them that it took from the body."""
    record = entry.record
    hidden_links = {href for href, target in body.targets if target.kind is TargetKind.HIDDEN}
    # Their openings, since a summary may be cut short.
    link_words = [words[:20] for href, _, words in entry.body.references if href in hidden_links and words]

    def shown(text: str, instead: str = "") -> str:
        for name in _file_names_in(text):
            if name in names:
                return names[name]
        return instead if any(words in text for words in link_words) else text

    extra = {key: tuple(shown(value, "…") for value in values) for key, values in record.extra.items()}
    changed = replace(
        record,
        summary=shown(record.summary),
        status_text=shown(record.status_text),
        source_refs=tuple(shown(reference, reference) for reference in record.source_refs),
        paths=tuple(glob for glob in record.paths if shown(glob, glob) == glob),
        controls=tuple(one for one in record.controls if shown(one, one) == one),
        checks=tuple(one for one in record.checks if shown(one, one) == one),
        promoted_from=record.promoted_from and shown(record.promoted_from, record.promoted_from),
        extra=extra,
    )
    return minding_lost_checks(changed, record)


def _without_checks(exception: Record) -> Record:
    """An Exception to a hidden rule, without the Checks that it repeats from that rule."""
    extra = {key: values for key, values in exception.extra.items() if key.lower() != CHECKS}
    return replace(exception, checks=(), checks_left_out=True, extra=extra)


def _file_names_in(text: str) -> Iterator[str]:
    """Each word that may be a file's name, with and without what follows a suffix, as in plan.md.bak."""
    for word in _DOTTED_WORD.findall(text):
        yield from (word[: suffix.end()] for suffix in _SUFFIX.finditer(word[:255]))


def _without_links_to(dropped: Set[str], record: Record) -> Record:
    def shown(record_id: str) -> str:
        return UNPUBLISHED if record_id in dropped else record_id

    if not dropped:
        return record
    # A published successor comes last, so that it is the one that `superseded_by` names.
    successors = sorted(dict.fromkeys(map(shown, record.successors)), key=lambda one: one != UNPUBLISHED)
    return replace(
        record,
        supersedes=tuple(dict.fromkeys(map(shown, record.supersedes))),
        superseded_by=successors[-1] if successors else None,
        also_superseded_by=tuple(successors[:-1]),
        related=tuple(dict.fromkeys(Relation(link.name, shown(link.target)) for link in record.related)),
        clauses=tuple(NamedClause("") if named.rule_id in dropped else named for named in record.clauses),
    )


@dataclass(frozen=True)
class PrivateContent:
    """What an Edition leaves out. It is kept only to check a site's own files, and the finished site."""

    secrets: list[Secret]  # redacted credentials, private spans and the titles of withheld Records
    assets: set[Path]  # the files that only withheld or unpublished Records use
    known: list[SourceRecord]  # all that was read, and all that is withheld in Sources that were not


def private_content(corpus: Corpus, edition: Edition) -> PrivateContent:
    """What the Corpus has and its Edition must not show."""
    withheld = corpus.restrictions.withheld
    titles = (Secret(SecretKind.WITHHELD_TITLE, one.record.title, one.line_of("title"), one.shown) for one in withheld)
    linked = (linked_path(one, reference.href) for one in withheld for reference in one.body.references)
    used = {*corpus.assets, *(path for path in linked if path.suffix.lower() in ASSET_SUFFIXES)}
    published = {path for path, name in corpus.assets.items() if name in edition.assets}
    return PrivateContent([*corpus.secrets, *titles], used - published, [*withheld, *corpus.entries.values()])
