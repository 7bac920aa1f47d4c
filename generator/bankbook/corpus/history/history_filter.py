"""The one filter between what git has and what is shown of it. Every output about the past comes from its result."""

import datetime as dt
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.edition_filter import WITHHELD_NOTICE, Hiding
from bankbook.corpus.history.aspects import (
    ComparableVersion,
    LoggedEvent,
    aspects_of,
    has_same_header,
    has_same_words,
    logged_events,
)
from bankbook.corpus.history.identities import past_ids_of
from bankbook.corpus.history.raw_history import PastError, RawHistory
from bankbook.corpus.history.record_histories import RecordHistory, RecordVersion, VersionState
from bankbook.corpus.history.restrictions import PastRestrictions
from bankbook.corpus.load import Corpus
from bankbook.corpus.redaction import Phrases, PublishedText, Redactor, secrets_of
from bankbook.corpus.rendering import prose_on_demand
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model.body import Body
from bankbook.model.catalog import grouped
from bankbook.model.edition import Edition
from bankbook.model.history import TODAYS_WORDING, Aspect, Gap, History, Revision
from bankbook.model.record import Record
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import SourceRecord
from bankbook.settings.project import Project
from bankbook.system.workers import Workers
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

_NOT_PUBLISHED = "This wording of the Record is not published. Its owners can say what it required."


def history_of(
    past: RawHistory, project: Project, corpus: Corpus, edition: Edition, workers: Workers, *, with_words: bool
) -> History:
    """The Revisions that may be shown beside today's Edition.

    Without `with_words` it is quicker, but has no bodies and its headers are not redacted: take only dates from it.
    """
    return _Filter(past, project, corpus, edition, workers, with_words).result()


class _UnfilteredRevision(NamedTuple):
    """A Revision before anything is held back."""

    version: RecordVersion
    entry: SourceRecord
    form: ComparableVersion
    changes: tuple[Aspect, ...]
    day: dt.date


