"""The one filter between what git has and what is shown of it. Every output about the past comes from its result."""

import datetime as dt
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.edition_filter import WITHHELD_NOTICE, Hiding
from bankbook.corpus.history.aspects import (
    Form,
    LoggedEvent,
    aspects_of,
    has_same_header,
    has_same_words,
    logged_events,
)
from bankbook.corpus.history.holding import Holding
from bankbook.corpus.history.identities import identities_of
from bankbook.corpus.history.lives import Life, State, Version
from bankbook.corpus.history.past import Flaw, Past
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
    past: Past, project: Project, corpus: Corpus, edition: Edition, workers: Workers, *, with_words: bool
) -> History:
    """The Revisions that may be shown beside today's Edition.

    Without `with_words` it is quicker, but has no bodies and its headers are not redacted: take only dates from it.
    """
    return _Filter(past, project, corpus, edition, workers, with_words).history()


class _Draft(NamedTuple):
    """A Revision before anything is held back."""

    version: Version
    entry: SourceRecord
    form: Form
    changes: tuple[Aspect, ...]
    day: dt.date


class _Filter:
    """Turns a Past into a History, and holds back what today's settings and today's secrets require."""

    def __init__(
        self, past: Past, project: Project, corpus: Corpus, edition: Edition, workers: Workers, with_words: bool
    ) -> None:
        self._past, self._corpus, self._edition, self._with_words = past, corpus, edition, with_words
        self._shows_names = project.settings.history
        self._identities = identities_of(past, corpus, workers)
        # What differs between two versions of a Record, by their numbers. A server keeps it from one edit to the next.
        self._compared: dict[tuple[Life, int, int], tuple[Aspect, ...]]
        self._compared = workers.memoize_last("comparisons", self._identities, dict)
        self._ids = self._identities.ids
        self._holding = Holding(past, corpus, project, self._ids)
        if with_words:
            self._holding.check()
        self._bodies: dict[Body, str] = {}  # with each one's key

    def history(self) -> History:
        """The Revisions of every Record that may be shown, with the gaps and Sources that go with them."""
        lives = [life for life in self._past.lives if life.trail.repository and life not in self._holding.excluded]
        revisions = {self._ids[life]: found for life in lives if (found := list(self._revisions(life)))}
        sources = {name: one for name, one in self._edition.catalog.sources.items() if one.traits.holds_records}
        for trail, source in self._past.sources.items():
            sources.setdefault(trail.name, replace(source, name=trail.name))
        bodies = {key: body for body, key in self._bodies.items()}
        bodies |= {TODAYS_WORDING + record_id: body for record_id, body in self._edition.bodies.items()}
        return History(
            revisions,
            {old: new for old, new in self._identities.earlier_ids.items() if new in revisions},
            {repo: listings for repo, listings in self._past.repos.items() if listings},
            [replace(source, consumers={}) for source in sources.values()],
            self._past.lines,
            [*self._past.gaps, *(self._gap(flaw, revisions) for flaw in self._past.flaws)],
            prose_on_demand(bodies),
            bodies,
            self._identities.lasting_ids,
            self._past.detail_since,
        )

    def _drafts(self, life: Life) -> list[_Draft]:
        """A Record's Revisions, from the first that is sound and may be published."""
        assert life.trail.repository
        line = life.trail.repository.line
        horizon = line.commits[0].day if line.is_shallow else dt.date.min
        # A shallow clone's first commit is read as any other, unless it is itself that old.
        since = self._past.detail_since if horizon < self._past.detail_since else dt.date.min
        logged = [version for version in life.versions if version.moment.day < since]
        drafts = self._logged_drafts(life, logged, horizon)
        for number, version in list(enumerate(life.versions))[len(logged) :]:
            last = drafts[-1] if drafts else None
            is_before_horizon = line.is_shallow and (version.moment.day < horizon or version.moment.day == dt.date.min)
            if is_before_horizon:
                drafts, last = [], None
            if version.state is not State.SOUND:
                if last and last.version.state is not version.state:
                    change = Aspect.REMOVED if version.state is State.GONE else Aspect.UNSOUND
                    drafts.append(last._replace(version=version, changes=(change,), day=version.moment.day))
                continue
            entry, form = self._form_of(life, number)
            if last is None and self._holding.is_unaccepted(life, entry.record):
                continue
            changes = (Aspect.EARLIEST,) if is_before_horizon else self._changes_since(life, last, form)
            if (
                not changes
                and last
                and self._holding.is_marked(life, last.entry) != self._holding.is_marked(life, entry)
            ):
                changes = (Aspect.DETAILS,)  # a marking in a page's footer is in neither the header nor the body
            if changes:
                drafts.append(_Draft(version, entry, form, changes, max(version.moment.day, horizon)))
        return drafts

    def _logged_drafts(self, life: Life, versions: list[Version], horizon: dt.date) -> list[_Draft]:
        """A Record's Revisions in the time for which only git's log is read. Each has the header that it ended with."""
        sound = [number for number, version in enumerate(versions) if version.state is State.SOUND]
        if not sound:
            return []
        entry, form = self._form_of(life, sound[-1])
        if self._holding.is_unaccepted(life, entry.record):
            return []
        events = logged_events(versions, life.edits, horizon)
        # The log doesn't say when a register got a row, or until when a Record was only a draft.
        if entry.first_line > 1 or self._holding.is_accepted_only(life):
            ending = [one for one in events[-1:] if Aspect.REMOVED in one.changes and entry.first_line == 1]
            events = [LoggedEvent(events[0].moment, (Aspect.EARLIEST,)), *ending]
            if versions[-1].state is State.GONE and not ending:
                return []
        drafts = [
            _Draft(versions[-1]._replace(moment=moment), entry, form, changes, max(moment.day, horizon))
            for moment, changes in events
        ]
        if versions[-1].state is State.UNSOUND:
            drafts.append(drafts[-1]._replace(changes=(Aspect.UNSOUND,)))
        return drafts

    def _form_of(self, life: Life, number: int) -> tuple[SourceRecord, Form]:
        """One of a Record's versions, with today's ids."""
        entry = self._identities.entry(life, life.versions[number])
        make_body = partial(self._identities.body, entry)
        return entry, Form(entry.record, make_body, self._past.name_of(entry.file), number)

    def _changes_since(self, life: Life, last: _Draft | None, form: Form) -> tuple[Aspect, ...]:
        if last is None or last.version.state is State.GONE:
            return (Aspect.ADDED,)
        if (pair := (life, last.form.number, form.number)) not in self._compared:
            self._compared[pair] = aspects_of(last.form, form)
        changes = self._compared[pair]
        return (*changes, Aspect.MENDED) if last.version.state is State.UNSOUND else changes

    def _revisions(self, life: Life) -> Iterator[Revision]:
        """Yields a Record's Revisions: a stub where one is held back, and otherwise its redacted wording."""
        holding, drafts = self._holding, self._drafts(life)
        redactor = self._redactor_for(life) if self._with_words else None
        was_unaccepted = False
        for draft in drafts:
            is_unaccepted = holding.is_unaccepted(life, draft.form.record)
            if is_unaccepted and was_unaccepted and Aspect.REMOVED not in draft.changes:
                continue
            was_unaccepted = is_unaccepted
            is_dropped = draft.day < holding.forgotten.get(life, dt.date.min) and not (
                draft is drafts[-1] and self._is_todays(draft)
            )
            # The Revision that removes or breaks a Record repeats the one before.
            origin = next(one for one in drafts if one.form is draft.form) if life in holding.forgotten else draft
            is_forgotten = is_dropped or (origin is not draft and origin.day < holding.forgotten[life])
            is_held_back = is_forgotten or is_unaccepted or holding.is_marked(life, draft.entry)
            if life in holding.withheld or is_held_back or holding.is_unpublished_now(life):
                notice = WITHHELD_NOTICE if life in holding.withheld else _NOT_PUBLISHED
                record, body = self._hiding.stub(draft.form.record, notice)
                record, wording, file = replace(record, owners=()) if is_forgotten else record, self._key_of(body), ""
            else:
                record, wording, file = self._published(draft, redactor) if redactor else (draft.form.record, "", "")
            moment = draft.version.moment
            name = _committer_shown(moment.committer) if self._shows_names and not is_dropped else ""
            yield Revision(
                record, draft.changes, draft.day, moment.commit, moment.order, wording, file, name, is_dropped
            )

    def _is_todays(self, draft: _Draft) -> bool:
        """Whether a Revision has the header and the words that its Record has today."""
        record = draft.form.record
        return self._has_todays_words(draft) and has_same_header(record, self._corpus.catalog.by_id[record.id])

    def _has_todays_words(self, draft: _Draft) -> bool:
        record_id = draft.form.record.id
        return record_id in self._edition.bodies and has_same_words(draft.form.body, self._corpus.bodies[record_id])

    def _published(self, draft: _Draft, redactor: Redactor) -> tuple[Record, str, str]:
        """A Revision's header, the key of its body, and its file."""
        has_todays_words = self._has_todays_words(draft)
        record, body = self._hiding.applied(draft.entry, draft.form.body)
        file = draft.form.file
        if not (has_todays_words and draft.form.record == self._corpus.catalog.by_id[record.id]):
            record, body = redactor.applied(record, body)
            file = redactor.text(file)
        return record, TODAYS_WORDING + record.id if has_todays_words else self._key_of(body), file

    def _key_of(self, body: Body) -> str:
        return self._bodies.setdefault(body, str(len(self._bodies))) if self._with_words else ""

    @cached_property
    def _hiding(self) -> Hiding:
        """Which Records must not be named or linked to in any Revision."""
        holding, ids, corpus = self._holding, self._ids, self._corpus
        unpublished = {
            ids[life] for life in self._past.lives if life in holding.excluded or holding.is_unpublished_now(life)
        }
        unpublished |= corpus.entries.keys() - self._edition.catalog.by_id.keys()
        withheld = {*corpus.restrictions.withheld_ids, *(ids[life] for life in holding.withheld)}
        # One that bound once keeps its id, or its Exceptions of those days would lose their rule.
        stubs = {ids[life] for life in self._past.lives if life not in holding.excluded and self._was_accepted(life)}
        entries = [*self._identities.files, *corpus.entries.values()]
        return Hiding.of(withheld, unpublished, entries)._replace(dropped=unpublished - stubs)

    def _was_accepted(self, life: Life) -> bool:
        return not all(self._holding.is_unaccepted(life, one.entry.record) for one in life.versions)

    def _redactor_for(self, life: Life) -> Redactor:
        """Makes the Redactor for one Record's past.

        What was private in any version, or is in a private column now, stays so unless it is published today.
        """
        record_id, edition = self._ids[life], self._edition
        records = filter(None, [edition.catalog.by_id.get(record_id)])
        published = PublishedText(records, filter(None, [edition.bodies.get(record_id)]))
        cells = entry.private_cells if (entry := self._corpus.entries.get(record_id)) else ()
        in_cells = (Secret(SecretKind.PRIVATE_SPAN, cell, 1) for cell in cells if sum(map(str.isalpha, cell)) > 3)
        once = (one for one in (*self._past.secrets.get(life, {}).values(), *in_cells) if not published.holds(one))
        return Redactor(self._phrases, [*self._todays_secrets.get(life, ()), *once], published)

    @cached_property
    def _todays_secrets(self) -> dict[Life, list[Secret]]:
        """What the scrubber took out of each Record today."""
        in_file = grouped(self._corpus.secrets, lambda secret: [secret.file])
        found: dict[Life, list[Secret]] = {}
        for entry in (one for one in self._corpus.entries.values() if one.shown in in_file):
            for life in self._holding.kin(entry):
                found.setdefault(life, []).extend(secrets_of(entry, in_file[entry.shown]))
        return found

    @cached_property
    def _phrases(self) -> Phrases:
        """The secrets and withheld titles to take out of every Record's past."""
        holding, edition = self._holding, self._edition
        titles = {entry.record.title for entry in self._corpus.restrictions.withheld}
        for life in (*holding.withheld, *holding.forgotten):
            until = dt.date.max if life in holding.withheld else holding.forgotten[life]
            titles |= {one.entry.record.title for one in life.versions if one.moment.day < until}
        secrets = [
            *self._corpus.secrets,
            *self._past.secrets.get(None, {}).values(),
            *(Secret(SecretKind.WITHHELD_TITLE, title, 1) for title in titles),
        ]
        return Phrases(secrets, PublishedText(edition.catalog.records, edition.bodies.values()))

    def _gap(self, flaw: Flaw, shown_ids: Container[str]) -> Gap:
        """The note for the days on which a file had errors.

        Its detail names the file only if the Record's title may be shown. A site never holds the detail.
        """
        life = flaw.life or self._last_in_file.get(flaw.file)
        is_hidden = life is not None and self._ids[life] in self._hiding.words
        place = f"line {flaw.line}" if is_hidden else f"{self._past.name_of(flaw.file)}:{flaw.line}"
        if flaw.life and self._ids[flaw.life] in shown_ids:
            words = f"The Record {self._ids[flaw.life]} is left out, since it had errors on that day."
        else:
            words = "A file had errors on that day, and what couldn't be read is left out."
        return Gap(words, flaw.first, flaw.last, detail=f"See {place} ({flaw.rule}).")

    @cached_property
    def _last_in_file(self) -> dict[Path, Life]:
        return {one.entry.file: life for life in self._past.lives for one in life.versions if one.entry.first_line == 1}


def _committer_shown(committer: str) -> str:
    """A committer's name, less any email address that was given as one."""
    words = one_line(scrub(committer).text).split()
    return shorten(" ".join(word for word in words if "@" not in word), 100)
