import io
import subprocess

import docx
import pytest

from bankbook.markup.conversion.convert import convert
from support.documents import TOKEN, corpus_of, save, text_run, xml

pytestmark = pytest.mark.usefixtures("pandoc")


def level(depth, text, form="decimal", more=""):
    values = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{values}{more}</w:lvl>'


def definition(number, *parts):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(parts)}</w:abstractNum>' + use(number, number)


def use(number, defined, more=""):
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{defined}"/>{more}</w:num>'


NUMBERING = [
    definition(
        50,
        '<w:styleLink w:val="Clauses"/>',
        level(0, "%1"),
        level(1, "%1.%2"),
        level(2, "(%3)", "lowerLetter"),
        level(3, "%1.%2.%4", more='<w:lvlRestart w:val="0"/>'),
    ),
    definition(51, '<w:numStyleLink w:val="Clauses"/>'),
    definition(60, level(0, "Article %1", "upperRoman"), level(1, "Section %1.%2", "decimalZero", more="<w:isLgl/>")),
    definition(70, level(0, "%1."), level(1, "%1.%2")),
    use(71, 70),
    use(72, 70, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'),
    definition(80, level(0, f"{TOKEN} %1")),
]


def place(number, depth):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def item(text, depth=0, number=50, more='<w:ind w:left="1440"/>'):
    return f"<w:p><w:pPr>{place(number, depth)}{more}</w:pPr>{text_run(text)}</w:p>"


def plain(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{text_run(text)}</w:p>'


def numbered(*paragraphs):
    """A document whose Heading 1 is numbered by its style."""
    document = docx.Document()
    document.part.numbering_part.element.extend(xml("".join(NUMBERING)))
    document.styles["Heading 1"].element.pPr.extend(xml(place(50, 0)))
    document.element.body[:0] = xml("".join(paragraphs))
    return document


def pandoc_tree(data, reader):
    return subprocess.run(["pandoc", "-f", reader, "-t", "json"], input=data, capture_output=True, check=True).stdout


def lines_of(*paragraphs):
    stream = io.BytesIO()
    numbered(*paragraphs).save(stream)
    markdown = convert(stream.getvalue(), ".docx", pandoc_tree).markdown(str)
    return [line for line in markdown.splitlines() if line]


def test_headings_and_clauses_have_the_numbers_that_word_shows():
    assert lines_of(
        plain("Keys", "Title"),
        plain("Scope", "Heading1"),
        item("Never:", 1),
        item("share", 2),
        item("print", 2),
        item("deep", 3),
        plain("Rules", "Heading1"),
        item("Always:", 1, number=51),
        item("rotate", 2),
        item("not restarted", 3),
    ) == [
        "# Keys",
        "## 1 Scope",
        "1.1 Never:",
        "(a) share",
        "(b) print",
        "    - 1.1.1 deep",
        "## 2 Rules",
        "2.1 Always:",
        "(a) rotate",
        "    - 2.1.2 not restarted",
    ]


def test_a_list_goes_on_across_other_text_and_restarts_where_it_is_told():
    assert lines_of(
        item("a", number=70),
        item("b", 1, 70),
        item("c", 1, 70),
        plain("Between."),
        item("d", number=71),
        item("e", number=72),
        item("f", number=72),
    ) == ["1. a", "   - 1.1 b", "   - 1.2 c", "Between.", "2. d", "<!-- -->", "7. e", "8. f"]


def test_a_label_may_have_words():
    assert lines_of(item("a", 0, 60), item("b", 1, 60)) == ["Article I a", "- Section 1.01 b"]


def test_a_private_paragraph_keeps_its_number_but_a_deleted_or_hidden_one_has_none():
    deleted = '<w:rPr><w:del w:id="1" w:author="a"/></w:rPr>'
    assert lines_of(
        item("a", 1),
        item("<private>zebra</private>", 1),
        item("", 1, more=deleted),
        item("", 1, more="<w:rPr><w:vanish/></w:rPr>"),
        item("b", 1),
    ) == ["1.1 a", "1.3 b"]


def test_a_row_keeps_a_number_that_is_alone_in_its_cell():
    rows = (f"<w:tr><w:tc>{item('', number=70)}</w:tc><w:tc>{plain(text)}</w:tc></w:tr>" for text in "abc")
    table = f"<w:tbl><w:tblGrid><w:gridCol/><w:gridCol/></w:tblGrid>{''.join(rows)}</w:tbl>"
    assert lines_of(table)[-2:] == ["| 2. | b |", "| 3. | c |"]


def test_a_label_is_scrubbed():
    assert TOKEN not in "".join(lines_of(item("a", number=80)))


def test_the_only_top_heading_is_a_title_without_a_number():
    assert lines_of(plain("Keys", "Heading1"), item("a", 1)) == ["# Keys", "1.1 a"]


@pytest.mark.parametrize(
    "section",
    [
        plain("Status", "Heading1") + plain("Superseded"),
        plain("Status", "Heading1") + item("Superseded", 1),
        item("Status", 0, 60, '<w:pStyle w:val="Heading1"/>') + plain("Superseded"),
    ],
    ids=["1 Status", "1.1 Superseded", "Article I Status"],
)
def test_a_header_is_read_under_numbered_headings(section):
    save(numbered(plain("Use a queue", "Title"), section, plain("Decision", "Heading1"), item("Use one.", 1)))
    (entry,) = corpus_of(word_files=True).entries.values()
    assert (entry.record.title, entry.record.status) == ("Use a queue", "superseded")
