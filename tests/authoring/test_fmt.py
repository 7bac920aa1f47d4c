import json
from unittest.mock import Mock

import jsonschema
import pytest
import yaml
from hypothesis import assume, given
from hypothesis import strategies as st

from bankbook.authoring.fmt import formatted
from bankbook.markup.frontmatter import quote
from bankbook.model.finding import blocks
from bankbook.model.record import RecordType
from bankbook.sources.bank.header import BankRules
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.text.printable import one_line
from support.running import REPO, query_ids, run

MESSY = """

---
# Why this matters
tags:
  - 1.10  # a version
  # and more
  - db
Status: Accepted # since May
priority: 3
title: Plan: <private>the vendor</private> wins
levels:
- 1
- "2"
applies-to: team: web, domain:commerce
notes: |
  two # lines

  kept
date: 26 October 2026
# The end
---
Body  \r
\twith odd spaces"""

TIDY = """---
schema: 1
id: {id}
memory_type: Context
title: "Plan: <private>the vendor</private> wins"
status: accepted # since May
date: 2026-10-26
applies_to: [team:web, domain:commerce]
priority: 3
levels: [1, "2"]
notes: |
  two # lines

  kept
# Why this matters
# a version
# and more
tags: ["1.10", db]
# The end
---
Body  \r
\twith odd spaces"""


def test_it_keeps_the_body_comments_and_unknown_keys_and_the_portals_id(bank):
    path = bank.raw("a.md", MESSY, "Context")
    (used,) = query_ids()
    assert run("fmt", "--check", code=1).stdout == "_memory/context/a.md\n"
    assert path.read_bytes() == MESSY.encode()
    run("fmt", path)
    assert path.read_bytes().decode() == TIDY.format(id=used)
    run("fmt", "--check")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_bodys_bytes_stay_in_any_encoding(bank, codec):
    body = "\r\nCafé\r\n"
    path = bank.raw("a.md", f"---\r\ntitle: Thé\r\nstatus: accepted\r\ndate: 2026/01/02\r\n---\r\n{body}".encode(codec))
    run("fmt")
    assert path.read_bytes().endswith(f"date: 2026-01-02\r\n---\r\n{body}".encode(codec)[4:])
    assert bank.load().catalog.records[0].title == "Thé"


def test_a_file_with_errors_is_left_alone_and_others_are_done(bank):
    broken, other = bank.add("a", date="03/04/2026", id=None), bank.add("b", id=None)
    before = broken.read_bytes()
    assert "ambiguous" in run("fmt", code=1).stderr
    assert (broken.read_bytes(), "\nid: " in other.read_text()) == (before, True)


values = st.text("aN1.:,#[]{}'\"\\ -&*?é", min_size=1, max_size=8) | st.sampled_from(
    ["no", "null", "1e3", "2026-01-02", "2026-02-30"]
)


@given(values.map(one_line).filter(bool))
def test_a_quoted_value_is_text_to_any_parser(value):
    loaded = yaml.safe_load(f"a: {quote(value)}\nb: [{quote(value, in_list=True)}]")
    assert loaded == {"a": value, "b": [value]}


@given(
    values,
    st.lists(values, max_size=3),
    st.sampled_from(["tags", "Tags", "other"]),
    st.sampled_from(["[{}]", "{}", "\n  - {}"]),
    st.booleans(),
)
def test_twice_is_once_and_the_meaning_is_kept(title, items, key, form, has_comment):
    listed = form.format(("\n  - " if "\n" in form else ", ").join(items))
    text = f"---\n{key}: {listed}\ntitle: {title}{' # why' * has_comment}\ndate: 2026/1/2\nstatus: Proposed\n---\nBody"
    file = RecordFile(text.encode(), "a.md", RecordType.CONTEXT, BankRules("acme", ("team",)))
    before = parse_record(file)
    assume(not blocks(before.problems))
    once = file._replace(data=formatted(file))
    assert (parse_record(once).record, parse_record(once).body.markdown) == (before.record, before.body.markdown)
    assert formatted(once) == once.data


def test_the_example_is_canonical_and_fits_the_schema():
    run("fmt", "--check", REPO / "bank")
    validator = jsonschema.Draft202012Validator(json.loads(run("schema").stdout))
    headers = [yaml.safe_load(path.read_text().split("---")[1]) for path in (REPO / "bank").rglob("*.md")]
    assert all(validator.is_valid(json.loads(json.dumps(header, default=str))) for header in headers)
    assert not validator.is_valid({"title": "a", "status": "live", "date": "2026-01-01"})


def test_an_unknown_key_keeps_its_empty_items_and_anchors(bank):
    path = bank.add("a", gaps='\n  - ""\n  - b', first="&n 5", second="*n", id=None)
    run("fmt")
    assert (
        yaml.safe_load(path.read_text().split("---")[1]).items() >= {"gaps": ["", "b"], "first": 5, "second": 5}.items()
    )


def test_a_second_check_works_only_on_the_file_that_would_change(bank, monkeypatch):
    bank.add("tidy")
    run("fmt")
    bank.add("messy", title="'Plan: <private>the vendor</private> wins'", tags="\n  - db")
    run("fmt", "--check", code=1)
    formatting = Mock(wraps=formatted)
    monkeypatch.setattr("bankbook.authoring.fmt.formatted", formatting)
    run("fmt", "--check", code=1)
    assert [b"the vendor" in call.args[0].data for call in formatting.call_args_list] == [True]
