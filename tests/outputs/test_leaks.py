"""A large file is searched piece by piece, and a secret is found wherever the cut falls."""

from pathlib import Path

import pytest

from bankbook.model.secret import Secret, SecretKind
from bankbook.outputs import leaks
from bankbook.system.archive import zipped
from support.banks import write

WORDS = "The northern depot closes in March"
SECRET = Secret(kind=SecretKind.PRIVATE_SPAN, text=WORDS, file="a.md", line=1)
MARKED_UP = f'The northern <a href="{"x" * 400}">depot</a> closes in <b>March</b>'


def files_found(own_wording=()):
    return {leak.file for leak in leaks.find_leaks(Path("site"), [SECRET], lambda: own_wording)}


@pytest.mark.parametrize("suffix", ["html", "docx"])
def test_a_secret_across_a_cut(suffix, monkeypatch):
    monkeypatch.setattr(leaks, "_BYTES_AT_ONCE", 3000)
    names = set()
    for start in range(6000 - len(MARKED_UP), 6001, 7):
        data = f"{' ' * start}{MARKED_UP}{' ' * 4000}".encode()
        names.add(write(f"site/{start}.{suffix}", data if suffix == "html" else zipped({"document.xml": data})).name)
    write(f"site/clean.{suffix}", "The northern depot" + " and so on" * 1000 + " closes in March")
    assert files_found() == names


@pytest.mark.parametrize(
    ("last_texts", "found"),
    [
        (["THE NORTHERN DEPOT, closes in March."], set()),
        (["In March the northern depot closes"], {"a.txt"}),
        (["The northern depot", "closes in March"], {"a.txt"}),
    ],
)
def test_only_the_same_words_in_one_published_text_excuse_it(last_texts, found):
    write("site/a.txt", WORDS)
    assert files_found(["Something else"] * 105 + last_texts) == found
