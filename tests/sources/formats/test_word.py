import base64
import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from bankbook.model import limits
from support.banks import configure, write
from support.documents import TOKEN, corpus_of, entries_of, rezip, save, text_run, word_document, xml
from support.running import build, files_holding, run

pytestmark = pytest.mark.usefixtures("pandoc")
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
BY = 'w:id="1" w:author="zebra"'
BOLD, HIDDEN = "<w:b/>", "<w:vanish/>"
ZEBRA = text_run("zebra")
DELETED = f"<w:del {BY}><w:r><w:delText>zebra</w:delText></w:r></w:del>"


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def text_box(run, style=""):
    content = f"<v:textbox><w:txbxContent>{paragraph(run)}</w:txbxContent></v:textbox>"
    return f'<w:r><w:pict><v:shape style="{style}">{content}</v:shape></w:pict></w:r>'


def read(document=None, **source):
    if document:
        save(document)
    corpus = corpus_of(word_files=True, **source)
    return entries_of(corpus)["0001-queue.docx"], {(finding.rule, finding.line) for finding in corpus.findings}


def test_a_word_file_is_read_only_where_its_source_asks():
    write("adr/0002-b.md", "# B\n\nStatus: Accepted\n")
    save(word_document())
    write("adr/~$01-queue.docx", b"\x05Pat")
    write("adr/0003-old.doc", b"\xd0\xcf\x11\xe0")
    reasons = {path.name: reason for path, reason in corpus_of().skipped.items()}
    assert "word_files: true" in reasons["0001-queue.docx"] and "save it as .docx" in reasons["0003-old.doc"]
    assert reasons["~$01-queue.docx"] == "not a document"
    entry, findings = read()
    assert (entry.record.title, entry.record.status) == ("Use a queue", "accepted")
    assert entry.body.markdown == "## Decision\n\nUse one."
    assert not findings


def test_a_cover_page_with_a_table_states_the_header():
    document = docx.Document()
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Status", "Approved", "Owner", "Pat", "Date", "2024-02-12"], strict=True):
        cell.text = text
    document.add_heading("Use a queue", 0)
    document.add_heading("Decision", 1)
    document.add_paragraph("One", "List Bullet")
    document.add_paragraph("Two", "List Bullet")
    entry, _ = read(document)
    assert (entry.record.title, entry.record.status, str(entry.record.date)) == (
        "Use a queue",
        "accepted",
        "2024-02-12",
    )
    assert entry.body.markdown == "## Decision\n\n- One\n- Two"


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        (["Use a queue"], "Use a queue"),
        (["CONFIDENTIAL"], "Queue"),
        (["ACME LTD", "CONFIDENTIAL", "Use a queue"], "Use a queue"),
        (["Acme, Inc."], "Queue"),
        (["Acme Housing Association", "Queueing Policy", "March 2026"], "Queueing Policy"),
        (["Use a queue", "Purpose of this policy"], "Use a queue"),
        ([], "Queue"),
    ],
)
def test_without_a_title_style_the_first_section_is_no_title(opening, title):
    document = docx.Document()
    for line in opening:
        document.add_paragraph().add_run(line).bold = True
    for heading in ("Purpose", "Scope"):
        document.add_heading(heading, 1)
        document.add_paragraph("Words.")
    entry, _ = read(document)
    assert (entry.record.title, entry.body.headings) == (title, ("Purpose", "Scope"))


