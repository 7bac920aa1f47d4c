"""The ways in which one document names another as its successor or as what it replaces."""

import pytest

from support.banks import write
from support.running import build, run_json


def old_and_new(old_status, new_opening, names=("0004-old.md", "0009-new.md")):
    write(f"adr/{names[0]}", f"# Old\n\n## Status\n\n{old_status}\n\n## Decision\n\nWe poll.\n")
    write(f"adr/{names[1]}", f"{new_opening}\n\n## Decision\n\nWe listen.\n")
    headers = {one["path"]: one for one in run_json("query", "--all", "--site", build("adr"))}
    return headers[names[0]], headers[names[1]]


@pytest.mark.parametrize(
    "status",
    [
        "Superseded - [9 - Use [hooks] for [orders]](./0009-new)",
        "Superseded: [New](0009-new.md)",
        "Obsoleted by ADR-9",
        "ADR-9 により置き換えられました。",
        "已被[新方案](0009-new.md)取代",
        "承認済み\n\n後継：ADR-9",
    ],
)
def test_the_old_one_names_its_successor(status):
    old, new = old_and_new(status, "# New\n\nStatus: accepted")
    assert (old["status"], old["superseded_by"]) == ("superseded", new["id"])


@pytest.mark.parametrize(
    "opening",
    [
        "PEP: 3333\nTitle: New\nStatus: Final\nReplaces: 1333",
        "```\nTitle: New\nStatus: Final\nObsoletes: PEP 1333\n```",
        '{"title": "New", "status": "Final", "obsoletes": [1333]}',
        "# New\n\nStatus: Final\n\nThis PEP supersedes PEP 1333.",
        "# New\n\nStatus: Final\n\nThis policy replaces [the old one](pep-1333.md).",
        "# New\n\nStatus: Final\nSupersedes: 1333\n\nThis replaces the polling in [the old one](pep-1333.md).",
        "# New\n\n状態：承認\n\n本ADRは[旧案](pep-1333.md)を置き換える。",
        "# New\n\n- 状态：已接受\n- 取代：PEP-1333",
    ],
)
def test_the_new_one_names_what_it_replaces(opening):
    old, new = old_and_new("Final", opening, ("pep-1333.md", "pep-3333.md"))
    assert (old["status"], old["superseded_by"], new["status"]) == ("superseded", new["id"], "accepted")


@pytest.mark.parametrize("words", ["本决策不取代 ADR-4。", "ADR-4 を置き換えるものではない。", "Obsoletes: RFC 4"])
def test_a_denial_or_another_series_replaces_nothing(words):
    old, _ = old_and_new("Accepted", f"# New\n\nStatus: accepted\n\n{words}")
    assert old["status"] == "accepted"


@pytest.mark.parametrize(
    "words", ["Supersedes:\n\n- The sandbox parts of [ADR 4](0004-old.md)", "Partly supersedes ADR-4."]
)
def test_a_key_that_says_wholly_beside_words_that_say_partly_leaves_the_old_one_unknown(words):
    old, new = old_and_new("Accepted", f"---\nsupersedes: [4]\n---\n# New\n\n## Status\n\nAccepted\n\n{words}")
    assert (old["standing"], old["status_text"], new["status"]) == (
        "unknown",
        "Accepted; partly superseded",
        "accepted",
    )


@pytest.mark.parametrize("words", ["Supersedes: ADR-0000", "Supersedes [ADR 0](0000.md)"])
def test_the_number_zero_does_not_name_an_adr_without_a_number(words):
    old, _ = old_and_new("Accepted", f"# New\n\nStatus: accepted\n\n{words}", ("polling.md", "0009-new.md"))
    assert old["status"] == "accepted"


def test_the_number_zero_names_its_adr_beside_one_without_a_number():
    write("adr/caching.md", "# Caching\n\nStatus: accepted\n")
    old, new = old_and_new("Accepted", "# New\n\nStatus: accepted\n\nSupersedes ADR-0", ("0000-old.md", "0009-new.md"))
    assert (old["status"], old["superseded_by"]) == ("superseded", new["id"])
