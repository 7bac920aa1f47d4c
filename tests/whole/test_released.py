"""The two promises of compatibility: what was offered is still there, and what was stored still opens.

tests/data/released was written by 0.1.0, and tests/data/released-0.2 by 0.2.0. Neither is ever regenerated.
"""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

import bankbook
from support.github import REPO_NAME, TOKEN, GitHub
from support.running import REPO, query_ids, run, tree
from support.surface import AS_OF, answers, surface
from support.web import like_pages, serving

STORED = REPO / "tests/data/released"
STORED_BY_0_2 = REPO / "tests/data/released-0.2"


@pytest.fixture(autouse=True)
def portal():
    shutil.copytree(STORED / "portal", ".", dirs_exist_ok=True)


def test_every_command_flag_key_tool_and_address_is_still_there():
    released = (STORED / "surface.txt").read_text(encoding="utf-8").splitlines()
    released = [line for line in released if not line.startswith("site api/index.json.shards")]  # never documented
    # `read` takes one `id` in place of `ids`, and a call that gives `ids` works as before.
    # `new --from-issue` needs no title, so `new` requires less.
    assert sorted(set(released) - set(surface())) == ["bankbook new requires 2 values", "mcp read requires ['ids']"]
    assert run("--version").stdout == f"bankbook {bankbook.__version__}\n"


LATER_LINES = ("Controls: ", "Reviews: ", "From the settings, not the file: ")


def assert_holds(now, then):
    """Checks that an answer says all that a release's did. It may have more keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    elif isinstance(then, str):
        assert "".join(line for line in now.splitlines(keepends=True) if not line.startswith(LATER_LINES)) == then
    else:
        assert now == then


@pytest.fixture(params=["folder", "address"])
def site_option(request):
    """Gives the option that names a site's folder, or its address on a server."""
    with ExitStack() as servers:

        def option(folder):
            if request.param == "folder":
                return "--site", folder
            return "--site", servers.enter_context(serving(like_pages(folder))).url

        yield option


def assert_answers_as_0_1(*where):
    then, now = json.loads((STORED / "answers.json").read_text(encoding="utf-8")), answers(*where)
    assert now.keys() == then.keys()
    assert_holds(now, then)
    assert query_ids("--text", "relatoinal", *AS_OF, *where) == ["rule______"]


def test_the_sources_of_0_1_open_whole():
    assert_answers_as_0_1()


def test_a_site_of_0_1_opens_whole(site_option):
    assert_answers_as_0_1(*site_option(STORED / "site"))


def test_a_site_of_0_2_opens_whole_with_its_history(site_option):
    where = site_option(STORED_BY_0_2 / "site")
    for arguments, then in json.loads((STORED_BY_0_2 / "answers.json").read_text(encoding="utf-8")):
        now = json.loads(run(*arguments, *where).stdout)
        if arguments[0] == "applies":  # its notes and the grouping of its Clauses are not stored data
            del then["notes"]
            said = " ".join(now["records"][0]["requirements"])
            assert all(line in said for line in then["records"][0].pop("requirements"))
        assert_holds(now, then)


def test_the_sources_of_0_2_open_whole_and_need_no_edit(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED_BY_0_2 / "portal", tmp_path / "portal"))
    for arguments, then in json.loads((STORED_BY_0_2 / "portal-answers.json").read_text(encoding="utf-8")):
        assert_holds(json.loads(run(*arguments).stdout), then)
    run("fmt", "--check")
    run("build", "--strict")
    assert "original-changed" not in run("doctor").output


def test_the_issues_of_0_2_are_known_again(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED_BY_0_2 / "portal", tmp_path / "portal"))
    github = GitHub()
    github.issues = json.loads((STORED_BY_0_2 / "issues.json").read_text(encoding="utf-8"))
    hidden_lines = [issue["body"].splitlines()[0] for issue in github.issues]
    with serving(github) as server:
        for name, value in {"API_URL": server.url, "REPOSITORY": REPO_NAME, "TOKEN": TOKEN}.items():
            monkeypatch.setenv(f"GITHUB_{name}", value)
        run("notify", "--as-of", "2026-10-01")
    assert [issue["body"].splitlines()[0] for issue in github.issues] == hidden_lines
    assert [write.path for write in github.writes if write.method == "POST"] == []


def test_what_was_stored_needs_no_edit():
    run("validate", "--strict")
    run("fmt", "--check")
    assert tree(".") == tree(STORED / "portal")


def test_the_mkdocs_plugin_takes_the_released_settings():
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], check=True)
    assert "records/rule______/index.html" in tree("site")
