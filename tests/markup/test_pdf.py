import pytest

from bankbook.markup.conversion.convert import convert_tree
from bankbook.markup.conversion.pdf.reader import read_pdf
from bankbook.markup.conversion.prepared import GAP, PICTURE, ConversionError
from bankbook.model import limits
from support.pdf_files import HEIGHT, annotation, box, lines, pdf, picture, scan, text, title

RULE = "Staff must lock their screens whenever they leave their desks."
BODY = title("Desk Policy") + text(RULE, y=200)
TOKEN = "ghp_" + "Zq8x7Lm2Vb9Kd4Rt6Yh1Nc3Wp5Sf0Ja8Ue2G"


def convert(*pages, **options):
    converted = convert_tree(*read_pdf(pdf(*pages, **options)))
    return converted.markdown(lambda reference: reference.words).strip(), converted.prepared


def blocks(*pages, **options):
    return convert(*pages, **options)[0].split("\n\n")


def rules(prepared):
    return [problem.rule for problem in prepared.problems]


def table(*rows, y=100, lefts=(40, 140, 240)):
    return "".join(
        text(cell, x, y + 18 * at) for at, row in enumerate(rows) for x, cell in zip(lefts, row, strict=False)
    )


def test_headings_come_from_size_weight_colour_and_the_outline():
    page = (
        title("Desk Policy")
        + text("Rules", y=100, size=14)
        + text("Screens", y=125, font="bold")
        + text(RULE, y=145)
        + text("Paper", y=170, size=14)
        + text("Shredding", y=195, before="0 0.3 0.8 rg")
        + text(RULE, y=215)
    )
    headings = [block for block in blocks(page) if block.startswith("#")]
    assert headings == ["# Desk Policy", "## Rules", "### Screens", "## Paper", "### Shredding"]
    assert "## Visitors" in blocks(BODY + text("Visitors", y=170), outline=["Visitors"])


@pytest.mark.parametrize("above", ["Acme Widgets", "Acme Widgets Ltd", "DRAFT", "CONFIDENTIAL", "March 2026"])
def test_the_title_is_the_visible_one_and_not_what_stands_above_it(above):
    cover = text(above, y=100, size=22, font="bold") + text("Desk Policy", y=200, size=18, font="bold")
    found = blocks(cover, lines(RULE, "", RULE), trailer="/Info<</Title(Microsoft Word - x.docx)>>")
    assert found[:2] == ["# Desk Policy", f"**{above}**"]


def test_a_section_called_policy_is_no_part_of_the_title():
    assert blocks(title("Desks") + text("Policy", size=14) + text(RULE, y=120))[:2] == ["# Desks", "## Policy"]


def test_a_first_section_is_no_title():
    page = text("1. Purpose", y=70, font="bold") + text(RULE) + text("2. Scope", y=130, font="bold")
    assert blocks(page)[0] == "## 1. Purpose"


def test_a_paragraph_runs_across_lines_and_pages_without_their_margins():
    def page(number, *rows):
        return text("Acme | Desk Policy", y=25, size=8) + lines(*rows) + text(f"Page {number} of 2", y=480, size=8)

    first = page(1, "Staff must lock their screens whenever they leave their desks, as", "Security asks, and must put")
    second = page(2, "papers away.", "", "Visitors are escorted.")
    markdown, prepared = convert(first.replace("must put", "must put all of the day's loose"), second)
    assert markdown.split("\n\n") == [
        "Staff must lock their screens whenever they leave their desks, as Security asks, and must put all of the "
        "day's loose papers away.",
        "Visitors are escorted.",
    ]
    assert prepared.margins == ["Acme | Desk Policy", "Page 1 of 2", "Page 2 of 2"]


def test_a_hyphen_goes_only_where_it_parts_a_word():
    page = lines(
        "Encryption protects the records that a third party holds, and encryp-",
        "tion keys are held by each owner and never handed over to a third-",
        "party supplier.",
    )
    assert "and encryption keys" in blocks(page)[0]
    assert "a third-party supplier" in blocks(page)[0]


