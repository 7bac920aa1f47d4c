import datetime as dt

import pytest

from support.banks import write
from support.documents import OPENINGS, TOKEN, corpus_of, entries_of, read_one
from support.running import build, files_holding, shared

pytestmark = pytest.mark.usefixtures("pandoc")
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize(
    ("suffix", "opening"),
    [
        (
            ".adoc",
            "= ADR001: Use a queue\nPat Lee <pat@example.org>\nv1, 2020-01-01\n:status: accepted\n:date: 2024-02-12",
        ),
        (".adoc", "// Note\n[[top]]\n= Use a queue\n\n:page-status: Accepted\n:revdate: 2024-02-12"),
        (".adoc", "= Use a queue\nStatus: Accepted +\nDate: 2024-02-12"),
        (".adoc", "= Use a queue\n\nStatus:: Accepted\nDate:: 2024-02-12"),
        (".adoc", "= Use a queue\n\n|===\n|Status |Accepted\n|Date |2024-02-12\n|==="),
        (".adoc", "= Use a queue\n\n|===\n|Status |Date\n|Accepted |2024-02-12\n|==="),
        (".adoc", "Use a queue\n===========\n\nDate: 2024-02-12\n\nStatus\n------\nAccepted"),
        (".asciidoc", "= 1. Use a queue\n\nDate: 2024-02-12\n\n.Status\nAccepted"),
        (".rst", "===========\nUse a queue\n===========\n\n:Status: Accepted\n:Date: 2024-02-12"),
        (".rst", ":orphan:\n\n.. _q:\n\nUse a queue\n####\n\nDate: 2024-02-12\n\nStatus\n******\n\n**Accepted**"),
        (
            ".rst",
            "Use a queue\n===========\n\n.. list-table::\n\n  * - Status\n    - Accepted\n  * - Date\n    - 2024-02-12",
        ),
        (
            ".RST",
            "Use a queue\n===========\n\n====== ==========\nStatus Accepted\nDate   2024-02-12\n====== ==========",
        ),
    ],
)
def test_title_status_and_date_are_read_wherever_they_are_stated(suffix, opening):
    entry, findings = read_one(suffix, "", opening)
    record = entry.record
    assert (record.title, record.status, record.date) == ("Use a queue", "accepted", dt.date(2024, 2, 12))
    assert not findings


@pytest.mark.parametrize(
    ("suffix", "body", "markdown"),
    [
        (".adoc", "NOTE: Take care.", "> [!NOTE]\n> Take care."),
        (".adoc", "[TIP]\nTake care.", "> [!TIP]\n> Take care."),
        (".adoc", "So:\n[WARNING]\n====\nTake care.\n\n====", "So:\n\n> [!WARNING]\n> Take care."),
        (".adoc", "So:\n* one\n* two", "So:\n\n- one\n- two"),
        (".adoc", "====\nNever closed.", "Never closed."),
        (".adoc", "So:\n[source,js]\n----\n// kept\n:a: b\n----", "So:\n\n```js\n// kept\n:a: b\n```"),
        (".adoc", "[mermaid]\n....\ngraph TD\n....", "```mermaid\ngraph TD\n```"),
        (".adoc", "C++ or C++, `git diff a...b`, List<String>", "C++ or C++, `git diff a...b`, List\\<String>"),
        (".adoc", "* [one of two]\n* [x] done", "- \\[one of two\\]\n- [x] done"),
        (
            ".adoc",
            ":site: https://example.org\n\n{site}/a[A] or a@example.org",
            "[A](https://example.org/a) or [a@example.org](mailto:a@example.org)",
        ),
        (
            ".adoc",
            "So:\n|===\n|A |B\n\n.2+|x |y\na|* p\n* q\n|===",
            "So:\n\n| A | B |\n| --- | --- |\n| x | y |\n| x | • p<br>• q |",
        ),
        (".adoc", "[line-through]#Old# new.footnote:[Why.]", "~~Old~~ new.[^1]\n\n[^1]: Why."),
        (".adoc", ":a:\n:b!:\nifdef::a[]\nOne.\nendif::[]\nifndef::b[Two.]\nifdef::b[Three.]", "One.\nTwo."),
        (".adoc", ':a: x\nifeval::["{a}" == "x"]\nOne.\nendif::[]', "One."),
        (".adoc", "ifdef::env-github[]\n:tip-caption: :bulb:\nendif::[]\nOne.", "One."),
        (".rst", ".. attention:: Take care.", "> [!IMPORTANT]\n> Take care."),
        (".rst", "So::\n\n  .. include:: a.rst\n  .. kept", "So:\n\n```\n.. include:: a.rst\n.. kept\n```"),
        (".rst", ".. graphviz::\n  :alt: A\n\n  digraph { a -> b }", "```dot\ndigraph { a -> b }\n```"),
        (
            ".rst",
            ".. contents::\n\n.. only:: html\n\n  A :term:`queue` by :pep:`8`.",
            "A queue by [PEP 8](https://peps.python.org/pep-0008/).",
        ),
        (".rst", "\\# One\n\n2\\. Two", "\\# One\n\n2\\. Two"),
    ],
)
def test_the_body_is_the_markdown_that_its_author_would_have_written(suffix, body, markdown):
    entry, findings = read_one(suffix, body)
    assert (entry.body.markdown, findings) == (f"## Decision\n\n{markdown}", [])


