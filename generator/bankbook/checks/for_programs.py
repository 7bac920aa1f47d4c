"""A verdict as JSON: Bankbook's own, SARIF for GitHub's code scanning, and GitLab's Code Quality."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import quote

from bankbook.checks.for_people import level_of
from bankbook.checks.outcomes import CheckHit, RepoVerdict, Result
from bankbook.checks.wording import Explained
from bankbook.model.record import derive_id
from bankbook.text.words import shorten
from bankbook.version import __version__

MOST_SARIF_RESULTS = 25_000  # GitHub refuses a run with more
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_GITLAB_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}
Json = dict[str, Any]


def as_rows(verdict: RepoVerdict) -> list[Json]:
    """One row for each finding, and for each Check that passed or could not be run."""
    return [
        {
            "record": outcome.record.id,
            "check": outcome.check.written,
            "result": outcome.result.value,
            "file": hit.file,
            "line": hit.line,
            "message": hit.message,
            "exception": outcome.exception and outcome.exception.id,
        }
        for outcome in verdict.outcomes
        for hit in outcome.hits
    ]


def as_sarif(verdict: RepoVerdict, sections: Sequence[Explained], stand_in: str) -> Json:
    """A SARIF log. GitHub ignores `suppressions`, so what is relieved is lowered to a note too."""
    rules = {_rule_id(section): _sarif_rule(section) for section in sections}
    results = []
    for section, rule_id, hit, fingerprint in islice(_each_hit(sections), MOST_SARIF_RESULTS):
        line = hit.line or 1
        place = {
            "artifactLocation": {"uri": quote(hit.file or stand_in)},
            "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1},
        }
        result: Json = {
            "ruleId": rule_id,
            "level": level_of(verdict, section.outcome.result),
            "message": {"text": _described(section, hit).replace("](", "] (")},  # or it would be a link
            "locations": [{"physicalLocation": place}],
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        }
        if section.outcome.result is Result.RELIEVED:
            result["suppressions"] = [{"kind": "external", "status": "accepted"}]
        results.append(result)
    run = {
        "tool": {"driver": {"name": "Bankbook", "version": __version__, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": not verdict.is_scope_unknown}],
        "results": results,
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_rule(section: Explained) -> Json:
    record, check = section.outcome.record, section.outcome.check
    link_to_it = section.advice[0]
    rule: Json = {
        "id": _rule_id(section),
        "name": shorten(check.written, 255),
        "shortDescription": {"text": shorten(record.title, 1024)},
        "fullDescription": {"text": shorten(record.summary or record.title, 1024)},
        "help": {"text": f"{check.meaning} {check.pattern}\n{link_to_it}"},
    }
    if "://" in link_to_it.link:
        rule["helpUri"] = link_to_it.link
    return rule


def as_code_quality(verdict: RepoVerdict, sections: Sequence[Explained], stand_in: str) -> list[Json]:
    """GitLab's report. It has no field for a link, so those are in the description."""
    return [
        {
            "description": _described(section, hit).replace("\n", " · "),
            "check_name": section.outcome.check.written,
            "fingerprint": fingerprint,
            "severity": _GITLAB_SEVERITIES[level_of(verdict, section.outcome.result)],
            "location": {"path": hit.file or stand_in, "lines": {"begin": hit.line or 1}},
        }
        for section, _, hit, fingerprint in _each_hit(sections)
    ]


def _rule_id(section: Explained) -> str:
    return f"{section.outcome.record.id}/{derive_id(section.outcome.check.written, length=6)}"


def _described(section: Explained, hit: CheckHit) -> str:
    return "\n".join([section.heading, hit.message, *map(str, section.advice)])


def _each_hit(sections: Sequence[Explained]) -> Iterator[tuple[Explained, str, CheckHit, str]]:
    """Each hit with its section, its rule's id, and a fingerprint that stays when lines move.

    The result is part of it, so that a finding is new again once its Exception ends. The line's text never is.
    """
    seen: Counter[str] = Counter()
    for section in sections:
        rule_id, outcome = _rule_id(section), section.outcome
        for hit in outcome.hits:
            key = f"{rule_id}\0{outcome.result}\0{hit.file}\0{hit.rule}"
            seen[key] += 1
            yield section, rule_id, hit, hashlib.sha256(f"{key}\0{seen[key]}".encode()).hexdigest()[:32]
