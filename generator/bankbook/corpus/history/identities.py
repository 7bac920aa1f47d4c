"""Gives each Record of the past its id of today, and resolves the links between them to those ids."""

from bisect import bisect_right
from dataclasses import replace
from functools import partial
from pathlib import Path

from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.record_histories import RecordHistory, RecordVersion, name_in_source
from bankbook.corpus.load import Corpus
from bankbook.markup.layout import without_line_numbers
from bankbook.model.body import Body, Target, TargetKind, packed
from bankbook.model.record import Record, Relation, derive_id
from bankbook.model.source import SourceRecord
from bankbook.sources.locator import SCHEME, Locator, linked_path
from bankbook.system.workers import Workers


class PastIds:
    """Which Record each id, and each file, meant at each commit."""

    def __init__(self, past: RawHistory, ids: dict[RecordHistory, str]) -> None:
        self.ids = ids
        self._holders: dict[
            str, list[tuple[int, RecordHistory]]
        ] = {}  # by each id, with the commit from which each had it
        files: dict[tuple[RecordHistory, Path], SourceRecord] = {}
        for history in past.histories:
            for record_id, first in {one.entry.record.id: one for one in reversed(history.versions)}.items():
                self._holders.setdefault(record_id, []).append((first.commit.order, history))
            for version in {one.entry.file: one for one in history.versions}.values():
                named = replace(version.entry.record, id=self.ids[history], source=version.source.name)
                files[history, version.entry.file] = replace(version.entry, record=named)
        for holders in self._holders.values():
            holders.sort(key=lambda holder: holder[0])
        self.files = list(files.values())  # an entry for each name that a Record's file has had
        self._locator = Locator(self.files, (replace(one, name=source.name) for source, one in past.sources.items()))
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
        for history, todays_id in self.ids.items():
            first = history.versions[0]
            first_id = first.entry.record.id
            _, first_holder = self._holders[first_id][0]
            lasting[todays_id] = first_id if first_holder is history else derive_id(first_id, first.commit.name)
        return {todays_id: one for todays_id, one in lasting.items() if one != todays_id}

    def entry(self, history: RecordHistory, version: RecordVersion) -> SourceRecord:
        """A past Record with today's ids, and today's name for its Source."""
        record, order = version.entry.record, version.commit.order

        def today(old: str) -> str:
            if not (holders := self._holders.get(old)):
                return old
            _, holder = holders[max(0, bisect_right(holders, order, key=lambda one: one[0]) - 1)]
            return self.ids[holder]

        renamed = replace(
            record,
            id=self.ids[history],
            source=version.source.name,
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


def past_ids_of(past: RawHistory, corpus: Corpus, workers: Workers) -> PastIds:
    """The PastIds of a RawHistory. The workers keep them until a commit is made or a Record gets another id."""
    ids = _todays_ids(past, corpus)
    return workers.memoize_last("identities", (past, ids), partial(PastIds, past, ids))


def _todays_ids(past: RawHistory, corpus: Corpus) -> dict[RecordHistory, str]:
    """Gives each RecordHistory the id that it is known by today.

    The working files may give a Record another id than the last commit did, as when its Source has a new name.
    """

    def place(record: Record, source: str, first_line: int) -> tuple[str, str]:
        return source, name_in_source(record, is_row=first_line > 1)

    by_place = {place(one.record, one.record.source, one.first_line): one.record.id for one in corpus.entries.values()}
    committed = {history.entry.record.id for history in past.histories if history.is_present}
    ids: dict[RecordHistory, str] = {}
    taken: set[str] = set()
    for history in sorted(past.histories, key=lambda one: (not one.is_present, -one.versions[-1].commit.order)):
        record_id = history.entry.record.id
        if history.is_present and record_id not in corpus.entries:
            now = by_place.get(place(history.entry.record, history.source.name, history.entry.first_line), record_id)
            record_id = record_id if now in committed else now
        if record_id in taken:  # another file has since taken its place
            record_id = derive_id(record_id, history.versions[-1].commit.name)
        ids[history] = record_id
        taken.add(record_id)
    return ids
