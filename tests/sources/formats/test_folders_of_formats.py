import os
import shutil
import sys
from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.model import limits
from bankbook.settings.project import find_project
from bankbook.system.workers import Workers
from support.banks import configure, write
from support.caching import DAMAGE
from support.documents import OPENINGS, corpus_of, entries_of, save, text_run, word_document
from support.running import build, commit, files_holding, needs_bash, run, tree

MARKDOWN = "# Use a queue\n\nStatus: Accepted\n\n## Decision\n\nUse one.\n"


@pytest.fixture
def no_pandoc(tmp_path, monkeypatch):
    """Gives the only folder on the PATH, where a test may put a stand-in for pandoc."""
    (tools := tmp_path / "tools").mkdir()
    if sys.platform != "win32":
        (tools / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tools))
    return tools


def stand_in(tools, version, script=""):
    write(tools / "pandoc", f'#!/bin/sh\n[ "$1" = --version ] && echo pandoc {version} && exit\n{script}\n').chmod(
        0o755
    )


@pytest.mark.parametrize("converter", ["pandoc", "no_pandoc"])
def test_a_markdown_folder_builds_strictly_whatever_lies_beside_it(converter, request):
    request.getfixturevalue(converter)
    write("adr/0003-x.md", MARKDOWN)
    for name in ("README.adoc", "template.adoc", "0003-x.adoc", "0003-first-try.adoc", "export/0003-x.adoc"):
        write(f"adr/{name}", OPENINGS[".adoc"] + "include::gone.adoc[]\n")
    write("adr/index.rst", "ADRs\n====\n\n.. toctree::\n\n   0003-x\n")
    write("adr/notes.rst", "Notes\n=====\n\nOverview\n--------\n\n.. include:: gone.rst\n")
    write("adr/0003-x-slides.adoc", "= Slides\n\n== Context\n\nimage::gone.png[]\n")
    write("adr/2024-01-05-minutes.adoc", "= Minutes\n\nWe met.\n")
    write("adr/broken.rst", b"\x89PNG\r\n\x1a\n\0")
    write("adr/huge.rst", b"a\n" * limits.FILE_BYTES)
    save(word_document(), "adr/0003-x.docx")
    save(word_document(), "adr/0004-y.docx")
    corpus = corpus_of(default_status="accepted")
    assert (list(entries_of(corpus)), corpus.findings, len(corpus.skipped)) == (["0003-x.md"], [], 13)
    run("validate", "--strict")


def test_an_adr_among_markdown_is_read_and_its_blemishes_stop_nothing(pandoc):
    write("adr/0001-old.md", MARKDOWN)
    write("adr/0002-new.adoc", "= New\n:status: accepted\n:date: soon\n:supersedes: ADR-1\n\nimage::gone.png[]\n")
    said = run("validate", "adr", "--strict").output
    assert "gone.png" in said and "soon" in said
    assert entries_of(corpus_of())["0001-old.md"].record.status == "superseded"


def test_without_pandoc_one_message_names_the_files_and_the_cure(no_pandoc):
    write("adr/0001-a.adoc", OPENINGS[".adoc"])
    write("adr/0002-b.rst", OPENINGS[".rst"])
    (message,) = [line for line in run("validate", "adr", code=1).output.splitlines() if "install" in line]
    assert "adr/0001-a.adoc, adr/0002-b.rst" in message and "pandoc is not installed" in message


@pytest.mark.parametrize("suffix", [".rst", ".docx"])
def test_without_pandoc_a_successor_brings_nothing_back(no_pandoc, suffix):
    write("adr/0001-old.md", MARKDOWN)
    write("adr/0002-other.md", MARKDOWN)
    if suffix == ".rst":
        write("adr/0003-new.rst", "New\n===\n\n:Status: Accepted\n:Supersedes: ADR-1\n")
    else:
        save(word_document(f"<w:p>{text_run('Supersedes ADR-1')}</w:p>"), "adr/0003-new.docx")
    assert [one.record.status for one in corpus_of(word_files=True).entries.values()] == [None, "accepted"]