@pytest.mark.parametrize(
    ("suffix", "body", "rule"),
    [
        (".adoc", "// zebra", None),
        (".adoc", "////\n\nzebra\n\n////", None),
        (".adoc", "////\nzebra, never closed", None),
        (".adoc", "[comment]\nOne\nzebra", None),
        (".adoc", "[comment]\n.Title\n--\nOne\n\nzebra\n--", None),
        (".adoc", "|===\n|A\n// zebra\n|B\n|===", None),
        (".adoc", "A +++<!-- zebra -->+++ B pass:[<!-- zebra -->]", None),
        (".adoc", "A <private>zebra</private> B", None),
        (".adoc", "<private>\n\n== zebra\n\n----\nzebra\n----\n\n</private>", None),
        (".adoc", "// <private>\nzebra\n// </private>", None),
        (".adoc", "++++\n<private>zebra</private>\n++++", None),
        (".adoc", ":a: <private>zebra</private>\n\n{a}", None),
        (".adoc", "{lt}private{gt}zebra{lt}/private{gt}", None),
        (".adoc", "&lt;private&gt;zebra&lt;/private&gt;", None),
        (".adoc", "----\n<private>zebra</private>\n----", None),
        (".adoc", "A\n\n    <private>\n\nzebra", "private-span"),
        (".adoc", "ifdef::internal[]\nifdef::a[]\nA\nendif::[]\nzebra\nendif::[]", "conditional"),
        (".adoc", "ifndef::public[]\nzebra\nendif::[]", "conditional"),
        (".adoc", "ifdef::internal[zebra]", "conditional"),
        (".adoc", "----\nifdef::internal[]\nzebra\nendif::[]\n----", "conditional"),
        (".adoc", 'ifeval::["{audience}" != "public"]\nzebra\nendif::[]', "conditional"),
        (".adoc", ":a:\nifdef::a+b[]\nzebra", "conditional"),
        (".adoc", "include::other.txt[]", "include"),
        (".adoc", "----\ninclude::{docdir}/other.txt[lines=1]\n----", "include"),
        (".adoc", "|===\na|include::other.txt[]\n|===", "include"),
        (".rst", ".. zebra\n   zebra\n\n   zebra", None),
        (".rst", "..\n   zebra", None),
        (".rst", "- A\n\n  .. note: zebra", None),
        (".rst", ".. todo:: zebra", None),
        (".rst", "A <private>*zebra*</private> B", None),
        (".rst", ".. <private>\n\nzebra\n\n.. </private>", None),
        (".rst", "A\n~~~~\n\n<private>\n\nzebra", "private-span"),
        (".rst", ".. note::\n\n    <private>zebra", "private-span"),
        (".rst", ".. only:: internal\n\n   zebra", "conditional"),
        (".rst", "1. A::\n\n      b\n\n   .. ifconfig:: internal\n\n      zebra", "conditional"),
        (".rst", ".. include:: other.txt", "include"),
        (".rst", "- .. literalinclude:: other.txt\n     :language: sh", "include"),
        (".rst", ".. raw:: html\n   :file: other.txt", "include"),
        (".rst", ".. csv-table:: A\n   :file: other.txt", "include"),
        (".rst", "+------------------------+\n| .. include:: other.txt |\n+------------------------+", "include"),
    ],
)
def test_what_an_author_kept_back_or_included_is_left_out(suffix, body, rule):
    write("adr/other.txt", "zebra")
    entry, findings = read_one(suffix, f"Shown.\n\n{body}")
    assert "Shown." in entry.body.html
    assert "zebra" not in f"{entry.record} {entry.body}"
    assert {found for found, _ in findings} == ({rule} if rule else set())


