from dataclasses import replace

import pytest

from support.banks import write
from support.history import at, commit_on
from support.registers import corpus, exceptions, only_finding, organisation, save, table
from support.running import build, files_holding, run

HEAD = "| Ref | Policy | Applies to | Status | Expiry date | Reason | Notes |\n|---|---|---|---|---|---|---|\n"


def row(number, status="Approved", reason="Late", notes="Kestrel deal"):
    return f"| EX-{number} | POL-7 | service:orders | {status} | 2027-05-06 | {reason} | {notes} |\n"


def register(text, file="exceptions.md", **more):
    organisation(file, **more)
    write(file, text)


def statuses():
    return {one.aliases[0]: one.status for one in corpus().catalog.records if one.type == "Exception"}


def test_it_gives_what_the_csv_gives():
    organisation()
    save(table({"Reason": "A | B\nand <vendor> & co", "Owner": "Zoë Müller\nLi Wei"}))
    (expected,) = exceptions().values()
    register(
        "---\ntitle: Exceptions\n---\n# Exceptions\n\nAsk first.\n\n| Status | Meaning |\n|-|-|\n| Approved | Yes |\n\n"
        f"{' | '.join(table()[0])}\n{'|'.join([':-:'] * 10)}\n"
        "**[EX-1](#ex-1)** | Orders keeps its *old* store | [POL-7][p] | `service:orders` | Zoë Müller<br>Li Wei "
        "| ✅ Approved <!-- a | b --> | 2026-03-04 | ~~2026-05-06~~ 2027-05-06 | Ada Okafor[^1] "
        "| A \\| B<br/>and <vendor> &amp; co\n\n[p]: policies/backups.md\n[^1]: By mail.\n"
    )
    assert exceptions() == {"EX-1": replace(expected, path="exceptions.md")}
    assert corpus().entries[expected.id].first_line == 14


@pytest.mark.parametrize(
    ("above", "status"),
    [
        ("## Expired", "deprecated"),
        ("## Closed / revoked exceptions (kept for the audit)\n\nWords.\n\n### 2025", "deprecated"),
        ("Past exceptions\n---", "deprecated"),
        ("## Expired <private>before the merger</private>", "deprecated"),
        ("**Expired:**", "deprecated"),
        ("<details>\n<summary>Archive</summary>", "deprecated"),
        ("## Not approved", "rejected"),
        ("## Expired\n\nNone.\n\n## Payments", "accepted"),
        ("## Active and expired exceptions", "accepted"),
        ("# Exceptions to the deprecated TLS policy", "accepted"),
        ("## No longer in effect", "deprecated"),
        ("## Not in force", "deprecated"),
        ("## Abgelaufen", "deprecated"),
        ("## Archives", "deprecated"),
        ("Revoked exceptions are listed below:", "deprecated"),
        ("This page lists expired exceptions too.", "accepted"),
        ("The following exceptions have been revoked:", "deprecated"),
        ("We checked. All of the waivers below were withdrawn in March.", "rejected"),
        ("Expired rows are deleted.", "accepted"),
        ("Expired exceptions are removed.", "accepted"),
        ("This register is archived every year.", "accepted"),
        ("These exceptions were requested by teams and approved by the board.", "accepted"),
        ("Note: expired exceptions are removed monthly from the table below:", "accepted"),
        ("These exceptions are revoked if their owner leaves.", "accepted"),
        ("These exceptions may be revoked. The following exceptions are approved:", "accepted"),
        ("- [Active](#active)\n- [Expired](#expired)", "accepted"),
        ("Ask with the template. Those of this year:", "accepted"),
    ],
)
def test_a_heading_speaks_for_the_rows_below_it(above, status):
    register(f"{HEAD}{row(1)}\n{above}\n\n{HEAD}{row(2)}")
    assert {ref: one.status for ref, one in exceptions().items()} == {"EX-1": "accepted", "EX-2": status}


@pytest.mark.parametrize(
    ("above", "status"),
    [("## Pending approval", "proposed"), ("## Deprecated APIs", None), ("---\nstatus: draft\n---", "proposed")],
)
def test_an_approved_row_under_a_heading_that_may_deny_it_is_reported(above, status):
    register(f"{above}\n\n{HEAD}{row(1)}")
    assert "binds nobody, since it stands under" in only_finding()
    assert statuses() == {"EX-1": status}


@pytest.mark.parametrize(
    ("top", "foot", "status"),
    [
        ("> **This register is superseded. See the GRC tool.**", "", "superseded"),
        ("> **DEPRECATED**", "", "deprecated"),
        ("This register has moved to Jira.", "", "deprecated"),
        ("This document is out of date.", "", "deprecated"),
        ("", "Note: this page is no longer maintained.", "deprecated"),
        ("> This register replaces the old spreadsheet, which is archived.", "", "accepted"),
    ],
)
def test_a_notice_about_the_register_speaks_for_every_row(top, foot, status):
    register(f"# Exceptions\n\n{top}\n\n## Active\n\n{HEAD}{row(1)}\n## More\n\n{HEAD}{row(2)}\n{foot}\n")
    assert statuses() == {"EX-1": status, "EX-2": status}


