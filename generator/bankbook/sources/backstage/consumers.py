"""Reads the catalogue's files, and those that their Locations name, and makes Consumer repos of its Components."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from bankbook.model.finding import error, warning
from bankbook.model.source import Source, Traits
from bankbook.settings.project import Catalogue
from bankbook.sources.backstage.entities import (
    COMPONENT,
    GROUP,
    REPO_ANNOTATIONS,
    RULE,
    Entity,
    EntityFile,
    read_entities,
)
from bankbook.sources.backstage.names import EntityReference
from bankbook.sources.backstage.patterns import USUAL_NAMES, pattern_of
from bankbook.sources.kind import Run
from bankbook.sources.reading import Reading
from bankbook.system import git
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.system.workers import Workers
from bankbook.text.words import counted

_SOURCE_NAME = "Backstage catalogue"
_NO_REPO = f"Components with no repo, which give no Facets; add the annotation {REPO_ANNOTATIONS[0]}"
_NO_TEAM = "Components that no Group owns, which give no team: Facet"
_UNDEFINED = "Defined in no file under `backstage`, so each is a Facet, but any domain that holds it is not"

_UNKNOWN_KIND = "Not read, since they are of no kind that Backstage defines"
_NOT_FOLLOWED = "Locations that were not followed; to read one, check its file out and name it under `backstage`"


def read_catalogue(run: Run) -> Reading:
    """Reads the files that `backstage` names, as a Source that has Consumer repos and nothing else."""
    reading = Reading()
    entities = _read_files(run.project.catalogues, run.workers, reading)
    defined = _definitions(entities, reading)
    components = [one for one in entities if one.reference.kind == COMPONENT]
    consumers = _consumers(components, defined)
    _remark_on_gaps(components, defined, reading)
    read = f"{counted(len(components), 'Component')} in {counted(len(consumers), 'repo')}"
    reading.notes.append(f"Read {read} from the Backstage catalogue.")
    name = _SOURCE_NAME
    while any(source.name == name for source in run.reading.sources):
        name += "+"
    implied = _implied_facets(components, defined)
    traits = Traits(holds_records=False)
    reading.sources.append(Source(name, "backstage", traits, consumers=consumers, implied_facets=implied))
    return reading


def _definitions(entities: Iterable[Entity], reading: Reading) -> dict[EntityReference, Entity]:
    """Each entity by its reference. Two definitions of one are reported if they disagree."""
    defined: dict[EntityReference, Entity] = {}
    for entity in entities:
        first = defined.setdefault(entity.reference, entity)
        if first is entity:
            continue
        twice = f"the {entity.reference.kind.title()} {entity.reference} is also defined at {first.place}"
        if entity.reference.kind != COMPONENT and entity.part_of != first.part_of:
            message = f"{twice}, and they disagree on its domain; keep one"
            reading.findings.append(error(entity.line, RULE, message).at(shown(entity.file)))
        elif entity.reference.kind == COMPONENT and _claims(entity) != _claims(first):
            message = f"{twice}, with another repo, system or owner, and both count; rename or remove one"
            reading.findings.append(warning(entity.line, RULE, message).at(shown(entity.file)))
    return defined


def _claims(component: Entity) -> tuple[object, ...]:
    """What two definitions of one Component must agree on."""
    return (component.repo or "").casefold(), component.part_of, component.owner


def _consumers(components: Iterable[Entity], defined: Mapping[EntityReference, Entity]) -> dict[str, tuple[str, ...]]:
    """Each repo with the Facets of all its Components. Git hosts ignore the case of a repo's name."""
    spellings: dict[str, str] = {}
    facets: dict[str, list[str]] = {}
    for component in components:
        if component.repo:
            repo = spellings.setdefault(component.repo.casefold(), component.repo)
            facets.setdefault(repo, []).extend(_facets(component, defined))
    return {repo: tuple(dict.fromkeys(facets[repo])) for repo in sorted(facets)}


def _implied_facets(
    components: Iterable[Entity], defined: Mapping[EntityReference, Entity]
) -> dict[str, tuple[str, ...]]:
    """The Facets that come with each service, and the Domains that come with each of their Systems and Domains."""
    implied: dict[str, list[str]] = {}
    for component in components:
        service, *others = _facets(component, defined)
        implied.setdefault(service, []).extend(others)
        for whole in _wholes(component, defined):
            if whole in defined:
                implied[f"{whole.kind}:{whole}"] = [f"{one.kind}:{one}" for one in _wholes(defined[whole], defined)]
    return {facet: tuple(dict.fromkeys(implied[facet])) for facet in sorted(implied)}


def _facets(component: Entity, defined: Mapping[EntityReference, Entity]) -> Iterator[str]:
    yield f"service:{component.reference}"
    yield from (f"{whole.kind}:{whole}" for whole in _wholes(component, defined))
    if component.owner and component.owner.kind == GROUP:
        yield f"team:{component.owner}"


def _wholes(component: Entity, defined: Mapping[EntityReference, Entity]) -> dict[EntityReference, Entity]:
    """A Component's System, that System's Domain and the Domains above it, each with the entity that names it."""
    wholes: dict[EntityReference, Entity] = {}
    part: Entity | None = component
    while part and part.part_of and part.part_of not in wholes:
        wholes[part.part_of] = part
        part = defined.get(part.part_of)
    return wholes


def _remark_on_gaps(components: Iterable[Entity], defined: Mapping[EntityReference, Entity], reading: Reading) -> None:
    """Notes the Components without a repo or a team, and the Systems and Domains that nothing defines."""
    undefined: dict[EntityReference, Entity] = {}
    for component in components:
        if not component.repo:
            reading.remark(_NO_REPO, f"{component.place}: {component.reference}")
            continue
        if not component.owner or component.owner.kind != GROUP:
            reading.remark(_NO_TEAM, f"{component.place}: {component.reference}")
        for whole, part in _wholes(component, defined).items():
            if whole not in defined:
                undefined.setdefault(whole, part)
    for whole, part in undefined.items():
        reading.remark(_UNDEFINED, f"{part.place}: {whole.kind}:{whole}")


def _read_files(catalogues: Iterable[Catalogue], workers: Workers, reading: Reading) -> list[Entity]:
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