@pytest.mark.parametrize("suffix", OPENINGS)
def test_no_credential_or_private_word_reaches_the_site(suffix):
    body = f"Use {TOKEN} and <private>the zebra account</private>.\n\npassword: x9*Kq7*Lm2_vB\n\nQuote ``<private>``."
    entry, findings = read_one(suffix, body)
    first = OPENINGS[suffix].count("\n") + 1
    assert findings == [("credential", first), ("credential", first + 2)]
    assert "Use [redacted] and" in entry.body.html and "<code>&lt;private&gt;</code>" in entry.body.html
    site = build()
    assert not [word for word in (TOKEN, "zebra", "Kq7") if files_holding(word, site)]


def test_a_password_in_an_attribute_is_redacted_wherever_it_is_used():
    entry, _ = read_one(".adoc", ":db-password: x9Kq7Lm2vB4\n\nLog in with {db-password}.")
    assert "Log in with [redacted]." in entry.body.html and "Kq7" not in str(entry.record)


def test_scrubbing_keeps_a_drawn_table_in_shape():
    rule = f"+{'-' * 70}+---+"
    row = f"| {f'a <private>b</private> {TOKEN}':68} | c |"
    entry, _ = read_one(".rst", f"{rule}\n{row}\n{rule}")
    assert "| a [redacted] | c |" in entry.body.markdown


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".adoc", "= A\nifdef::final[:status: accepted]"),
        (".adoc", "= A\nifndef::final[]\n:status: draft\nendif::[]"),
        (".adoc", "= A\n:status: accepted\nifdef::v2[:status: superseded]"),
        (".adoc", "= A\n:status: accepted\n\nifndef::old[]\nWARNING: This is deprecated.\nendif::[]"),
        (".adoc", "= A\n:status: accepted\n\n== B\n\n:status: rejected"),
        (".adoc", "= A\ninclude::header.adoc[]"),
        (".adoc", "= A\n\n== Status\n\ninclude::status.adoc[]"),
        (".adoc", "= A\n:status: accepted\n\n[CAUTION]\nThis decision is deprecated."),
        (".adoc", "= A\n\nStatus: [line-through]#Accepted#"),
        (".rst", "A\n===\n\n.. include:: header.rst"),
        (".rst", "A\n===\n\n.. only:: final\n\n   :Status: Accepted"),
        (".rst", "A\n===\n\n:Status: Accepted\n\n.. deprecated:: 2.0\n   Use another."),
    ],
)
def test_doubt_never_binds_even_where_files_without_a_status_do(suffix, text):
    entry, _ = read_one(suffix, text, "", default_status="accepted")
    assert entry.record.status != "accepted"


@pytest.mark.parametrize(
    ("suffix", "text"), [(".adoc", "= A\n// :status: accepted"), (".rst", "A\n===\n\n.. Status: Accepted")]
)
def test_a_status_in_a_comment_is_none(suffix, text):
    assert read_one(suffix, text, "")[0].record.status is None


@pytest.mark.parametrize("hidden", ["ifdef::v2[Supersedes ADR-1.]", "<private>\n\nSupersedes ADR-1."])
def test_a_supersession_that_was_left_out_brings_nothing_back(hidden):
    write("adr/0001-old.adoc", OPENINGS[".adoc"])
    write("adr/0002-new.adoc", OPENINGS[".adoc"] + hidden)
    assert entries_of(corpus_of())["0001-old.adoc"].record.status is None


