import datetime as dt

import lxml.html
import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.model.body import TargetKind
from bankbook.model.record import Status
from bankbook.settings.project import find_project
from support.banks import DAY, configure, write
from support.pdf_files import annotation, pdf, scan, text, title
from support.running import build

RULE = text("Staff must lock their screens whenever they leave their desks.", y=250)
BODY = title("Desk Policy") + RULE
LINKING = "# Office Policy\n\nStaff must follow [the desk rules](desks.pdf) at all times, in every office."


def read(files, source=None, **settings):
    for name, content in files.items():
        write(f"policies/{name}", content)
    policies = {"path": "policies", "type": "PolicyRule", "default_status": "accepted", "pdf_files": True}
    configure(sources=[policies | (source or {})], **settings)
    corpus = load(find_project())
    return {record.path: record for record in corpus.catalog.records}, corpus, edition_of(corpus, DAY)


def rules(corpus):
    return [finding.rule for finding in corpus.findings]


def test_a_header_table_gives_the_standing():
    rows = [("Status", "Approved"), ("Owner", "Security"), ("Effective date", "1 May 2030")]
    header = "".join(
        text(key, y=100 + 18 * at) + text(value, 160, 100 + 18 * at) for at, (key, value) in enumerate(rows)
    )
    records, corpus, _ = read({"desks.pdf": pdf(BODY + header)}, {"default_status": "proposed"})
    record = records["desks.pdf"]
    assert (record.title, record.status, record.owners) == ("Desk Policy", Status.ACCEPTED, ("Security",))
    assert record.effective_from == dt.date(2030, 5, 1)
    assert not corpus.findings


@pytest.mark.parametrize(
    "data",
    [
        pdf(text("SUPERSEDED", 80, 350, 50, before="0.9 g", turn="0.7 0.7 -0.7 0.7") + BODY),
        pdf(BODY + text("Draft v0.3", y=485, size=8)),
        pdf(BODY, page_entries=f"/Annots[{annotation('Stamp', '/Name/Expired')}]"),
        pdf(BODY + text("Withdrawn", before="1 g")),
        pdf(BODY, scan()),
        pdf(BODY + text("VOID", y=400, size=40)),
        pdf(BODY + text("This policy was withdrawn in May and is kept here only so that all can see it", y=25, size=8)),
    ],
    ids=["watermark", "footer", "stamp", "hidden", "scanned page", "large word", "banner"],
)
def test_what_is_left_out_may_take_it_out_of_force(data):
    records, corpus, _ = read({"desks.pdf": data})
    assert records["desks.pdf"].status is None
    assert "adr-status" in rules(corpus)


def test_a_watermark_that_is_drawn_may_say_anything():
    strokes = " ".join(f"{100 + 10 * at} {150 + 10 * at + 30 * (at % 2)} l" for at in range(20))
    records, corpus, edition = read({"desks.pdf": pdf(f"q 0.8 g 100 150 m {strokes} f Q\n{BODY}")})
    assert records["desks.pdf"].status is None
    assert edition.catalog.records[0].withheld
    assert "a watermark on page 1 is a drawing" in " ".join(finding.message for finding in corpus.findings)


def test_a_title_in_the_running_header_is_no_stamp():
    page = text("Retired Equipment Policy", y=25, size=8) + title("Retired Equipment Policy") + RULE
    assert read({"a.pdf": pdf(page)})[0]["a.pdf"].status is Status.ACCEPTED


def test_a_broken_file_stops_nothing_else():
    records, corpus, _ = read({"broken.pdf": pdf(BODY)[:300], "desks.pdf": pdf(BODY)})
    assert list(records) == ["desks.pdf"]
    assert rules(corpus) == ["conversion"]


def test_the_original_is_offered_only_with_the_setting():
    records, _, edition = read({"desks.pdf": pdf(BODY)})
    assert not edition.assets
    read({}, {"publish_originals": True})
    folder = build() / "records" / records["desks.pdf"].id
    [href] = lxml.html.parse(folder / "index.html").xpath("//a[.='Download the original']/@href")
    assert (folder / href).resolve().read_bytes() == pdf(BODY)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (pdf(BODY), {"withhold": ["desks.pdf"]}),
        (pdf(BODY + text("Confidential", y=485, size=8)), {}),
        (pdf(BODY + text("Confidential", y=485, size=8)), {"publish_marked": ["Confidential"]}),
        (pdf(BODY + text("<private>Layoffs</private>", y=300)), {}),
        (pdf(BODY + text("Layoffs", before="1 g")), {}),
        (pdf(BODY, page_entries=f"/Annots[{annotation('Text', '/Contents(Layoffs)')}]"), {}),
    ],
    ids=["withheld", "marked", "marking allowed", "private", "hidden", "comment"],
)
def test_an_original_that_may_hold_something_private_is_never_copied(data, settings):
    _, _, edition = read({"desks.pdf": data, "office.md": LINKING}, {"publish_originals": True}, **settings)
    assert not edition.assets
    assert not any(body.original for body in edition.bodies.values())


@pytest.mark.parametrize(("is_twin", "pdf_files"), [(False, True), (True, True), (True, False)])
def test_a_link_to_a_pdf_leads_to_its_record(is_twin, pdf_files):
    twin = {"desks.md": "# Desk Policy\n\nStaff must lock their screens."} if is_twin else {}
    records, _, edition = read({"desks.pdf": pdf(BODY), "office.md": LINKING} | twin, {"pdf_files": pdf_files})
    linked = edition.bodies[records["office.md"].id].targets_of(TargetKind.RECORD)
    assert linked == (records["desks.md" if is_twin else "desks.pdf"].id,)
    assert not edition.assets


@pytest.mark.parametrize(
    ("data", "source"),
    [
        (pdf(scan()), {}),
        (pdf(BODY), {"exclude": ["desks.pdf"]}),
        (pdf(BODY), {"exclude": ["*.pdf"], "pdf_files": False}),
    ],
    ids=["failed", "excluded", "excluded and off"],
)
def test_a_link_does_not_publish_a_pdf_that_is_held_back(data, source):
    _, corpus, edition = read({"desks.pdf": data, "office.md": LINKING}, source | {"publish_originals": True})
    assert not edition.assets
    assert "broken-link" in rules(corpus)


def test_a_pdf_in_a_folder_that_reads_none_is_still_an_attachment():
    _, _, edition = read({"desks.pdf": pdf(BODY), "office.md": LINKING}, {"pdf_files": False})
    assert len(edition.assets) == 1
