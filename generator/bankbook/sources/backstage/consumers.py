"""Makes Consumer repos of a catalogue's Components."""

from collections.abc import Iterable, Iterator, Mapping

from bankbook.model.finding import error, warning
from bankbook.model.source import Source, Traits
from bankbook.sources.backstage.entities import COMPONENT, GROUP, REPO_ANNOTATIONS, RULE, Entity
from bankbook.sources.backstage.files import read_files
from bankbook.sources.backstage.names import EntityReference
from bankbook.sources.kind import Run
from bankbook.sources.reading import Reading
from bankbook.system.files import shown
from bankbook.text.words import counted

_SOURCE_NAME = "Backstage catalogue"
_NO_REPO = f"Components with no repo, which give no Facets; add the annotation {REPO_ANNOTATIONS[0]}"
_NO_TEAM = "Components that no Group owns, which give no team: Facet"
_UNDEFINED = "Defined in no file under `backstage`, so each is a Facet, but any domain that holds it is not"


def read_catalogue(run: Run) -> Reading:
    """Reads the files that `backstage` names, as a Source that has Consumer repos and nothing else."""
    reading = Reading()
    entities = read_files(run.project.catalogues, run.workers, reading)
    defined = _definitions(entities, reading)
    components = [one for one in entities if one.reference.kind == COMPONENT]
    consumers = _consumers(components, defined)
    _remark_on_gaps(components, defined, reading)
    read = f"{counted(len(components), 'Component')} in {counted(len(consumers), 'repo')}"
    reading.notes.append(f"Read {read} from the Backstage catalogue.")
    name = _SOURCE_NAME
    while any(source.name == name for source in run.reading.sources):
        name += "+"
    reading.sources.append(Source(name, "backstage", Traits(holds_records=False), consumers=consumers))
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
