import pytest
from hypothesis import given
from hypothesis import strategies as st

from bankbook.model.body import Added, Block, BlockKind, Removed, Span, text_block
from bankbook.text.comparison import changed_passages, marked


def blocks(text):
    kinds = {True: BlockKind.HEADING, False: BlockKind.PARAGRAPH}
    return [text_block(kinds[one.startswith("#")], one.lstrip("#")) for one in text.split("|") if one]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Keep 30 days.", "Keep 90 days.", ["Keep [removed: 30] [added: 90] days."]),
        ("You must go.", "You must not go.", ["You must [added: not] go."]),
        ("A, b and c", "A and c", ["A[removed: , b] and c"]),
        ("One. Two.", "One.|Two.", []),
        ("A|Gone now|B", "A|B", ["[removed: Gone now]"]),
        ("#Terms|Same|Old end", "#Terms|Same|New end", ["Terms", "…", "[removed: Old] [added: New] end"]),
        ("Use v1.2 here", "Use v1.3 here", ["Use [removed: v1.2] [added: v1.3] here"]),
        ("三十日間", "九十日間", ["[removed: 三][added: 九]十日間"]),
        ("So a b c the d e f", "So g h i the j k l", ["So [removed: a b c the d e f] [added: g h i the j k l]"]),
    ],
)
def test_the_changed_words(old, new, expected):
    assert list(map(marked, changed_passages(blocks(old), blocks(new)))) == expected


def test_a_link_that_leads_elsewhere():
    old, new = ([Block(BlockKind.PARAGRAPH, (Span("law", f"https://a.example/{one}"),))] for one in "xy")
    assert marked(*changed_passages(old, new)) == "law (https://a.example/[removed: x][added: y])"


@given(*[st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8), max_size=4)] * 2)
def test_no_word_is_lost_or_reordered(old, new):
    # A first word of their own keeps all blocks among the changed ones.
    old, new = ([[mark, *words] for words in side] for mark, side in (("old", old), ("new", new)))
    passages = changed_passages(*(blocks("|".join(map(" ".join, side))) for side in (old, new)))
    for side, other_mark in ((old, Added), (new, Removed)):
        shown = [
            word
            for block in passages
            for span in block.spans
            if not isinstance(span, other_mark)
            for word in span.text.split()
        ]
        assert shown == [word for words in side for word in words]
