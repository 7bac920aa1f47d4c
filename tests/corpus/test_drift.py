import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.health import examine_edition
from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.banks import DAY, Bank, configure, write
from support.running import build, commit, program, run, run_json, shared

POLICY = """---
id: STD-7
title: Use TLS
status: accepted
---

TLS 1.2 is the minimum, on every port.

- Rotate keys yearly.
- Pin no certificate.
"""
ORIGINAL = Path("std/tls.md")
SOURCES = ["bank", {"path": "std", "type": "PolicyRule", "repo": "acme/std", "facets": []}]


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def drift():
    found = json.loads(run("doctor", "--format", "json").stdout)
    return {one["rule"]: one["message"] for one in found if one["rule"].startswith("original-")}


def promoted(*, has_hash=True, in_git=False):
    Bank("bank").add("words", "Context")
    write(ORIGINAL, POLICY)
    write("std/logs.md", "---\nstatus: accepted\n---\n# Log JSON\n\nLogs must be JSON.")
    configure(sources=SOURCES)
    if in_git:
        commit()
    copy = Path(run("promote", ORIGINAL).stdout.strip())
    run("accept", copy.stem[-10:])
    if not has_hash:
        write(copy, re.sub("promoted_hash: .*\n", "", copy.read_text()))
    if in_git:
        commit()
    return copy


def test_a_policy_keeps_its_type_and_aliases_and_its_file():
    copy = promoted()
    assert (copy.parent.name, ORIGINAL.read_text()) == ("policy-rules", POLICY)
    assert "\naliases: [STD-7]\n" in copy.read_text()
    run("validate", "--strict")
    run("fmt", "--check")
    assert run_json("show", copy.stem[-10:])["applies_to"] == []
    assert "shared-alias" not in run("doctor").stdout


@pytest.mark.parametrize("has_hash", [True, False])
@pytest.mark.parametrize("in_git", [True, False])
def test_what_counts_as_a_change(has_hash, in_git):
    copy = promoted(has_hash=has_hash, in_git=in_git)
    edit(ORIGINAL, "status: accepted", "status: accepted\npromoted_to: acme:0123456789")
    edit(ORIGINAL, "minimum, on", "**minimum**,\non")
    edit(ORIGINAL, "\n", "\r\n")
    edit(copy, "- Pin no certificate.", "- Pin no certificate.\n\n## Why\n\nOld versions are broken.")
    assert drift() == {}
    edit(ORIGINAL, "1.2", "1.3")
    assert list(drift()) == ["original-changed"]
    assert "had changed" in run("confirm", copy.stem[-10:]).stderr
    assert drift() == {}
    edit(ORIGINAL, "status: accepted", "status: deprecated")
    assert list(drift()) == ["original-changed"]


@pytest.mark.parametrize(("has_hash", "in_git"), [(True, False), (False, True)])
def test_a_fingerprint_or_git_tells_which_side_changed(has_hash, in_git):
    copy = promoted(has_hash=has_hash, in_git=in_git)
    edit(copy, "1.2", "1.3")
    assert drift() == {}
    edit(ORIGINAL, "- Rotate keys yearly.\n", "")
    assert list(drift()) == ["original-changed"]


def test_with_neither_the_doubt_is_stated():
    edit(promoted(has_hash=False), "1.2", "1.3")
    assert "unless it is this copy that was reworded" in drift()["original-changed"]


@pytest.mark.parametrize("has_hash", [True, False])
def test_an_original_that_moved_or_is_gone(has_hash):
    copy = promoted(has_hash=has_hash)
    moved = ORIGINAL.rename("std/transport.md")
    assert list(drift()) == ["original-moved"]
    assert drift()["original-moved"].endswith("set promoted_from to acme/std:transport.md")
    edit(moved, "1.2", "1.3")
    assert drift().keys() == {"original-moved", "original-changed"}
    moved.unlink()
    assert "moved or is gone" in drift()["original-moved"]
    run("deprecate", copy.stem[-10:])
    assert drift() == {}


def test_a_stamp_finds_an_original_that_was_rewritten_and_moved():
    copy = promoted()
    ORIGINAL.unlink()
    write("std/new.md", f"---\nstatus: accepted\npromoted_to: acme:{copy.stem[-10:]}\n---\n# Encrypt\n\nAlways.")
    assert drift()["original-moved"].endswith("acme/std:new.md")


