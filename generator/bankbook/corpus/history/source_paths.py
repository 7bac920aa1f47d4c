"""The paths that a Source has had in its repository."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bankbook.corpus.history.moves import MarkerTest, PathSince, Repository, earlier_paths, path_at
from bankbook.model.formats import format_of, stem_of
from bankbook.settings.source_specs import BANK_FILE, SourceSpec
from bankbook.sources.kind import SourceKind
from bankbook.system.git_log import literal


@dataclass(eq=False)
class SourcePathHistory:
    """One Source through time. Without a repository, it is taken as it is today."""

    name: str
    spec: SourceSpec
    kind: type[SourceKind] | None  # None for one that has since been deleted
    repository: Repository | None = None
    places: list[PathSince] = field(default_factory=list)
    deleted_in: int | None = None  # the commit's number

    @property
    def paths(self) -> list[Path]:
        """Every place that it has had, as it would be in the working folder, latest first."""
        root = self.repository.line.root if self.repository else Path()
        return [self.spec.path, *(root / one.path for one in reversed(self.places))]

    def path_after(self, number: int) -> Path:
        """Its place after a commit, as it would be in the working folder."""
        return (
            self.repository.line.root / path_at(self.places, number)
            if self.repository and self.places
            else self.spec.path
        )

    def is_there_after(self, number: int) -> bool:
        """Whether the Source had arrived by a commit, and had not been deleted for good."""
        has_arrived = not self.repository or any(one.since <= number for one in self.places)
        return has_arrived and (self.deleted_in is None or number < self.deleted_in)


def follow_sources(sources: Sequence[SourcePathHistory]) -> None:
    """Finds the places that each Source has had, and has its repository watch them."""
    for repository in repositories_of(sources):
        here = [(one, repository.name_of(one.spec.path)) for one in sources if one.repository is repository]
        repository.watch([literal(place) for _, place in here])
        for source, place in here:
            source.places = earlier_paths(repository, place, repository.changes, _marker_test_for(source.spec.path))
        repository.watch([literal(one.path) for source, _ in here for one in source.places])


def repositories_of(sources: Iterable[SourcePathHistory]) -> list[Repository]:
    """The repositories that hold these Sources, once each."""
    return list(dict.fromkeys(one.repository for one in sources if one.repository))


def _marker_test_for(place: Path) -> MarkerTest:
    """Makes the test for a file that shows where a Source is: a Bank's settings, or any document but a README."""
    if (place / BANK_FILE).is_file():
        return lambda path: path == BANK_FILE

    def is_document(path: str) -> bool:
        return format_of(path) is not None and stem_of(path.lower()) not in ("readme", "index")

    return is_document
