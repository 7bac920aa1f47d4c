"""Which Sources the settings listed at each commit, and how. That says what was accepted, and whom it bound."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath

from bankbook.corpus.history.moves import Repository, earlier_paths, path_at, within
from bankbook.corpus.history.old_settings import SettingsVersion, old_settings, publishing_no_more
from bankbook.corpus.history.source_paths import SourcePathHistory, follow_sources, repositories_of
from bankbook.model.history import Gap
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project
from bankbook.settings.schema import Settings
from bankbook.settings.source_specs import SourceSpec, globs_in
from bankbook.system import git
from bankbook.system.files import shown
from bankbook.system.git_log import changes_in, literal

Reached = Mapping[Repository, int]  # the number of each repository's latest commit so far


class SettingsHistory:
    """The versions of the project's settings file, and of any other at or above a Source."""

    def __init__(self, project: Project, repository: Repository | None, sources: Sequence[SourcePathHistory]) -> None:
        """`repository` is the one that holds the settings file, if any does."""
        self._project, self._sources = project, list(sources)
        file = project.config_file if any(spec.configured for spec in project.specs) else None
        self._today = SettingsVersion.of(0, file, project.settings) if file else None
        self.every: list[SettingsVersion] = []  # what any of them held back stays so once its Record is gone
        self._own: list[SettingsVersion] = []
        for holder in dict.fromkeys(filter(None, (repository, *repositories_of(sources)))):
            self._read_versions(holder, project.config_file if holder is repository else None)
        if not file:
            self._own = []
        self._repository = repository if self._own else None
        self._delisted: list[SourceSpec] = []
        self.deleted = [] if project.unread else self._deleted_sources(repository)

    def changed_in(self, repository: Repository, number: int) -> bool:
        """Whether a commit changed the project's settings."""
        return repository is self._repository and any(one.since == number for one in self._own)

    def settings_at(self, reached: Reached) -> Settings:
        """The settings at some point. Before there were any, they are the first."""
        return self._own[max(0, self._count(reached) - 1)].settings if self._own else self._project.settings

    def specs_at(self, reached: Reached) -> dict[SourcePathHistory, SourceSpec]:
        """Each Source that is read at some point, with its place and its entry."""
        count, specs, listed = self._count(reached), {}, []
        # Where the settings didn't list a Source, it has the entry that it last had, or else the first that it got.
        versions = [*reversed(self._own[:count]), *self._own[count:], *filter(None, [self._today])]
        for source in (*self._sources, *self.deleted):
            number = reached[source.repository] if source.repository else 0
            path = source.path_after(number)
            entries = (_entry_in(version, [path, *source.paths]) for version in versions)
            entry = next(filter(None, entries), source.spec)
            is_listed = not count or _entry_in(versions[0], source.paths) is not None
            if self._is_read(source, entry, is_listed=is_listed, is_there=source.is_there_after(number)):
                specs[source] = replace(self._as_today_allows(entry, source), path=path)
                listed += [source] if is_listed else []
        peers = [one for one in specs if not (one.kind and one.kind.is_dependent)]
        listed_peers = [one for one in peers if one in listed]
        if len(listed_peers) == 1 < len(peers) and (only := specs[listed_peers[0]]).settings.facets is None:
            # The only Source that was listed bound everyone, whatever else is read for that day.
            specs[listed_peers[0]] = replace(only, settings=only.settings.model_copy(update={"facets": ()}))
        return specs

    def _is_read(self, source: SourcePathHistory, entry: SourceSpec, *, is_listed: bool, is_there: bool) -> bool:
        """Whether a Source takes part in reading one commit.

        A listed Source does even before its files arrive. Otherwise another would be the only Source until then, and
        would bind everyone.
        """
        if source.kind is None:
            return is_listed and is_there
        root = source.repository.line.root if source.repository else None
        is_matched_once_there = entry.is_from_glob and root is not None and self._project.root.is_relative_to(root)
        return is_there or (is_listed and not is_matched_once_there)

    def gaps(self) -> Iterator[Gap]:
        """Notes for the days on which the settings listed other Sources than are read."""
        if not self._repository:
            return
        days = [self._repository.line.commits[one.since].day for one in self._own]
        for version, (first, end) in zip(self._own, pairwise([*days, None]), strict=True):
            if first is None or first == end:
                continue
            last = end - dt.timedelta(days=1) if end else dt.date.max
            for spec in (one for one in self._delisted if version.entry_for(one.path)):
                words = "That day's settings name a Source that is not read now, so its Records are missing."
                detail = f"It is {spec.settings.git or shown(spec.path)}; to read it, list it under `sources` again."
                yield Gap(words, first, last, detail=detail)
            for source in self._sources:
                if source.repository and source.places and not _entry_in(version, source.paths):
                    since = max(first, source.repository.line.commits[source.places[0].since].day)
                    words = f"That day's settings didn't list the Source {source.name}. It is read as git had it."
                    if since <= last:
                        yield Gap(words, since, last)

    def _count(self, reached: Reached) -> int:
        """How many versions of the project's settings there have been."""
        return bisect_right(self._own, reached[self._repository], key=lambda one: one.since) if self._repository else 0

    def _as_today_allows(self, entry: SourceSpec, source: SourcePathHistory) -> SourceSpec:
        """A Source's earlier entry, changed so that it publishes no more than today's does.

        If the entry is unchanged, today's is used, since the Source's own portal may have made it hold back more.
        """
        today = self._today.entry_for(source.spec.path) if self._today else None
        is_same = today is not None and today.settings == entry.settings
        return replace(
            entry,
            settings=source.spec.settings if is_same else publishing_no_more(entry.settings, source.spec.settings),
        )

    def _read_versions(self, repository: Repository, own_file: Path | None) -> None:
        """Reads every version of the settings files in a repository, and notes which are the project's own."""
        root, places = repository.line.root, []
        if own_file:
            name = repository.name_of(own_file)
            changes = repository.changes_to([literal(name)])
            places = earlier_paths(repository, name, changes, lambda _: False)
        own_files = [root / one.path for one in places]
        held = [
            *(file.parent for file in own_files),
            *(path for source in self._sources if source.repository is repository for path in source.paths),
        ]
        folders = {folder for path in held for folder in (path, *path.parents) if folder.is_relative_to(root)}
        versions = list(
            old_settings(repository, [*own_files, *sorted(one / name for one in folders for name in CONFIG_NAMES)])
        )
        self.every += versions
        for version in (one for one in versions if one.settings.sources and places):
            then = root / path_at(places, version.since)
            if version.file == then or (version.file.parent == then.parent and then.name in CONFIG_NAMES):
                self._own.append(version)
        if own_file and self._own:
            repository.watch([literal(repository.name_of(one.file)) for one in self._own])

    def _deleted_sources(self, home: Repository | None) -> list[SourcePathHistory]:
        """The Sources that were deleted while they were listed. Any other that is no longer listed may be private."""
        repositories = {one.line.root: one for one in filter(None, (home, *repositories_of(self._sources)))}
        versions = [*self._own, *filter(None, [self._today])]
        named = {path: spec for one in versions for path, spec in one.specs.items()}
        named |= {spec.path: spec for one in repositories.values() for spec in _ever_matched(one, versions)}
        followed = {path for source in self._sources for path in source.paths}
        gone = []
        for path, spec in ((path, spec) for path, spec in named.items() if path not in followed):
            repository = repositories.get(git.repository_root(path) or Path())
            if repository and not path.exists() and not (spec.settings.git and repository is home):
                gone.append(SourcePathHistory(repository.name_of(path), spec, None, repository))
            elif spec.settings.git or path.exists() or not spec.is_from_glob:
                self._delisted.append(spec)
        follow_sources(gone)
        # A folder that was moved and then deleted is one Source.
        earlier = {path for source in gone for path in source.paths if path != source.spec.path}
        gone = [one for one in gone if one.places and one.spec.path not in earlier]
        for source in gone:
            source.deleted_in = _last_commit_touching(source)
        deleted = [one for one in gone if self._was_deleted_while_listed(one, [*self._sources, *gone])]
        self._delisted += (one.spec for one in gone if one not in deleted)
        return deleted

    def _was_deleted_while_listed(self, source: SourcePathHistory, others: Sequence[SourcePathHistory]) -> bool:
        """Whether the settings listed a Source until it was deleted. Moving it out of all Sources doesn't count."""
        assert source.repository and source.deleted_in is not None
        repository, place, number = source.repository, source.places[-1].path, source.deleted_in
        count = self._count({repository: number - 1}) if repository is self._repository else len(self._own)
        version = self._own[max(0, count - 1)] if self._own else self._today
        moves = changes_in(repository.line, [number]).get(number, [])
        arrivals = [
            repository.line.root / one.path for one in moves if within(one.moved_from or "/", place) is not None
        ]
        is_put_away = any(not any(path.is_relative_to(to) for one in others for to in one.paths) for path in arrivals)
        return bool(version and version.entry_for(source.spec.path)) and not is_put_away


