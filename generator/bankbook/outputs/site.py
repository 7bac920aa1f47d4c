"""The one function that makes a site's files, for `bankbook build`, `bankbook serve` and the MkDocs plugin."""

import datetime as dt
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.health import examine_edition
from bankbook.corpus.held_back import HeldBack, held_back
from bankbook.corpus.history.publishing import with_the_past
from bankbook.corpus.load import Corpus
from bankbook.corpus.rendering import anchors_of, prose_of, render_all
from bankbook.model.edition import Edition
from bankbook.outputs.data_files import write_data, write_notices
from bankbook.outputs.last_check import check_site
from bankbook.outputs.notices.file_names import yielding_files
from bankbook.outputs.portal.engine_settings import features_left_out
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import overrides_folder, read_own_pages
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.staging import Stage, stage
from bankbook.settings.project import Project
from bankbook.sources.gather import inputs_of
from bankbook.system.workers import Workers


@dataclass(frozen=True)
class MadeSite:
    """What a site was made from."""

    edition: Edition
    stage: Stage
    held_back: HeldBack
    notes: list[str]  # for the person who runs the build

    def check(self, folder: Path, workers: Workers | None = None) -> None:
        """Searches the finished site for what was held back. Raises LeakError if any of it is there.

        The `workers` must not remember, since a file may change and keep its name.
        """
        check_site(folder, self.held_back.secrets, self.edition, self.stage.own, workers or Workers())


def make_site(
    project: Project,
    corpus: Corpus,
    day: dt.date,
    workers: Workers,
    *,
    take_pages: Callable[[Stage], None],
    data_folder: Path,
    look_early: Callable[[Portal], None] = lambda portal: None,
    data_beside_pages: bool = False,
    note_input: Callable[[Path], None] = lambda path: None,
) -> MadeSite:
    """Filters the Corpus into an Edition, and makes every file of the site from that.

    `take_pages` is given the pages, for a site engine to wrap in the theme. `look_early` is called before that, as soon
    as any page can be written, so that a preview can show those that are open. The files that need no engine, such as
    the index, are written to `data_folder`: after the pages, or in another process meanwhile if `data_beside_pages`.
    `note_input` is told of the files that hand-written pages include, so that a preview can watch them.
    """
    edition = edition_of(corpus, day)
    rendered = render_all(edition.bodies, workers)
    edition, hidden = replace(edition, prose=prose_of(rendered)), held_back(corpus, edition)
    edition, notes, old_rendered, old_secrets = with_the_past(edition, project, corpus, rendered, workers)
    hidden.secrets.extend(old_secrets)
    portal = Portal(
        edition, rendered, partial(examine_edition, corpus, edition), overrides_folder(project), old_rendered
    )
    look_early(portal)
    unread = inputs_of(project.unread)
    links = OwnLinks(hidden.known, edition.catalog, [*inputs_of(project.specs), *unread], unread)
    own = read_own_pages(project, links, list(hidden.assets), note_input)
    taken = {name for name in own.files.keys() & yielding_files(edition.catalog) if not own.exclusions.covers(name)}
    shutil.rmtree(data_folder, ignore_errors=True)
    if data_beside_pages:
        workers.forget()  # such a site is made only once
    # Workers in another process would forget what they remember, so a job that goes there gets plain ones.
    outer, inner = (workers, Workers()) if data_beside_pages else (Workers(), workers)
    job = partial(write_data, replace(edition, bodies={}), anchors_of(rendered), data_folder, inner)
    with outer.alongside(job, len(edition.catalog.records) + len(edition.catalog.memories)) as finish_data:
        take_pages(whole := stage(portal, project, own, links))
        write_notices(edition, taken, data_folder)
        finish_data()
    if left_out := ", ".join(features_left_out(project.mkdocs.get("theme"))):
        notes.append(f"The portal can't work with these features of the theme, so they are off: {left_out}.")
    for name in sorted(taken):
        notes.append(f"The hand-written {name} takes the place of the portal's. To have both, rename it.")
    return MadeSite(edition, whole, hidden, [*own.report.notes, *notes])
