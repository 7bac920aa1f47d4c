"""Each body rendered once, for every output; and an index compiled in memory."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from bankbook.corpus.load import Loaded, load
from bankbook.markup.render import Rendered, render
from bankbook.model.body import Prose
from bankbook.model.catalog import Catalog
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError, first_error
from bankbook.outputs.index.reader import Index, LazyProse, in_memory
from bankbook.outputs.index.search import Analysed, analyse, record_text
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project, find_project
from bankbook.sources.gather import watched_paths
from bankbook.system.files import fingerprint, return_to
from bankbook.system.workers import Workers


@dataclass(frozen=True)
class Compiled:
    edition: Edition
    rendered: dict[str, Rendered]


def _render_all(loaded: Loaded, workers: Workers) -> dict[str, Rendered]:
    return dict(zip(loaded.bodies, workers.map(render, list(loaded.bodies.values())), strict=True))


def compile_edition(loaded: Loaded, workers: Workers, day: dt.date) -> Compiled:
    rendered = _render_all(loaded, workers)
    prose = {record_id: one.blocks for record_id, one in rendered.items()}
    return Compiled(Edition(loaded.catalog, prose, day, loaded.site), rendered)


def analyse_records(catalog: Catalog, prose: Prose, workers: Workers) -> list[Analysed]:
    return workers.map(analyse, [record_text(record, prose[record.id]) for record in catalog.records])


def index_of(loaded: Loaded, workers: Workers) -> Index:
    """Bodies are rendered only once a question needs them."""

    def analysed() -> list[Analysed]:
        prose = {record_id: one.blocks for record_id, one in _render_all(loaded, workers).items()}
        return analyse_records(loaded.catalog, prose, workers)

    ids = list(loaded.bodies)
    prose = LazyProse(ids, lambda position: render(loaded.bodies[ids[position]]).blocks)
    return in_memory(loaded.catalog, prose, loaded.site, analysed)


class LiveSources:
    """The Sources around the working folder, compiled again when they change."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._folder = Path.cwd()
        self._project: Project = find_project()
        self._watched = watched_paths(self._project)
        self._state: object = None
        self._index: Index | None = None
        self.warning: str | None = None

    def current(self, *, recheck: bool = False) -> Index:
        state = self._fingerprint()
        if self._index is None or state != self._state:
            try:
                return_to(self._folder)
                self._project = find_project()
                self._watched = watched_paths(self._project)
                state = self._fingerprint()
                self._index, self.warning = index_of(load(self._project, self._workers).checked(), self._workers), None
            except (BankbookError, OSError) as trouble:
                if self._index is None:
                    raise
                self.warning = f"This is the last good copy, since the Sources now have errors: {first_error(trouble)}"
            self._state = state
        return self._index

    def _fingerprint(self) -> object:
        return fingerprint([*self._watched, *(self._folder / name for name in CONFIG_NAMES), *self._project.borrowed])
