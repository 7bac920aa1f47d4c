"""The workflow for a Consumer repo, with its shell steps run against a bare repository and a stand-in for gh."""

import re
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

from support.banks import Bank, id_of, write
from support.running import REPO, build, commit, git, needs_bash, program, run
from support.web import like_pages, serving
from support.workflows import read_workflow, run_job

WORKFLOW = "bankbook-rules.yml"
INSTALL = ("--install-from", "https://git.example/acme/bankbook@v1")
PRIVATE = {"github.event.repository.private": "true"}
SCANNERS = ("ruff", "bandit", "zizmor")
UNPINNED = """on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: acme/action@v1 # zizmor: ignore[unpinned-uses]
"""
# It keeps one pull request, which is open while the file `open` holds its number.
GH = """#!/bin/sh
case "$1 $2" in
  "pr list") cat ../open ;;
  "pr create") echo 7 > ../open; echo create >> ../calls ;;
  "pr close") : > ../open; echo "close $3" >> ../calls ;;
esac
"""


def uncomment_scanners(*names):
    file = Path(".github/workflows", WORKFLOW)
    paragraphs = file.read_text().split("\n\n")
    for name in names:
        (place,) = (at for at, one in enumerate(paragraphs) if f"# - name: Scan with {name}" in one)
        paragraphs[place] = re.sub(r"(?m)^( +)# ", r"\1", paragraphs[place])
    file.write_text("\n\n".join(paragraphs))


@pytest.fixture
def pull_request(tmp_path):
    """Connects a repo to a rule with some Checks. Gives the function that commits the files and runs the job."""
    bank = Bank(tmp_path / "bank")
    runner = {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary"), "RUNNER_TEMP": str(tmp_path / "temp")}
    with serving(like_pages(tmp_path / "site")) as server:
        run("connect", "--site", server.url, "--repo", "acme/orders", "--workflow", "--write", *INSTALL)
        write("old.py", "import hashlib\nhashlib.md5()\n")
        commit()

        def judged_by(*checks):
            bank.add("rule", "PolicyRule", checks=str(list(checks)))
            build(bank.root, out=tmp_path / "site")
            commit()
            return run_job(WORKFLOW, "summary", runner, dict(PRIVATE))

        yield judged_by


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


@needs_bash
def test_it_fails_for_a_changed_files_breach_and_a_scanner_that_was_not_added(pull_request, tmp_path):
    write("new.py", "import hashlib\nhashlib.md5()\n")
    code, printed = pull_request("no-text:md5", "ruff:S324")
    assert code == 1 and "::error file=new.py,line=2," in printed and "old.py" not in printed
    assert "there is no report from ruff" in printed
    assert "acme/orders fails" in (tmp_path / "summary").read_text()


@needs_bash
def test_its_scanners_find_what_the_repo_tries_to_hide(pull_request):
    uncomment_scanners(*SCANNERS)
    write("dist/CVS.py", "import hashlib\nhashlib.md5()  # noqa: S324 # nosec\n")
    write(".github/workflows/ci.yml", UNPINNED)
    write("ruff.toml", 'lint.per-file-ignores = {"*" = ["S324"]}\n')
    write(".ignore", "dist\n")
    write(".bandit", "[bandit]\nskips: B324\n")
    write("zizmor.yml", "rules: {unpinned-uses: {disable: true}}\n")
    code, printed = pull_request("ruff:S324", "bandit:B324", "zizmor:unpinned-uses")
    assert code == 1 and "not checked" not in printed and "old.py:" not in printed
    assert printed.count("::error file=dist/CVS.py,line=2,") == 2
    assert "::error file=.github/workflows/ci.yml,line=6," in printed
    assert git("status", "--porcelain", "--ignored") == ""


@needs_bash
def test_a_scanner_that_fails_stops_the_job(pull_request):
    uncomment_scanners("zizmor")
    write(".github/workflows/ci.yml", "on: [\n")
    code, printed = pull_request("zizmor:unpinned-uses")
    assert code and "failed to" in printed and "acme/orders passes" not in printed


def test_its_scanners_get_no_token_and_are_those_of_the_manual():
    run("connect", "--site", "https://acme.example", "--workflow", "--write", *INSTALL)
    uncomment_scanners(*SCANNERS)
    done = subprocess.run([program("actionlint"), Path(".github/workflows", WORKFLOW)], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    workflow = read_workflow(WORKFLOW)
    job = workflow["jobs"]["summary"]
    steps = [step for step in job["steps"] if step.get("name", "").startswith("Scan with")]
    assert len(steps) == len(SCANNERS)
    assert "secrets." not in str([workflow["env"], job.get("env"), steps])
    for step in steps:
        install, scan = step["run"].split("\n", 1)
        pin = install.split()[-1].strip("'").replace("[sarif]", "")
        assert pin in (REPO / "constraints.txt").read_text().split()
        scan = re.sub(r'"\$RUNNER_TEMP/sarif/(.*)"', r"../reports/\1", scan)
        assert scan in (REPO / "docs/reference/checks.md").read_text(encoding="utf-8")


def test_the_hook_judges_a_first_commit_and_needs_no_scanner(tmp_path):
    hooks = yaml.safe_load((REPO / ".pre-commit-hooks.yaml").read_text())
    (entry,) = (hook["entry"] for hook in hooks if hook["id"] == "bankbook-check")
    bank = Bank(tmp_path / "bank")
    bank.add("rule", "PolicyRule", checks="['no-text:md5', 'ruff:S324']")
    command = [*entry.split()[1:], "--site", build(bank.root, out=tmp_path / "site"), "--repo", "acme/orders"]
    git("init")
    write("old.py", "md5")
    run(*command, code=1)
    commit()
    write("new.py", "sha256")
    run(*command)
