"""The two promises of compatibility: what was offered is still there, and what was stored still opens.

tests/data/released was written by the released commit, and is never regenerated.
"""

import json
import shutil
import subprocess
import sys

import pytest

import bankbook
from support.running import REPO, run, tree
from support.surface import answers, surface

STORED = REPO / "tests/data/released"


@pytest.fixture(autouse=True)
def portal():
    shutil.copytree(STORED / "portal", ".", dirs_exist_ok=True)


def test_every_command_flag_key_tool_and_address_is_still_there():
    released = (STORED / "surface.txt").read_text(encoding="utf-8").splitlines()
    # `read` takes one `id` in place of `ids`, and a call that gives `ids` works as before.
    assert sorted(set(released) - set(surface())) == ["mcp read requires ['ids']"]
    assert run("--version").stdout == f"bankbook {bankbook.__version__}\n"


@pytest.mark.parametrize("where", [(), ("--site", STORED / "site")], ids=["sources", "index"])
def test_what_was_stored_opens_whole(where):
    then, now = json.loads((STORED / "answers.json").read_text(encoding="utf-8")), answers(*where)
    assert now.keys() == then.keys()
    assert {one: {key: now[one][key] for key in shown} for one, shown in then.items()} == then


def test_what_was_stored_needs_no_edit():
    run("validate", "--strict")
    run("fmt", "--check")
    assert tree(".") == tree(STORED / "portal")


def test_the_mkdocs_plugin_takes_the_released_settings():
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], check=True)
    assert "records/rule______/index.html" in tree("site")