def _last_commit_touching(source: SourcePathHistory) -> int:
    """The number of the last commit that changed a file in a Source's last place, or moved one out of it."""
    assert source.repository
    return max(
        number
        for number, same in source.repository.changes.items()
        for one in same
        if within(one.moved_from or one.path, source.places[-1].path) is not None
    )


def _entry_in(version: SettingsVersion, paths: Sequence[Path]) -> SourceSpec | None:
    """How a version lists a Source, at the first of its places that it names."""
    return next(filter(None, map(version.entry_for, paths)), None)


def _ever_matched(repository: Repository, versions: Sequence[SettingsVersion]) -> Iterator[SourceSpec]:
    """The Sources that a glob in the settings has matched in some commit."""
    root = repository.line.root
    patterns = {pattern: one for one in versions for pattern in globs_in(one.settings, one.file.parent)}
    for pattern, version in ((pattern, one) for pattern, one in patterns.items() if pattern.is_relative_to(root)):
        pathspec = f":(glob){repository.name_of(pattern)}"
        changes = repository.changes_to([pathspec, f"{pathspec}/**"])
        files = {PurePosixPath(one.path) for same in changes.values() for one in same}
        places = {
            *(folder for file in files for folder in file.parents),
            *(one for one in files if one.suffix == pattern.suffix != ""),
        }
        yield from filter(None, (version.entry_for(root / place) for place in sorted(places)))
