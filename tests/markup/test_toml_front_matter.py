from pathlib import Path

import pytest

from bankbook.markup import frontmatter
from support.running import run

BODY = "\n# Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use a queue.\n"


def test_fields_come_with_their_lines():
    text = (
        '\n+++\ntitle = \'C:\\a\'\ntags = [\n  "a",\n  1.10,\n]\n[extra]\ndraft = false\nby = {status = "x"}\n+++\nBody'
    )
    split = frontmatter.split(text)
    fields, problems = frontmatter.parse_fields(split.header, split.header_line)
    assert (problems, split.body, split.body_line) == ([], "Body", 12)
    assert [(one.key, one.line, one.values) for one in fields] == [
        ("title", 3, ("C:\\a",)),
        ("tags", 4, ("a", "1.10")),
        ("draft", 9, ("false",)),
        ("by", 10, ("status: x",)),
    ]


@pytest.mark.parametrize("broken", ["owner = nobody", "deep = " + "[" * 5000, "status = 'accepted'"])
def test_an_adr_with_broken_toml_does_not_bind(broken):
    Path("adr").mkdir()
    Path("adr/0001-queue.md").write_text(f'+++\nstatus = "superseded"\n{broken}\n+++\n{BODY}')
    Path("mkdocs.yml").write_text(
        "site_name: A\nplugins:\n- bankbook:\n    sources: [{path: adr, default_status: accepted}]"
    )
    assert "warning frontmatter: this is not valid TOML" in run("validate").output
    assert '"unknown"' in run("query", "--all", "--json").stdout


def test_a_banks_record_may_not_have_it(bank):
    bank.raw("a.md", f'+++\ntitle = "A"\nstatus = "accepted"\ndate = 2026-01-02\n+++\n{BODY}')
    assert "error frontmatter" in run("validate", code=1).output


def test_an_adr_in_another_encoding_is_warned_of():
    Path("adr").mkdir()
    Path("adr/0001-queue.md").write_bytes(f"{BODY}\nCafé.\n".encode("cp1252"))
    assert "warning encoding: it is not UTF-8, and was read as Windows-1252" in run("validate", "adr").output
