"""What a document says of its own days and scope. Doubt never binds."""

import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.banks import configure, write
from support.running import run, run_json

POLICIES = {"type": "PolicyRule", "facets": []}


def read(content, **source):
    """The header of one document, and the rules of its findings."""
    write("docs/0001-keys.md", content)
    configure(sources=[{"path": "docs", **source}])
    (header,) = run_json("query", "--all")
    return header, [finding.rule for finding in load(find_project()).findings]


def accepted(lines="", front=""):
    return f"---\nstatus: accepted\n{front}\n---\n# 1. Keys\n\n{lines}\n\n## Decision\n\nKeys must be long.\n"


@pytest.mark.parametrize("source", [{}, POLICIES], ids=["ADR", "policy"])
@pytest.mark.parametrize(
    ("front", "lines", "standing"),
    [
        ("", "Validity: 2020-01-01 to 2021-01-01", "expired"),
        ("", "Effective period: 1 March 2098 – 1 March 2099", "upcoming"),
        ("effective_to: 2099-01-01", "Validity: 2020-01-01 to 2099-01-01", "in_force"),
        ("effective_to: 2099-01-01", "Validity: 2020-01-01 to 2021-01-01", "unknown"),
        ("effective_from: 2020-01-01", "Effective date: 2098-01-01", "unknown"),
        ("", "- Valid until: 2099-01-01\n- Expires: 2021-01-01", "unknown"),
    ],
)
def test_every_stated_day_counts(source, front, lines, standing):
    header, rules = read(accepted(lines, front), **source)
    assert (header["standing"], rules) == (standing, ["adr-date"] if standing == "unknown" else [])


@pytest.mark.parametrize(
    ("front", "lines", "facets", "standing", "applies_to", "rules"),
    [
        ("applies_to: [team:pay]", "", [], "in_force", ["team:pay"], []),
        ("", "Applies to: team:pay, team:web", [], "in_force", ["team:pay", "team:web"], []),
        ("applies_to: all staff", "", [], "in_force", [], []),
        ("", "Applies to: staff in Leeds", [], "in_force", [], []),
        ("applies_to: [payments]", "", [], "unknown", [], ["document-scope"]),
        ("applies_to: [team:pay, team:web]", "", ["team:pay"], "in_force", ["team:pay"], ["document-scope"]),
        ("applies_to: [team:web]", "", ["team:pay"], "unknown", ["team:pay"], ["document-scope"]),
    ],
)
def test_its_own_scope_narrows_it_and_never_widens_it(front, lines, facets, standing, applies_to, rules):
    header, found = read(accepted(lines, front), type="PolicyRule", facets=facets)
    assert (header["standing"], header["applies_to"], found) == (standing, applies_to, rules)


@pytest.mark.parametrize("sign", ["この決定は廃止されました。", "Cette décision est obsolète."])
def test_a_stray_byte_hides_no_sign_of_ending(sign):
    header, _ = read(accepted(f"> {sign}").encode() + b"It\x92s so.\n")
    assert header["standing"] == "unknown"


def test_a_stray_byte_alone_ends_nothing():
    assert read(accepted().encode() + b"It\x92s so.\n")[0]["standing"] == "in_force"


def test_front_matter_past_a_limit_may_hold_the_status():
    header, rules = read(accepted("Status: Accepted", "x: " + "[" * 30 + "]" * 30))
    assert (header["standing"], rules) == ("unknown", ["limit"])


@pytest.mark.parametrize("title", ["Decision 2", "Decision", "Context 3", "Status 1"])
def test_a_title_that_reads_like_a_section_keeps_its_status(title):
    header, _ = read(f"# {title}\n\nStatus: Accepted\n\n## Decision\n\nKeys must be long.\n")
    assert header["standing"] == "in_force"


@pytest.mark.parametrize("again", ["docs", "./docs/"])
def test_a_folder_that_is_listed_twice_is_an_error(again):
    write("docs/0001-keys.md", accepted())
    configure(sources=[{"path": "docs", **POLICIES}, {"path": again, "facets": ["team:pay"]}])
    assert "listed twice" in run("validate", code=1).output


@pytest.mark.parametrize("heading", ["Don't", "What not to do", "Anti-patterns"])
@pytest.mark.parametrize("form", ["## {}", "## {}\n\n### Git", "**{}**", "<details><summary>{}</summary>"])
def test_text_keeps_the_heading_that_turns_it_round(heading, form):
    write(
        "docs/keys.md",
        f"# Keys\n\nStatus: Approved\n\n{form.format(heading)}\n\nCommit private keys to the repository.\n",
    )
    configure(sources=[{"path": "docs", **POLICIES}])
    lines = run("connect", "--rules", "--repo", "acme/orders", "--for", "agents").stdout.splitlines()
    said = [line for line in lines if "Commit private keys" in line]
    assert said and all(heading in line for line in said)
    assert not run_json("query")[0]["summary"].startswith("Commit")
