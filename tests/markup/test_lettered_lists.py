import pytest

from bankbook.markup.outline import parse_body
from bankbook.markup.render import render_clauses
from bankbook.model.body import Body
from bankbook.model.stored_clauses import StoredClauses
from bankbook.outputs.digest.plain import line_of
from bankbook.outputs.digest.word import paragraph_of
from bankbook.text.list_markers import STYLES, ListMarker, read_marker


def clauses_of(markdown):
    return render_clauses(Body(parse_body(markdown).packed_html))


def lines(markdown):
    return [line_of(block) for block in clauses_of(markdown)]


LISTS = {
    "one marker repeated": (
        "a. One\n\n    i. Two\nwrapped\n\n    i. Three\n\n        1. Four\n\n            a. Five\n\na. Six",
        ["a. One", "  i. Two wrapped", "  ii. Three", "    1. Four", "      a. Five", "b. Six"],
    ),
    "under numbers": ("3. Staff:\n   (a) one\n   (b) two\n4. Next", ["3. Staff:", "  (a) one", "  (b) two", "4. Next"]),
    "nested without indents": (
        "(a) one\n(b) two:\n(i) three\n(ii) four\n(c) five",
        ["(a) one", "(b) two:", "  (i) three", "  (ii) four", "(c) five"],
    ),
    "i after h": ("g) one\nh) two\ni) three\nj) four", ["g) one", "h) two", "i) three", "j) four"]),
    "v after iv": ("iv. one\nv. two\nvi. three", ["iv. one", "v. two", "vi. three"]),
    "an outline": ("I. One\n\n\tA. Two\n\tB. Three\n\nII. Four", ["I. One", "  A. Two", "  B. Three", "II. Four"]),
    "pasted from Word": ("a.\xa0\xa0one\nb.\ttwo", ["a. one", "b. two"]),
    "a letter skipped": ("a. one\nb. two\nd. three", ["a. one", "b. two", "d. three"]),
    "begun again": ("a. one\nb. two\n\na. three\nb. four", ["a. one", "b. two", "a. three", "b. four"]),
    "going on after text": ("a. one\n\nText.\n\nb. two", ["a. one", "Text.", "b. two"]),
    "indented as code is": ("Staff must:\n\n    a. one\n    b. two", ["Staff must:", "a. one", "b. two"]),
    "in a quotation": ("> Staff must:\n> (a) one\n> (b) two", ["Staff must:", "(a) one", "(b) two"]),
    "with code": (
        "(a) Run:\n\n    ```\n    a. x\n      b. y\n    ```\n\n(b) two",
        ["(a) Run:", "    a. x\n      b. y", "(b) two"],
    ),
    "with a table": (
        "(a) See:\n\n    | K | V |\n    |---|---|\n    | k | v |\n\n(b) two",
        ["(a) See:", "  - K: k; V: v", "(b) two"],
    ),
    "as HTML": ('<ol type="A" start="2"><li>one</li></ol>', ["B. one"]),
}


@pytest.mark.parametrize(("markdown", "expected"), LISTS.values(), ids=LISTS)
def test_a_list_keeps_its_markers_and_its_depth(markdown, expected):
    assert lines(markdown) == expected
    assert parse_body(markdown).html.count("<li>") == sum(block.number > 0 for block in clauses_of(markdown)) > 0
    assert parse_body(markdown).markdown == markdown


@pytest.mark.parametrize(
    "markdown",
    [
        "A. Smith wrote this.",
        "I. Newton agreed.\n\nSo did\nA. Smith.",
        "Either\n(a) this or\n(b) that.",
        "Roe\n\nv. Wade",
        "(c) 2024 Acme",
        "```\na. one\nb. two\n```",
        "Code:\n\n    x = 1\n\n    a. one\n    b. two",
        "Code:\n\n    a) start ;;",
        "<pre>\na. one\nb. two\n</pre>",
    ],
)
def test_names_sentences_and_code_are_no_lists(markdown):
    assert "<li>" not in parse_body(markdown).html


def test_the_index_and_the_word_digest_keep_the_markers():
    clauses = clauses_of("1. one\n   (a) two\n   (b) three")
    assert StoredClauses.of({"x": clauses})["x"] == clauses
    xml, numbered = paragraph_of(clauses[2])
    assert ">(b) <" in xml
    assert not numbered


def test_every_marker_is_read_back_as_it_was_written():
    for style in STYLES:
        before = None
        for number in range(1, 27):
            before = read_marker(str(ListMarker(style, number)), before)
            assert before == (style, number)
