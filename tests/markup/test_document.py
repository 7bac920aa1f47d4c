import sys

from bankbook.markup import markdown
from support.banks import write
from support.running import build


def test_a_build_parses_each_body_once(bank):
    bank.add("a", body="## Context\n\n[A link](#context) in the *Record*.")
    write("adr/0001-a.md", "# A\n\nStatus: Accepted\n\n## Decision\n\nWe use a queue.\n\n## More\n\nIn the *ADR*.")
    parsed = []

    def watch(frame, event, _):
        if event == "call" and frame.f_code is markdown.parse.__code__:
            parsed.append(frame.f_locals["markdown"])

    sys.setprofile(watch)
    try:
        build(".", "adr")
    finally:
        sys.setprofile(None)
    assert [sum(words in text for text in parsed) for words in ("the *Record*", "the *ADR*")] == [1, 1]
