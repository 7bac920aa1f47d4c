import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from bankbook.system import git, pandoc
from bankbook.system.observing import Evidence, observing
from support.banks import write
from support.running import needs_symlinks


def evidence_of(work):
    with observing() as observer, suppress(OSError, pandoc.PandocError):
        work()
    return observer.evidence()


@pytest.mark.parametrize(
    ("work", "changed"),
    [
        (lambda: Path("folder/file").read_bytes(), "folder/file"),
        (lambda: Path("folder/new").read_bytes(), "folder/new"),
        (lambda: Path("folder/new").exists(), "folder/new"),
        (lambda: Path("folder/new").is_dir(), "folder/new/file"),
        (lambda: os.path.lexists("folder/new"), "folder/new"),
        (lambda: list(Path("folder").iterdir()), "folder/new"),
        (lambda: list(Path().glob("f*/*.md")), "folder/new.md"),
    ],
)
def test_evidence_holds_until_what_was_asked_about_changes(work, changed):
    write("folder/file", "one")
    write("other/file", "one")
    evidence = evidence_of(work)
    write("other/file", "two")
    assert evidence.holds()
    write(changed, "two")
    assert not evidence.holds()


@needs_symlinks
def test_a_broken_link_is_not_nothing():
    evidence = evidence_of(lambda: os.path.lexists("link"))
    Path("link").symlink_to("nowhere")
    assert not evidence.holds()


def edit_after_reading():
    Path("file").read_bytes()
    Path("file").write_text("two")


def open_a_database():
    with closing(sqlite3.connect(":memory:")):
        pass


@pytest.mark.parametrize(
    "work",
    [edit_after_reading, open_a_database, lambda: git.ask(Path(), "log")],
)
def test_work_that_cant_be_followed_gives_no_evidence(work):
    write("file", "one")
    assert evidence_of(work) is None


def test_a_failure_of_pandoc_gives_no_evidence(monkeypatch):
    def fail(arguments, document):
        raise pandoc.PandocError("it took too long")

    monkeypatch.setattr(pandoc, "run", fail)
    assert evidence_of(lambda: pandoc.run([], b"")) is None


def test_the_wrapped_functions_are_put_back():
    before = os.stat, os.path.lexists, git.origin
    with pytest.raises(KeyError), observing():
        raise KeyError
    assert (os.stat, os.path.lexists, git.origin) == before


def test_a_question_of_an_unknown_kind_never_holds():
    assert not Evidence([("run", "anything")], "").holds()
