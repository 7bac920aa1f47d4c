import lxml.html
import pytest

from bankbook.markup.outline import parse_body
from bankbook.markup.render import render
from bankbook.model.body import Body
from bankbook.outputs.digest.plain import to_text


def html_of(markdown):
    return lxml.html.fromstring(f"<div>{render(Body(parse_body(markdown).packed_html)).html}</div>")


def text_of(markdown):
    return to_text(render(Body(parse_body(markdown).packed_html)).clauses)


@pytest.mark.parametrize(
    ("markdown", "path"),
    [
        ("| a |\n|--:|\n| 1 |", "//table//td[@align='right']"),
        ("- [x] done", "//li[@class='task-list-item']/input[@checked][@disabled]"),
        ("a[^n]\n\n[^n]: note", "//a[@href='#fn-n']/following::li[@id='fn-n']"),
        ("> [!WARNING]\n> Hot", "//*[contains(@class, 'markdown-alert-warning')]/p[.='Hot']"),
        ("<details><summary>More</summary>\n\n*text*\n\n</details>", "//details//em"),
        ("```python\nimport os\n```", "//pre[@class='highlight']//span[.='import']"),
        ("```mermaid\na --> b\n```", "//pre[@data-bb-diagram]"),
        ("# Why, then?\n\n# Why, then?", "//h2[@id='why-then']/following::h2[@id='why-then-1']"),
        (":x: No, `:x:` arn:aws:x:1 :nosuch:", "//p[starts-with(., '❌ No, :x: arn:aws:x:1 :nosuch:')]"),
        ("www.example.org", "//a[@href='http://www.example.org']"),
        ("![logo](https://example.org/a.png)", "//a[@href='https://example.org/a.png'][not(//img)]"),
        ("![](data:image/png;base64,AAAA)", "//img[@src='data:image/png;base64,AAAA']"),
    ],
)
def test_as_on_github(markdown, path):
    assert html_of(markdown).xpath(path)


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) <a href=' JaVa\tscript:alert(1)'>b</a> <a href='data:text/html,alert(1)'>c</a>",
        "<svg><script>alert(1)</script></svg><iframe src='//a'></iframe><style>*{x:alert(1)}</style>",
        "<div class='bb-pill' style='position:fixed' data-bb-days='alert(1)' id='__config'>In force</div>",
        "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
        "![x](data:image/svg+xml;base64,alert(1))",
    ],
)
def test_nothing_active_or_of_the_portals_own_survives(markdown):
    elements = list(html_of(markdown).iter())
    assert not {element.tag for element in elements} & {"script", "style", "svg", "iframe", "img"}
    assert {value for element in elements for value in element.values() if value[:2] != "c-"} <= {"0", "bb-table"}


def test_words_in_angle_brackets_stay():
    assert text_of("Name it <service>-db, as List<String>.") == "Name it <service>-db, as List<String>.\n"


def test_clauses_are_plain():
    markdown = (
        "A **bold** [link](https://a.org)\nwrapped, ~~never~~.<!-- hidden -->\n\n3. one\n   - two\n\n"
        "| Data | Days |\n|---|---|\n| Names | 90 |\n\n<table><tr><th>Key</th></tr><tr><td>v</td></tr></table>"
    )
    assert text_of(markdown) == (
        "A bold link (https://a.org) wrapped, [struck out: never].\n\n3. one\n  - two\n"
        "- Data: Names; Days: 90\n- Key: v\n"
    )


def test_tags_left_open_without_end_become_text():
    assert text_of("<ins><mark><cite>" * 1000 + "words") == "words\n"


def test_links_know_their_lines():
    markdown = (
        "# T\n\none\ntwo [a](a.md)\n\n`[no](code.md)`\n\n<div>\n<img src='b.png'>\n</div>\n\n- x\n"
        "- ![c][r]\n\n[r]: c.png"
    )
    assert parse_body(markdown).references == (("a.md", 3, "a"), ("b.png", 8, ""), ("c.png", 12, ""))


def test_an_exponent_and_a_spanning_cell_keep_their_meaning_in_plain_text():
    assert text_of("10<sup>3</sup> on the 1<sup>st</sup>").strip() == "10^3 on the 1st"
    rows = "<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e<tr><td colspan=2>f<td>g"
    lines = text_of(f"<table><tr><th>K<th>V<th>W{rows}</table>").strip().split("\n")
    assert lines == ["- K: a; V: b; W: c", "- K: a; V: d; W: e", "- K: f; W: g"]


@pytest.mark.parametrize(
    ("markdown", "addresses"),
    [
        ("(See https://a.org/x_(y).) Or www.b.org, or", ["https://a.org/x_(y)", "http://www.b.org"]),
        ("https://a.org/pkg/__init__.py and *https://b.org*", ["https://a.org/pkg/__init__.py", "https://b.org"]),
        ("Ask ana@a.org. Not pkg@1.2.3", ["mailto:ana@a.org"]),
        ("`https://a.org` [https://b.org](https://c.org) [https://d.org] http://localhost", ["https://c.org"]),
        ("```\nhttps://a.org\n```", []),
    ],
)
def test_bare_addresses_become_links(markdown, addresses):
    assert html_of(markdown).xpath("//a/@href") == addresses


def test_a_table_without_outer_pipes_may_follow_a_paragraph():
    assert text_of("Limits:\nData | Days\n--|--\nNames | 90") == "Limits:\n\n- Data: Names; Days: 90\n"
    assert text_of("Not one:\na | b | c\n--|--") == "Not one: a | b | c --|--\n"


def test_footnotes_are_numbered_by_first_use_and_an_unused_one_is_left_out():
    markdown = "a[^z] b[^Y] c[^z]\n\n[^y]: why[^x]\n[^z]: zed\n[^x]: ex\n[^w]: unused"
    assert text_of(markdown) == "a[1] b[2] c[1]\n\n1. zed\n2. why[3]\n3. ex\n"
    page = html_of(markdown)
    assert {href[1:] for href in page.xpath("//a/@href")} == set(page.xpath("//@id[not(starts-with(., 'c-'))]"))


def test_an_alert_may_have_a_title_and_an_escaped_marker_makes_none():
    assert html_of("> [!tip] Mind *this*\n> Words").xpath("//p[@class='markdown-alert-title'][.='Mind this']")
    assert html_of("> \\[!TIP]\n> Words").xpath("//blockquote")


def test_lines_are_right_after_letters_of_several_bytes():
    references = parse_body("日本語" * 50 + "\n\n[a](a.md)\n\n<p>é\n<a data-line=9 href=b.md>b</a></p>").references
    assert [(one.href, one.line) for one in references] == [("a.md", 2), ("b.md", 5)]
