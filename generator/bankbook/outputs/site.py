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
from bankbook.corpus.load import Corpus, without_credentials
from bankbook.corpus.rendering import anchors_of, prose_of, render_all
from bankbook.corpus.repeated_credentials import RepeatedCredentials
from bankbook.model.edition import Edition
from bankbook.outputs.data_files import write_data, write_notices
from bankbook.outputs.last_check import check_site
from bankbook.outputs.notices.file_names import overridable_paths
from bankbook.outputs.portal.engine_settings import features_left_out
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import overrides_folder, read_own_pages
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.pages.register import CSV_FILE, register_csv
from bankbook.outputs.portal.pages.upkeep import CONCERNS_FILE, concerns_table
from bankbook.outputs.portal.staging import Stage, stage
from bankbook.settings.project import Project
from bankbook.sources.gather import inputs_of
from bankbook.system.files import write_tree
from bankbook.system.workers import Workers


@dataclass(frozen=True)
class MadeSite:
    """What a site was made from."""

    edition: Edition
    stage: Stage
    held_back: HeldBack
    notes: list[str]  # for the person who runs the build

    def check(self, folder: Path, workers: Workers | None = None) -> None:
        """Searches the finished site for what was held back. Raises LeakError if any of it is there."""
        check_site(folder, self.held_back.secrets, self.edition, self.stage.own, workers or Workers())


def make_site(
    project: Project,
    corpus: Corpus,
    day: dt.date,
    workers: Workers,
    *,
    take_pages: Callable[[MadeSite], None],
    data_folder: Path,
    look_early: Callable[[Portal, HeldBack], None] = lambda portal, hidden: None,
    data_beside_pages: bool = False,
    note_input: Callable[[Path], None] = lambda path: None,
) -> MadeSite:
    """Filters the Corpus into an Edition, and makes every file of the site from that.

    `take_pages` is given the site, whose pages an engine must wrap in the theme. `look_early` is called before that,
    as soon as any page can be written, so that a preview can show those that are open. The files that need no engine,
    such as the index, go to `data_folder`: after the pages, or in another process meanwhile if `data_beside_pages`.
    `note_input` is told of the files that hand-written pages include, so that a preview can watch them.
    """
    portal, hidden, notes = _portal_of(project, corpus, day, workers)
    look_early(portal, hidden)

    unread = inputs_of(project.unread)
    links = OwnLinks(hidden.known, portal.catalog, [*inputs_of(project.specs), *unread], unread, day)
    own = read_own_pages(project, links, list(hidden.assets), note_input)
    # Only now are the credentials of hand-written pages and of earlier commits known, and a Record may repeat one.
    credentials = RepeatedCredentials([*hidden.secrets, *own.report.secrets])
    if (redacted := without_credentials(corpus, credentials)) is not corpus:
        portal, hidden, notes = _portal_of(project, redacted, day, workers)
    own.redact(credentials)
    edition = portal.edition
    taken = {name for name in own.files.keys() & overridable_paths(edition.catalog) if not own.exclusions.covers(name)}
    shutil.rmtree(data_folder, ignore_errors=True)
    if data_beside_pages:
        workers.forget()  # such a site is made only once
    # Workers in another process would forget what they remember, so a job that goes there gets plain ones.
    outer, inner = (workers, Workers()) if data_beside_pages else (Workers(), workers)
    job = partial(write_data, replace(edition, bodies={}), anchors_of(portal.rendered), data_folder, inner)
    size = sum(len(body.prose) for body in portal.rendered.values())
    size += sum(len(memory.text) for memory in edition.catalog.memories)
    with outer.alongside(job, size) as finish_data:
        take_pages(site := MadeSite(edition, stage(portal, project, own, links), hidden, notes))
        write_notices(edition, taken, data_folder)
        write_tree(data_folder, {CSV_FILE: register_csv(portal), CONCERNS_FILE: concerns_table(portal)})
        finish_data()
    if left_out := ", ".join(features_left_out(project.mkdocs.get("theme"))):
        notes.append(f"The portal can't work with these features of the theme, so they are off: {left_out}.")
    for name in sorted(taken):
        notes.append(f"The hand-written {name} takes the place of the portal's. To have both, rename it.")
    return replace(site, notes=[*own.report.notes, *notes])


def _portal_of(project: Project, corpus: Corpus, day: dt.date, workers: Workers) -> tuple[Portal, HeldBack, list[str]]:
    """What the generated pages are written from, what they must not hold, and notes on the history."""
    edition = edition_of(corpus, day)
    rendered = render_all(edition.bodies, workers)
    edition, hidden = replace(edition, prose=prose_of(rendered)), held_back(corpus, edition)
    edition, notes, old_rendered, old_secrets = with_the_past(edition, project, corpus, rendered, workers)
    hidden.secrets.extend(old_secrets)
    find_concerns = partial(examine_edition, corpus, edition)
    return Portal(edition, rendered, find_concerns, overrides_folder(project), old_rendered), hidden, notes
