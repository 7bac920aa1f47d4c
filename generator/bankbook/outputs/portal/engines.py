"""Runs a site engine on a staged folder."""

import calendar
import datetime as dt
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import yaml

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.engine_settings import HEADER_SCRIPT
from bankbook.outputs.portal.frames import fill_frames
from bankbook.outputs.portal.site_errors import zensical_override_error
from bankbook.outputs.portal.staging import THEME, Stage
from bankbook.settings.config_file import PLUGIN
from bankbook.system.files import write_tree
from bankbook.system.git import REPOSITORY_VARIABLES


@contextmanager
def pinned_environment(day: dt.date) -> Iterator[None]:
    """Sets the environment variables that make an engine date its output `day`, until the block ends."""
    pinned = {
        # For the sitemap, within what its gzip header can hold.
        "SOURCE_DATE_EPOCH": str(min(max(0, calendar.timegm(day.timetuple())), 2**31)),
        "NO_MKDOCS_2_WARNING": "1",  # docs/reference/portal.md says what that banner says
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
    write_tree(staged, stage.files)
    if engine == "zensical":
        _run_zensical(stage, staged, out, day)
        fill_frames(out, stage.frame_paths, stage.pages.values())
        return []
    from bankbook.outputs.portal.mkdocs_engine import run_mkdocs  # MkDocs takes 0.1 s to import

    return run_mkdocs(stage, staged, out, config_file, day)


def _run_zensical(stage: Stage, staged: Path, out: Path, day: dt.date) -> None:
    """Builds the staged folder into `out` with Zensical, which gives no warnings."""
    if importlib.util.find_spec("zensical") is None:
        raise BankbookError("Zensical is not installed; install Bankbook again with its extra, as bankbook[zensical]")
    # It renders no template but a page's, so each page holds what this script would write.
    (staged / THEME / HEADER_SCRIPT).unlink()
    theme, extra = stage.config["theme"], stage.config["extra"]
    static_templates = [name for name in theme["static_templates"] if name != HEADER_SCRIPT]
    options = stage.config | {
        "extra": extra | {PLUGIN: extra[PLUGIN] | {"header_script": ""}},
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
