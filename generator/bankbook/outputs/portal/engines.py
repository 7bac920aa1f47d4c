"""Runs a site engine on a staged folder."""

import calendar
import copy
import datetime as dt
import importlib.util
import io
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import jinja2
import yaml

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.engine_settings import PALETTE_SCRIPT
from bankbook.outputs.portal.override_errors import override_error, zensical_override_error
from bankbook.outputs.portal.page_writer import Page
from bankbook.outputs.portal.plugin_errors import plugin_failure
from bankbook.outputs.portal.staging import THEME, Stage
from bankbook.settings.config_file import PLUGIN
from bankbook.system.files import shown, write_tree
from bankbook.system.git import REPOSITORY_VARIABLES

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig


@contextmanager
def pinned_environment(day: dt.date) -> Iterator[None]:
    """Sets the environment variables that make an engine date its output `day`, until the block ends."""
    pinned = {
        # For the sitemap, within what its gzip header can hold.
        "SOURCE_DATE_EPOCH": str(min(max(0, calendar.timegm(day.timetuple())), 2**31)),
        "NO_MKDOCS_2_WARNING": "1",  # docs/architecture.md says what that banner says
    }
    # A plugin may run git.
    before = {name: os.environ.pop(name) for name in (*pinned, *REPOSITORY_VARIABLES) if name in os.environ}
    os.environ.update(pinned)
    try:
        yield
    finally:
        for name in pinned:
            os.environ.pop(name, None)
        os.environ.update(before)


def build_pages(
    engine: Literal["mkdocs", "zensical"], stage: Stage, staged: Path, out: Path, config_file: Path, day: dt.date
) -> list[str]:
    """Builds a Stage into `out`, by way of the scratch folder `staged`, and gives the engine's warnings."""
    # A plugin may open any page's file. MkDocs alone needs none, and takes each page as it is written.
    needs_files = engine == "zensical" or stage.has_plugins
    write_tree(staged, stage.all_files() if needs_files else stage.files)
    if engine == "zensical":
        return run_zensical(stage, staged, out, day)
    return run_mkdocs(stage, staged, out, config_file, day, unwritten={} if needs_files else stage.pages)


def run_mkdocs(
    stage: Stage,
    staged: Path,
    out: Path,
    config_file: Path,
    day: dt.date,
    *,
    unwritten: Mapping[str, Page] | None = None,
    only_changed: bool = False,
) -> list[str]:
    """Builds the staged folder into `out` with MkDocs, and gives its warnings about own pages and settings.

    `unwritten` has the generated pages that the folder lacks.
    """
    from mkdocs.commands.build import build
    from mkdocs.exceptions import MkDocsException

    from bankbook.outputs.portal.finished_pages import FinishedPages
    from bankbook.outputs.portal.quick_theme import QuickTheme
    from bankbook.outputs.portal.settled_header import SettledHeader

    options: dict[str, Any] = copy.deepcopy(stage.config) | {"docs_dir": str(staged / stage.docs), "site_dir": str(out)}
    options["theme"]["custom_dir"] = str(staged / THEME)
    with pinned_environment(day), collected_log() as messages:
        try:
            loaded = _loaded_afresh(options, config_file)
            loaded.plugins["bankbook/finished-pages"] = FinishedPages(unwritten, shares_frames=stage.shares_frames)
            loaded.theme.__class__ = QuickTheme
            loaded.plugins["bankbook/header"] = SettledHeader(stage)
            loaded.plugins.on_startup(command="build", dirty=only_changed)
            try:
                build(loaded, dirty=only_changed)
            finally:
                loaded.plugins.on_shutdown()
        except BankbookError:  # from writing a page
            raise
        except Exception as cause:
            if error := override_error(cause, stage.own, staged / THEME):
                raise error from cause
            lead = plugin_failure(cause, stage.config, config_file.parent)
            if not (lead or isinstance(cause, MkDocsException | jinja2.TemplateError)):
                raise
            lead = lead or f"MkDocs can't build the portal: {cause}"
            raise BankbookError(_with_real_paths("\n".join([lead, *messages]), stage, staged)) from cause
    return [_with_real_paths(message, stage, staged) for message in messages if "'dirty' build" not in message]


def _loaded_afresh(options: dict[str, Any], config_file: Path) -> "MkDocsConfig":
    """Loads settings as a new process would. MkDocs keeps hooks and plugins, so an edited hook would not be read."""
    from mkdocs.config import config_options, load_config
    from mkdocs.config.defaults import MkDocsConfig

    config_options.Hooks._load_hook.cache_clear()
    MkDocsConfig.plugins.plugin_cache.clear()  # type: ignore[attr-defined]
    # Python trusts its compiled copy of a hook that is saved twice in one second with the same size.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return load_config(io.StringIO("{}"), config_file_path=str(config_file), **options)
    finally:
        sys.dont_write_bytecode = before


def _with_real_paths(message: str, stage: Stage, staged: Path) -> str:
    """A plugin's message, naming the site's docs_dir in place of the staged copy."""
    docs, real = staged / stage.docs, shown(stage.own.folder) if stage.own.folder else "docs"
    spellings = {str(docs), *([os.path.relpath(docs)] if docs.anchor == Path.cwd().anchor else [])}
    for spelling in sorted(spellings, key=len, reverse=True):  # one may hold the other
        message = message.replace(spelling, real)
    return message


@contextmanager
def collected_log() -> Iterator[list[str]]:
    """Gives a list that takes the warnings and errors of MkDocs and its plugins, until the block ends."""
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.name != "mkdocs.livereload":  # which warns of each request for a missing file
                messages.append(record.getMessage())

    log, collector = logging.getLogger("mkdocs"), Collector(logging.WARNING)
    log.addHandler(collector)
    try:
        yield messages
    finally:
        log.removeHandler(collector)


def run_zensical(stage: Stage, staged: Path, out: Path, day: dt.date) -> list[str]:
    """Builds the staged folder into `out` with Zensical, which gives no warnings."""
    if importlib.util.find_spec("zensical") is None:
        raise BankbookError("Zensical is not installed; install Bankbook again with its extra, as bankbook[zensical]")
    # It renders no template but a page's, so each page holds the switch of colour schemes itself.
    (staged / THEME / PALETTE_SCRIPT).unlink()
    theme, extra = stage.config["theme"], stage.config["extra"]
    static_templates = [name for name in theme["static_templates"] if name != PALETTE_SCRIPT]
    options = stage.config | {
        "extra": extra | {PLUGIN: extra[PLUGIN] | {"palette_script": ""}},
        "docs_dir": stage.docs,
        "site_dir": "built",  # it must be inside the project
        "theme": theme | {"custom_dir": THEME, "variant": "classic", "static_templates": static_templates},
        "validation": False,  # slow, and ours has run already
    }
    (staged / "mkdocs.yml").write_text(yaml.dump(options, allow_unicode=True), encoding="utf-8")
    command = [sys.executable, "-m", "zensical", "build"]
    with pinned_environment(day):
        done = subprocess.run(command, cwd=staged, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode or not (staged / "built/index.html").exists():
        output = done.stderr or done.stdout
        error = zensical_override_error(output, stage.own)
        raise error or BankbookError(f"Zensical can't build the portal:\n{output[-2000:]}")
    for entry in (staged / "built").iterdir():
        shutil.move(entry, out / entry.name)
    return []