def test_an_example_is_no_exception():
    register(f"Add a row like this, for example:\n\n{HEAD}{row(1)}\nSo far:\n\n{HEAD}{row(2)}")
    assert statuses() == {"EX-2": "accepted"}


def test_tables_may_differ_in_order_and_those_of_ended_rows_in_their_columns():
    register(
        "## Expired\n\n| ID | Rule | Expiry | Why closed |\n|-|-|-|-|\n| EX-3 | POL-7 | 2020-01-01 | Kestrel |\n\n"
        f"## Active\n\n{HEAD}{row(1)}| **Revoked** |\n{row(4)}\n## Template\n\n{HEAD}{row('NNN')}\n## More\n\n"
        "| Notes | Reason | Ref | Policy | Applies to | Status | Expiry date |\n|-|-|-|-|-|-|-|\n"
        "| Kestrel | Soon | EX-2 | POL-8 | org-wide | Approved | 2027-01-01 |\n"
    )
    assert statuses() == {"EX-1": "accepted", "EX-2": "accepted", "EX-3": "deprecated", "EX-4": "deprecated"}
    assert exceptions()["EX-2"].summary == "Soon"


@pytest.mark.parametrize(
    "line",
    [
        row(1).replace("EX-1", "~~EX-1~~"),
        row(1).replace("EX-1", "<del>EX-1</del>"),
        "| ~~EX-1~~ | ~~POL-7~~ | ~~service:orders~~ | ~~Approved~~ | ~~2027-05-06~~ | | |",
        row(1, notes="Gone~~").replace("EX-1", "~~EX-1"),
        row(1, "~~Approved~~ Revoked"),
    ],
)
def test_a_row_that_is_struck_out_has_ended(line):
    register(HEAD + line)
    assert [one.status for one in exceptions().values()] == ["deprecated"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + row(1, reason="a | b"), ":3: error register: row 3 has more cells"),
        (HEAD + row(1) + "\n" + row(2), ":5: error register: this row is outside any table"),
        (HEAD + row(1, "~~Approved~~"), "struck out"),
        (HEAD + row(1, "❌ Approved"), "not a known status"),
        (HEAD + row(1).replace("orders", "orders <private>eu</private>"), "none of this cell can be private"),
        (HEAD + row(1) + "\n" + HEAD.replace("Reason", "Risk") + row(2), "row 5 starts another table"),
        (HEAD + "<<<<<<< HEAD\n" + row(1), ":3: error merge-conflict"),
        (HEAD + row(1) + "<private>\n" + row(2), ":4: warning private-span"),
        ("# A policy\n\nWords.\n", "name the folder that holds it"),
    ],
)
def test_what_is_wrong_is_named_at_its_line(text, words):
    register(text)
    assert any(words in str(finding) for finding in corpus().findings)


@pytest.mark.parametrize(
    "around", ["---\nclassification: Confidential\n---\n", "**CONFIDENTIAL**\n", "| Sensitivity | Secret |\n|-|-|\n"]
)
def test_a_marking_holds_for_every_row(around):
    register(f"{around}\n{HEAD}{row(1)}")
    assert len(corpus().restrictions.withheld_ids) == 1


def test_hidden_rows_and_private_columns_stay_out_of_the_site_and_its_past():
    register(HEAD + row(1) + row(2, reason="The Osprey takeover is late"), settings={"history": True})
    commit_on("2026-06-01")
    write(
        "exceptions.md",
        f"{HEAD}<!-- Falcon -->\n<private>\n{row(2, reason='The Osprey takeover is late')}</private>\n"
        + f"<!--\n{row(3)}-->\n"
        + row(4, reason="<private>Heron", notes="Heron</private>")
        + row(1, "Revoked", "Late <private>for the Merlin merger</private>"),
    )
    commit_on("2026-07-01")
    assert statuses() == {"EX-1": "deprecated"}
    assert "which were not read: 5, 8, 10" in run("validate").stderr
    assert [len(at(day, "type=Exception")) for day in ("2026-06-15", "2026-07-15")] == [2, 0]
    site = build()
    assert not [word for word in ("Kestrel", "Falcon", "Osprey", "Heron", "Merlin") if files_holding(word, site)]


def test_one_inside_a_policy_folder_is_not_a_policy():
    register(f"---\nstatus: accepted\n---\n# Exceptions\n\n{HEAD}{row(1)}", "policies/exceptions.md")
    assert [one.type for one in corpus().catalog.records if one.path == "exceptions.md"] == ["Exception"]
