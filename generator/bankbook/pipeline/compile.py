"""Each body rendered once, for every output; and an index compiled in memory."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from bankbook.index.reader import Index, LazyProse, in_memory
from bankbook.index.search import Analysed, analyse, record_text
from bankbook.model.body import Body
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError, InvalidSourcesError, Severity
from bankbook.model.record import Record
from bankbook.pipeline.load import Loaded, load
from bankbook.settings.project import CONFIG_NAMES, Project, find_project
from bankbook.sources.gather import watched_paths
from bankbook.system.files import fingerprint
from bankbook.system.workers import Workers
from bankbook.text.render import Rendered, render


class _Job(NamedTuple):
    record: Record
    body: Body


@dataclass(frozen=True)
class Compiled:
    edition: Edition
    rendered: dict[str, Rendered]
    analysed: list[Analysed]  # in the Catalog's order


def _render_and_analyse(job: _Job) -> tuple[Rendered, Analysed]:
    rendered = render(job.body)
    return rendered, analyse(record_text(job.record, rendered.blocks))


def _process(loaded: Loaded, workers: Workers) -> list[tuple[Rendered, Analysed]]:
    return workers.map(_render_and_analyse, [_Job(one, loaded.bodies[one.id]) for one in loaded.catalog.records])


def compile_edition(loaded: Loaded, workers: Workers, day: dt.date, *, is_past: bool = False) -> Compiled:
    results = _process(loaded, workers)
    rendered = {record.id: result[0] for record, result in zip(loaded.catalog.records, results, strict=True)}
    prose = {record_id: one.blocks for record_id, one in rendered.items()}
    return Compiled(Edition(loaded.catalog, prose, day, loaded.site, is_past), rendered, [one for _, one in results])


def index_of(loaded: Loaded, workers: Workers) -> Index:
    """Bodies are rendered only once a question needs them."""
    ids = [record.id for record in loaded.catalog.records]
    prose = LazyProse(ids, lambda position: render(loaded.bodies[ids[position]]).blocks)
    return in_memory(loaded.catalog, prose, loaded.site, lambda: [one for _, one in _process(loaded, workers)])


class LiveSources:
    """The Sources around the working folder, compiled again when they change."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._project: Project = find_project()
        self._watched = watched_paths(self._project)
        self._state: object = None
        self._index: Index | None = None
        self.warning: str | None = None

    def current(self, *, recheck: bool = False) -> Index:
        state = self._fingerprint()
        if self._index is None or state != self._state:
            try:
                self._project = find_project()
                self._watched = watched_paths(self._project)
                state = self._fingerprint()
                self._index, self.warning = index_of(load(self._project, self._workers).checked(), self._workers), None
            except BankbookError as trouble:
                if self._index is None:
                    raise
                self.warning = f"This is the last good copy, since the Sources now have errors: {first_error(trouble)}"
            self._state = state
        return self._index

    def _fingerprint(self) -> object:
        return fingerprint([*self._watched, *(self._project.root / name for name in CONFIG_NAMES)])


def first_error(trouble: BankbookError) -> str:
    findings = trouble.findings if isinstance(trouble, InvalidSourcesError) else []
    return next((str(finding) for finding in findings if finding.severity is Severity.ERROR), str(trouble))