def test_lists_nest_and_keep_their_markers():
    items = [(40, "(a)", "Lock it."), (60, "i.", "At once."), (60, "ii.", "Always."), (40, "(b)", "Tidy it.")]
    page = "".join(
        text(mark, x, 100 + 14 * at) + text(words, x + 20, 100 + 14 * at) for at, (x, mark, words) in enumerate(items)
    )
    page += box(62, 151, 3, 3) + text("A drawn bullet.", 72, 156) + text("4.2 A numbered clause.", y=180)
    found = [line for line in convert(page)[0].split("\n") if line]
    assert found == [
        "(a) Lock it.",
        "    i. At once.",
        "    ii. Always.",
        "(b) Tidy it.",
        "    - A drawn bullet.",
        "4.2 A numbered clause.",
    ]


def test_links_strikes_and_pictures():
    link = annotation("Link", "/A<</S/URI/URI(https://example.com/desks)>>", width=60)
    page = BODY + text("Desk guide") + text("Wear a tie.", y=130) + box(40, 126.5, 50, 0.8) + picture(40, 250, 200, 100)
    found = blocks(page, page_entries=f"/Annots[{link}]")
    assert found[1:] == ["[Desk guide](https://example.com/desks)", "~~Wear a tie.~~", RULE, PICTURE]


def test_a_table_keeps_its_rows_across_pages_with_empty_and_wrapped_cells():
    head = ("Version", "Status", "Change")
    first = table(head, ("1.0", "Approved", "First"), y=300) + text("issue", 240, 330)
    second = table(head) + text("1.1", y=118) + text("Tidied", 240, 118)
    assert blocks(BODY + first, second)[2].split("\n") == [
        "| Version | Status | Change |",
        "| --- | --- | --- |",
        "| 1.0 | Approved | First issue |",
        "| 1.1 |  | Tidied |",
    ]


def test_cells_that_nearly_touch_are_told_apart_by_lining_up():
    page = table(
        ("1.0", "2024-01-01", "Approved", "First"),
        ("2.0", "2025-01-01", "Withdrawn", "Replaced"),
        lefts=(40, 57, 111, 162),
    )
    assert "| 2.0 | 2025-01-01 | Withdrawn | Replaced |" in convert(page)[0]


def test_a_cell_that_is_centred_in_its_row_keeps_its_neighbour_whole():
    page = (
        table(("Risk", "Meaning")) + text("High", y=136) + lines("Loss would", "harm all of", "our users", x=140, y=124)
    )
    page += box(30, 110, 300, 0.5)
    assert "| High | Loss would harm all of our users |" in convert(page)[0]


def test_columns_are_read_one_after_the_other():
    left = [f"words of the left column, line {word}" for word in ("one", "two", "six", "ten", "red", "tan")]
    right = [row.replace("left", "next") for row in left]
    drawn = [(at, x, row) for x, rows in ((30, left), (210, right)) for at, row in enumerate(rows)]
    page = "".join(text(row, x, 100 + 12 * at) for at, x, row in drawn)
    assert blocks(page) == [" ".join(left + right)]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_page_is_read_upright(rotation):
    page = f"0 1 -1 0 500 0 cm\n{title('Desk Policy')}{lines(RULE, '', 'Visitors are escorted.', y=150)}".replace(
        "430 Tm", "380 Tm"
    )
    assert blocks(page, page_entries=f"/Rotate {rotation}") == ["# Desk Policy", RULE, "Visitors are escorted."]


def test_a_title_that_is_drawn_last_still_comes_first():
    assert blocks(text(RULE, y=200) + text("Owner: Security", y=120) + title("Desk Policy"))[1] == "Owner: Security"


def test_a_table_of_contents_goes_and_a_dotted_list_stays():
    names = ("Screens", "Paper", "Visitors")
    dotted = lines(*(f"{name} {'.' * 40} {at}" for at, name in enumerate(names, 2)))
    sections = "".join(
        text(name, y=100 + 50 * at, size=14) + text(RULE, y=120 + 50 * at) for at, name in enumerate(names)
    )
    assert "..." not in convert(dotted, sections)[0]
    assert convert(dotted, BODY)[0].count("." * 40) == 3


