"""Relief from some Clauses, and passages that stand alone."""

from bankbook.outputs.digest.entries import entry
from bankbook.outputs.digest.packing import ROOM, joined
from bankbook.outputs.digest.parts import format_entry, list_parts
from bankbook.outputs.digest.plain import to_text
from support.banks import id_of


def text_of(bank, name, facets=None):
    edition = bank.edition()
    return to_text(entry(edition.catalog.by_id[id_of(name)], edition, facets).blocks)


def passages_of(bank, body):
    bank.add("long", "PolicyRule", body, effective_to="2027-06-30")
    edition = bank.edition()
    _, pieces = format_entry(entry(edition.catalog.records[0], edition), edition)
    assert all(piece.size <= ROOM for piece in pieces)
    return [passage for piece in pieces for passage in joined(piece.content).text.split("Continued: ")]


def with_limited_exceptions(bank):
    bank.add("keys", "PolicyRule", "4.1 Keys stay in the vault.\n\n4.2 Keys are rotated.")
    orders = {"applies_to": "[service:orders]", "effective_to": "2027-03-01"}
    bank.exception("yearly", "keys", clauses='["4.2"]', body="Only inside the HSM.", **orders)
    bank.exception("lost", "keys", clauses='["9.9"]', **orders)


def test_a_relieved_clause_is_marked_in_place_and_only_for_its_readers(bank):
    with_limited_exceptions(bank)
    mark = "Exception yearly____, only for service:orders, with last day 2027-03-01, "
    mark += "on these terms: “Only inside the HSM.”]"
    assert f"vault.\n\n4.2 Keys are rotated. [Relief: {mark}" in text_of(bank, "keys")
    assert f"rotated. [Relief for this scope: {mark}" in text_of(bank, "keys", {"service:orders"})
    others = text_of(bank, "keys", {"service:billing"})
    assert others.endswith("4.2 Keys are rotated.\n")
    assert "it is not for this scope" in others
    assert "lost" not in others


def test_every_list_says_what_an_exception_covers_or_why_it_covers_nothing(bank):
    with_limited_exceptions(bank)
    lines = [one.text for part in list_parts(bank.edition()) for one in part.content]
    limited, lost = ([line for line in lines if id_of(name) in line] for name in ("yearly", "lost"))
    assert (len(limited), len(lost)) == (3, 2)
    assert all("covers only Clause 4.2" in line for line in [*limited, text_of(bank, "yearly")])
    assert all("nothing, because its rule has no Clause that fits" in line for line in [*lost, text_of(bank, "lost")])


def test_each_passage_has_its_standing_headings_and_lead_in(bank):
    items = "".join(f"- share key {number} with {'anyone ' * 20}\n" for number in range(300))
    passages = passages_of(bank, f"## Keys\n\nNever:\n\n{items}\n## Examples\n\n{items.replace('share', 'bake')}")
    assert sum("(continued)" in passage for passage in passages) >= 2
    for passage in filter(lambda text: "key" in text, passages):
        assert "in force" in passage
        assert "last day 2027-06-30" in passage
        assert ("Never:" in passage) == ("share key" in passage)
        assert ("is an aside (example), and states no duty" in passage) == ("share key" not in passage)


def test_a_row_that_is_cut_names_itself_and_its_column(bank):
    rule, reason = "Encrypt it; see: the guide. " * 200, "Theft happens. " * 400
    _, *later = passages_of(bank, f"| System | Rule | Reason |\n|---|---|---|\n| Logs | {rule} | {reason} |")
    columns = [passage.partition("” continues. ")[2].partition(":")[0] for passage in later]
    assert columns == ["Rule", "Rule", "Reason", "Reason"]
    assert all("The row “System: Logs;" in passage for passage in later)


def test_a_rule_that_has_ended_is_neither_quoted_nor_said_to_bind(bank):
    bank.add("keys", "PolicyRule", "4.2 Keys are rotated.", status="deprecated")
    bank.exception("yearly", "keys", clauses='["4.2"]')
    assert "Exception to PolicyRule: keys______ (not in force)\n" in text_of(bank, "yearly")
