"""fmt and connect edit a user's files, so they must never write back text that was read by a guess."""

import pytest

from support.banks import write
from support.running import run

RECORD = "---\nstatus: Accepted\ntitle: {title}\ndate: 2026/01/02\n---\n\n{title}\n"
GUESSED = [("データベースの表示", "shift_jis"), ("It’s £5 – café", "cp1252"), ("Выбор базы данных", "cp1251")]
CONNECT = ("connect", "--site", "https://acme.example/bank", "--write")
newlines = pytest.mark.parametrize("newline", ["\n", "\r\n"])


@newlines
@pytest.mark.parametrize(("title", "codec"), GUESSED)
def test_fmt_tidies_the_ascii_lines_and_keeps_the_other_bytes(bank, title, codec, newline):
    path = bank.raw("a.md", RECORD.format(title=title).replace("\n", newline).encode(codec))
    run("fmt")
    tidy = f"title: {title}\nstatus: accepted\ndate: 2026-01-02\n---\n\n{title}\n"
    assert path.read_bytes().endswith(tidy.replace("\n", newline).encode(codec))
    run("fmt", "--check")


@pytest.mark.parametrize(("title", "codec"), [*GUESSED, ("Cafe", "utf-16-le"), ("Café", "utf-16-be")])
def test_fmt_refuses_to_rewrite_a_guessed_line(bank, title, codec):
    data = RECORD.replace("title: ", "Title:   ").format(title=title).encode(codec)
    path = bank.raw("a.md", data)
    assert "a.md:1: error fmt: it is left as it is, since its encoding is a guess (" in run("fmt", code=1).stderr
    assert path.read_bytes() == data


@newlines
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_no_guess(bank, codec, newline):
    text = "\ufeff" + RECORD.replace("title: ", "Title:   ").format(title="表示 é").replace("\n", newline)
    path, agents = bank.raw("a.md", text.encode(codec)), write("AGENTS.md", text.encode(codec))
    run("fmt")
    run(*CONNECT)
    tidied = path.read_bytes().decode(codec)
    assert tidied.startswith(f"\ufeff---{newline}schema: 1") and f"{newline}title: 表示 é{newline}" in tidied
    assert agents.read_bytes().decode(codec).startswith(f"{text}{newline}<!-- bankbook:connect:begin -->{newline}")


@newlines
@pytest.mark.parametrize(("title", "codec"), GUESSED)
def test_connect_adds_only_ascii(title, codec, newline):
    data = f"# {title}{newline}".encode(codec)
    path = write("AGENTS.md", data)
    run(*CONNECT)
    once = path.read_bytes()
    run(*CONNECT)
    assert once.startswith(data) and once[len(data) :].isascii() and path.read_bytes() == once


def test_connect_refuses_utf_16_without_a_mark():
    path = write("AGENTS.md", data := "# Notes for agents\n".encode("utf-16-le"))
    assert "AGENTS.md: it is left as it is, since its encoding is a guess (UTF-16-LE)" in run(*CONNECT, code=1).stderr
    assert path.read_bytes() == data