def test_words_that_pandoc_passes_over_are_reported():
    _, findings = read_one(".rst", "Use one.\n\n.. [1] Nothing refers to this note.")
    assert findings == [("conversion", 11)]


def test_findings_give_the_lines_of_the_original():
    opening = "// One\n// Two\n= Use a queue\n:toc:\n:status: accepted\n\n<private>\nA\n</private>\n\nDate: soon\n\n"
    _, findings = read_one(".adoc", "== Decision\n\nSee\nlink:gone.adoc[this].\n\ninclude::a.adoc[]", opening)
    assert findings == [("adr-date", 11), ("broken-link", 16), ("include", 18)]


def targets(corpus, path):
    paths = {entry.record.id: entry.record.path for entry in corpus.entries.values()}
    body = corpus.bodies[entries_of(corpus)[path].record.id]
    return [(paths.get(target.value, target.kind), target.anchor) for _, target in body.targets]


def test_asciidoc_references_find_their_records_and_images():
    pages = "adr/modules/ROOT/pages/adr"
    write("adr/modules/ROOT/images/plan.png", PNG)
    write(f"{pages}/0001-old.adoc", OPENINGS[".adoc"] + "[[why]]\n== The reasons\n\nSome.")
    body = (
        "Supersedes xref:adr/0001-old.adoc[].\n\n<<0001-old.adoc#why,Why>>, <<_decision>>, "
        "xref:other:module:page.adoc[elsewhere].\n\nimage::plan.png[Plan]"
    )
    write(f"{pages}/0002-new.adoc", OPENINGS[".adoc"] + body)
    corpus, old = corpus_of(), "modules/ROOT/pages/adr/0001-old.adoc"
    found = targets(corpus, "modules/ROOT/pages/adr/0002-new.adoc")
    assert found == [(old, ""), (old, "the-reasons"), ("web", "decision"), ("asset", "")]
    assert not corpus.findings


def test_sphinx_references_find_their_records():
    write("adr/a/0001-old.rst", f".. _Old One:\n\n{OPENINGS['.rst']}.. _why:\n\nThe reasons\n-----------\n\nSome.\n")
    opening = OPENINGS[".rst"].replace(":Status:", ":Supersedes: :ref:`old one`\n:Status:")
    write("adr/b/0002-new.rst", opening + ":doc:`It </a/0001-old>`, :ref:`why`, :ref:`far`, :doc:`other:a/b`.\n")
    corpus = corpus_of()
    assert targets(corpus, "b/0002-new.rst") == [("a/0001-old.rst", ""), ("a/0001-old.rst", "the-reasons")]
    assert entries_of(corpus)["a/0001-old.rst"].record.status == "superseded"
    assert ">The reasons</a>, far, " in entries_of(corpus)["b/0002-new.rst"].body.html
    assert not corpus.findings


def test_an_attribute_can_name_the_successor():
    write("adr/0001-old.adoc", "= Old\n:status: superseded by xref:0002-new.adoc[the new one]\n")
    write("adr/0002-new.adoc", OPENINGS[".adoc"])
    found = entries_of(corpus_of())
    assert found["0001-old.adoc"].record.superseded_by == found["0002-new.adoc"].record.id


@pytest.mark.parametrize("name", ["stackable", "openedx-oeps"])
def test_no_real_record_is_lost(name):
    folder = shared(f"corpora/more/{name}")
    rows = [line.split("\t") for line in (folder / "expected.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    stated = {row[0] for row in rows if row[2] != "skip"}
    corpus = corpus_of(path=str(folder))
    assert stated and stated <= entries_of(corpus).keys()
    assert not [finding for finding in corpus.findings if finding.rule == "conversion"]


def test_a_lettered_list_keeps_its_letters():
    entry, _ = read_one(".rst", "(a) One\n\n    i. Two\n    ii. Three\n\n(b) Four")
    assert '<ol type="a" data-style="(a)">' in entry.body.html
    assert '<ol type="i" data-style="i.">' in entry.body.html