@pytest.mark.parametrize(
    ("markup", "rule"),
    [
        (paragraph(DELETED), "tracked-changes"),
        (paragraph(f"<w:moveFrom {BY}>{ZEBRA}</w:moveFrom>"), "tracked-changes"),
        (
            f"<w:tbl><w:tr><w:trPr><w:del {BY}/></w:trPr><w:tc>{paragraph(ZEBRA)}</w:tc></w:tr></w:tbl>",
            "tracked-changes",
        ),
        (paragraph(text_run("zebra", HIDDEN)), None),
        (paragraph(text_run("zebra", '<w:rStyle w:val="Aside"/>')), None),
        (paragraph('<w:pPr><w:pStyle w:val="Derived"/></w:pPr>', ZEBRA), None),
        (paragraph(text_box(ZEBRA, "visibility:hidden")), None),
        (paragraph(text_box(DELETED)), "tracked-changes"),
        (paragraph(text_run("<pri"), text_run("vate>ze", BOLD), text_run("bra</private>")), None),
        (paragraph(text_run("<private>")) + paragraph(ZEBRA) + paragraph(text_run("</private>")), None),
        (paragraph(text_run("<private>", HIDDEN), ZEBRA, text_run("</private>", HIDDEN)), None),
        (paragraph(text_run("<pri"), DELETED, text_run("vate>zebra")), "private-span"),
        (
            paragraph(
                text_run("<private>"), field('HYPERLINK "https://example.org/zebra"', ZEBRA), text_run("</private>")
            ),
            None,
        ),
        (paragraph(text_run(TOKEN[:12]), text_run(TOKEN[12:], BOLD)), "credential"),
        (paragraph(field('INCLUDETEXT "other.docx"', ZEBRA)), "include"),
        (paragraph(f'<w:fldSimple w:instr=" LINK Excel.Sheet a.xlsx">{ZEBRA}</w:fldSimple>'), "include"),
        ('<w:altChunk r:id="rId99"/>', "include"),
        (paragraph(field("TOC \\o", ZEBRA)), None),
    ],
)
def test_what_word_hides_or_links_is_left_out(markup, rule):
    document = word_document(markup)
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Guidance", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Derived", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Guidance"]
    entry, findings = read(document)
    assert "Use one." in entry.body.html
    assert not [word for word in ("zebra", TOKEN[12:]) if word in f"{entry.record} {entry.body}"]
    assert (rule, 1) in findings if rule else not findings


def test_insertions_links_and_text_boxes_are_kept():
    inserted = f"<w:ins {BY}>{text_run('New ')}</w:ins>"
    shown = text_run("words ", '<w:vanish w:val="0"/>')
    link = field('HYPERLINK "https://example.org/"', text_run("here"))
    entry, _ = read(word_document(paragraph(inserted, shown, link, text_box(text_run("Boxed.")))))
    assert entry.body.markdown.endswith("New words [here](https://example.org/)\n\nBoxed.")


def test_a_footnote_goes_with_the_private_span_that_refers_to_it():
    refer = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format
    path = save(word_document(paragraph(text_run("A<private>"), refer(2), text_run("</private>"), refer(3))))
    note = '<w:footnote w:id="{}">{}</w:footnote>'.format
    notes = note(2, paragraph(ZEBRA)) + note(3, paragraph(text_run("Why."), DELETED))
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    related = f'<Relationship Id="notes" Type="{kind}" Target="footnotes.xml"/></Relationships>'.encode()
    rezip(
        path,
        {
            "word/footnotes.xml": lambda _: f'<w:footnotes xmlns:w="{namespace}">{notes}</w:footnotes>',
            "word/_rels/document.xml.rels": lambda old: old.replace(b"</Relationships>", related),
        },
    )
    assert read()[0].body.markdown.endswith("A[^1]\n\n[^1]: Why.")


def test_comments_properties_pictures_and_the_file_itself_never_reach_the_site():
    document = word_document(paragraph(DELETED))
    document.add_comment(document.paragraphs[-2].runs, "A zebra comment", author="Zebra")
    properties = document.core_properties
    properties.author = properties.title = properties.comments = properties.keywords = "zebra"
    document.add_picture(io.BytesIO(PIXEL))
    save(document)
    write("adr/0002-b.md", "# B\n\nStatus: Accepted\n\nSee [it](0001-queue.docx).\n")
    configure(sources=[{"path": "adr", "word_files": True}])
    assert "left out 1 picture" in run("validate").output
    site = build()
    assert files_holding("A picture is left out here", site) and not files_holding("zebra", site)
    assert not (site / "files").exists()


