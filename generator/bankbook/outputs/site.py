"""A loaded Catalog to a site."""

import shutil
from collections.abc import Callable, Set
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.load import Loaded
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.outputs.digest.files import PARTS_FOLDER, digest_files
from bankbook.outputs.index.live import Compiled, analyse_records
from bankbook.outputs.index.writer import index_files
from bankbook.outputs.last_check import check_site
from bankbook.outputs.portal import engines, own_pages
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.staging import Stage, stage
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project
from bankbook.sources.gather import watched_paths
from bankbook.system import site_folder
from bankbook.system.files import SITE_MARKER, write_tree
from bankbook.system.workers import Workers

MARKER_TEXT = b"Bankbook made this folder, and replaces all of it at each build.\n"


class Engine(StrEnum):
    MKDOCS = "mkdocs"
    ZENSICAL = "zensical"


class Built(NamedTuple):
    pages: int
    digest_parts: int
    warnings: list[str]
    notes: list[str]


def build(
    project: Project,
    loaded: Loaded,
    compiled: Compiled,
    out: Path,
    workers: Workers,
    *,
    engine: Engine = Engine.MKDOCS,
    strict: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> Built:
    check_out(project, out)
    size = len(loaded.catalog.records) + len(loaded.catalog.memories)
    with site_folder.replacing(out) as (new, scratch):
        data, staged = scratch / "data", scratch / "staged"
        with workers.alongside(
            partial(write_data, compiled.edition, loaded.assets, data, Workers()), size
        ) as wait_for_data:
            progress("Writing pages")
            portal = stage_portal(project, loaded, compiled)
            write_tree(staged, portal.files)
            portal.files.clear()  # they are on disk now, and there may be hundreds of megabytes of them
            progress(f"Building {portal.page_count:,} pages")
            if engine is Engine.ZENSICAL:
                warnings = engines.run_zensical(portal.config, staged, new, compiled.edition.day)
            else:
                warnings = engines.run_mkdocs(portal.config, staged, new, config_file_of(project), compiled.edition.day)
            warnings = [*portal.own.report.warnings, *warnings]
            if warnings and strict:
                raise BankbookError(
                    "\n".join(["--strict stops at these warnings about the site's own pages:", *warnings])
                )
            progress("Writing the index and the Digest")
            wait_for_data()
        move_into(data, new)
        progress("Checking the site")
        check_site(new, loaded.secrets, compiled.edition, portal.own)
        (new / SITE_MARKER).write_bytes(MARKER_TEXT)
        return Built(
            portal.page_count, len(list(new.glob(f"{PARTS_FOLDER}/*.docx"))), warnings, portal.own.report.notes
        )


def check_out(project: Project, out: Path) -> None:
    inputs = [*watched_paths(project, with_unread=True), *own_folders(project)]
    site_folder.check_replaceable(out, [*(spec.path for spec in project.specs), *inputs])


def own_folders(project: Project) -> list[Path]:
    return [folder for folder in (own_pages.pages_folder(project), own_pages.overrides_folder(project)) if folder]


def config_file_of(project: Project) -> Path:
    return project.config_file or project.root / CONFIG_NAMES[0]


def stage_portal(project: Project, loaded: Loaded, compiled: Compiled, only: Set[str] | None = None) -> Stage:
    portal = Portal(compiled.edition, compiled.rendered, own_pages.overrides_folder(project))
    files = {document.file: document.record.id for document in (*loaded.withheld, *loaded.documents.values())}
    read, unread = (watched_paths(replace(project, specs=specs)) for specs in (project.specs, project.unread))
    links = OwnLinks(files, loaded.catalog, [*read, *unread], unread)
    return stage(portal, project, own_pages.read_own_pages(project, links, list(loaded.hidden_assets)), links, only)


def write_data(edition: Edition, assets: dict[str, Path], folder: Path, workers: Workers) -> None:
    """All that the site engine needn't see: the index, the Digest and the bodies' files."""
    write_tree(folder, index_files(edition, analyse_records(edition.catalog, edition.prose, workers)))
    write_tree(folder, digest_files(edition))
    for name, path in assets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)


def move_into(source: Path, target: Path) -> None:
    for entry in source.iterdir():
        if (target / entry.name).is_dir():
            move_into(entry, target / entry.name)
        else:
            entry.replace(target / entry.name)
