"""What a language's file must be like, so that a mistake in one is not passed over in silence."""

import re
import tomllib
from pathlib import Path

import pytest

from bankbook.text import languages
from bankbook.text.languages import meanings, phrases, whole_words
from bankbook.text.words import fold, words_only

FILES = {
    file.stem: tomllib.loads(file.read_text(encoding="utf-8"))
    for file in Path(languages.__file__).parent.glob("*.toml")
}
WITH_MEANINGS = (
    *("status", "status_alone", "labels", "policy_labels", "types", "months", "markings"),
    *("register_headings", "register_loose_headings", "register_status"),
)


def keys_of(language):
    return {f"{name}.{key}" for name, table in FILES[language].items() if name != "forms" for key in table}


@pytest.mark.parametrize("language", sorted(FILES.keys() - {"en"}))
def test_a_language_has_only_keys_that_english_lists(language):
    assert keys_of(language) - keys_of("en") == set()


def test_every_phrase_is_written_as_text_is_compared():
    assert [phrase for phrase in phrases(*keys_of("en")) if phrase != words_only(fold(phrase))] == []


@pytest.mark.parametrize("table", WITH_MEANINGS)
def test_no_phrase_has_two_meanings(table):
    meaning = meanings(table)
    assert [one for key in FILES["en"][table] for one in phrases(f"{table}.{key}") if meaning[one] != key] == []


def test_a_starred_word_takes_the_forms_of_its_own_language():
    assert phrases("status.accepted") & {"承認", "承認済み", "已承認", "已批准", "批准済み"} == {
        "承認",
        "承認済み",
        "已批准",
    }


def test_the_longest_whole_phrase_is_found():
    pattern = whole_words(["in", "in review", "i", "review"])
    assert re.findall(pattern, "in reviews, in review, _i_ begin") == ["in", "in review", "i"]
