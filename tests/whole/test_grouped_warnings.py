"""A command that prints warnings in passing gives a few of each rule, and names the command that lists them all."""

import logging
import shlex

import pytest
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from bankbook.preview.rebuilding import Preview
from bankbook.sources.kind import RawStores
from support.banks import DECISION_BODY, Bank, configure, write
from support.running import run

COUNT = "warning broken-link: 5 in all; `bankbook validate` lists them all"


def add_broken_links(bank, count):
    for number in range(count):
        bank.add(f"linked{number}", body=f"{DECISION_BODY}\n[gone](gone{number}.md)")


def lines_of(rule, text):
    return [line for line in text.splitlines() if f" {rule}: " in line]


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--strict",), 1)])
def test_a_build_gives_three_warnings_of_each_rule_and_counts_a_rule_that_has_more(bank, flags, code):
    add_broken_links(bank, 5)
    for number in range(3):
        bank.add(f"bare{number}", body="No sections.")
    every, said = run("validate").stdout, run("build", *flags, code=code).stderr
    assert len(lines_of("broken-link", every)) == 5
    assert lines_of("broken-link", said) == [*lines_of("broken-link", every)[:3], COUNT]
    assert len(lines_of("body-sections", every)) == 3
    assert lines_of("body-sections", said) == lines_of("body-sections", every)


@pytest.mark.parametrize("command", ["build", "query", "doctor"])
def test_every_error_is_printed(bank, command):
    add_broken_links(bank, 5)
    for number in range(5):
        bank.add(f"bad{number}", status="maybe")
    errors = [line for line in run("validate", code=1).stdout.splitlines() if ": error " in line]
    assert len(errors) == 5
    assert run(command, code=1).stderr.splitlines()[3:-1] == [COUNT, *errors]


def test_the_command_that_is_named_has_the_paths_and_lists_them_all():
    add_broken_links(Bank("our bank"), 5)
    command = run("build", "our bank", "--strict", code=1).stderr.split("`")[1]
    assert command == "bankbook validate 'our bank'"
    assert len(lines_of("broken-link", run(*shlex.split(command)[1:]).stdout)) == 5


def test_a_preview_groups_them_in_the_terminal_and_keeps_them_all_for_the_page(bank, tmp_path):
    add_broken_links(bank, 5)
    said = []
    preview = Preview((), tmp_path / "scratch", RawStores.PREVIEW_RAW_TEXT, said.append)
    preview.refresh("http://127.0.0.1:8000/")
    assert len(preview.showing.notice.warnings) == 5
    bank.add("bad", status="maybe")
    preview.refresh("http://127.0.0.1:8000/")
    count = COUNT.replace("validate", "validate --allow-raw-text")
    assert [lines_of("broken-link", text)[3:] for text in said] == [[count], [count]]


def test_the_plugin_groups_them_and_a_strict_build_still_fails(bank, caplog):
    add_broken_links(bank, 5)
    write("docs/.gitkeep", "")
    configure()
    with caplog.at_level(logging.WARNING):
        mkdocs_build(load_config("mkdocs.yml"))
        with pytest.raises(Abort):
            mkdocs_build(load_config("mkdocs.yml", strict=True))
    assert len(lines_of("broken-link", caplog.text)) == 8
    assert caplog.text.count(COUNT) == 2


def test_nothing_is_left_out_under_settings_that_validate_would_not_read(bank, caplog):
    add_broken_links(bank, 5)
    write("docs/.gitkeep", "")
    configure().rename("other.yml")
    with pytest.raises(Abort):
        mkdocs_build(load_config("other.yml", strict=True))
    assert caplog.text.count("there is no such file") == 5


def test_a_note_on_each_of_many_files_is_cut_short_and_other_notes_stay(pandoc):
    write("adr/0001-a.md", "# A\n\nStatus: accepted")
    for number in range(2, 17):
        write(f"adr/{number:04}-b.rst", f"B{number}\n====\n\n:Status: accepted\n:Date: soon {number}\n\nText.\n")
    write("adr/0020-c.rst", "C\n====\n\n:Status: accepted\n\nSee :doc:`gone`.\n")
    every, said = run("validate", "adr").stderr, run("build", "adr").stderr
    assert (every.count("“soon"), said.count("“soon")) == (15, 12)
    assert "  and 3 more like that; `bankbook validate adr` lists them all" in said
    assert "adr/0020-c.rst: there is no file" in said
