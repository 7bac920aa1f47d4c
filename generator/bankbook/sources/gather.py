"""Reads all of a project's Sources, each by its own kind."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bankbook.model.finding import error
from bankbook.settings.project import Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.consumers import read_catalogue
from bankbook.sources.kind import RawStores, Run, SourceKind
from bankbook.sources.kinds import inputs_at, kind_of
from bankbook.sources.reading import Reading
from bankbook.system import git
from bankbook.system.files import UnreadableError, shown
from bankbook.system.workers import Workers


@git.assuming_no_change()  # many Sources may share a repository
def gather(project: Project, workers: Workers, raw_stores: RawStores = RawStores.REFUSE) -> Reading:
    """Recognises each Source by its content, and reads it. What is wrong with one is a finding, and stops no other."""
    run = Run(project, workers, raw_stores)
    for spec in project.specs:
        try:
            run.readers[spec.path] = _recognised(spec)(spec, run)
        except UnreadableError as cause:
            run.reading.findings.append(error(1, "source", cause.reason).at(shown(spec.path)))
    for reader in run.readers.values():
        read = reader.read()
        read.findings += [error(1, "source", why).at(shown(reader.spec.path)) for why in _refusals(read, reader)]
        read.specs = {source.name: reader.spec for source in read.sources}
        run.reading.add(read)
    # Before linking, in which a kind may look up Consumer repos and their Facets.
    if any(catalogue.patterns for catalogue in project.catalogues):
        run.reading.add(read_catalogue(run))
    for kind in run.kinds:
        kind.link(run)
    return run.reading


def inputs_of(specs: Iterable[SourceSpec]) -> list[Path]:
    """The files and folders that reading these Sources depends on."""
    return [path for spec in specs for path in inputs_at(spec.path)]


def _recognised(spec: SourceSpec) -> type[SourceKind]:
    if not spec.path.exists():
        mend = "run `bankbook fetch`, or correct its path" if spec.settings.git else "check its path, and its checkout"
        raise UnreadableError(spec.path, f"this Source is missing; {mend}")
    return kind_of(spec.path)


def _refusals(read: Reading, reader: SourceKind) -> Iterator[str]:
    if read.sources and not read.records and not reader.may_be_empty():
        yield "this Source holds no Records; check its path and its checkout, or remove it from the Sources"
    for source in read.sources:
        if source.name in reader.run.reading.specs:
            yield f"two Sources are named {source.name}; give one a `name` of its own in mkdocs.yml"