@needs_bash
@pytest.mark.parametrize(
    ("version", "script", "said"),
    [
        ("3.1.11", "", "pandoc 3.1.11 is too old, so 1 file can't be read (adr/0001-a.adoc)"),
        ("3.12", "echo zebra >&2; exit 64", "pandoc can't read it (exit code 64)"),
        ("3.12", "exec /bin/sleep 600", "pandoc took over 2 seconds"),
    ],
)
def test_a_converter_that_fails_is_reported(no_pandoc, monkeypatch, version, script, said):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 2)
    stand_in(no_pandoc, version, script)
    write("adr/0001-a.adoc", OPENINGS[".adoc"])
    output = run("validate", "adr", code=1).output
    assert said in output and "zebra" not in output


@needs_bash
def test_the_cache_spares_pandoc_and_changes_nothing_else(pandoc, request):
    real, cache = shutil.which("pandoc"), Path(os.environ["BANKBOOK_CACHE"])
    tools = request.getfixturevalue("no_pandoc")

    def read(version="3.12"):
        stand_in(tools, version, f'echo "$@" >> "{tools}/calls"; exec "{real}" "$@"')
        words = entries_of(corpus_of())["0001-a.adoc"].body.markdown.removeprefix("## Decision\n\n")
        calls = (tools / "calls").read_text().splitlines()
        assert all("--sandbox" in call for call in calls)
        return words, len(calls)

    write("adr/0001-a.adoc", OPENINGS[".adoc"] + "Use one.")
    assert [read(), read()] == [("Use one.", 1), ("Use one.", 1)]
    DAMAGE["values cut off"]()
    assert [read(), read(), read("3.13")] == [("Use one.", 2), ("Use one.", 2), ("Use one.", 3)]
    write("adr/0001-a.adoc", OPENINGS[".adoc"] + "Use two.")
    assert read() == ("Use two.", 4)
    shutil.rmtree(cache)
    cache.write_text("not a folder")
    assert read() == ("Use two.", 5)


def test_warm_and_cold_builds_give_the_same_bytes(pandoc, monkeypatch):
    write("adr/0001-a.adoc", OPENINGS[".adoc"] + "Use one.")
    write("adr/0002-b.md", "# B\n\nStatus: accepted\n\nSee [A](0001-a.adoc).")
    configure(sources=["adr"])
    cold = tree(build(out="cold"))
    run("query", "--text", "one")  # which fills the rest of the cache
    monkeypatch.setattr("bankbook.system.pandoc.run", None)
    assert tree(build(out="warm")) == cold


def test_a_server_that_remembers_sees_a_change_in_a_referred_title(pandoc):
    write("adr/0002-b.adoc", OPENINGS[".adoc"] + "See xref:0001-a.adoc[].")
    workers = Workers()
    for title in ("First", "Second"):
        write("adr/0001-a.adoc", f"= {title}\n:status: accepted\n")
        assert f">{title}</a>" in entries_of(load(find_project([Path("adr")]), workers))["0002-b.adoc"].body.html


def test_a_reference_doesnt_publish_the_title_of_a_withheld_record(pandoc):
    write("adr/0001-a.adoc", "= Buy the zebra farm\n:status: accepted\n")
    write(
        "adr/0002-b.adoc", OPENINGS[".adoc"] + "As xref:0001-a.adoc[] says, use one.\n\n== After xref:0001-a.adoc[]\n"
    )
    configure(sources=["adr"], withhold=["0001-a.adoc"])
    assert not files_holding("zebra", build())


def test_diff_sees_converted_documents(pandoc):
    write("adr/0001-a.rst", OPENINGS[".rst"].replace("Accepted", "Proposed"))
    configure(sources=["adr"])
    base = commit()
    assert "Use a queue" not in run("diff", base).stdout
    write("adr/0001-a.rst", OPENINGS[".rst"])
    assert "Use a queue" in run("diff", base).stdout


@pytest.mark.parametrize("suffix", [*OPENINGS, ".docx"])
def test_promotion_gives_markdown_and_leaves_the_original_alone(pandoc, bank, suffix):
    if suffix == ".docx":
        original = save(word_document())
    else:
        original = write(f"adr/0001-queue{suffix}", OPENINGS[suffix] + "Use one.\n")
    before = original.read_bytes()
    configure(sources=[".", {"path": "adr", "word_files": True}])
    run("promote", original)
    (proposal,) = Path("_memory").rglob("*queue*.md")
    assert "## Decision\n\nUse one." in proposal.read_text(encoding="utf-8")
    assert original.read_bytes() == before
