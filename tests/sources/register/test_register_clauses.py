"""A row that names a part of its rule relieves of that part, and never of more."""

import datetime as dt

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.model.scope import extent_of
from support.banks import DAY, write
from support.registers import corpus, exceptions, only_finding, organisation, save, table

POLICY = """---
id: POL-7
status: accepted
---

# Encrypt backups

## 2 Scope

All is logged.

## 4 Keys

4.1 Keys are long.

4.2 Keys are rotated; old ones are destroyed.

4.10 Keys are listed.

## Copies

All is logged.
"""
NOTHING = "a Clause that is not in the rule"
LONG, LISTED = "Clause 4.1 “Keys are long.”", "Clause 4.10 “Keys are listed.”"
ROTATED = "Clause 4.2 “Keys are rotated; old ones are destroyed.”"


def extents(*rows, file="exceptions.csv", **source):
    organisation(file, **source)
    write("policies/backups.md", POLICY)
    if file.endswith(".md"):
        headings, *rest = table(*rows)
        write(file, "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rest)))
    else:
        save(table(*rows), file)
    return [extent_of(record) for _, record in sorted(exceptions().items(), key=lambda pair: int(pair[0][3:]))]


@pytest.mark.parametrize(
    "heading",
    [
        *("Requirement", "Clause no.", "Policy section(s) waived", "§", "Subclause", "Section heading", "Abschnitt"),
        *("Requirement description", "Non-compliant requirement", "Req", "Req. #", "Rule number", "Policy statement"),
    ],
)
def test_the_headings(heading):
    assert extents({heading: "§4.1"}, {heading: "All"}) == [LONG, ""]


def test_a_heading_about_something_else_is_no_part():
    assert extents({"Business requirement": "Speed", "Risk statement": "Low", "Section head": "Ada"}) == [""]


def test_a_number_counts_from_its_section_in_either_order():
    assert extents({"Clause": "2", "Section": "4"}, {"Clause": "4", "Section": "4"}) == [ROTATED, NOTHING]


def test_the_cells():
    cells = {
        **dict.fromkeys(["", "n/a", "-", "Whole policy"], ""),
        **dict.fromkeys(["4.1; 4.10", "4.1\n4.10", "Sections 4.1 and 4.10", "4.1,4.10"], f"{LONG}; {LISTED}"),
        **dict.fromkeys(["Keys are rotated; old ones", "“Keys are\nRotated”", "Gone; 4.2"], ROTATED),
        **dict.fromkeys(["TBC", "4,2", ";", "#REF!", "<private>4.1</private>", "All is logged"], NOTHING),
    }
    assert dict(zip(cells, extents(*({"Clause": cell} for cell in cells)), strict=True)) == cells


def test_a_number_that_a_workbook_may_have_changed_is_not_guessed():
    rows = ({"Clause": cell} for cell in (4.2, 4.1, dt.date(2026, 2, 4), 2))
    assert extents(*rows, file="exceptions.xlsx") == [ROTATED, NOTHING, NOTHING, "the section “2 Scope”"]


def test_two_columns_narrow_each_other():
    rows = [("4", "4.1"), ("Copies", "All is logged"), ("Copies", "4.1"), ("", "4.10")]
    found = extents(*({"Section": section, "Requirement": clause} for section, clause in rows))
    assert found == [LONG, "the Clause “All is logged.”", NOTHING, LISTED]


def test_requirement_names_the_rule_only_where_nothing_else_does():
    assert extents({"Policy": None, "Requirement": "POL-7"}) == [""]
    assert extents({"Policy": None, "Policy name": "POL-7", "Requirement": "4.1"}) == [LONG]


def test_the_settings_may_name_the_column():
    assert extents({"Duty": "4.1", "Section": "Finance"}, columns={"clauses": "Duty"}) == [LONG]


def test_a_private_cell_in_markdown_is_not_an_empty_one():
    assert extents({"Clause": "<private>4.1</private>"}, {"Clause": "**4.1**"}, file="ex.md") == [NOTHING, LONG]


def test_a_second_table_with_clauses_is_not_read_as_the_first():
    organisation()
    save([*table({"Notes": ""}), *table({"Ref": "EX-2", "Clause": "4.1"})])
    assert "starts another table" in only_finding()


def test_the_cell_is_never_published():
    extents({"Clause": "Zebras are striped"}, publish_columns=["Clause"])
    assert "Zebra" not in str(edition_of(corpus(), DAY).catalog.records)
