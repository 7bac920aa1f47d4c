"""A document that marks itself as not for everyone is published only as a stub."""

import pytest

from support.banks import configure, write
from support.documents import save, word_document
from support.history import commit_on
from support.running import build, files_holding, run, run_json

SOURCES = [{"path": "adr", "default_status": "accepted", "word_files": True}]
BODY = "\n\n## Decision\n\nBuy the zebra farm.\n"


def is_stub(text, **settings):
    write("adr/0001-a.md", text)
    configure(sources=SOURCES, **settings)
    (header,) = run_json("query")
    return header["withheld"]


@pytest.mark.parametrize(
    "text",
    [
        "---\nclassification: restricted\n---\n# Farms" + BODY,
        "---\nconfidential: true\n---\n# Farms" + BODY,
        "# Farms\n\n| | |\n|---|---|\n| Classification | Company Confidential |" + BODY,
        "# Farms\n\n**CONFIDENTIAL – do not distribute**" + BODY,
        "# Farms [SECRET]" + BODY,
        "# Farms" + BODY + "\nThis document is classified as Secret.\n\nMore.\n",
        "# Farms" + BODY + "\nAcme Confidential\n",
    ],
)
def test_marked(text):
    assert is_stub(text)
    assert "`publish_marked: [" in run("validate").output


@pytest.mark.parametrize(
    "text",
    [
        "# Farms\n\nClassification: Public" + BODY,
        "# Farms\n\nClassification: Not confidential" + BODY,
        "# Secret rotation\n\nConfidential data must be encrypted." + BODY,
        "# Levels" + BODY + "\n- Public\n- Confidential\n- Restricted\n",
    ],
)
def test_not_marked(text):
    assert not is_stub(text)


def test_only_a_listed_marking_is_published():
    assert not is_stub("# Farms\n\nClassification: Confidential" + BODY, publish_marked=["confidential"])
    assert is_stub("# Farms\n\nClassification: Strictly Confidential" + BODY, publish_marked=["Confidential"])


@pytest.mark.parametrize(
    ("keys", "ending", "withheld"),
    [
        ({"classification": "Secret"}, "", True),
        ({}, "*Acme Confidential*", True),
        ({}, "- Public\n- Restricted", False),
    ],
)
def test_a_banks_record(bank, keys, ending, withheld):
    bank.add("a", body=f"{BODY}\n{ending}\n", **keys)
    assert run_json("query")[0]["withheld"] is withheld


@pytest.mark.usefixtures("pandoc")
def test_a_word_files_footer():
    document = word_document()
    document.sections[0].footer.paragraphs[0].text = "Acme Ltd | Restricted | Page 1"
    save(document)
    configure(sources=SOURCES)
    assert run_json("query")[0]["withheld"]


def test_a_marked_revision_stays_a_stub_after_the_marking_has_gone():
    assert is_stub("# Farms\n\nClassification: Secret" + BODY, history=True)
    commit_on("2026-03-01")
    assert not is_stub("# Farms" + BODY.replace("zebra", "goat"), history=True)
    commit_on("2026-04-01")
    site = build()
    assert files_holding("goat", site) and not files_holding("zebra", site)
