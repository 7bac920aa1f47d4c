import shutil
import sys
from pathlib import Path

import pytest

from support.banks import Bank, configure, id_of, write
from support.running import git, query_ids, run, run_json, tree

MAPPED = "banks:\n  acme: {path: ~/acme}\n  no: {path: ../../platform, url: elsewhere}\ndefault: acme\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home with two Banks, and a Consumer repo as the working folder."""
    home = tmp_path / "home"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("LTM_CONFIG", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    Bank(home / "acme").add("first", "PolicyRule", "Encrypt the zebra.")
    Bank(home / "platform", "platform").add("second")
    write(home / ".config/ltm/config.yaml", MAPPED)
    write(".ltm.yaml", "banks: [acme]\n")
    git("init")
    return home


def test_the_banks_answer_from_a_subfolder_whatever_else_the_repo_has(monkeypatch):
    write(".ltm.yaml", "banks: [acme, no, acme]\n")
    write("docs/adr/0001-own.md", "# Own\n\nStatus: accepted\n")
    write("docs/mkdocs.yml", "site_name: Another site\n")
    monkeypatch.chdir("docs")
    assert query_ids() == [id_of("first"), id_of("second")]


def test_settings_win_and_another_repos_file_does_not_count(monkeypatch):
    Bank("own", "own").add("own")
    configure(sources=["own"])
    assert query_ids() == [id_of("own")]
    Path("vendor/.git").mkdir(parents=True)
    monkeypatch.chdir("vendor")
    assert "nothing to read" in run("query", code=1).stderr


@pytest.mark.parametrize(
    ("variable", "value", "platform"),
    [
        ("LTM_CONFIG", "other/ltm/config.yaml", "linux"),
        ("XDG_CONFIG_HOME", "other", "linux"),
        ("APPDATA", "other", "win32"),
    ],
)
def test_the_environment_says_where_the_config_is(home, monkeypatch, variable, value, platform):
    write(home / "other/ltm/config.yaml", "banks: {acme: {path: ../../platform}}")
    monkeypatch.setenv(variable, str(home / value))
    monkeypatch.setattr("bankbook.settings.ltm.sys", type(sys)("sys"))
    monkeypatch.setattr("bankbook.settings.ltm.sys.platform", platform, raising=False)
    assert query_ids() == [id_of("second")]


def test_a_banks_own_settings_apply(home):
    configure(home / "acme", site={"site_url": "https://acme.example/"}, withhold=[id_of("first")])
    shown = run("show", id_of("first")).stdout
    assert "zebra" not in shown
    assert "https://acme.example/records/" in shown
    write(".ltm.yaml", "banks: [acme, no]\n")
    assert "zebra" not in run("digest").stdout
    assert "acme.example" not in str(run_json("show", id_of("second")))


def test_rules_are_written_for_the_consumer_repo():
    git("remote", "add", "origin", "https://github.com/acme/orders")
    run("connect", "--rules", "--write")
    written = Path("AGENTS.md").read_text(encoding="utf-8")
    assert "acme/orders" in written
    assert "Encrypt the zebra." in written


@pytest.mark.parametrize("command", ["build", "validate", "fmt", "new Decision Other", f"accept {id_of('first')}"])
def test_nothing_publishes_or_edits_another_checkout(home, command):
    before = tree(home)
    assert "nothing to read" in run(*command.split(), code=1).stderr
    assert tree(home) == before


@pytest.mark.parametrize(
    ("named", "config", "message"),
    [
        ("banks: [acme, other]", MAPPED, "names the Bank other, but"),
        ("banks: [acme]", None, "config.yaml does not exist"),
        ("banks: [acme]", "", "config.yaml gives no path for it"),
        ("banks: [acme]", "banks: {acme: ~/acme}", "config.yaml gives no path for it"),
        ("banks: [acme]", "banks: {acme: {path: gone}}", "gone, where there is no memory-bank.yaml"),
        ("banks: [acme]", "banks: {acme: [", "config.yaml:1: not valid YAML"),
        ("banks: [acme]\nbanks: [no]", MAPPED, ".ltm.yaml:2: not valid YAML (banks is given twice)"),
        ("banks: []", MAPPED, ".ltm.yaml: it must list"),
        ("banks: acme", MAPPED, ".ltm.yaml: it must list"),
        ("", MAPPED, ".ltm.yaml: it must list"),
    ],
)
def test_a_bank_that_cannot_be_found_stops_the_answer(home, named, config, message):
    write(".ltm.yaml", named)
    shutil.rmtree(home / ".config")
    if config is not None:
        write(home / ".config/ltm/config.yaml", config)
    result = run("query", code=1)
    assert message in result.stderr
    assert not result.stdout