SECRET = "Layoffs are planned"
HIDDEN = {
    "white": text(SECRET, before="1 g"),
    "nearly white": text(SECRET, before="0.97 g"),
    "mode 3": text(SECRET, before="3 Tr"),
    "transparent": text(SECRET, before="/clear gs"),
    "tiny": text(SECRET, size=1),
    "off the page": text(SECRET, x=450),
    "clipped": text(SECRET, before="0 0 10 10 re W n"),
    "a hidden layer": f"/OC /off BDC {text(SECRET)} EMC\n",
    "on its own colour": box(30, 85, 200, 20, "0.8 0 0 rg") + text(SECRET, before="0.8 0 0 rg"),
    "under a box": text(SECRET) + box(38, 90, 200, 14),
    "under a tight box": text(SECRET) + box(38, 93.5, 200, 7),
    "under a picture": text(SECRET) + picture(38, 90, 200, 14),
    "under a label": text(SECRET) + box(38, 90, 200, 14) + text("REDACTED BY LEGAL", before="1 g"),
    "behind other text": text(SECRET, before="3 Tr") + text("Nothing new to see here today"),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_text_that_leaves_no_mark_is_left_out(how):
    markdown, prepared = convert(BODY + HIDDEN[how])
    assert not any(part in markdown for part in ("Lay", "offs", " are", "plan", "nned"))
    assert RULE in markdown
    assert rules(prepared) == ["invisible-text"]
    assert prepared.hides_text


@pytest.mark.parametrize("cover", [annotation("Redact"), annotation("Square", "/IC[0 0 0]/C[0 0 0]")])
def test_text_under_an_annotation_is_left_out(cover):
    assert "Layoffs" not in convert(BODY + text(SECRET), page_entries=f"/Annots[{cover}]")[0]


def test_only_the_covered_words_go():
    assert blocks(BODY + text("Call Jonathan before noon.") + box(59, 90, 43, 14))[1] == "Call (…) before noon."


@pytest.mark.parametrize(
    "drawn",
    [
        box(30, 85, 200, 20, "0.1 0.2 0.3 rg") + text("Still, it is visible - all.", before="1 g"),
        text("Still, it is visible - all.", before="0.7 g", size=6),
        box(30, 85, 200, 20, "1 1 0 rg") + text("Still, it is visible - all."),
    ],
)
def test_text_that_leaves_a_mark_is_kept(drawn):
    markdown, prepared = convert(BODY + drawn)
    assert "Still, it is visible - all." in markdown
    assert not prepared.problems


def test_comments_and_properties_are_never_read():
    notes = annotation("Text", f"/Contents({SECRET})") + annotation("FreeText", f"/Contents({SECRET})/AP<</N 4 0 R>>")
    markdown, prepared = convert(
        BODY, page_entries=f"/Annots[{notes}]", appearance=text(SECRET, 2, 10), trailer=f"/Info<</Subject({SECRET})>>"
    )
    assert markdown == f"# Desk Policy\n\n{RULE}"
    assert prepared.hides_text


def test_text_that_stands_in_for_glyphs_is_not_read():
    assert blocks(BODY + f"/Span <</ActualText({SECRET})>> BDC {text('All is well.')} EMC")[1] == "All is well."


def test_a_filled_field_is_read_in_its_place():
    field = annotation("Widget", "/FT/Tx/T(day)/V(1 May 2030)/AP<</N 4 0 R>>", x=108)
    found = blocks(
        BODY + text("Effective date:"), page_entries=f"/Annots[{field}]", appearance=text("1 May 2030", 0, 10)
    )
    assert found[1] == "Effective date: 1 May 2030"


@pytest.mark.parametrize(
    ("drawn", "annotations"),
    [
        (text("DRAFT", 100, 300, 70, before="0.85 g", turn="0.7 0.7 -0.7 0.7"), ""),
        (text("DRAFT", 60, 220, 70, before="0.85 g"), ""),
        (text("DRAFT", 20, 300, turn="0 1 -1 0"), ""),
        (text("DRAFT", y=485, size=8), ""),
        ("", annotation("Stamp", "/Name/SBDraft")),
        ("", annotation("Stamp", "/Name/Custom/AP<</N 4 0 R>>")),
    ],
)
def test_watermarks_and_stamps_count_and_are_not_published(drawn, annotations):
    markdown, prepared = convert(drawn + BODY, page_entries=f"/Annots[{annotations}]", appearance=text("DRAFT", 2, 10))
    assert markdown == f"# Desk Policy\n\n{RULE}"
    assert "draft" in map(str.lower, prepared.unpublished)


def test_a_fact_in_a_running_header_is_published_once():
    header = text("Effective date: 1 May 2030", y=25, size=8) + text("Tel: 555 0100", 300, 25, size=8)
    found = blocks(header + BODY, header + text("Visitors are escorted."))
    assert found == ["# Desk Policy", "Effective date: 1 May 2030", RULE, "Visitors are escorted."]


@pytest.mark.parametrize(
    "pages",
    [
        [lines("Before <private>Layoffs are", "planned</private> after")],
        [lines("Before <private>Layoffs are"), lines("planned</private> after")],
        [lines("Before <pri", "vate>Layoffs are planned</pri", "vate> after")],
        [text("Before") + text("<private>", y=120, before="1 g") + lines("Layoffs planned</private> after", y=140)],
        [text("Before <private>", y=30) + title("Layoffs Policy") + text("</private> after", y=140)],
        [lines(f"Before {TOKEN[:12]}", f"{TOKEN[12:]} after")],
        [lines(f"Before {TOKEN[:30]}", f"{TOKEN[30:]} after")],
        [lines(f"Before {TOKEN[:8]}", TOKEN[8:16]), lines(f"{TOKEN[16:]} after", y=150)],
        [lines(f"Before {TOKEN}", "after")],
    ],
)
def test_secrets_are_scrubbed_however_they_wrap(pages):
    markdown, prepared = convert(*pages)
    assert [word for word in markdown.split() if word not in ("[redacted]", "(…)")] == ["Before", "after"]
    assert prepared.secrets


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pdf(scan()), "it is a scan"),
        (pdf(scan() + lines(*[RULE] * 9, before="3 Tr")), "it is a scan"),
        (pdf(lines(*[RULE] * 9) + scan()), "it is a scan"),
        (pdf(scan() + text("Scanned with a phone", y=490)), "it is a scan"),
        (pdf(BODY, scan(), scan()), "it is a scan"),
        (pdf(text("Page 1", y=485)), "no text but headers"),
        (pdf(""), "no text that can be seen"),
        (pdf(text(RULE, before="1 g")), "no text that can be seen"),
        (pdf(text("ABC CAB ABBA", font="unmapped")), "fonts don't say"),
        (pdf(BODY, trailer=LOCK), "locked with a password"),
        (pdf(BODY)[:200], "damaged"),
        (pdf(BODY, BODY)[:-900], "damaged"),
        (b"not a PDF\n", "is not a PDF"),
        (b"", "damaged"),
        (pdf(*[""] * (limits.PDF_PAGES + 1)), "301 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(data, reason):
    with pytest.raises(ConversionError, match=reason):
        read_pdf(data)


def test_a_scanned_page_is_marked_and_named():
    markdown, prepared = convert(BODY, scan())
    assert markdown.endswith(GAP)
    assert "scanned or drawn on page 2" in prepared.problems[0].message
    assert prepared.lacks_pages


def test_a_photograph_or_a_blank_page_is_no_scan():
    _, prepared = convert(picture(0, 0, 400, 500, ["40A0", "A040"]), "", BODY)
    assert not prepared.problems


def test_a_stock_sentence_that_ends_each_page_is_no_footer():
    pages = [
        text(f"{name} must lock the door and", y=HEIGHT - 94) + text("then go home.", y=HEIGHT - 80) for name in "AB"
    ]
    assert convert(BODY + pages[0], pages[1])[0].count("then go home.") == 2
