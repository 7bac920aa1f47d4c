"""Registers as spreadsheets save them."""

import datetime as dt
from pathlib import Path

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from bankbook.sources.register import sheet
from bankbook.sources.register.sheet import looks_like_register
from support.banks import write
from support.registers import (
    HEADINGS,
    corpus,
    csv_text,
    exceptions,
    only_finding,
    organisation,
    save,
    save_ods,
    table,
    workbook,
)

ROWS = table({}, {"Reason": 'Two lines;\nwith a “quote”, and a "mark".'})
XLSX = "exceptions.xlsx"
SAVED = {
    "semicolons": csv_text(ROWS, ";").encode(),
    "tabs": csv_text(ROWS, "\t").encode(),
    "bom": csv_text(ROWS).encode("utf-8-sig"),
    "windows-1252": csv_text(ROWS, ";").encode("cp1252"),
    "utf-16": csv_text(ROWS, "\t").encode("utf-16"),
    "sep-line": ("sep=;\r\n" + csv_text(ROWS, ";")).encode(),
    "title-rows": csv_text([["Policy exceptions, 2026"], ["Owner", "Security"], [], *ROWS], ";").encode(),
    "empty-rows": csv_text([ROWS[0], [""] * 10, ROWS[1], [], ROWS[2]]).encode(),
    "spaces": csv_text([[f" {cell}\u00a0" for cell in row] for row in ROWS]).encode(),
    "empty-column": csv_text([["", *row, ""] for row in ROWS]).encode(),
    "sorted": csv_text([ROWS[0], ROWS[2], ROWS[1]]).encode(),
    "totals": csv_text([*ROWS, ["Total", "", "2", "", "", "2"], ["Ask Security before editing."]]).encode(),
    "headings-again": csv_text([*ROWS[:2], ROWS[0], ROWS[2]]).encode(),
}


@pytest.fixture
def clean():
    organisation()
    save(ROWS)
    return exceptions()


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_records(clean, way):
    write("exceptions.csv", SAVED[way])
    assert exceptions() == clean


def test_a_workbook_gives_the_same_ids_and_7_is_7_point_0():
    organisation()
    save(table({"Ref": "7.0"}))
    before = exceptions()["7"]
    organisation(XLSX)
    save(
        table({"Ref": 7, "Start date": dt.date(2026, 3, 4), "Expiry date": dt.datetime.fromisoformat("2027-05-06")}),
        XLSX,
    )
    after = exceptions()["7"]
    assert (after.id, after.effective_from, after.effective_to) == (before.id, dt.date(2026, 3, 4), dt.date(2027, 5, 6))


def test_the_row_is_numbered_as_excel_shows_it():
    organisation()
    write("exceptions.csv", "sep=,\n" + csv_text([["Register"], [], *table({"Reason": "a\nb"}, {"Applies to": ""})]))
    assert only_finding().startswith("exceptions.csv:5: error register: row 5, column D (Applies to): it is empty")


@pytest.mark.parametrize("value", [dt.date(2027, 5, 6), 45051])
def test_a_1904_workbook(value):
    organisation(XLSX)
    book = workbook(table({"Expiry date": value}))
    book.epoch = CALENDAR_MAC_1904
    book.save(XLSX)
    assert exceptions()["EX-1"].effective_to == dt.date(2027, 5, 6)


@pytest.mark.parametrize("value", ["#REF!", "=TODAY()"])
def test_a_failed_formula_is_not_an_empty_first_day(value):
    organisation(XLSX)
    save([[], *(["", *row] for row in table({"Start date": value}))], XLSX)
    assert "error register: row 3, column H (Start date): it shows #" in only_finding()


def test_a_cell_merged_downwards_speaks_for_its_rows_and_a_filtered_row_is_read():
    organisation(XLSX)
    book = workbook(table({}, {}))
    book.active.merge_cells("C2:C3")
    book.active.row_dimensions[3].hidden = True
    book.save(XLSX)
    assert exceptions()["EX-2"].rule_ids == exceptions()["EX-1"].rule_ids != ()
    assert "hidden or filtered out, which count, though their free text is not published: 3." in corpus().notes[-1]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_never_read_or_named(state):
    organisation(XLSX)
    book = workbook(table({}))
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["A2"] = "Zebra", state, "EX-9"
    book.move_sheet(hidden, -1)
    book.active = 1
    book.save(XLSX)
    assert list(exceptions()) == ["EX-1"]
    assert "Zebra" not in str(corpus().notes)


