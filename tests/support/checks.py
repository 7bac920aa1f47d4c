"""A repo with its own Bank, for `check` to judge."""

import json

from support.banks import Bank, id_of, write
from support.running import git, run


class CheckedRepo(Bank):
    def __init__(self):
        super().__init__(".")
        git("init")
        git("remote", "add", "origin", "https://github.com/acme/orders.git")

    def rule(self, *checks, name="rule", **keys):
        return self.add(name, "PolicyRule", "1. Hash well.\n\n2. Log little.\n", checks=json.dumps(checks), **keys)

    def waiver(self, name="waiver", **keys):
        return self.exception(name, "rule", **{"applies_to": "[service:orders]", "effective_to": "2026-12-31"} | keys)


def finding(uri, rule="S324", line=1, text="Weak hash", **more):
    place = {"artifactLocation": uri if isinstance(uri, dict) else {"uri": uri}, "region": {"startLine": line}}
    return {"ruleId": rule, "message": {"text": text}, "locations": [{"physicalLocation": place}]} | more


def report(*findings, tool="ruff", to="../report.sarif", **more):
    """Writes a report, and gives the arguments that name it."""
    one_run = {"tool": {"driver": {"name": tool}}, "results": findings} | more
    return "--sarif", write(to, json.dumps({"version": "2.1.0", "runs": [one_run]}))


def rows(*arguments, code):
    return json.loads(run("check", "--format", "json", *arguments, code=code).stdout)


def results(*arguments, code):
    """Each row's result and file."""
    return [(one["result"], one["file"]) for one in rows(*arguments, code=code)]


RULE, WAIVER = id_of("rule"), id_of("waiver")
