"""The two promises of compatibility: what was offered is still there, and what was stored still opens.

tests/data/released was written by the released commit, and is never regenerated.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

import bankbook
from support.banks import write
from support.running import REPO, build, run, tree
from support.surface import AS_OF, answers, surface

RELEASE = "fcf8bd93697abe1b33f286ed23ac851a134fd749"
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


def test_the_released_commands_read_a_site_of_today(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE, "generator"], cwd=REPO, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout doesn't reach back to the released commit")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path, filter="data")

    def released(*arguments):
        command = [sys.executable, "-m", "bankbook", *arguments, "--site", "site", "--json", *AS_OF]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "generator")}
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)

    write("adr/0006-also.md", "# 6. Stream orders\n\nStatus: accepted\n\nSupersedes ADR-1\n")
    build()
    standings = {one: shown["standing"] for one, shown in answers().items() if shown["type"] != "Memory"}
    assert {header["id"]: header["standing"] for header in released("query", "--all")} == standings
    assert released("query", "--text", "relational")[0]["id"] == "rule______"
    assert "Use PostgreSQL" in released("show", "rule______")["text"]
