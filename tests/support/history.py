"""Repositories with a past, and git's own answer to what a day looked like."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from support.running import commit, git, run, run_json


def on(when):
    """Within the block, commits are made at this time in UTC, or at noon of this day."""
    stamp = when if "T" in when else f"{when}T12:00:00Z"
    return patch.dict(os.environ, {"GIT_AUTHOR_DATE": "2001-01-01T00:00:00Z", "GIT_COMMITTER_DATE": stamp})


def commit_on(when, folder="."):
    with on(when):
        return commit(folder)


def at(day, *arguments):
    return run_json("query", "--at", day, *arguments)


def titles_at(day, *arguments):
    return [header["title"] for header in at(day, *arguments)]


def changes_of(name, *arguments):
    return [(one["day"], *one["changes"]) for one in run_json("history", name, *arguments)]


def facts_of(headers):
    keys = ("title", "standing", "type", "applies_to", "effective_to")
    return sorted(json.dumps([header[key] for key in keys]) for header in headers)


def in_a_plain_checkout(day, *arguments):
    """What `query --as-of` says in a clone that is checked out at the end of a day. None if it refuses to."""
    then = git("rev-list", "-1", "--first-parent", f"--before={day}T23:59:59Z", "HEAD")
    if not then:
        return []
    clone = Path("../plain", Path.cwd().name).resolve()
    if not clone.exists():
        git("clone", "--quiet", ".", str(clone))
    git("checkout", "--quiet", "--force", then, folder=clone)
    if not git("ls-tree", then, "mkdocs.yml"):
        shutil.copy("mkdocs.yml", clone)
    with chdir(clone):
        result = run("query", "--json", "--as-of", day, *arguments, code=None)
    return None if result.exit_code else json.loads(result.stdout)
