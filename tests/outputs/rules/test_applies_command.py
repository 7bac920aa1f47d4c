"""`bankbook applies` and `bankbook brief`, in a Consumer repo."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bankbook
from support.banks import Bank, every_standing, id_of, write
from support.running import REPO, build, commit, git, run
from support.web import like_pages, serving

PLUGIN = REPO / "plugins/claude-code"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    bank = every_standing(Bank(tmp_path_factory.mktemp("bank")))
    bank.add("down", "PolicyRule", "It must have a down step. Ask @dba <b>first</b>.", paths='["db/**"]')
    bank.add("web", "PolicyRule", "Pages must be light.", title="<!-- [Light](x) @all", paths='["web/**"]')
    bank.add("docs", "PolicyRule", "Docs must be short.", paths='["docs/**"]')
    for number in range(7):
        bank.add(f"d{number}", paths='["db/**"]')
    return build(bank.root, "--site-url", "https://acme.example/bank", out=tmp_path_factory.mktemp("out") / "site")


@pytest.fixture(autouse=True)
def checkout():
    write("db/1.sql", "select 1;\n")
    write("docs/a.md", "Docs")
    commit(origin="git@github.com:acme/orders.git")


def test_a_pull_requests_summary(site):
    git("switch", "-c", "work")
    git("mv", "db/1.sql", "moved.sql")
    commit()
    git("switch", "main")
    write("docs/a.md", "Changed on main alone")
    commit()
    git("switch", "work")
    write("web/é new.html", "")
    summary = run("applies", "--site", site, "--changed", "main", "--format", "markdown").stdout
    governing, rest = summary.split("### Exceptions that end within 60 days")
    assert governing.startswith("## Rules for 3 changed files")
    assert all(f"`{id_of(name)}`" in governing for name in ("down", "web", *(f"d{number}" for number in range(7))))
    assert "  - It must have a down step. Ask `@dba` first.\n" in governing and "matches web/é new.html" in governing
    assert "**`<!--` `[Light](x)` `@all`**" in governing
    ending, everywhere = rest.split("<details>")
    assert id_of("mine") in ending and "last day 2026-12-31" in ending and id_of("rule") in everywhere
    assert [name for name in ("docs", "theirs", "ended", "deadrule") if id_of(name) in summary] == []


def test_no_change_is_no_error_and_an_unknown_base_is(site):
    assert "No Record was picked" in run("applies", "--site", site, "--changed", "HEAD", "--format", "markdown").stdout
    assert json.loads(run("applies", "--site", site, "--changed", "HEAD", "--format", "json").stdout)["records"] == []
    assert "fetch-depth" in run("applies", "--site", site, "--changed", "origin/main", code=1).stderr


def test_text_from_a_subfolder(site, monkeypatch):
    monkeypatch.chdir("db")
    for path in ("1.sql", "db/new.sql", "./new/2.sql", "../db/3.sql", "."):
        printed = run("applies", "--site", site, "--path", path, "--task", "use Redis").stdout
        assert printed.startswith(f"PolicyRule {id_of('down')}") and "  - It must have a down step." in printed
        assert f"Relieved here by Exception {id_of('mine')}" in printed
    everything = run("applies", "--site", site).stdout
    assert "Weekly uploads (relieves nothing)" in everything and id_of("theirs") not in everything


def test_the_briefing_fits_a_hook_and_counts_the_rest(bank):
    for number in range(300):
        bank.add(f"r{number}", "PolicyRule", title=f"規則 {number} " * 5, summary="Long. " * 50)
    briefing = run("brief").stdout
    assert len(briefing) < 10_000
    assert f"No room here for {300 - briefing.count('- PolicyRule')} more Records" in briefing


def test_the_plugins_hook_briefs_the_agent_even_when_the_site_is_down(site, tmp_path):
    (start,) = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]["SessionStart"]
    (entry,) = start["hooks"]
    program = shutil.which(entry["command"], path=Path(sys.executable).parent)

    def hook(address):
        """With `args`, Claude Code starts it without a shell."""
        arguments = [one.replace("${user_config.site}", address) for one in entry["args"]]
        env = os.environ | {"CLAUDE_PROJECT_DIR": str(Path.cwd())}
        return subprocess.check_output([program, *arguments], env=env, cwd=tmp_path, text=True)

    with serving(like_pages(site)) as server:
        assert "acme/orders is bound by" in hook(server.url)
        assert "could not be loaded" in hook(f"{server.url}/elsewhere")
    assert [request.path for request in server.requests] == ["/api/index.json", "/elsewhere/api/index.json"]


def test_the_marketplace_lists_the_plugin_whose_server_takes_the_address():
    (listed,) = json.loads((REPO / ".claude-plugin/marketplace.json").read_text())["plugins"]
    manifest = json.loads((REPO / listed["source"] / ".claude-plugin/plugin.json").read_text())
    assert (manifest["name"], manifest["version"]) == (listed["name"], bankbook.__version__)
    server = json.loads((PLUGIN / ".mcp.json").read_text())["mcpServers"]["bankbook"]
    (key,) = manifest["userConfig"]
    assert [server["command"], *server["args"]] == ["bankbook", "mcp", "--site", f"${{user_config.{key}}}"]


def test_without_a_site_it_says_how_to_give_one():
    assert "--site" in run("applies", "--task", "add a cache", code=1).stderr
