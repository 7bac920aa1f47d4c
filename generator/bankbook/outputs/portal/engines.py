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
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
import yaml

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.staging import DOCS, THEME


@contextmanager
def pinned_environment(day: dt.date) -> Iterator[None]:
    """Sets the environment variables that make an engine date its output `day`, until the block ends."""
    pinned = {
        # For the sitemap, within what its gzip header can hold.
        "SOURCE_DATE_EPOCH": str(min(max(0, calendar.timegm(day.timetuple())), 2**31)),
        "NO_MKDOCS_2_WARNING": "1",  # docs/architecture.md says what that banner says
    }
    before = {name: os.environ[name] for name in pinned if name in os.environ}
    os.environ.update(pinned)
    try:
        yield
    finally:
        for name in pinned:
            os.environ.pop(name, None)
        os.environ.update(before)


def run_mkdocs(
    config: dict[str, Any], staged: Path, out: Path, config_file: Path, day: dt.date, *, only_changed: bool = False
) -> list[str]:
    """Builds the staged folder into `out` with MkDocs, and gives its warnings about own pages and settings."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import MkDocsException

    from bankbook.outputs.portal.finished_pages import FinishedPages

    options: dict[str, Any] = copy.deepcopy(config) | {"docs_dir": str(staged / DOCS), "site_dir": str(out)}
    options["theme"]["custom_dir"] = str(staged / THEME)
    with pinned_environment(day), _collected_log() as messages:
        try:
            loaded = load_config(io.StringIO("{}"), config_file_path=str(config_file), **options)
            loaded.plugins["bankbook/finished-pages"] = FinishedPages()
            loaded.plugins.on_startup(command="build", dirty=only_changed)
            try:
                build(loaded, dirty=only_changed)
            finally:
                loaded.plugins.on_shutdown()
        except (MkDocsException, jinja2.TemplateError) as cause:
            raise BankbookError("\n".join([f"MkDocs can't build the portal: {cause}", *messages])) from cause
    return [message for message in messages if "'dirty' build" not in message]


@contextmanager
def _collected_log() -> Iterator[list[str]]:
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    log, collector = logging.getLogger("mkdocs"), Collector(logging.WARNING)
    log.addHandler(collector)
    try:
        yield messages
    finally:
        log.removeHandler(collector)


def run_zensical(config: dict[str, Any], staged: Path, out: Path, day: dt.date) -> list[str]:
    """Builds the staged folder into `out` with Zensical, which gives no warnings."""
    if importlib.util.find_spec("zensical") is None:
        raise BankbookError("Zensical is not installed; install Bankbook again with its extra, as bankbook[zensical]")
    options = config | {
        "docs_dir": DOCS,
        "site_dir": "built",  # it must be inside the project
        "theme": config["theme"] | {"custom_dir": THEME, "variant": "classic"},
        "validation": False,  # slow, and ours has run already
    }
    (staged / "mkdocs.yml").write_text(yaml.dump(options, allow_unicode=True), encoding="utf-8")
    command = [sys.executable, "-m", "zensical", "build"]
    with pinned_environment(day):
        done = subprocess.run(command, cwd=staged, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode or not (staged / "built/index.html").exists():
        raise BankbookError(f"Zensical can't build the portal:\n{(done.stderr or done.stdout)[-2000:]}")
    for entry in (staged / "built").iterdir():
        shutil.move(entry, out / entry.name)
    return []
