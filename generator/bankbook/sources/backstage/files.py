"""Reads every file of the catalogue: those that the settings name, and those that their Locations name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from bankbook.model.finding import error
from bankbook.settings.project import Catalogue
from bankbook.sources.backstage.entities import COMPONENT, RULE, Entity, EntityFile, read_entities
from bankbook.sources.backstage.patterns import USUAL_NAMES, pattern_of
from bankbook.sources.reading import Reading
from bankbook.system import git
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.system.workers import Workers

_UNKNOWN_KIND = "Not read, since they are of no kind that Backstage defines"
_NOT_FOLLOWED = "Locations that were not followed; to read one, check its file out and name it under `backstage`"


def read_files(catalogues: Iterable[Catalogue], workers: Workers, reading: Reading) -> list[Entity]:
    """The entities of all the files. What is wrong, and what is not read, is added to `reading`."""
    entities: list[Entity] = []
    waiting = list(_named_files(catalogues, reading))
    done = set[Path]()
    while files := sorted({file.resolve() for file in waiting} - done):
        done.update(files)
        waiting = []
        contents = list(_contents(files, reading))
        results = workers.cached_map(read_entities, [data for _, data in contents])
        for (file, _), found in zip(contents, results, strict=True):
            entities += _with_own_repo(file, [replace(entity, file=file) for entity in found.entities])
            waiting += _targets(file, found, reading)
            reading.findings += [problem.at(shown(file)) for problem in found.problems]
            for line in found.unknown_lines:
                reading.remark(_UNKNOWN_KIND, f"{shown(file)}:{line}")
            if found.why_skipped:
                reading.skip(file, found.why_skipped)
    return entities


def _named_files(catalogues: Iterable[Catalogue], reading: Reading) -> Iterator[Path]:
    for settings_file, patterns in catalogues:
        for written in patterns:
            pattern = pattern_of(written, settings_file.parent)
            reading.catalogue_patterns.append(pattern)
            files = pattern.files()
            yield from files
            if not files:
                message = (
                    f"backstage names {written}, and no catalogue file is there, so its repos would lose their rules; "
                    "check the path and its checkout, or remove it"
                )
                reading.findings.append(error(1, RULE, message).at(shown(settings_file)))


def _targets(file: Path, found: EntityFile, reading: Reading) -> Iterator[Path]:
    """The files that a file's Locations name in its own repository. Nothing is fetched."""
    for line, target in found.targets:
        boundary = git.repository_root(file) or file.parent
        pattern = pattern_of(target, file.parent)
        if not target or ":" in target:
            why = "it is not a path in this repository"
        elif not pattern.start.is_relative_to(boundary) or ".." in pattern.steps:
            why = f"it leads out of {shown(boundary)}"
        else:
            reading.catalogue_patterns.append(pattern)
            files = [one for one in pattern.files() if one.resolve().is_relative_to(boundary)]
            yield from files
            why = "" if files else "no file is there"
        if why:
            reading.remark(_NOT_FOLLOWED, f"{shown(file)}:{line}: {why}")


def _contents(files: Iterable[Path], reading: Reading) -> Iterator[tuple[Path, bytes]]:
    for file in files:
        try:
            yield file, read_bytes(file)
        except UnreadableError as cause:
            reading.findings.append(error(1, cause.rule, cause.reason).at(shown(file)))


def _with_own_repo(file: Path, entities: list[Entity]) -> list[Entity]:
    """Gives each Component that names no repo the one that its file describes, if there is one."""
    components = [one for one in entities if one.reference.kind == COMPONENT]
    repo = None if all(one.repo for one in components) else _repo_described_by(file, components)
    return [replace(one, repo=repo) if repo and one.reference.kind == COMPONENT else one for one in entities]


def _repo_described_by(file: Path, components: list[Entity]) -> str | None:
    """The repo at whose root this catalog-info.yaml lies, unless the file lists other repos' software."""
    remote = git.origin(file.parent) if file.name in USUAL_NAMES and (file.parent / ".git").exists() else None
    if remote and all(one.repo.casefold() == remote.repo.casefold() for one in components if one.repo):
        return remote.repo
    return None
