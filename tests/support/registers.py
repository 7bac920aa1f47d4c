import csv
import io
import zipfile
from pathlib import Path

import openpyxl

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.banks import Bank, configure, write

USUAL = {
    "Ref": "EX-1",
    "Title": "Orders keeps its old store",
    "Policy": "POL-7",
    "Applies to": "service:orders",
    "Owner": "Zoë Müller",
    "Status": "Approved",
    "Start date": "2026-03-04",
    "Expiry date": "2027-05-06",
    "Approved by": "Ada Okafor",
    "Reason": "The vendor’s café system can't, yet.",
}
HEADINGS = list(USUAL)
POLICIES = {"path": "policies", "type": "PolicyRule", "facets": []}


def policy(name, alias, title):
    write(f"policies/{name}.md", f"---\nid: {alias}\nstatus: accepted\n---\n\n# {title}\n\nTeams MUST do so.\n")


def organisation(file="exceptions.csv", settings=None, **source):
    """A Bank that lists acme/orders and acme/billing, two policies, and the settings for a register."""
    bank = Bank("bank")
    bank.add("queue", applies_to="[domain:commerce]", owners="[team:platform]")
    policy("backups", "POL-7", "Encrypt backups")
    policy("logs", "POL-8", "Keep logs, traces and metrics")
    configure(sources=[{"path": file, **source}, "bank", POLICIES], **settings or {})
    return bank


def table(*changes):
    """The headings, and for each mapping a usual row with those cells changed. None leaves a column out."""
    rows = [USUAL | {"Ref": f"EX-{number}"} | changed for number, changed in enumerate(changes, 1)]
    headings = [heading for heading, value in (rows or [USUAL])[0].items() if value is not None]
    return [headings, *([row.get(heading, "") for heading in headings] for row in rows)]


def csv_text(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def save(rows, file="exceptions.csv"):
    if file.endswith(".xlsx"):
        Path(file).parent.mkdir(exist_ok=True)
        workbook(rows).save(file)
    else:
        write(file, csv_text(rows))


def corpus():
    return load(find_project())


def exceptions():
    """By reference. There must be no finding."""
    read = corpus()
    assert read.findings == []
    return {one.aliases[0]: one for one in read.catalog.records if one.type == "Exception"}


def only_finding():
    (finding,) = corpus().findings
    return str(finding)


def save_ods(file, styles, sheets):
    """`styles` and `sheets` are OpenDocument's XML."""
    prefixes = ("office", "style", "table", "text")
    names = " ".join(f'xmlns:{one}="urn:oasis:names:tc:opendocument:xmlns:{one}:1.0"' for one in prefixes)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{sheets}</office:spreadsheet></office:body></office:document-content>",
        )