@pytest.mark.parametrize("suffix", [".adoc", ".rst", ".docx"])
def test_a_document_in_another_format_is_promoted_and_left_as_it_is(suffix):
    Bank("bank").add("words", "Context")
    markdown = "---\ntitle: Use TLS\n---\n\nStatus: accepted\n\n## Rule\n\nServices must use TLS 1.2."
    file = write(f"std/POL-7-tls{suffix}", "")

    def save(text):
        subprocess.run([program("pandoc"), "-s", "-o", file], input=text.encode(), check=True)

    save(markdown)
    configure(sources=["bank"])
    assert "Services must use TLS 1.2." in run("promote", file, "--type", "PolicyRule", "--dry-run").stdout
    configure(sources=["bank", SOURCES[1] | {"word_files": True}], require={"PolicyRule": {"keys": ["owners"]}})
    before = file.read_bytes()
    copy = Path(run("promote", file, "--owner", "team:web").stdout.strip())
    run("accept", copy.stem[-10:])
    assert (file.read_bytes(), copy.parent.name, drift()) == (before, "policy-rules", {})
    save(markdown.replace("1.2", "1.3"))
    assert list(drift()) == ["original-changed"]


def test_an_original_that_is_not_read_is_not_called_gone():
    promoted()
    for sources in (["bank"], ["bank", SOURCES[1] | {"exclude": ["tls.md"]}]):
        configure(sources=sources)
        assert drift() == {}


@pytest.mark.parametrize(("hidden", "count"), [(None, 1), ("original", 0), ("copy", 0)])
def test_only_drift_between_published_records_is_published(hidden, count):
    files = {"copy": promoted(), "original": ORIGINAL.rename("std/secret-plan.md")}
    configure(sources=SOURCES, withhold=[files[hidden].as_posix()] if hidden else [])
    corpus = load(find_project()).checked()
    assert sum("secret-plan" in one.message for one in examine_edition(corpus, edition_of(corpus, DAY))) == count


@pytest.mark.parametrize(
    ("case", "rules"),
    [
        ("drift", ["original-changed"]),
        ("facet-typo", ["binds-no-repo"]),
        ("empty-rule", ["exception-never-ends", "only-template", "only-template", "org-wide-exception"]),
    ],
)
def test_the_outside_cases(monkeypatch, case, rules):
    monkeypatch.chdir(shutil.copytree(shared(f"cases/faults/{case}"), case))
    assert sorted(one["rule"] for one in json.loads(run("doctor", "--as-of", DAY, "--format", "json").stdout)) == rules


def test_every_output_warns_of_a_changed_original():
    copy_id = promoted().stem[-10:]
    edit(ORIGINAL, "TLS 1.2", "TLS 1.3")
    reply = run("applies", "--repo", "acme/orders", "--task", "tls", "--format", "json").stdout
    assert "already_tried" not in json.loads(reply)
    site = build()
    rules = run("connect", "--rules", "--repo", "acme/orders", "--for", "agents").stdout
    page, digest = (site / "records" / copy_id / "index.html").read_text(), (site / "digest/digest.txt").read_text()
    for output in (reply, rules, page, digest, run("show", copy_id).stdout):
        assert "its original has changed" in output and "TLS 1.3" in output
    run("confirm", copy_id)
    assert "Caution" not in run("show", copy_id).stdout


def test_the_warning_quotes_no_withheld_original():
    copy_id = promoted().stem[-10:]
    edit(ORIGINAL, "TLS 1.2", "TLS 1.3")
    configure(sources=SOURCES, withhold=["std/tls.md"])
    said = run("show", copy_id).stdout
    assert "its original has changed" in said and "1.3" not in said


def test_a_moved_original_does_not_bind_beside_its_copy():
    promoted()
    ORIGINAL.rename("std/transport.md")
    assert [one["source"] for one in run_json("query", "title=Use TLS")] == ["acme"]
    assert "set promoted_from to acme/std:transport.md" in run("validate", "--strict", code=1).output


@pytest.mark.parametrize(("repo", "sources"), [(None, ["acme"]), ("other/team", ["acme", "std"])])
def test_an_original_whose_checkout_has_no_remote_is_still_replaced(repo, sources):
    promoted(in_git=True)
    configure(sources=["bank", SOURCES[1] | {"repo": repo}])
    assert sorted(one["source"] for one in run_json("query", "title=Use TLS")) == sources
    run("validate", "--strict")
