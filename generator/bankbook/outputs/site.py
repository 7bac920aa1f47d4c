"""The one function that makes a site's files, for `bankbook build`, `bankbook serve` and the MkDocs plugin."""

import datetime as dt
import shutil
from collections.abc import Callable, Mapping, Sequence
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
from bankbook.outputs.digest.files import PARTS_FOLDER, write_digest
from bankbook.outputs.index.search_index import analyse_records, build_index
from bankbook.outputs.index.writer import index_files
from bankbook.outputs.last_check import check_site
from bankbook.outputs.notices.file_names import yielding_files
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import overrides_folder, read_own_pages
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.staging import Stage, features_left_out, stage
from bankbook.settings.project import Project
from bankbook.sources.gather import inputs_of
from bankbook.system.files import write_tree
from bankbook.system.workers import Workers

_DATA_FOLDERS = ("api", PARTS_FOLDER, "files")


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
    as any page can be written, so that a preview can show those that are open. The index, the Digest and the bodies'
    files are written to `data_folder`: after the pages, or in another process meanwhile if `data_beside_pages`.
    `note_input` is told of the files that hand-written pages include, so that a preview can watch them.
    """
    edition = edition_of(corpus, day)
    rendered = render_all(edition.bodies, workers)
    edition, hidden = replace(edition, prose=prose_of(rendered)), held_back(corpus, edition)
    edition, notes, old_rendered, old_secrets = with_the_past(edition, project, corpus, rendered, workers)
    hidden.secrets.extend(old_secrets)
    if data_beside_pages:
        workers.forget()  # such a site is made only once
    # Workers in another process would forget what they remember, so a job that goes there gets plain ones.
    outer, inner = (workers, Workers()) if data_beside_pages else (Workers(), workers)
    write_data = partial(_write_data, replace(edition, bodies={}), anchors_of(rendered), data_folder, inner)
    with outer.alongside(write_data, len(edition.catalog.records) + len(edition.catalog.memories)) as finish_data:
        find_concerns = partial(examine_edition, corpus, edition)
        portal = Portal(edition, rendered, find_concerns, overrides_folder(project), old_rendered)
        look_early(portal)
        unread = inputs_of(project.unread)
        links = OwnLinks(hidden.known, edition.catalog, [*inputs_of(project.specs), *unread], unread)
        own = read_own_pages(project, links, list(hidden.assets), note_input)
        take_pages(whole := stage(portal, project, own, links))
        finish_data()
    if left_out := features_left_out(project.mkdocs.get("theme")):
        notes = [
            *notes,
            f"The portal can't work with these features of the theme, so they are off: {', '.join(left_out)}.",
        ]
    for name in sorted(own.files.keys() & yielding_files(edition.catalog).keys()):
        if not own.exclusions.covers(name):
            notes = [*notes, f"The hand-written {name} takes the place of the portal's. To have both, rename it."]
    return MadeSite(edition, whole, hidden, [*own.report.notes, *notes])


def _write_data(edition: Edition, anchors: Mapping[str, Sequence[str]], folder: Path, workers: Workers) -> None:
    """Writes the index, the Digest and the bodies' files, in place of those of an earlier build."""
    for name in _DATA_FOLDERS:
        shutil.rmtree(folder / name, ignore_errors=True)
    # The analysed Records get no name here, so that their memory is free again before the files are made.
    search = build_index(analyse_records(edition.catalog.records, edition.prose, workers))
    write_tree(folder, index_files(edition, search, anchors))
    del search
    write_digest(edition, folder)
    for name, path in edition.assets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)
