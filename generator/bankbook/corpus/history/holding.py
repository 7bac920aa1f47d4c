"""Works out which Records of the past today's settings hold back."""

import datetime as dt
from collections.abc import Iterator
from fnmatch import fnmatchcase

from bankbook.corpus.history.lives import Life, names_of
from bankbook.corpus.history.past import Past
from bankbook.corpus.load import Corpus
from bankbook.corpus.withholding import UnmatchedName, records_named, unlisted_marking
from bankbook.model.catalog import grouped
from bankbook.model.finding import BankbookError
from bankbook.model.record import ONCE_ACCEPTED, Record
from bankbook.model.source import SourceRecord
from bankbook.settings.project import PortalSettings, Project
from bankbook.settings.source_specs import overlap
from bankbook.system.files import shown
from bankbook.text.words import did_you_mean


class Holding:
    """Today's `withhold`, `accepted_only`, `exclude` and `forget_before`, as they bear on each Life."""

    def __init__(self, past: Past, corpus: Corpus, project: Project, ids: dict[Life, str]) -> None:
        self._past, self._corpus, self._project, self._ids = past, corpus, project, ids
        self._gone = {life for life in past.lives if ids[life] not in corpus.entries}
        self._gone_by_name = grouped(
            self._gone, lambda life: (name for one in life.versions for name in names_of(one.entry.record))
        )
        self._by_id = {record_id: life for life, record_id in ids.items()}
        self._replaced_by = grouped(past.lives, lambda life: [ids[life.heir]] if life.heir else [])
        self.withheld = set(self._withheld())
        specs = (spec for one in past.old_settings for spec in one.specs.values())
        self._old_exclusions = {(spec.path, spec.settings.exclude) for spec in specs if spec.settings.exclude}
        self.excluded = {life for life in self._gone if self._is_excluded(life)}
        self.forgotten: dict[Life, dt.date] = {}  # the day before which each one's Revisions are dropped
        self._unmatched: list[str] = []
        self._forget()

    def kin(self, entry: SourceRecord) -> list[Life]:
        """The Lives that may be one of today's Records: its own, and removed ones that shared its file or a name.

        git sees no move where a file is renamed and rewritten at once.
        """
        own = filter(None, [self._by_id.get(entry.record.id)])
        namesakes = (life for name in names_of(entry.record) for life in self._gone_by_name.get(name, ()))
        return list(dict.fromkeys([*own, *self._replaced_by.get(entry.record.id, ()), *namesakes]))

    def is_accepted_only(self, life: Life) -> bool:
        """Whether `accepted_only` applies to a Record."""
        restrictions = self._corpus.restrictions
        if self._project.settings.accepted_only or life.trail.name in restrictions.accepted_only_sources:
            return True
        return self._ids[life] in restrictions.accepted_only_ids

    def is_unaccepted(self, life: Life, record: Record) -> bool:
        """Whether `accepted_only` holds back this version of a Record."""
        return record.status not in ONCE_ACCEPTED and self.is_accepted_only(life)

    def is_unpublished_now(self, life: Life) -> bool:
        """Whether `accepted_only` holds the Record back as it is now, or as it was when it was removed."""
        return self.is_unaccepted(life, self._corpus.entries.get(self._ids[life], life.entry).record)

    def is_marked(self, life: Life, entry: SourceRecord) -> bool:
        """Whether a version of a Record has a marking that today's settings don't publish."""
        return unlisted_marking(entry.markings, life.trail.spec.path, self._project) is not None

    def check(self) -> None:
        """Raises BankbookError for a name under `forget_before` that fits nothing, since its words would be shown."""
        if self._unmatched:
            raise BankbookError("\n".join(self._unmatched))

    def _withheld(self) -> Iterator[Life]:
        """Yields each Life that `withhold` names today, or named before the Record was deleted."""
        for entry in self._corpus.restrictions.withheld:
            yield from self.kin(entry)
        yield from (life for life in self._past.lives if self._ids[life] in self._corpus.restrictions.withheld_ids)
        yield from (life for life in self._gone if self.is_marked(life, life.entry))
        # Deleting a withheld Record, and then its line in the settings, must not publish it.
        names = list(
            dict.fromkeys((name, one.file.parent) for one in self._past.old_settings for name in one.settings.withhold)
        )
        names += ((name, one.file.parent) for one in self._project.portals for name in one.settings.withhold)
        yield from (life for name, folder in names for life in self._past.named(name, folder) if life in self._gone)

    def _is_excluded(self, life: Life) -> bool:
        """Whether its file was last at a path that the settings exclude, or once did."""
        files = {self._past.real_path(one) for one in (life.file, life.entry.file)}
        exclusions = [*self._old_exclusions, *((path, life.trail.spec.settings.exclude) for path in life.trail.paths)]
        return any(
            fnmatchcase(file.relative_to(folder).as_posix(), pattern)
            for folder, patterns in exclusions
            for file in files
            if file.is_relative_to(folder)
            for pattern in patterns
        )

    def _forget(self) -> None:
        """Fills `forgotten`, from `forget_before` and from each Source's own `history: false`."""
        entries = list(self._corpus.entries.values())
        for portal in self._project.portals:
            if refuses_history(portal, self._project):
                theirs = (
                    one
                    for one in self._past.lives
                    if any(overlap(one.trail.spec.path, spec.path) for spec in portal.specs)
                )
                self.forgotten |= dict.fromkeys(theirs, dt.date.max)
            is_whole = {spec.path for spec in portal.specs} <= {spec.path for spec in self._project.specs}
            for name, day in portal.settings.forget_before.items():
                lives = self._past.named(name, portal.file.parent)
                named = records_named(name, portal.file.parent, entries)
                now = (self._corpus.entries.get(self._ids[life]) for life in lives)
                for life in (*lives, *(life for entry in (*named, *filter(None, now)) for life in self.kin(entry))):
                    self.forgotten[life] = max(day, self.forgotten.get(life, day))
                if not (lives or named) and (is_whole or not self._project.unread):
                    self._unmatched += self._complaints(name, day, portal)

    def _complaints(self, name: str, day: dt.date, portal: PortalSettings) -> Iterator[str]:
        """Says what is wrong with a name under `forget_before` that fits nothing.

        A shallow clone may lack the Record that it means. That is an error only if the clone has older wording too.
        """
        lead = f"{shown(portal.file)}: forget_before names {name}, and no Record has had that id, alias or path"
        cut_off = [str(gap) for gap in self._past.gaps if gap.is_fatal]
        if not cut_off:
            yield f"{lead}; correct it, in quotes, or remove it.{did_you_mean(name, self._corpus.catalog.names)}"
        elif any(len(life.versions) > 1 and life.versions[0].moment.day < day for life in self._past.lives):
            yield " ".join([f"{lead} in the history that can be read here. Mend that first.", *cut_off])


def names_only_removed_records(unmatched: UnmatchedName, past: Past, corpus: Corpus) -> bool:
    """Whether a name under `withhold` fits Records that were deleted, and no others.

    A name that a Record may have lost in a move doesn't count, since that Record would be published under its new one.
    """
    lives = past.named(unmatched.name, unmatched.portal.file.parent)
    arrivals = {life.versions[0].moment for life in past.lives}
    names_now = {name for entry in corpus.entries.values() for name in names_of(entry.record)}
    for life in lives:
        if life.is_present or life.versions[-1].moment in arrivals or names_now & names_of(life.entry.record):
            return False
    return bool(lives)


def refuses_history(portal: PortalSettings, project: Project) -> bool:
    """Whether a Source's own portal says `history: false` in so many words, to a project that publishes history."""
    is_stated = "history" in portal.settings.model_fields_set
    return project.settings.history and is_stated and not portal.settings.history