def test_a_withheld_word_file_is_not_published_through_a_link():
    save(word_document(paragraph(text_run("Feed the zebra daily."))))
    write(
        "adr/0002-b.md",
        "# B\n\nStatus: Accepted\n\n## Decision\n\nB.\n\n[It](0001-queue.docx) ![It](0001-queue.docx)\n",
    )
    write("adr/0003-c.adoc", "= C\n:status: accepted\n\n== Decision\n\nC.\n\nlink:0001-queue.docx[It]\n")
    configure(sources=[{"path": "adr", "word_files": True}], withhold=["0001-queue.docx"])
    site = build()
    assert not files_holding("zebra", site) and not files_holding("Use a queue", site)


@pytest.mark.parametrize("status", ["Accepted", ""])
def test_a_draft_watermark_keeps_it_from_binding(status):
    document = word_document(status=status)
    header = document.sections[0].header.paragraphs[0]._p
    header.extend(xml('<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'))
    entry, findings = read(document, default_status="accepted")
    assert (entry.record.status, findings) == (None, {("adr-status", 1)})


def test_a_standard_footer_changes_nothing():
    document = word_document()
    document.sections[0].footer.paragraphs[0].text = "Printed copies may be obsolete"
    entry, _ = read(document)
    assert entry.record.status == "accepted" and "Printed" not in entry.body.html


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "it has a password"),
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "it is damaged"),
        (lambda path: path.write_bytes(b""), "it is damaged"),
        (lambda path: path.write_bytes(b"version https://git-lfs.github.com/spec/v1\n"), "Git LFS"),
        (lambda path: rezip(path, {"word/document.xml": lambda old: old[:-20]}), "it is damaged"),
        (
            lambda path: rezip(path, {"word/styles.xml": lambda old: old + b" " * limits.WORD_UNZIPPED_BYTES}),
            "once unzipped",
        ),
    ],
)
def test_a_file_that_cant_be_read_is_named_with_the_cause(spoil, cause):
    spoil(save(word_document()))
    save(word_document(), "adr/0002-other.docx")
    (finding,) = corpus_of(word_files=True).findings
    assert finding.file == "adr/0001-queue.docx" and cause in finding.message


@pytest.mark.parametrize(
    "properties",
    [
        '<w:color w:val="FFFFFF"/>',
        '<w:color w:val="FEFEFD"/>',
        '<w:highlight w:val="black"/>',
        '<w:shd w:val="clear" w:fill="000000"/>',
        '<w:sz w:val="2"/>',
    ],
)
def test_text_that_no_reader_can_see_is_left_out(properties):
    entry, findings = read(word_document(paragraph(text_run("Buy the "), text_run("zebra", properties))))
    assert "Buy the (…)" in entry.body.html and findings == {("invisible-text", 1)}


def test_white_text_on_a_dark_ground_is_kept():
    ground = '<w:pPr><w:shd w:val="clear" w:fill="1F3864"/></w:pPr>'
    entry, findings = read(word_document(paragraph(ground, text_run("zebra", '<w:color w:val="FFFFFF"/>'))))
    assert "zebra" in entry.body.html and not findings


@pytest.mark.parametrize(
    ("label", "old", "new", "status"),
    [
        ("Status: ", "Draft", "Approved", None),
        ("Expires: ", "2020-01-01", "2099-01-01", None),
        ("", "Red", "Blue", "accepted"),
    ],
)
def test_a_pending_change_to_the_status_or_the_period_makes_it_unknown(label, old, new, status):
    document = word_document(status=None if label == "Status: " else "Accepted")
    change = DELETED.replace(">zebra<", f">{old}<") + f"<w:ins {BY}>{text_run(new)}</w:ins>"
    document.paragraphs[0]._p.addnext(*xml(paragraph(text_run(label), change)))
    assert read(document)[0].record.status == status