class _Filter:
    """Turns a RawHistory into a History, and holds back what today's settings and today's secrets require."""

    def __init__(
        self, past: RawHistory, project: Project, corpus: Corpus, edition: Edition, workers: Workers, with_words: bool
    ) -> None:
        self._past, self._corpus, self._edition, self._with_words = past, corpus, edition, with_words
        self._shows_names = project.settings.history
        self._past_ids = past_ids_of(past, corpus, workers)
        # What differs between two versions of a Record, by their numbers. A server keeps it from one edit to the next.
        self._compared: dict[tuple[RecordHistory, int, int], tuple[Aspect, ...]]
        self._compared = workers.memoize_last("comparisons", self._past_ids, dict)
        self._ids = self._past_ids.ids
        self._restrictions = PastRestrictions(past, corpus, project, self._ids)
        if with_words:
            self._restrictions.check()
        self._bodies: dict[Body, str] = {}  # with each one's key

    def result(self) -> History:
        """The Revisions of every Record that may be shown, with the gaps and Sources that go with them."""
        histories = [
            history
            for history in self._past.histories
            if history.source.repository and history not in self._restrictions.excluded
        ]
        by_id = {self._ids[history]: found for history in histories if (found := list(self._revisions(history)))}
        sources = {name: one for name, one in self._edition.catalog.sources.items() if one.traits.holds_records}
        for source, as_it_last_was in self._past.sources.items():
            sources.setdefault(source.name, replace(as_it_last_was, name=source.name))
        bodies = {key: body for body, key in self._bodies.items()}
        bodies |= {TODAYS_WORDING + record_id: body for record_id, body in self._edition.bodies.items()}
        return History(
            by_id,
            {old: new for old, new in self._past_ids.earlier_ids.items() if new in by_id},
            {repo: listings for repo, listings in self._past.repos.items() if listings},
            [replace(source, consumers={}) for source in sources.values()],
            self._past.lines,
            [*self._past.gaps, *(self._gap(past_error, by_id) for past_error in self._past.errors)],
            prose_on_demand(bodies),
            bodies,
            self._past_ids.lasting_ids,
            self._past.detail_since,
        )

    def _unfiltered_revisions(self, history: RecordHistory) -> list[_UnfilteredRevision]:
        """A Record's Revisions, from the first that is sound and may be published."""
        assert history.source.repository
        line = history.source.repository.line
        shallow_start = line.commits[0].day if line.is_shallow else dt.date.min
        # A shallow clone's first commit is read as any other, unless it is itself that old.
        since = self._past.detail_since if shallow_start < self._past.detail_since else dt.date.min
        logged = [version for version in history.versions if version.commit.day < since]
        revisions = self._logged_revisions(history, logged, shallow_start)
        for number, version in list(enumerate(history.versions))[len(logged) :]:
            last = revisions[-1] if revisions else None
            is_before_clone = line.is_shallow and (
                version.commit.day < shallow_start or version.commit.day == dt.date.min
            )
            if is_before_clone:
                revisions, last = [], None
            if version.state is not VersionState.SOUND:
                if last and last.version.state is not version.state:
                    change = Aspect.REMOVED if version.state is VersionState.GONE else Aspect.UNSOUND
                    revisions.append(last._replace(version=version, changes=(change,), day=version.commit.day))
                continue
            entry, form = self._form_of(history, number)
            if last is None and self._restrictions.is_unaccepted(history, entry.record):
                continue
            changes = (Aspect.EARLIEST,) if is_before_clone else self._changes_since(history, last, form)
            if (
                not changes
                and last
                and self._restrictions.is_marked(history, last.entry) != self._restrictions.is_marked(history, entry)
            ):
                changes = (Aspect.DETAILS,)  # a marking in a page's footer is in neither the header nor the body
            if changes:
                revisions.append(
                    _UnfilteredRevision(version, entry, form, changes, max(version.commit.day, shallow_start))
                )
        return revisions

    def _logged_revisions(
        self, history: RecordHistory, versions: list[RecordVersion], shallow_start: dt.date
    ) -> list[_UnfilteredRevision]:
        """A Record's Revisions in the time for which only git's log is read. Each has the header that it ended with."""
        sound = [number for number, version in enumerate(versions) if version.state is VersionState.SOUND]
        if not sound:
            return []
        entry, form = self._form_of(history, sound[-1])
        if self._restrictions.is_unaccepted(history, entry.record):
            return []
        events = logged_events(versions, history.edits, shallow_start)
        # The log doesn't say when a register got a row, or until when a Record was only a draft.
        if entry.first_line > 1 or self._restrictions.is_accepted_only(history):
            ending = [one for one in events[-1:] if Aspect.REMOVED in one.changes and entry.first_line == 1]
            events = [LoggedEvent(events[0].commit, (Aspect.EARLIEST,)), *ending]
            if versions[-1].state is VersionState.GONE and not ending:
                return []
        revisions = [
            _UnfilteredRevision(
                versions[-1]._replace(commit=commit), entry, form, changes, max(commit.day, shallow_start)
            )
            for commit, changes in events
        ]
        if versions[-1].state is VersionState.UNSOUND:
            revisions.append(revisions[-1]._replace(changes=(Aspect.UNSOUND,)))
        return revisions

    def _form_of(self, history: RecordHistory, number: int) -> tuple[SourceRecord, ComparableVersion]:
        """One of a Record's versions, with today's ids."""
        entry = self._past_ids.entry(history, history.versions[number])
        make_body = partial(self._past_ids.body, entry)
        return entry, ComparableVersion(entry.record, make_body, self._past.name_of(entry.file), number)

    def _changes_since(
        self, history: RecordHistory, last: _UnfilteredRevision | None, form: ComparableVersion
    ) -> tuple[Aspect, ...]:
        if last is None or last.version.state is VersionState.GONE:
            return (Aspect.ADDED,)
        if (pair := (history, last.form.number, form.number)) not in self._compared:
            self._compared[pair] = aspects_of(last.form, form)
        changes = self._compared[pair]
        return (*changes, Aspect.MENDED) if last.version.state is VersionState.UNSOUND else changes

    def _revisions(self, history: RecordHistory) -> Iterator[Revision]:
        """Yields a Record's Revisions: a stub where one is held back, and otherwise its redacted wording."""
        restrictions, revisions = self._restrictions, self._unfiltered_revisions(history)
        redactor = self._redactor_for(history) if self._with_words else None
        was_unaccepted = False
        for revision in revisions:
            is_unaccepted = restrictions.is_unaccepted(history, revision.form.record)
            if is_unaccepted and was_unaccepted and Aspect.REMOVED not in revision.changes:
                continue
            was_unaccepted = is_unaccepted
            is_dropped = revision.day < restrictions.forgotten.get(history, dt.date.min) and not (
                revision is revisions[-1] and self._is_todays(revision)
            )
            # The Revision that removes or breaks a Record repeats the one before.
            origin = (
                next(one for one in revisions if one.form is revision.form)
                if history in restrictions.forgotten
                else revision
            )
            is_forgotten = is_dropped or (origin is not revision and origin.day < restrictions.forgotten[history])
            is_held_back = is_forgotten or is_unaccepted or restrictions.is_marked(history, revision.entry)
            if history in restrictions.withheld or is_held_back or restrictions.is_unpublished_now(history):
                notice = WITHHELD_NOTICE if history in restrictions.withheld else _NOT_PUBLISHED
                record, body = self._hiding.stub(revision.form.record, notice)
                record, wording, file = replace(record, owners=()) if is_forgotten else record, self._key_of(body), ""
            else:
                record, wording, file = (
                    self._published(revision, redactor) if redactor else (revision.form.record, "", "")
                )
            commit = revision.version.commit
            name = _committer_shown(commit.committer) if self._shows_names and not is_dropped else ""
            yield Revision(
                record, revision.changes, revision.day, commit.name, commit.order, wording, file, name, is_dropped
            )

    def _is_todays(self, revision: _UnfilteredRevision) -> bool:
        """Whether a Revision has the header and the words that its Record has today."""
        record = revision.form.record
        return self._has_todays_words(revision) and has_same_header(record, self._corpus.catalog.by_id[record.id])

    def _has_todays_words(self, revision: _UnfilteredRevision) -> bool:
        record_id = revision.form.record.id
        return record_id in self._edition.bodies and has_same_words(revision.form.body, self._corpus.bodies[record_id])

    def _published(self, revision: _UnfilteredRevision, redactor: Redactor) -> tuple[Record, str, str]:
        """A Revision's header, the key of its body, and its file."""
        has_todays_words = self._has_todays_words(revision)
        record, body = self._hiding.applied(revision.entry, revision.form.body)
        file = revision.form.file
        if not (has_todays_words and revision.form.record == self._corpus.catalog.by_id[record.id]):
            record, body = redactor.applied(record, body)
            file = redactor.text(file)
        return record, TODAYS_WORDING + record.id if has_todays_words else self._key_of(body), file

    def _key_of(self, body: Body) -> str:
        return self._bodies.setdefault(body, str(len(self._bodies))) if self._with_words else ""

    @cached_property
    def _hiding(self) -> Hiding:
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
        return Hiding.of(withheld, unpublished, entries)._replace(dropped=unpublished - stubs)

    def _was_accepted(self, history: RecordHistory) -> bool:
        return not all(self._restrictions.is_unaccepted(history, one.entry.record) for one in history.versions)

    def _redactor_for(self, history: RecordHistory) -> Redactor:
        """Makes the Redactor for one Record's past.

        What was private in any version, or is in a private column now, stays so unless it is published today.
        """
        record_id, edition = self._ids[history], self._edition
        records = filter(None, [edition.catalog.by_id.get(record_id)])
        published = PublishedText(records, filter(None, [edition.bodies.get(record_id)]))
        cells = entry.private_cells if (entry := self._corpus.entries.get(record_id)) else ()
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
    def _phrases(self) -> Phrases:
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
        return Phrases(secrets, PublishedText(edition.catalog.records, edition.bodies.values()))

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
