"""`bankbook build`: makes a site beside the last one, checks it, and swaps it in."""

import datetime as dt
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from bankbook.corpus.load import Corpus
from bankbook.model.finding import BankbookError
from bankbook.outputs.azure_config import azure_files
from bankbook.outputs.digest.files import PARTS_FOLDER
from bankbook.outputs.index.page_search import write_page_search
from bankbook.outputs.portal import engines, own_pages
from bankbook.outputs.site import MadeSite, make_site
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project
from bankbook.sources.gather import inputs_of
from bankbook.system import site_folder
from bankbook.system.files import SITE_MARKER, write_tree
from bankbook.system.workers import Workers

MARKER_TEXT = b"Bankbook made this folder, and replaces all of it at each build.\n"


class Built(NamedTuple):
    """What to tell the user about a finished build."""

    site: MadeSite
    digest_parts: int
    warnings: list[str]


def build_site(
    project: Project,
    corpus: Corpus,
    day: dt.date,
    out: Path,
    workers: Workers,
    *,
    engine: Literal["mkdocs", "zensical"],
    strict: bool,
    progress: Callable[[str], None],
) -> Built:
    """Replaces the folder `out` with a new site, or leaves it as it was if anything fails."""
    warnings: list[str] = []
    with site_folder.replacing(out) as (new, scratch):
        data, staged = scratch / "data", scratch / "staged"

        def run_engine(site: MadeSite) -> None:
            stage = site.stage
            progress(f"Building {len(stage.pages):,} pages")
            warnings.extend(stage.own.report.warnings)
            warnings.extend(engines.build_pages(engine, stage, staged, new, config_file_of(project), day))
            shutil.rmtree(staged, ignore_errors=True)  # now, while the index may still be being written
            if warnings and strict:
                lead = "--strict stops at these warnings about the site's own pages:"
                raise BankbookError("\n".join([lead, *warnings]))
            progress("Writing the index and the Digest")

        progress("Writing pages")
        site = make_site(project, corpus, day, workers, take_pages=run_engine, data_folder=data, data_beside_pages=True)
        move_into(data, new)
        write_page_search(new, site.stage.frame_paths.keys())
        progress("Checking the site")
        site.check(new, workers)
        write_tree(new, azure_files(project.settings, site.stage.own))
        (new / SITE_MARKER).write_bytes(MARKER_TEXT)
        return Built(site, len(list(new.glob(f"{PARTS_FOLDER}/*.docx"))), warnings)


def check_out(project: Project, out: Path) -> None:
    """Refuses a folder for the site that holds an input, or anything else that a build would destroy."""
    inputs = [*inputs_of((*project.specs, *project.unread)), *own_folders(project)]
    site_folder.check_replaceable(out, [*(spec.path for spec in project.specs), *inputs])


def own_folders(project: Project) -> list[Path]:
    """The site's folders of hand-written pages and of overrides, where it has them."""
    return [folder for folder in (own_pages.pages_folder(project), own_pages.overrides_folder(project)) if folder]


def config_file_of(project: Project) -> Path:
    """The file that MkDocs takes paths to be relative to. It need not exist."""
    return project.config_file or project.root / CONFIG_NAMES[0]


def move_into(source: Path, target: Path) -> None:
    """Moves all that one folder holds into another, joining the subfolders that both have."""
    for entry in source.iterdir():
        if (target / entry.name).is_dir():
            move_into(entry, target / entry.name)
        else:
            entry.replace(target / entry.name)
