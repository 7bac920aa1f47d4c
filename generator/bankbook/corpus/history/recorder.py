"""Writes the Past while a replay runs."""

import datetime as dt
import os
from collections.abc import Mapping
from pathlib import Path

from bankbook.corpus.history.lives import Life, Lives, Scene
from bankbook.corpus.history.past import Flaw, Past
from bankbook.corpus.history.survey import CATALOGUE, Survey
from bankbook.corpus.history.trails import Repository
from bankbook.model.catalog import Catalog
from bankbook.model.history import Gap, Line
from bankbook.model.secret import Secret
from bankbook.model.source import Source
from bankbook.system.files import shown

_ONE_DAY = dt.timedelta(days=1)
_DEEPEN = "run `git fetch --unshallow`, or in a workflow check out with `fetch-depth: 0`"
_DEEPEN_FETCHED = "run `bankbook fetch --history`"

_Fault = tuple[Life | None, str, int, str]  # as in a Flaw, with the file as findings name it


class Recorder:
    """Notes, commit by commit, all that is not a Record: the Consumer repos, errors, and missing Sources."""

    def __init__(self, survey: Survey, lives: Lives, repositories: Mapping[Path, Repository]) -> None:
        self.has_catalogue = False
        self._survey, self._lives = survey, lives
        self._past = Past(lives.all, repositories=repositories)
        self._sources: Mapping[str, Source] = {}
        self._spellings: dict[str, str] = {}
        self._faults: dict[_Fault, dt.date] = {}  # each with its first day
        self._missing = dict.fromkeys([one.name for one in survey.trails if one.kind and one.repository], dt.date.min)
        if survey.catalogue_places:
            self._missing[CATALOGUE] = dt.date.min
        self._followed = list(self._missing)

    def take(self, scene: Scene, secrets: list[Secret]) -> None:
        """Takes in what stands after a commit, and empties `secrets`."""
        day, past = scene.moment.day, self._past
        for secret in secrets:
            file = _path_of(secret.file)
            own = [one for one in self._lives.in_file(file) if one.entry.first_line in (1, secret.line)]
            for life in (*own, None):
                past.secrets.setdefault(life, {})[secret.text] = secret._replace(file=shown(past.real_path(file)))
        secrets.clear()
        self._take_faults(scene)
        there = {*(trail.name for trail in scene.trails.values()), CATALOGUE if self.has_catalogue else ""}
        for name in self._followed:
            if name in there and (first := self._missing.pop(name, day)) < day:
                past.gaps.append(_not_there(name, first, day - _ONE_DAY))
            elif name not in there:
                self._missing.setdefault(name, day)
        if scene.sources != self._sources:
            self._sources = scene.sources
            past.sources |= {trail: scene.sources[name] for name, trail in scene.trails.items()}
            self._take_consumers(Catalog((), scene.sources.values()).consumers, day)

    def _take_faults(self, scene: Scene) -> None:
        """Opens a span of days for each new error, and closes that of each one that is gone."""
        day, left_out = scene.moment.day, self._lives.faults
        told = {one.file for one in left_out.values()}
        faults = [(key if isinstance(key, Life) else None, one) for key, one in left_out.items()]
        faults += ((None, one) for one in scene.errors if one.file not in told)
        now = {(life, one.file, one.line, one.rule): None for life, one in faults}
        for key in [key for key in self._faults if key not in now]:
            self._close(key, day)
        for key in now:
            self._faults.setdefault(key, day)

    def _close(self, key: _Fault, mended: dt.date | None) -> None:
        """Records an error as a Flaw, unless it was mended on the day that it came."""
        life, file, line, rule = key
        if (first := self._faults.pop(key)) != mended:
            last = mended - _ONE_DAY if mended else dt.date.max
            self._past.flaws.append(Flaw(first, last, life, _path_of(file), line, rule))

    def _take_consumers(self, consumers: Mapping[str, tuple[str, ...]], day: dt.date) -> None:
        """Notes each repo whose Facets changed.

        Only the end of each day counts. Git hosts ignore the case of a repo's name.
        """
        now = {self._spellings.setdefault(repo.casefold(), repo): facets for repo, facets in consumers.items()}
        for repo in self._spellings.values():
            listings, facets = self._past.repos.setdefault(repo, []), now.get(repo)
            if listings and listings[-1][0] == day:
                listings.pop()
            before = listings[-1][1] if listings else None
            if (before is None, set(before or ())) != (facets is None, set(facets or ())):
                listings.append((day, facets))

    def finish(self) -> Past:
        """Gives the Past, once the last commit has been taken."""
        past, survey = self._past, self._survey
        for key in list(self._faults):
            self._close(key, None)
        past.gaps += (_not_there(name, first, dt.date.max) for name, first in self._missing.items())
        past.gaps += (
            Gap(f"{_named(name)} has no history: {why}.", is_fatal=True, detail=detail)
            for name, (why, detail) in survey.troubles.items()
        )
        past.gaps += survey.listings.gaps()
        past.old_settings = survey.listings.every
        for repository in survey.repositories:
            line, trails = repository.line, [one for one in survey.trails if one.repository is repository]
            names = [*(one.name for one in trails), *([CATALOGUE] if repository.has_catalogue else [])]
            past.lines.append(
                Line(tuple(names or ["the settings"]), tuple({one.day: one.name for one in line.commits}.items()))
            )
            if line.is_shallow and (first := line.commits[0].day) > dt.date.min:
                mend = _DEEPEN_FETCHED if any(one.spec.settings.git for one in trails) else _DEEPEN
                held = ", ".join(past.lines[-1].sources)
                words = f"The clone that holds {held} is shallow, and starts on {first}; {mend}."
                past.gaps.append(Gap(words, last=first - _ONE_DAY, is_fatal=True))
        return past


def _path_of(name_in_findings: str) -> Path:
    return Path(os.path.normpath(Path.cwd() / name_in_findings))


def _named(name: str) -> str:
    return name.replace("the", "The", 1) if name == CATALOGUE else f"The Source {name}"


def _not_there(name: str, first: dt.date, last: dt.date) -> Gap:
    state = "didn't exist yet" if first == dt.date.min else "was not there, or couldn't be read,"
    return Gap(f"{_named(name)} {state} on that day, so nothing comes from it.", first, last)
