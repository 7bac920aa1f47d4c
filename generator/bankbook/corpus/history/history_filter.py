"""The one filter between what git has and what is shown of it. Every output about the past comes from its result."""

import datetime as dt
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from bankbook.corpus.edition_filter import WITHHELD_NOTICE, HiddenRecords
from bankbook.corpus.history.aspects import ComparableVersion, has_same_header, has_same_words
from bankbook.corpus.history.held_back import NOT_PUBLISHED, excluded_gaps, published_reviews, without_columns
from bankbook.corpus.history.identities import past_ids_of
from bankbook.corpus.history.past_clauses import with_past_clauses
from bankbook.corpus.history.raw_history import PastError, RawHistory
from bankbook.corpus.history.record_histories import RecordHistory, VersionState
from bankbook.corpus.history.restrictions import PastRestrictions
from bankbook.corpus.history.revisions import RawRevision, RevisionFinder
from bankbook.corpus.load import Corpus
from bankbook.corpus.redaction import PublishedText, Redactor, SecretPhrases, secrets_of
from bankbook.corpus.rendering import clauses_on_demand
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.body import Body
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.history import IDS_ONLY, TODAYS_WORDING, Aspect, Gap, History, Revision
from bankbook.model.record import Record
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import Source
from bankbook.settings.project import Project
from bankbook.system.workers import Workers
from bankbook.text.printable import one_line
from bankbook.text.words import shorten


def history_of(past: RawHistory, project: Project, corpus: Corpus, edition: Edition, workers: Workers) -> History:
    """The Revisions that may be shown beside today's Edition.

    Unless the request for this past needs words, they have no bodies and are not redacted: take only dates from them.
    """
    return _Filter(past, project, corpus, edition, workers).result()