def test_of_two_visible_registers_neither_is_picked():
    organisation(XLSX)
    book = workbook(table({}))
    book.copy_worksheet(book.active).title = "Last year"
    book["Last year"]["A2"] = "EX-9"
    book.create_sheet("Guidance", 0).append(["Ask Security"])
    book.save(XLSX)
    assert "`exclude: [Last year]`" in only_finding()
    organisation(XLSX, exclude=["Last year"])
    assert list(exceptions()) == ["EX-1"]
    organisation(XLSX, exclude=["Last year", "EX-1"])
    assert "exclude names “EX-1”, and no visible sheet" in only_finding()


@pytest.mark.parametrize(
    ("file", "content", "said"),
    [
        (XLSX, "version https://git-lfs", "can't be read as a workbook"),
        (XLSX, b"PK\3\4 cut off", "can't be read as a workbook"),
        ("exceptions.csv", "", "no row of headings"),
        ("exceptions.csv", csv_text(table({})) + 'EX-2,"Never closed,POL-7\nEX-3,x', "row 3 can't be split"),
        ("exceptions.csv", csv_text(table({})).rstrip() + ",spilt", "row 2 has more cells"),
        ("exceptions.csv", csv_text(table({})) + "<<<<<<< HEAD\n", "merge-conflict"),
    ],
)
def test_a_broken_file_is_an_error(file, content, said):
    organisation(file)
    write(file, content)
    assert " error " in only_finding() and said in only_finding()


def test_limits(monkeypatch):
    organisation(XLSX)
    book = workbook(table({}, {}))
    book.save(XLSX)
    monkeypatch.setattr(sheet, "REGISTER_ROWS", 1)
    assert "over the limit of 1 rows" in only_finding()
    book.active["J600000"] = "stray"
    book.save(XLSX)
    assert "reaches J600000, which is over the limit" in only_finding()


def test_headings_without_rows_are_fine():
    organisation()
    save([HEADINGS])
    assert exceptions() == {}


def test_a_glob_passes_over_excels_lock_file():
    organisation("registers/*.xlsx")
    save(table({}), "registers/security.xlsx")
    write("registers/~$security.xlsx", b"\x03Ada")
    assert exceptions()["EX-1"].source == "security"
    assert [path.name for path in corpus().skipped] == ["~$security.xlsx"]


def test_looks_like_register():
    save(table({}), XLSX)
    save([["Waivers"], HEADINGS])
    save([["ID", "Title", "Owner", "Status", "End date"]], "projects.csv")
    save([["Policy", "Title", "Owner", "Status"]], "policies.csv")
    write("broken.xlsx", "no")
    write("~$exceptions.xlsx", Path(XLSX).read_bytes())
    files = [*sorted(Path().iterdir()), Path("missing.csv")]
    assert [file.name for file in files if looks_like_register(file)] == ["exceptions.csv", XLSX]


def test_a_hidden_column_is_read_only_if_the_row_depends_on_it_or_the_settings_name_it():
    organisation(XLSX)
    book = workbook(table({}))
    book.active.column_dimensions.group("G", "J", hidden=True)
    book.save(XLSX)
    record = exceptions()["EX-1"]
    assert (record.effective_from, record.approvers, record.summary) == (dt.date(2026, 3, 4), (), "")
    organisation(XLSX, columns={"approver": "Approved by"})
    assert exceptions()["EX-1"].approvers == ("Ada Okafor",)


def test_dates_that_excel_may_have_swapped_get_a_warning():
    organisation(XLSX)
    save(table({"Start date": dt.date(2026, 3, 4), "Expiry date": "25/04/2027"}), XLSX)
    assert "warning register: some dates are text" in only_finding()
    save(table({"Start date": dt.date(2026, 3, 14), "Expiry date": "25/04/2027"}), XLSX)
    assert exceptions()["EX-1"].effective_to == dt.date(2027, 4, 25)


def test_an_ods_workbook_without_its_hidden_sheet():
    def sheet_of(name, rows):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        lines = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}" table:style-name="{name}">{lines}</table:table>'

    style = '<style:style style:name="Old" style:family="table"><style:table-properties table:display="false"/>'
    sheets = sheet_of("Old", table({"Ref": "EX-9"})) + sheet_of("Now", table({}))
    save_ods("exceptions.ods", f"{style}</style:style>", sheets)
    organisation("exceptions.ods")
    assert list(exceptions()) == ["EX-1"]


def test_a_damaged_workbook_is_read_or_refused_and_never_crashes():
    save(table({}), XLSX)
    whole, answers = Path(XLSX).read_bytes(), set()
    for place in range(0, len(whole), 7):
        write(XLSX, whole[:place] + b"\xff" + whole[place + 1 :])
        answers.add(looks_like_register(Path(XLSX)))
    assert answers == {True, False}
