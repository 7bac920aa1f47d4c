import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bankbook.markup.decoding import NotTextError, decode
from bankbook.text.printable import printable

RECORD = "---\ntitle: {}\nstatus: accepted\ndate: 2026-01-02\n---\n\nWe use a queue for orders.\n"
# Each looks like another encoding, or like no text at all.
LOOKALIKES = [
    *("BM", "MZ", "GIF8", "%PDF-", "~{<:Ky2;S{#,~}", "+AGEAYgBj-", "+/v8", "\x1b[31m", "\x1b(B", "\x1b$B", "\x07"),
    *(f'<meta charset="{name}">' for name in ("windows-1252", "shift_jis", "utf-16", "cp037")),
    *('<?xml version="1.0" encoding="UTF-16"?>', "# coding: cp932\n", "\\", "~", "@", "é", "日本", "😀", "\ufeff"),
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(LOOKALIKES) | st.text(st.characters(codec="utf-8", exclude_characters="\0"))))
def test_valid_utf_8_is_never_misread(pieces):
    text = "".join(pieces)
    decoded = decode(text.encode())
    assert (decoded.text, decoded.encoding, decoded.problems) == (printable(text), "UTF-8", [])


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_the_whole_of_a_long_file_counts(codec):
    text = "Plain words.\n" * 50_000 + "Le café est fermé.\n"
    assert decode(text.encode(codec)).text == text


@pytest.mark.parametrize(
    ("title", "codec", "name", "is_guess"),
    [
        ("It’s £5 – café", "cp1252", "Windows-1252", True),
        ("Выбор базы данных", "cp1251", "Windows-1251", True),
        ("データベースの選択", "shift_jis", "CP932", True),
        ("Café", "utf-16", "UTF-16", False),
        ("Café", "utf-32", "UTF-32", False),
        ("Cafe", "utf-16-le", "UTF-16-LE", True),
        ("Café", "utf-16-be", "UTF-16-BE", True),
    ],
)
def test_another_encoding_is_read_and_named(title, codec, name, is_guess):
    decoded = decode(RECORD.format(title).encode(codec))
    assert (decoded.text, decoded.codec is None) == (RECORD.format(title), is_guess)
    assert [(one.rule, f"read as {name};" in one.message) for one in decoded.problems] == [("encoding", True)]


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"Words and a \0 in them", "Cut".encode("utf-16")[:-1]]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(NotTextError):
        decode(data)
