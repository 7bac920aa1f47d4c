"""A name gives relief from exactly the Clauses that it fits, and never from more."""

import pytest

from bankbook.corpus.clause_names import RuleClauses, fault_in_names, with_clauses_found
from bankbook.markup.document import parse_document
from bankbook.markup.render import render_clauses
from bankbook.model.body import Body
from bankbook.model.record import NamedClause, Record, RecordType

POLICY = """
- 4.1 Storage
- 4.3 Rotation 7

## 4.1 Storage

Keys are **kept** in the owner's
vault, and never in code.

- Laptops are encrypted.

## 4.3 Rotation

4.3.1 Keys are rotated every 90 days.

(a) Signing keys go first.
(b) Old keys are destroyed.

4.10 Rotation is logged, as AC-2 says.

Never:

- share a key
- mail a key

## Backups

Backups are encrypted.

鍵は毎年交換する。

## Examples

Keys are rotated on Fridays.
"""


def body_of(text):
    return Body(parse_document(text, []).parsed_body().packed_html)


def rule(text=POLICY, rule_id="RuleAAAAAA"):
    body = body_of(text)
    return RuleClauses(Record(rule_id, RecordType.POLICY_RULE, "Keys", None, "", "", aliases=("POL-7",)), body, body)


def naming(name):
    return Record("x", RecordType.EXCEPTION, "", None, "", "", clauses=(NamedClause(name),))


def found(name, *rules):
    return with_clauses_found(naming(name), rules or [rule()]).clauses


def covered(name):
    texts = {one.id: " ".join(one.text.split()[:2]) for one in render_clauses(body_of(POLICY))}
    return [texts[one] for named in found(name) for one in named.ids]


STORAGE = ["4.1 Storage", "Keys are", "Laptops are"]
ROTATED = ["4.3.1 Keys", "Signing keys", "Old keys"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["4.1", "§4.1", "Section 4.1", "storage", "§ Storage", "4.1 – Storage", "POL-7 §4.1", "Keys, 4.1"], STORAGE),
        (["4.3.1", "clause 4.3.1.", "rotated every 90 days", "Clause 4.3.1 “Keys are rotated…”"], ROTATED),
        (["4.3.1(b)", "4.3.1 (b)", "4.3.1.b", "4.3.1b", "OLD KEYS are destroyed"], ["Old keys"]),
        (["4.10", "“logged”", "Rotation is logged"], ["4.10 Rotation"]),
        (["“kept in the owner’s vault, and never”", "are *kept* in"], ["Keys are"]),
        (["Never"], ["Never:", "share a", "mail a"]),
        (
            ["Backups", "https://example.org/records/RuleAAAAAA/#backups"],
            ["Backups", "Backups are", "鍵は毎年交換する。"],
        ),
        (["毎年交換"], ["鍵は毎年交換する。"]),
        (["4.10, 4.3.1(b)", "4.10 and 4.3.1(b)"], ["4.10 Rotation", "Old keys"]),
        (["", "4", "90", "4-1", "4.1-4.3", "AC-2", "logged", "§ is logged", "are encrypted", "rotated every 9"], []),
        (["rotated on Fridays", "Examples", "No backups", "Backups, logs and keys are kept", "OtherRule1#backups"], []),
    ],
)
def test_what_a_name_covers(names, expected):
    assert {name: covered(name) for name in names} == dict.fromkeys(names, expected)


