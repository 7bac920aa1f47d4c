"""`check` on the reports of the real ruff, bandit and zizmor, which differ in how they name tools, rules and files."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.banks import Bank, id_of, write
from support.running import build, git, missing, run

ODD_NAME = "src/café menu.py"
WORKFLOW = ".github/workflows/ci.yml"
PASSWORD = "correct-horse"
WEAK_HASH = "import hashlib\n\nhashlib.md5()\n"
FILES = {
    ODD_NAME: WEAK_HASH,
    "legacy/hash.py": WEAK_HASH,
    "login/settings.py": f'password = "{PASSWORD}"\nconnect(token="it\'s {PASSWORD}")\n',
    "broken/half.py": f"{WEAK_HASH}def (\n",
    WORKFLOW: "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: acme/action@v1\n",
}
SCANS = {
    "ruff": "check . --isolated --select S --no-cache --exit-zero --output-format sarif",
    "bandit": "--recursive . --quiet --exit-zero --format sarif",
    "zizmor": ". --offline --format sarif",
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """A folder with a repo, its reports and a site."""
    folder = tmp_path_factory.mktemp("scanned")
    for name, text in FILES.items():
        write(folder / "repo" / name, text)
    git("init", folder=folder / "repo")
    for name, arguments in SCANS.items():
        scanner = shutil.which(name, path=Path(sys.executable).parent) or missing(name)
        environment = os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run([scanner, *arguments.split()], cwd=folder / "repo", env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        write(folder / "reports" / f"{name}.sarif", done.stdout)
    bank = Bank(folder / "bank")
    bank.add("hashes", "PolicyRule", paths="[src, legacy]", checks="['ruff:S324', 'bandit:B324']")
    bank.add("pins", "PolicyRule", checks="['zizmor:unpinned-uses']")
    bank.add("secrets", "PolicyRule", paths="[login]", checks="['bandit:B10?', 'ruff:S10?']")
    bank.add("unparsed", "PolicyRule", paths="[broken]", checks="['bandit:B324']")
    bank.exception("legacy", "hashes", applies_to="[service:orders]", paths="[legacy]", effective_to="2027-03-31")
    build(bank.root, out=folder / "site")
    return folder


@pytest.fixture
def check(scanned, monkeypatch):
    monkeypatch.chdir(scanned / "repo")
    return lambda *more: run(
        "check", "--site", "../site", "--repo", "acme/orders", "--sarif", "../reports", *more, code=1
    )


def findings(check, record, day="2027-03-31"):
    rows = json.loads(check("--format", "json", "--as-of", day).stdout)
    return {(row["check"], row["result"], row["file"], row["line"]) for row in rows if row["record"] == id_of(record)}


def test_each_scanners_finding_is_a_breach_unless_an_exception_covers_its_file(check):
    assert findings(check, "hashes") == {
        ("ruff:S324", "breach", ODD_NAME, 3),
        ("bandit:B324", "breach", ODD_NAME, 3),
        ("ruff:S324", "relieved", "legacy/hash.py", 3),
        ("bandit:B324", "relieved", "legacy/hash.py", 3),
    }
    assert findings(check, "pins") == {("zizmor:unpinned-uses", "breach", WORKFLOW, 6)}


def test_the_day_after_the_exception_ends_its_findings_are_breaches(check):
    assert findings(check, "hashes", "2027-04-01") == {
        (name, "breach", file, 3) for name in ("ruff:S324", "bandit:B324") for file in (ODD_NAME, "legacy/hash.py")
    }


@pytest.mark.parametrize("output", ["text", "json", "github", "sarif", "gitlab"])
def test_a_password_that_bandit_quotes_is_never_printed(check, scanned, monkeypatch, tmp_path, output):
    assert f"password: '{PASSWORD}'" in (scanned / "reports/bandit.sarif").read_text(encoding="utf-8")
    summary = write(tmp_path / "summary", "")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    printed = check("--format", output).output + summary.read_text(encoding="utf-8")
    assert "Possible hardcoded password" in printed and "login/settings.py" in printed
    assert PASSWORD not in printed


def test_a_file_that_bandit_cannot_parse_is_not_checked(check):
    assert findings(check, "unparsed") == {("bandit:B324", "not_checked", "broken/half.py", None)}
