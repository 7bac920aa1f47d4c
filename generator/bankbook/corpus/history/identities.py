"""Gives each Record of the past its id of today, and resolves the links between them to those ids."""

from bisect import bisect_right
from dataclasses import replace
from functools import partial
from pathlib import Path

from bankbook.corpus.history.lives import Life, Version, name_in_source
from bankbook.corpus.history.past import Past
from bankbook.corpus.load import Corpus
from bankbook.markup.layout import without_line_numbers
from bankbook.model.body import Body, Target, TargetKind
from bankbook.model.packed_text import packed
from bankbook.model.record import Record, Relation, derive_id
from bankbook.model.source import SourceRecord
from bankbook.sources.locator import SCHEME, Locator, linked_path
from bankbook.system.workers import Workers


class Identities:
    """Which Record each id, and each file, meant at each commit."""

    def __init__(self, past: Past, ids: dict[Life, str]) -> None:
        self.ids = ids
        self._holders: dict[str, list[tuple[int, Life]]] = {}  # by each id, with the commit from which each had it
        files: dict[tuple[Life, Path], SourceRecord] = {}
        for life in past.lives:
            for record_id, first in {one.entry.record.id: one for one in reversed(life.versions)}.items():
                self._holders.setdefault(record_id, []).append((first.moment.order, life))
            for version in {one.entry.file: one for one in life.versions}.values():
                named = replace(version.entry.record, id=self.ids[life], source=version.trail.name)
                files[life, version.entry.file] = replace(version.entry, record=named)
        for holders in self._holders.values():
            holders.sort(key=lambda holder: holder[0])
        self.files = list(files.values())  # an entry for each name that a Record's file has had
        self._locator = Locator(self.files, (replace(one, name=trail.name) for trail, one in past.sources.items()))
        self._targets: dict[tuple[Path, str], Target | None] = {}

    @property
    def earlier_ids(self) -> dict[str, str]:
        """Today's id for each that no Record has now. Where several had it, the last one counts."""
        taken = {one.lower() for one in self.ids.values()}  # macOS and Windows ignore the case of a page's folder
        return {old: self.ids[holders[-1][1]] for old, holders in self._holders.items() if old.lower() not in taken}

    @property
    def lasting_ids(self) -> dict[str, str]:
        """The id that each Record first had, by today's id, where the two differ.

        A file that took the name of a moved one would share that one's first id, so it is given another.
        """
        lasting = {}
        for life, todays_id in self.ids.items():
            first = life.versions[0]
            first_id = first.entry.record.id
            _, first_holder = self._holders[first_id][0]
            lasting[todays_id] = first_id if first_holder is life else derive_id(first_id, first.moment.commit)
        return {todays_id: one for todays_id, one in lasting.items() if one != todays_id}

    def entry(self, life: Life, version: Version) -> SourceRecord:
        """A past Record with today's ids, and today's name for its Source."""
        record, order = version.entry.record, version.moment.order

        def today(old: str) -> str:
            if not (holders := self._holders.get(old)):
                return old
            _, holder = holders[max(0, bisect_right(holders, order, key=lambda one: one[0]) - 1)]
            return self.ids[holder]

        renamed = replace(
            record,
            id=self.ids[life],
            source=version.trail.name,
            supersedes=tuple(map(today, record.supersedes)),
            superseded_by=record.superseded_by and today(record.superseded_by),
            also_superseded_by=tuple(map(today, record.also_superseded_by)),
            related=tuple(Relation(link.name, today(link.target)) for link in record.related),
        )
        return replace(version.entry, record=renamed)

    def body(self, entry: SourceRecord) -> Body:
        """A past body, with its links to Records resolved. Its pictures and other files are not published."""
        targets = {href: self._target(entry, href) for href, _, _ in entry.body.references if not href.startswith("#")}
        html = without_line_numbers(entry.body.html)
        return Body(packed(html), tuple((href, one) for href, one in targets.items() if one))

    def _target(self, entry: SourceRecord, href: str) -> Target | None:
        if (key := (entry.file, href)) not in self._targets:
            locator = self._locator
            other = locator.exactly(entry, href)
            may_be_a_record = linked_path(entry, href).suffix.lower() in ("", ".html", *locator.suffixes)
            if not other and may_be_a_record and not SCHEME.match(href):
                other = locator.on_site(entry, href) or locator.by_name(entry, href)
            self._targets[key] = Target(TargetKind.RECORD, other.record.id) if other else None
        return self._targets[key]


def identities_of(past: Past, corpus: Corpus, workers: Workers) -> Identities:
    """The Identities of a Past. The workers keep them until a commit is made or a Record gets another id."""
    ids = _todays_ids(past, corpus)
    return workers.memoize_last("identities", (past, ids), partial(Identities, past, ids))


def _todays_ids(past: Past, corpus: Corpus) -> dict[Life, str]:
    """Gives each Life the id that it is known by today.

    The working files may give a Record another id than the last commit did, as when its Source has a new name.
    """

    def place(record: Record, source: str, first_line: int) -> tuple[str, str]:
        return source, name_in_source(record, is_row=first_line > 1)

    by_place = {place(one.record, one.record.source, one.first_line): one.record.id for one in corpus.entries.values()}
    committed = {life.entry.record.id for life in past.lives if life.is_present}
    ids: dict[Life, str] = {}
    taken: set[str] = set()
    for life in sorted(past.lives, key=lambda one: (not one.is_present, -one.versions[-1].moment.order)):
        record_id = life.entry.record.id
        if life.is_present and record_id not in corpus.entries:
            now = by_place.get(place(life.entry.record, life.trail.name, life.entry.first_line), record_id)
            record_id = record_id if now in committed else now
        if record_id in taken:  # another file has since taken its place
            record_id = derive_id(record_id, life.versions[-1].moment.commit)
        ids[life] = record_id
        taken.add(record_id)
    return ids
