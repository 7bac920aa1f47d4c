"""What a register hides, strikes out or limits, in every format."""

import zipfile

import pytest
import xlwt
from openpyxl.styles import Font

from support.banks import write
from support.registers import HEADINGS, exceptions, only_finding, organisation, save, save_ods, table, workbook
from support.running import run

FORMATS = ("xlsx", "xls", "ods")
REASON, STATUS = HEADINGS.index("Reason"), HEADINGS.index("Status")


def save_as(suffix, rows, hidden_row=None, hidden_column=None, struck=None, stray=None):
    """Rows and columns count from 0. `struck` and `stray` are cells."""
    file = f"exceptions.{suffix}"
    organisation(file)
    {"xlsx": as_xlsx, "xls": as_xls, "ods": as_ods}[suffix](file, rows, hidden_row, hidden_column, struck, stray)


def as_xlsx(file, rows, hidden_row, hidden_column, struck, stray):
    sheet = workbook(rows).active
    if hidden_row:
        sheet.row_dimensions[hidden_row + 1].hidden = True
    if hidden_column:
        sheet.column_dimensions[chr(ord("A") + hidden_column)].hidden = True
    if struck:
        sheet.cell(struck[0] + 1, struck[1] + 1).font = Font(strike=True)
    if stray:
        sheet.cell(stray[0] + 1, stray[1] + 1, "x")
    sheet.parent.save(file)


def as_xls(file, rows, hidden_row, hidden_column, struck, stray):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Now")
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            sheet.write(row, column, text, xlwt.easyxf("font: struck_out on" if (row, column) == struck else ""))
    if hidden_row:
        sheet.row(hidden_row).hidden = True
    if hidden_column:
        sheet.col(hidden_column).hidden = True
    if stray:
        sheet.write(*stray, "x")
    book.save(file)


def as_ods(file, rows, hidden_row, hidden_column, struck, stray):
    def cell(text, place=None):
        words = f'<text:span text:style-name="out">{text}</text:span>' if place and place == struck else text
        return f'<table:table-cell office:value-type="string"><text:p>{words}</text:p></table:table-cell>'

    def shown(is_hidden):
        return f'table:visibility="{"collapse" if is_hidden else "visible"}"'

    parts = [f"<table:table-column {shown(place == hidden_column)}/>" for place in range(len(rows[0]))]
    for row, cells in enumerate(rows):
        written = "".join(cell(text, (row, column)) for column, text in enumerate(cells))
        parts.append(f"<table:table-row {shown(row == hidden_row)}>{written}</table:table-row>")
    if stray:
        parts.append(f'<table:table-row table:number-rows-repeated="{stray[0]}"><table:table-cell/></table:table-row>')
        parts.append(f'<table:table-row><table:table-cell table:number-columns-repeated="{stray[1]}"/>{cell("x")}')
        parts.append("</table:table-row>")
    style = '<style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    save_ods(file, style, f'<table:table table:name="Now">{"".join(parts)}</table:table>')


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_hidden_column_stays_private(suffix):
    save_as(suffix, table({"Reason": "CANARY"}), hidden_column=REASON)
    assert "Orders keeps its old store" in (digest := run("digest").stdout) and "CANARY" not in digest


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_hidden_row_counts_without_its_free_text(suffix):
    save_as(suffix, table(dict.fromkeys(("Title", "Reason", "Conditions"), "CANARY"), {}), hidden_row=1)
    assert exceptions()["EX-1"].status == "accepted"
    assert "Conditions: Some apply that are not published" in (digest := run("digest").stdout)
    assert "CANARY" not in digest and "café system" in digest


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_struck_status_is_an_error(suffix):
    save_as(suffix, table({}, {}), struck=(2, STATUS))
    assert "row 3, column F (Status): it has text that is struck out" in only_finding()


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_stray_cell_far_away_is_refused(suffix):
    save_as(suffix, table({}), stray=(60_000, 250))
    assert "error limit" in only_finding()


@pytest.mark.parametrize("rest", [("," * 2400 + "\n") * 2100, "," * 300_000 + "\n" * 20], ids=["many", "ragged"])
def test_empty_cells_of_a_csv_file_count_towards_the_limit(rest):
    organisation()
    write("exceptions.csv", ",".join(HEADINGS) + "\n" + rest)
    assert "error limit" in only_finding()


def test_a_binary_workbook_is_refused_with_the_way_to_save_it():
    organisation("exceptions.xlsb")
    with zipfile.ZipFile("exceptions.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", "")
    assert "save it as .xlsx" in only_finding()


@pytest.mark.parametrize(
    ("heading", "terms"), [("Conditions", "Behind the VPN"), ("Conditions (internal)", "Some apply that are not")]
)
def test_conditions_are_part_of_the_terms(heading, terms):
    organisation()
    save(table({heading: "Behind the VPN"}))
    assert f"Terms: Conditions: {terms}" in run("applies", "--repo", "acme/orders").stdout