CITED = """
## 2. Storage (NIST: PR.AC-1)

2.1 Keys must never be:

(a) committed
(b) mailed
(c) logged

2.2 Remote access is logged, see section 5, item 9, and old tokens.

## 3. Rotation

3.1 Keys must be rotated yearly.

3.2 Storage is wiped.

3.3 Rotation is logged.

## 5. Access and Review

1. Ask first.
2. Review it.
   1. Sign the log.

## {MUST} revoke old tokens (scopes)

Do so daily.
"""


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Section 5, item 2", "Section 5 item 2", "§5, subsection 2", "5 › 2", "5, (2)"], ["Clause 5.2"]),
        (["Section 3, para 1", "Section 3, clause 3.1", "Rotation, 3.1", "3, 3.1", "Rotation › 1"], ["Clause 3.1"]),
        (["s3.1", "s.3.1", "cl. 3.1", "3.1 Rotation", '3.1 "rotated yearly"', "Rotation > 3.1"], ["Clause 3.1"]),
        (["rotated yearly", "Keys must be rotated", "Rotation, must be rotated"], ["Clause 3.1"]),
        (["3 › 3"], ["Clause 3.3"]),
        (["2.1, (b)"], ["Clause 2.1(b)"]),
        (["“Remote access”", "remote access"], ["Clause 2.2"]),
        (["2.1(a) and 2.1(c)"], ["Clause 2.1(a)", "Clause 2.1(c)"]),
        (["3.1, 3.3", "Clause 3.1, 9.9 & clause 3.3"], ["Clause 3.1", "Clause 3.3"]),
        (["2, 3", "Sections 2 and 3", "Storage, Rotation"], ["the section “2.", "the section “3."]),
        (["Storage", "2. Storage"], ["the section “2."]),
        (["Access & Review"], ["the section “5."]),
        (["revoke old tokens", "Revoke old tokens (scopes)"], ["the section “{MUST}"]),
        (["Section 5, item 9", "5 › 5", "5, 9", "2.1, (z)", "2.1, 2.1(z)", "2.1(a), (ii)", "Storage, Ask first"], []),
        (["Section 5, items 2, 1", "paragraph 3, section 2", "3 - 3", "3.1 to 3.3", "3 except 3.2"], []),
        (["Remote access", "Remote Access Is Logged", "old tokens", "2.1(a) and (c)"], []),
    ],
)
def test_a_citation_is_a_path_or_a_list_and_never_wider(names, expected):
    rules = rule(CITED)
    for name in names:
        words = [named.words for named in found(name, rules) if named.rule_id]
        assert len(words) == len(expected), name
        assert all(one.startswith(f"{start} ") for one, start in zip(words, expected, strict=True)), name


def test_a_citation_that_yaml_cuts_in_two_is_still_one(bank):
    bank.add("rule", "PolicyRule", CITED)
    bank.exception("a", "rule", clauses="[Section 5, item 2]")
    (named,) = bank.record("a").clauses
    assert named.words.startswith("Clause 5.2 ")


def test_a_list_of_contents_leaves_a_heading_its_name():
    assert covered("4.3") == covered("Rotation") != []


def test_an_id_names_a_clause_of_one_rule():
    [clause_id] = found("4.10")[0].ids
    both = rule(), rule(rule_id="RuleBBBBBB")
    assert found(clause_id)[0].words == "Clause 4.10 “Rotation is logged, as AC-2 says.”"
    assert [named.rule_id for named in found(clause_id, *both)] == [""]
    for name in (f"RuleBBBBBB#{clause_id}", f"https://example.org/records/RuleBBBBBB/#{clause_id}"):
        assert [(named.rule_id, named.ids) for named in found(name, *both)] == [("RuleBBBBBB", (clause_id,))]


def test_a_typed_number_goes_before_a_place_in_a_list():
    assert found("2", rule("## 2 Scope\n\nAll.\n\n## Steps\n\n1. Ask.\n2. Wait."))[0].words == "the section “2 Scope”"


def test_an_item_is_called_with_its_lead_in():
    assert found("share a key")[0].words == "the Clause “share a key” under “Never:”"


def test_the_nearest_are_those_that_fit_or_else_the_most_alike():
    assert len(fault_in_names(naming("are encrypted"), [rule()]).splitlines()) == 3
    assert "Clause 4.3.1 " in fault_in_names(naming("rotated every 30 days"), [rule()]).splitlines()[1]
