"""The workflow for a Consumer repo, with its shell steps run against a bare repository and a stand-in for gh."""

import subprocess
from contextlib import chdir
from pathlib import Path

from support.banks import Bank, id_of, write
from support.running import build, commit, git, needs_bash, program, run
from support.web import like_pages, serving
from support.workflows import run_job

WORKFLOW = "bankbook-rules.yml"
INSTALL = ("--install-from", "https://git.example/acme/bankbook@v1")
PRIVATE = {"github.event.repository.private": "true"}
# It keeps one pull request, which is open while the file `open` holds its number.
GH = """#!/bin/sh
case "$1 $2" in
  "pr list") cat ../open ;;
  "pr create") echo 7 > ../open; echo create >> ../calls ;;
  "pr close") : > ../open; echo "close $3" >> ../calls ;;
esac
"""


def test_it_passes_actionlint_and_is_never_overwritten():
    run("connect", "--site", "https://acme.example/a:b", "--workflow", "--write", "--for", "cursor", *INSTALL)
    file = Path(".github/workflows", WORKFLOW)
    done = subprocess.run([program("actionlint"), file], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    run("connect", "--site", "https://other.example", "--workflow", "--write")
    assert "--write --for cursor\n" in file.read_text()
    assert (
        "can't go into" in run("connect", "--site", "https://a.example", "--workflow", "--repo", "$(x)", code=2).stderr
    )
    assert "address" in run("connect", "--site", ".", "--workflow", code=2).stderr


@needs_bash
def test_it_summarises_a_pull_request_and_keeps_one_open_for_drift(tmp_path):
    bank = Bank(tmp_path / "bank")
    bank.add("down", "PolicyRule", paths="[db/**]", applies_to="[service:orders]")
    site, origin, summary = build(bank.root, out=tmp_path / "site"), tmp_path / "origin.git", tmp_path / "summary"
    write("../bin/gh", GH).chmod(0o755)
    calls, _ = write(tmp_path / "calls", ""), write("../open", "")

    def nightly(name):
        git("clone", origin.as_uri(), tmp_path / name)
        with chdir(tmp_path / name):
            code, printed = run_job(WORKFLOW, "drift", {"GITHUB_REF_NAME": "main", "GIT_AUTHOR_NAME": name}, PRIVATE)
        assert code == 0, printed
        return git("rev-parse", "bankbook/rules", folder=origin)

    with serving(like_pages(site)) as server:
        run("connect", "--site", server.url, "--repo", "acme/orders", "--workflow", "--write", *INSTALL)
        commit()
        write("db/1.sql", "")
        commit()
        runner = {"GITHUB_STEP_SUMMARY": str(summary), "RUNNER_TEMP": str(tmp_path)}
        code, printed = run_job(WORKFLOW, "summary", runner, {"github.event.repository.private": "false"})
        assert code == 1 and "This repo is public" in printed and not summary.exists()
        assert run_job(WORKFLOW, "summary", runner, PRIVATE)[0] == 0
        assert "matches db/1.sql" in summary.read_text()

        git("clone", "--bare", ".", origin)
        first = nightly("first")
        write("unrelated.txt", "Merged meanwhile.")
        commit()
        git("push", origin.as_uri(), "main")
        assert nightly("second") == first
        assert id_of("down") in git("show", "bankbook/rules:AGENTS.md", folder=origin)
        git("branch", "--force", "main", "bankbook/rules", folder=origin)
        nightly("third")
    assert calls.read_text() == "create\nclose 7\n"
