"""Every kind of file goes through the one decoder, and its warning reaches the user."""

import json
from pathlib import Path

import pytest

from bankbook.model.source import Source
from bankbook.outputs.portal.own_files import Report, read_text, scrubbed_copy
from bankbook.sources.memory.basic_memory import ignore_test
from bankbook.sources.memory.intake import read_store
from bankbook.sources.snapshot import read_snapshot
from bankbook.system.files import UnreadableError
from bankbook.system.workers import Workers
from support.banks import CONFIG, write

WORDS = "Le café est fermé"
SPAN = "Kept <private>CANARY</private> and more words"
codecs = pytest.mark.parametrize("codec", ["cp1252", "utf-16"])


@codecs
def test_a_banks_settings(bank, codec):
    write("memory-bank.yaml", CONFIG.format(name=WORDS).encode(codec))
    assert (bank.findings(), bank.load().catalog.sources.keys()) == ([("warning", "encoding")], {WORDS})


@codecs
def test_a_snapshot_and_its_exclude_file(codec):
    lines = [
        {"bankbook_snapshot": 1, "system": "a"},
        *({"id": f"m-{c * 12}", "kind": "a", "title": WORDS} for c in "ab"),
    ]
    path = write("a.jsonl", "\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode(codec))
    write("a.exclude", f"m-{'b' * 12} # {WORDS}\r\n".encode(codec))
    reading = read_snapshot(path, Source("a", "snapshot"), Workers())
    assert [memory.title for memory in reading.memories] == [WORDS]
    assert [(one.file, one.rule) for one in reading.findings] == [("a.jsonl", "encoding"), ("a.exclude", "encoding")]


@codecs
def test_a_store_and_a_note(codec):
    write("mem0.json", f'[{{"id": "1", "memory": "{WORDS}"}}]'.encode(codec))
    write("memory/MEMORY.md", "")
    write("memory/a.md", f"# {WORDS}\n\nText.".encode(codec))
    for store in ("mem0.json", "memory"):
        intake = read_store(Path(store).resolve())
        assert [memory.title for memory in intake.memories] == [WORDS]
        assert ["it is not UTF-8" in warning for warning in intake.warnings] == [True]


def test_a_guessed_pattern_never_ignores_less():
    write(".gitignore", "privé/\n".encode("cp1252"))
    with pytest.raises(UnreadableError, match="its encoding is a guess"):
        ignore_test(Path.cwd())


@codecs
def test_a_hand_written_page(codec):
    assert read_text(write("a.md", WORDS.encode(codec)), report := Report()) == WORDS
    assert [one.rule for one in report.findings] == ["encoding"]


@pytest.mark.parametrize("codec", ["utf-8", "cp1252", "shift_jis", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_static_file_is_scrubbed(codec):
    assert scrubbed_copy(write("a.txt", f"{SPAN} §".encode(codec)), Report()).startswith(b"Kept  and more")


@pytest.mark.parametrize(
    "data",
    [SPAN.encode("utf-16")[:-1], f"{SPAN}\0".encode(), f"\ufeff{SPAN}".encode() + b"\xe9 ", b"\1\0" + SPAN.encode()],
)
def test_a_damaged_static_file_that_holds_something_private_stops_the_build(data):
    with pytest.raises(UnreadableError, match="it holds something private"):
        scrubbed_copy(write("a.txt", data), Report())


def test_an_image_keeps_its_bytes():
    data = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08 /Users/ana/Desktop/a.png"
    assert scrubbed_copy(write("a.png", data), Report()) == data


@pytest.mark.parametrize("gap", ["\n", "\t", "\u00a0"])
def test_a_title_in_an_edited_snapshot_stays_on_one_line(gap):
    line = json.dumps({"id": "m-aaaaaaaaaaaa", "kind": "a", "title": f"One{gap}two"}, ensure_ascii=False)
    path = write("a.jsonl", f'{{"bankbook_snapshot": 1, "system": "a"}}\n{line}')
    assert [memory.title for memory in read_snapshot(path, Source("a", "snapshot"), Workers()).memories] == ["One two"]
