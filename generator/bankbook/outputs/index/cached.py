"""The Sources' index from the cache, for as long as all that it was made from is the same."""

import hashlib
import json
import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.outputs.index.kept_edition import KeptEdition
from bankbook.outputs.index.reader import Index
from bankbook.settings.project import Project, find_project
from bankbook.system.cache import Kind, Shelf, is_on
from bankbook.system.clock import today
from bankbook.system.files import return_to
from bankbook.system.installation import installation_digest
from bankbook.system.observing import Evidence, observing

if TYPE_CHECKING:
    from bankbook.system.workers import Workers

_ORIGIN = "origin"


class _Origin(NamedTuple):
    """All that an Edition was made from."""

    key: str  # the hash of what is known before any Source is read
    evidence: Evidence  # what reading them found

    @property
    def name(self) -> str:
        """A name for the Edition that no other has."""
        return hashlib.sha256(f"{self.key} {self.evidence.digest}".encode()).hexdigest()[:32]


class CachedSources:
    """Keeps the index of the Sources around the working folder current, and reads them only if they have changed.

    The readers are slow to import, so this module leaves them alone until then.
    """

    warning: str | None = None  # it never answers from an old copy, which may hold what is now withheld

    def __init__(self, *, is_shared: bool = False) -> None:
        """`is_shared` says that answers go to people who may not be able to read the repositories."""
        find_project()  # so that a server with nothing to read says so as it starts
        installation_digest()  # now, since the files may be upgraded under a server that is running
        self._folder, self._is_shared = Path.cwd(), is_shared
        self._shelf = Shelf(Kind.SOURCES, os.fsencode(self._folder))
        self._workers = cache(_workers)
        self._kept: tuple[_Origin, Index] | None = None
        self._has_read = False

    def current(self, *, recheck: bool = False) -> Index:
        """The index of the files as they are now. Raises BankbookError if they have errors.

        `recheck` says that a part of the last index given was missing from the cache.
        """
        return_to(self._folder)
        index = None if recheck else self._unchanged()
        return index or self._from_sources()

    def _unchanged(self) -> Index | None:
        """The index in memory, or else the one in the cache, if all that it was made from is the same."""
        origin = self._kept[0] if self._kept else self._stored_origin()
        if not (origin and origin.key == _key_of(find_project()) and origin.evidence.holds()):
            return None
        if not self._kept and (index := KeptEdition(self._shelf, origin.name, self._workers).open()):
            # History is never kept, since earlier wording is private.
            read = cache(self._from_sources)
            index.history = lambda: read().history()
            index.earlier_ids = lambda: read().earlier_ids()
            self._kept = origin, index
        return self._kept[1] if self._kept else None

    def _stored_origin(self) -> _Origin | None:
        try:
            key, (questions, digest) = json.loads(self._shelf.read(_ORIGIN) or b"")
            return _Origin(key, Evidence([(kind, path) for kind, path in questions], digest))
        except (ValueError, TypeError):  # there is none, or another version of Bankbook wrote it
            return None

    def _from_sources(self) -> Index:
        from bankbook.outputs.index.live import read_sources

        # A later reading reuses what is in memory, such as pandoc's version, so its evidence may not serve other runs.
        is_first, self._has_read = not self._has_read, True
        self._kept = None
        try:
            with observing() as observer:
                project = find_project()
                edition, index = read_sources(project, self._workers(), is_shared=self._is_shared)
        except BankbookError:
            self._shelf.keep_only()  # it may hold a Record that is now to be withheld
            raise
        if evidence := observer.evidence():
            self._kept = _Origin(_key_of(project), evidence), index
        if self._kept and is_first:
            self._save(self._kept[0], edition, index)
        else:
            self._shelf.keep_only()
        return index

    def _save(self, origin: _Origin, edition: Edition, index: Index) -> None:
        """Puts the Edition in the place of the last one, and has its index keep whatever it works out from now on."""
        self._shelf.keep_only(origin.name, _ORIGIN)
        if is_on() and (keeping := KeptEdition(self._shelf, origin.name, self._workers).save(edition)):
            self._shelf.write(_ORIGIN, json.dumps(origin).encode())
            index.prose = keeping.prose
            index.record_terms, index.memory_terms = keeping.record_terms, keeping.memory_terms


def _key_of(project: Project) -> str:
    """The settings count as they were understood, since one may come from the environment, as with !ENV."""
    # MkDocs' other keys can hold objects, which print differently in each run.
    site = {key: value for key, value in project.mkdocs.items() if key.startswith("site_")}
    known = installation_digest(), today(), os.path.expanduser("~"), replace(project, mkdocs=site)  # noqa: PTH111
    return hashlib.sha256(ascii(known).encode()).hexdigest()


def _workers() -> "Workers":
    from bankbook.system.workers import Workers

    return Workers(parallel=True, remember=True)
