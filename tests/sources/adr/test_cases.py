"""Runs the cases in tests/data/adr/. Each file there is a list of groups, with these keys:

about   what the group shows
cases   pieces of text, each alone or as `text: {more to expect}`
forms   ADRs, each with {} where a case goes; without it, a case is the whole ADR
path    the file's name, which may have {} too
policy  true if it is in a folder of policies, or `both`
expect  what reading it must give: fields of the Record, or the other keys of `observed`
"""

from typing import NamedTuple

import pytest
import yaml

from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.header.fields.naming import why_not_a_record
from bankbook.sources.adr.header.read import status_rules
from bankbook.sources.adr.words.vocabulary import Vocabulary
from support.running import REPO


class Case(NamedTuple):
    name: str
    path: str
    texts: list[str]
    expect: dict
    is_policy: bool


def cases_in(file):
    for group in yaml.safe_load(file.read_text(encoding="utf-8")):
        for item in group["cases"]:
            case, own = item.popitem() if isinstance(item, dict) else (item, {})
            path = group.get("path", "0007-use-a-queue.md").replace("{}", case)
            texts = [form.replace("{}", case) for form in group.get("forms", ["{}"])]
            name = f"{file.stem}: {group['about']}: {case[:60]}"
            for is_policy in {"both": [False, True], True: [True], False: [False]}[group.get("policy", False)]:
                yield Case(name, path, texts, group["expect"] | own, is_policy)


DATA = REPO / "tests/data/adr"
CASES = [case for file in sorted(DATA.glob("*.yaml")) for case in cases_in(file)]
STATUS_CASES = list(cases_in(DATA / "statuses.yaml"))


def _binds_by_default(header):
    """Whether it is in force in a folder of policies that has `default_status: accepted`."""
    if header.particulars.draft or header.not_a_rule:
        return False
    return header.record.status == "accepted" or not (header.states_status or header.may_state_status)


def observed(case, text):
    adr = parse_adr(AdrFile(text.encode(), case.path, "adr", Vocabulary(), case.is_policy))
    found = {
        "markdown": adr.body.markdown,
        "problems": [f"{one.line} {one.severity} {one.rule}" for one in adr.problems],
        "tags": list(adr.record.tags),
        "extra": {key: list(values) for key, values in adr.record.extra.items()},
        "is_unknown_or_retired": adr.record.status not in ("accepted", "proposed"),
        "is_named_as_a_record": why_not_a_record(case.path) is None,
        "takes_the_default": not (adr.header.states_status or adr.header.may_state_status),
        "binds": _binds_by_default(adr.header),
        "not_a_rule": adr.header.not_a_rule,
    }
    return {key: found[key] if key in found else getattr(adr.record, key) for key in case.expect}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case(case):
    for text in case.texts:
        assert observed(case, text) == case.expect, text
        assert observed(case, text.replace("\n", "\r\n")) == case.expect, text


@pytest.mark.parametrize("rule", [*status_rules.CLAUSE_RULES, *status_rules.NOTE_RULES], ids=lambda rule: rule.__name__)
def test_some_case_fails_without_each_rule(rule, monkeypatch):
    for table in ("CLAUSE_RULES", "NOTE_RULES"):
        others = {test: effect for test, effect in getattr(status_rules, table).items() if test is not rule}
        monkeypatch.setattr(status_rules, table, others)
    assert any(observed(case, text) != case.expect for case in STATUS_CASES for text in case.texts)
