"""Tells which versions of a Record are Revisions, and what each changed. Nothing here is redacted yet."""

import datetime as dt
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bankbook.corpus.history.aspects import ComparableVersion, aspects_of
from bankbook.corpus.history.identities import PastIds
from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.record_histories import RecordHistory, RecordVersion, ReplayedCommit, VersionState
from bankbook.corpus.history.restrictions import PastRestrictions
from bankbook.model.history import Aspect
from bankbook.model.source import SourceRecord
from bankbook.system.workers import Workers


class RawRevision(NamedTuple):
    """A Revision before anything is held back."""

    commit: ReplayedCommit
    state: VersionState
    entry: SourceRecord
    content: ComparableVersion  # if the commit removed or broke the Record, as it was before
    changes: tuple[Aspect, ...]
    day: dt.date


class RevisionFinder:
    """Finds the Revisions among each Record's versions."""

    def __init__(self, past: RawHistory, past_ids: PastIds, restrictions: PastRestrictions, workers: Workers) -> None:
        self._past, self._past_ids, self._restrictions = past, past_ids, restrictions
        # What differs between two versions of a Record, by their numbers. A server keeps it from one edit to the next.
        self._compared: dict[tuple[RecordHistory, int, int], tuple[Aspect, ...]]
        self._compared = workers.memoize_last("comparisons", past_ids, dict)

    def revisions_of(self, history: RecordHistory) -> list[RawRevision]:
        """A Record's Revisions, from the first that is sound and may be published."""
        assert history.source.repository
        line = history.source.repository.line
        clone_start = line.commits[0].day if line.is_shallow else dt.date.min
        logged = []
        if clone_start < self._past.request.detail_since:
            logged = [one for one in history.versions if one.commit.day < self._past.request.detail_since]
        revisions = self._from_the_log(history, logged, clone_start)
        for number in range(len(logged), len(history.versions)):
            version = history.versions[number]
            day = max(version.commit.day, clone_start)
            is_before_clone = line.is_shallow and (
                version.commit.day < clone_start or version.commit.day == dt.date.min
            )
            if is_before_clone:
                revisions = []
            last = revisions[-1] if revisions else None
            if version.state is not VersionState.SOUND:
                if last and last.state is not version.state:
                    change = Aspect.REMOVED if version.state is VersionState.GONE else Aspect.UNSOUND
                    revisions.append(
                        RawRevision(version.commit, version.state, last.entry, last.content, (change,), day)
                    )
                continue
            entry, content = self._content_of(history, number)
            if last is None and self._restrictions.is_unaccepted(history, entry.record):
                continue
            changes = (Aspect.EARLIEST,) if is_before_clone else self._changes_since(history, last, entry, content)
            if changes:
                revisions.append(RawRevision(version.commit, version.state, entry, content, changes, day))
        return revisions

    def _from_the_log(
        self, history: RecordHistory, versions: list[RecordVersion], clone_start: dt.date
    ) -> list[RawRevision]:
        """A Record's Revisions in the time for which only git's log is read. Each has the header that it ended with."""
        sound = [number for number, version in enumerate(versions) if version.state is VersionState.SOUND]
        if not sound:
            return []
        entry, content = self._content_of(history, sound[-1])
        state, is_row = versions[-1].state, entry.first_line > 1
        if self._restrictions.is_unaccepted(history, entry.record) or (is_row and state is VersionState.GONE):
            return []
        events = _logged_events(versions, history.edits, clone_start)
        # The log doesn't say when a register got a row, or until when a Record was only a draft.
        if is_row or self._restrictions.is_accepted_only(history):
            removal = events[-1:] if state is VersionState.GONE else []
            events = [(versions[0].commit, (Aspect.EARLIEST,)), *removal]
        if state is VersionState.UNSOUND:
            events.append((events[-1][0], (Aspect.UNSOUND,)))
        return [
            RawRevision(commit, state, entry, content, changes, max(commit.day, clone_start))
            for commit, changes in events
        ]

    def _content_of(self, history: RecordHistory, number: int) -> tuple[SourceRecord, ComparableVersion]:
        """One of a Record's versions, with today's ids."""
        entry = self._past_ids.entry(history, history.versions[number])
        make_body = partial(self._past_ids.body, entry)
        return entry, ComparableVersion(entry.record, make_body, self._past.name_of(entry.file), number)

    def _changes_since(
        self, history: RecordHistory, last: RawRevision | None, entry: SourceRecord, content: ComparableVersion
    ) -> tuple[Aspect, ...]:
        if last is None or last.state is VersionState.GONE:
            return (Aspect.ADDED,)
        pair = (history, last.content.number, content.number)
        if pair not in self._compared:
            self._compared[pair] = aspects_of(last.content, content)
        changes = self._compared[pair]
        if last.state is VersionState.UNSOUND:
            return (*changes, Aspect.MENDED)
        is_marked = partial(self._restrictions.is_marked, history)
        if not changes and is_marked(last.entry) != is_marked(entry):
            return (Aspect.DETAILS,)  # a marking in a page's footer is in neither the header nor the body
        return changes


def _logged_events(
    versions: Sequence[RecordVersion], edits: Sequence[ReplayedCommit], clone_start: dt.date
) -> list[tuple[ReplayedCommit, tuple[Aspect, ...]]]:
    """The commits that added, edited, moved and removed a Record's file, in order."""
    events: dict[ReplayedCommit, tuple[Aspect, ...]] = dict.fromkeys(edits, (Aspect.EDITED,))
    file = None  # where it is, if anywhere
    for version in versions:
        commit = version.commit
        if version.state is VersionState.GONE:
            events[commit], file = (Aspect.REMOVED,), None
            continue
        if file is None:
            events[commit] = (Aspect.EARLIEST if commit.day < clone_start else Aspect.ADDED,)
        elif file != version.entry.file:
            events[commit] = (*events.get(commit, ()), Aspect.MOVED)
        file = version.entry.file
    return sorted(events.items())