class _Filter:
    """Turns a RawHistory into a History, and holds back what today's settings and today's secrets require."""

    def __init__(self, past: RawHistory, project: Project, corpus: Corpus, edition: Edition, workers: Workers) -> None:
        self._past, self._project, self._corpus, self._edition = past, project, corpus, edition
        self._with_words = past.request.needs_words
        self._shows_names = project.settings.history
        self._past_ids = past_ids_of(past, corpus, workers)
        self._ids = self._past_ids.ids
        self._restrictions = PastRestrictions(past, corpus, project, self._ids)
        if self._with_words:
            self._restrictions.check()
        self._finder = RevisionFinder(past, self._past_ids, self._restrictions, workers)
        self._bodies: dict[Body, str] = {}  # with each one's key

    def result(self) -> History:
        """The Revisions of every Record that may be shown, with the gaps and Sources that go with them."""
        pairs = {}
        for history in filter(self._is_asked_for, self._past.histories):
            if revisions := list(self._revisions(history)):
                pairs[self._ids[history]] = revisions
        bodies = {key: body for body, key in self._bodies.items()}
        bodies |= {TODAYS_WORDING + record_id: body for record_id, body in self._edition.bodies.items()}
        by_id = {record_id: [revision for _, revision in found] for record_id, found in pairs.items()}
        if self._past.request != IDS_ONLY:
            by_id = with_past_clauses(pairs, bodies)
        removed = [revisions[-1].record for one, revisions in by_id.items() if one not in self._corpus.entries]
        forgotten = {self._ids[history]: day for history, day in self._restrictions.forgotten.items()}
        return History(
            by_id,
            {old: new for old, new in self._past_ids.earlier_ids.items() if new in by_id},
            {repo: listings for repo, listings in self._past.repos.items() if listings},
            [replace(source, consumers={}) for source in self._sources.values()],
            self._past.lines,
            [
                *self._past.gaps,
                *excluded_gaps(self._restrictions.excluded),
                *(self._gap(past_error, by_id) for past_error in self._past.errors),
            ],
            clauses_on_demand(bodies),
            bodies,
            self._past_ids.lasting_ids,
            self._past.request.detail_since,
            published_reviews(
                self._project, self._corpus, self._edition, removed if self._with_words else [], forgotten
            ),
        )

    @cached_property
    def _sources(self) -> dict[str, Source]:
        """Today's Sources of Records, and each deleted one as it last was."""
        sources = {name: one for name, one in self._edition.catalog.sources.items() if one.traits.holds_records}
        for source, as_it_last_was in self._past.sources.items():
            sources.setdefault(source.name, replace(as_it_last_was, name=source.name))
        return sources

    def _is_asked_for(self, history: RecordHistory) -> bool:
        if not history.source.repository or history in self._restrictions.excluded:
            return False
        # A removed Record may have the id that the asker meant.
        return self._past.request.record_id in (None, self._ids[history]) or not history.is_present

    def _revisions(self, history: RecordHistory) -> Iterator[tuple[RawRevision, Revision]]:
        """Yields a Record's Revisions, each with a stub if it is held back, and otherwise with its redacted wording."""
        restrictions, revisions = self._restrictions, self._finder.revisions_of(history)
        redactor = self._redactor_for(history) if self._with_words else None
        forgotten_before = restrictions.forgotten.get(history, dt.date.min)
        is_all_held_back = history in restrictions.withheld or restrictions.is_unpublished_now(history)
        first_days: dict[ComparableVersion, dt.date] = {}  # a Revision that removes a Record repeats the one before
        was_unaccepted = False
        for revision, following in zip_longest(revisions, revisions[1:]):
            record = revision.content.record
            first_day = first_days.setdefault(revision.content, revision.day)
            is_unaccepted = restrictions.is_unaccepted(history, record)
            if is_unaccepted and was_unaccepted and Aspect.REMOVED not in revision.changes:
                continue
            was_unaccepted = is_unaccepted
            is_dropped = revision.day < forgotten_before and (following is not None or not self._is_todays(revision))
            is_forgotten = is_dropped or (first_day < forgotten_before and revision.state is not VersionState.SOUND)
            is_held_back = is_forgotten or is_unaccepted or restrictions.is_marked(history, revision.entry)
            wording = file = ""
            if is_all_held_back or is_held_back or not self._is_to_be_read(revision, following):
                notice = WITHHELD_NOTICE if history in restrictions.withheld else NOT_PUBLISHED
                record, body = self._hiding.stub(record, notice)
                wording = self._key_of(body)
            elif redactor:
                record, wording, file = self._published(revision, redactor)
            source = self._sources.get(record.source)
            if is_forgotten or (source and "owners" in source.hidden_columns):
                record = replace(record, owners=())
            commit = revision.commit
            committer = _committer_shown(commit.committer) if self._shows_names and not is_dropped else ""
            shown = Revision(
                record, revision.changes, revision.day, commit.name, commit.order, wording, file, committer, is_dropped
            )
            yield revision, shown

    def _is_to_be_read(self, revision: RawRevision, following: RawRevision | None) -> bool:
        """For one day, only the Revision that stood then is worth redacting; and a removal, for its aliases."""
        day = self._past.request.day
        if day is None or Aspect.REMOVED in revision.changes:
            return True
        return revision.day <= day and (following is None or day < following.day)

    def _is_todays(self, revision: RawRevision) -> bool:
        """Whether a Revision has the header and the words that its Record has today."""
        record = revision.content.record
        return self._has_todays_words(revision) and has_same_header(record, self._corpus.catalog.by_id[record.id])

    def _has_todays_words(self, revision: RawRevision) -> bool:
        record_id = revision.content.record.id
        return record_id in self._edition.bodies and has_same_words(
            revision.content.body, self._corpus.bodies[record_id]
        )

    def _published(self, revision: RawRevision, redactor: Redactor) -> tuple[Record, str, str]:
        """A Revision's header, the key of its body, and its file."""
        has_todays_words = self._has_todays_words(revision)
        record, body = self._hiding.applied(revision.entry, revision.content.body)
        file = revision.content.file
        if not (has_todays_words and revision.content.record == self._corpus.catalog.by_id[record.id]):
            record, body = redactor.applied(record, body)
            if source := self._sources.get(record.source):
                record, body = without_columns(record, body, source.hidden_columns)
            file = redactor.text(file)
        return record, TODAYS_WORDING + record.id if has_todays_words else self._key_of(body), file

    def _key_of(self, body: Body) -> str:
        return self._bodies.setdefault(body, str(len(self._bodies))) if self._with_words else ""

    @cached_property
    def _hiding(self) -> HiddenRecords:
        """Which Records must not be named or linked to in any Revision."""
        restrictions, ids, corpus = self._restrictions, self._ids, self._corpus
        unpublished = {
            ids[history]
            for history in self._past.histories
            if history in restrictions.excluded or restrictions.is_unpublished_now(history)
        }
        unpublished |= corpus.entries.keys() - self._edition.catalog.by_id.keys()
        withheld = {*corpus.restrictions.withheld_ids, *(ids[history] for history in restrictions.withheld)}
        # One that bound once keeps its id, or its Exceptions of those days would lose their rule.
        stubs = {
            ids[history]
            for history in self._past.histories
            if history not in restrictions.excluded and self._was_accepted(history)
        }
        entries = [*self._past_ids.files, *corpus.entries.values()]
        return HiddenRecords.of(withheld, unpublished, entries)._replace(dropped=unpublished - stubs)

    def _was_accepted(self, history: RecordHistory) -> bool:
        return not all(self._restrictions.is_unaccepted(history, one.entry.record) for one in history.versions)

    def _redactor_for(self, history: RecordHistory) -> Redactor:
        """Makes the Redactor for one Record's past.

        What was private in any version, or in its latest row's cells, stays so unless it is published today.
        """
        record_id, edition = self._ids[history], self._edition
        records = filter(None, [edition.catalog.by_id.get(record_id)])
        published = PublishedText(records, filter(None, [edition.bodies.get(record_id)]))
        cells = self._corpus.entries.get(record_id, history.entry).private_cells
        in_cells = (Secret(SecretKind.PRIVATE_SPAN, cell, 1) for cell in cells if sum(map(str.isalpha, cell)) > 3)
        once = (one for one in (*self._past.secrets.get(history, {}).values(), *in_cells) if not published.holds(one))
        return Redactor(self._phrases, [*self._todays_secrets.get(history, ()), *once], published)

    @cached_property
    def _todays_secrets(self) -> dict[RecordHistory, list[Secret]]:
        """What the scrubber took out of each Record today."""
        in_file = grouped(self._corpus.secrets, lambda secret: [secret.file])
        found: dict[RecordHistory, list[Secret]] = {}
        for entry in (one for one in self._corpus.entries.values() if one.shown in in_file):
            for history in self._restrictions.histories_of(entry):
                found.setdefault(history, []).extend(secrets_of(entry, in_file[entry.shown]))
        return found

    @cached_property
    def _phrases(self) -> SecretPhrases:
        """The secrets and withheld titles to take out of every Record's past."""
        restrictions, edition = self._restrictions, self._edition
        titles = {entry.record.title for entry in self._corpus.restrictions.withheld}
        for history in (*restrictions.withheld, *restrictions.forgotten):
            until = dt.date.max if history in restrictions.withheld else restrictions.forgotten[history]
            titles |= {one.entry.record.title for one in history.versions if one.commit.day < until}
        secrets = [
            *self._corpus.secrets,
            *self._past.secrets.get(None, {}).values(),
            *(Secret(SecretKind.WITHHELD_TITLE, title, 1) for title in titles),
        ]
        return SecretPhrases(secrets, PublishedText(edition.catalog.records, edition.bodies.values()))

    def _gap(self, past_error: PastError, shown_ids: Container[str]) -> Gap:
        """The note for the days on which a file had errors.

        Its detail names the file only if the Record's title may be shown. A site never holds the detail.
        """
        history = past_error.history or self._last_in_file.get(past_error.file)
        is_hidden = history is not None and self._ids[history] in self._hiding.words
        place = f"line {past_error.line}" if is_hidden else f"{self._past.name_of(past_error.file)}:{past_error.line}"
        if past_error.history and self._ids[past_error.history] in shown_ids:
            words = f"The Record {self._ids[past_error.history]} is left out, since it had errors on that day."
        else:
            words = "A file had errors on that day, and what couldn't be read is left out."
        return Gap(words, past_error.first, past_error.last, detail=f"See {place} ({past_error.rule}).")

    @cached_property
    def _last_in_file(self) -> dict[Path, RecordHistory]:
        return {
            one.entry.file: history
            for history in self._past.histories
            for one in history.versions
            if one.entry.first_line == 1
        }


def _committer_shown(committer: str) -> str:
    """A committer's name, less any email address that was given as one."""
    words = one_line(scrub(committer).text).split()
    return shorten(" ".join(word for word in words if "@" not in word), 100)
