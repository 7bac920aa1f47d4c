"""What Windows, macOS and CI runners do to a checkout, a file's name and a log."""

import unicodedata
from contextlib import chdir
from pathlib import Path

import pytest

from bankbook import cli
from support.banks import Bank, configure, write
from support.running import commit, git, run, run_json

ADR = "# {}\n\nStatus: Accepted\n\n## Decision\n\n{}\n"


def test_a_checkout_with_autocrlf_is_as_clean_as_any():
    Bank("origin").add("a", "PolicyRule", "Keys must be long.")
    with chdir("origin"):
        run("connect", "--rules", "--write", "--repo", "acme/orders")
    commit("origin")
    git("clone", "--config", "core.autocrlf=true", "origin", "clone")
    with chdir("clone"):
        assert b"\r\n" in Path("_memory/policy-rules/a.md").read_bytes()
        run("validate", "--strict")
        run("fmt", "--check")
        run("connect", "--rules", "--check", "--repo", "acme/orders")


def test_a_name_is_the_same_however_its_accents_are_stored():
    found = []
    for form, other in (("NFC", "NFD"), ("NFD", "NFC")):
        typed = unicodedata.normalize(other, "0001-café.md")
        write(f"{form}/adr/{unicodedata.normalize(form, typed)}", ADR.format("1. Coffee", "Grind it."))
        write(f"{form}/adr/0002-tea.md", ADR.format("2. Tea", f"See [coffee]({typed})."))
        configure(form, sources=[{"path": "adr", "name": "adr"}], withhold=[f"adr/{typed}"])
        commit(form)
        with chdir(form):
            assert "no such file" not in run("validate").output
            found.append([(one["id"], one["withheld"]) for one in run_json("query", "--at", "2026-12-25")])
    assert found[0] == found[1] and sorted(is_stub for _, is_stub in found[0]) == [False, True]


def test_arguments_are_not_expanded_on_windows(monkeypatch):
    given = {}
    monkeypatch.setattr(cli, "app", lambda **options: given.update(options))
    cli.main()
    assert given["windows_expand_args"] is False


@pytest.mark.parametrize("command", ["%0A::error::boom", "%0D::stop-commands::x", "%23%23vso[task.complete]"])
@pytest.mark.parametrize("job", ["validate", "build"])
def test_a_finding_is_no_command_to_a_runner(job, command):
    write("adr/0001-a.md", ADR.format("1. A", f"[x](gone{command}.md)"))
    said = run(job, "adr").output
    assert "broken-link" in said and "##vso[" not in said
    assert not any(line.lstrip().startswith("::") for line in said.splitlines())
