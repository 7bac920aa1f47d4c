import importlib.util
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest
import typer.main
from typer.testing import CliRunner

from bankbook.cli import app
from support.banks import DAY

REPO = Path(__file__).parents[2]
SHARED = REPO.parent / "shared"
COMMAND = (sys.executable, "-m", "bankbook")
needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="it runs a bash script with POSIX paths")
needs_symlinks = pytest.mark.skipif(sys.platform == "win32", reason="on Windows, making a link takes a privilege")
deletes_working_folder = pytest.mark.skipif(sys.platform == "win32", reason="Windows won't delete a folder in use")


# Typer's own runner reads every command's signature anew for each call, which takes as long as a query does.
_COMMANDS = typer.main.get_command(app)


class Outcome(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str
    output: str  # both, in the order written


def run(*arguments, code=0):
    with CliRunner().isolation() as streams:
        with pytest.raises(SystemExit) as ended:
            _COMMANDS.main(list(map(str, arguments)), prog_name="bankbook")
        sys.stdout.flush()
        sys.stderr.flush()
        texts = [stream.getvalue().decode(errors="replace").replace("\r\n", "\n") for stream in streams]
    outcome = Outcome(ended.value.code or 0, *texts)
    assert code in (outcome.exit_code, None), outcome.output
    return outcome


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def query_ids(*arguments):
    return [header["id"] for header in run_json("query", "--as-of", "2026-12-25", *arguments)]


def build(*arguments, out="site", day="2026-12-25"):
    run("build", *arguments, "--out", out, "--as-of", day)
    return Path(out).resolve()


def spawn(*arguments, env=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", env=os.environ | (env or {}), **options
    )


def git(*arguments, folder="."):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "init.defaultBranch=main"]
    # Commits are made on the same day as everything else in the tests.
    env = {"GIT_AUTHOR_DATE": f"{DAY}T12:00:00Z", "GIT_COMMITTER_DATE": f"{DAY}T12:00:00Z", **os.environ}
    return subprocess.run(
        ["git", *identity, *arguments], cwd=folder, env=env, check=True, capture_output=True, text=True
    ).stdout.strip()


def commit(folder=".", origin=None):
    if not Path(folder, ".git").exists():
        git("init", folder=folder)
    if origin:
        git("remote", "add", "origin", origin, folder=folder)
    git("add", "-A", folder=folder)
    git("commit", "--allow-empty", "-m", "Change", folder=folder)
    return git("rev-parse", "HEAD", folder=folder)


def tree(folder):
    files = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpacked(data):
    if not data.startswith(b"PK\3\4"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(unpacked(archive.read(name)) for name in archive.namelist())


def files_holding(words, folder):
    """In any letter case, in a file's name or its bytes, inside Word files too."""
    wanted = words.lower().encode()
    return [name for name, data in tree(folder).items() if wanted in (name.encode() + unpacked(data)).lower()]


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"the outside test data {path} is not beside this checkout")
    return SHARED / path


def missing(what):
    """CI installs everything, so there a missing tool is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


def needs_engine(engine):
    if not importlib.util.find_spec(engine):
        missing(engine)
