"""`applies` with a task or paths."""

import json
from pathlib import Path

import pytest

from bankbook.mcp.task_reply import TASK_REPLY_CHARACTERS
from bankbook.model import limits
from bankbook.system.git import Checkout
from support.agent import Agent
from support.banks import configure, every_standing, id_of, write
from support.running import REPO, commit, run

ORDERS = {"repo": "acme/orders"}
SECRETS = """Background on why keys matter.

## Requirements

### You MUST store secrets in the vault

### You MUST rotate them yearly
"""


@pytest.fixture
def agent(bank):
    every_standing(bank)
    bank.add("secrets", "PolicyRule", SECRETS, title="Managing secrets", aliases="[SEC-6]", effective_to="2030-01-31")
    bank.add("down", "PolicyRule", "It must have a down step.", title="Reversible", paths='["db/**", "!db/old/**"]')
    bank.add("ledger", "PolicyRule", "Entries must balance.", applies_to="[service:billing]", paths='["db/**"]')
    return Agent()


def ids(items):
    return [one["id"] for one in items]


def test_a_pick_has_its_reason_requirements_last_day_and_link(agent):
    reply = agent.call("applies", task="Put the Stripe password in a file", **ORDERS)
    assert reply["records"] == [
        {
            "id": id_of("secrets"),
            "type": "PolicyRule",
            "title": "Managing secrets",
            "standing": "in_force",
            "aliases": ["SEC-6"],
            "why": "matches password (as secret)",
            "requirements": [
                "Background on why keys matter.",
                "Requirements › You MUST store secrets in the vault ¶ You MUST rotate them yearly",
            ],
            "effective_to": "2030-01-31",
            "exceptions": [],
            "url": f"records/{id_of('secrets')}/",
        }
    ]
    assert sorted(ids(reply["other_rules"])) == [id_of("down"), id_of("rule")]
    assert reply["others"] == reply["total"] - 3 == len(agent.ids("applies", **ORDERS)) - 3


def test_an_exception_picks_its_rule_and_only_this_repos_are_given(agent):
    for task, why in (("Redis", "your Exception"), ("MySQL", "gives you no relief")):
        rule = agent.call("applies", task=task, **ORDERS)["records"][0]
        assert (rule["id"], ids(rule["exceptions"])) == (id_of("rule"), [id_of("mine")])
        assert why in rule["why"] and rule["requirements"] == ["Use PostgreSQL for relational data."]
    assert agent.call("applies", task="Redis", as_of="2027-01-01", **ORDERS)["records"][0]["exceptions"] == []


def test_naming_an_exception_or_a_dead_record_picks_what_stands_for_it(agent):
    for name, heir in (("mine", "rule"), ("older", "newest")):
        first = agent.call("applies", task=f"do as {id_of(name)} says", **ORDERS)["records"][0]
        assert first["id"] == id_of(heir) and first["why"].startswith("the task names")


def test_what_was_tried_is_named_apart_and_leads_to_its_successor(bank, agent):
    bank.add("faces", title="Board by face scan", status="rejected")
    bank.add("irises", title="Bill by face scan", status="rejected", applies_to="[service:billing]")
    reply = agent.call("applies", task="scan a face", **ORDERS)
    assert reply["already_tried"] == [{"id": id_of("faces"), "title": "Board by face scan", "status": "rejected"}]
    assert reply["records"] == [] and "does not bind" in " ".join(reply["notes"])
    reply = agent.call("applies", task="the oldest", **ORDERS)
    assert [one["replaced_by"] for one in reply["already_tried"]] == ids(reply["records"]) == [id_of("newest")]


@pytest.mark.parametrize("task", ["Upload weekly by FTP", "Rotate keys monthly", "Try tracing", "Entries balance"])
def test_no_task_picks_what_does_not_bind(agent, task):
    reply = agent.call("applies", task=f"{task} {id_of('deadrule')} {id_of('ledger')}", paths=["db/a.sql"], **ORDERS)
    assert {*ids(reply["records"]), *ids(reply["other_rules"])} <= set(agent.ids("applies", **ORDERS))


def test_paths_rank_first_and_never_change_what_binds(agent):
    for task, first in (("store a secret", ["down", "secrets"]), ("follow SEC-6", ["secrets", "down"])):
        assert agent.ids("applies", task=task, paths=["db/1.sql"], **ORDERS)[:2] == list(map(id_of, first))
    reply = agent.call("applies", paths=["db/old/1.sql", "secrets.txt"], **ORDERS)
    assert reply["records"] == [] and ids(reply["other_rules"])[0] == id_of("secrets")
    assert id_of("down") in ids(reply["other_rules"])


def test_an_exception_is_given_with_its_own_paths(bank, agent):
    bank.exception("legacy", "down", paths="[db/legacy/**]")
    for reply in (agent.call("applies", paths=["db/1.sql"]), agent.call("applies")):
        (rule,) = (one for one in reply["records"] if one["id"] == id_of("down"))
        assert rule["exceptions"][0]["paths"] == ["db/legacy/**"]
    assert all("meant for the paths db/legacy/**" in run(command).stdout for command in ("applies", "brief"))


def test_a_task_that_names_what_does_not_bind_is_told_so(agent):
    notes = " ".join(agent.call("applies", task=f"follow {id_of('idea')} and {id_of('ledger')}", **ORDERS)["notes"])
    assert f"{id_of('idea')}, which is only proposed" in notes and f"{id_of('ledger')}, which is for others" in notes


def test_a_folder_stands_for_its_files(bank):
    bank.add("python", paths='["**/*.py"]')
    write("src/a/b.py", "")
    write("docs/a.md", "")
    commit()
    own = Agent(own=Checkout(root=Path.cwd()))
    assert (own.ids("applies", paths="src"), own.ids("applies", paths="docs/")) == ([id_of("python")], [])
    assert own.ids("applies", paths=["x" * 5_000, "/" + "x" * 5_000]) == []


def test_paths_as_agents_give_them(agent):
    own = Agent(own=Checkout("acme/orders", Path.cwd()))
    for path in (str(Path("db/1.sql").absolute()), "./db/1.sql", r"db\1.sql", "db/", r"C:\code\orders\db\1.sql"):
        assert own.ids("applies", paths=[path]) == [id_of("down")], path
    reply = own.call("applies", paths=["../db/1.sql"])
    assert reply["records"] == [] and "../db/1.sql" in " ".join(reply["notes"])


@pytest.mark.parametrize("word", ["cache", "キャッシュ"])
def test_a_reply_stays_small_and_accounts_for_every_rule(bank, word):
    points = [f"Point {number} must hold for each {word}{' and more' * 20}." for number in range(30)]
    points[17] = "A tombstone must expire."
    for number in range(150):
        title = f"Rule {number} of the {word} " + "long " * (300 if number < 3 else 1)
        bank.add(f"r{number}", "PolicyRule", "\n\n".join(points) if number < 9 else "Other.", title=title)
    for number in range(40):
        bank.exception(f"e{number}", "r0", title=f"{word} " * 90, summary=f"{word} " * 90)
    agent = Agent()
    reply = agent.call("applies", task=f"{word} tombstone {id_of('r0')}", facets=[f"team:t{n}" for n in range(300)])
    assert len(json.dumps(reply, ensure_ascii=False).encode()) <= TASK_REPLY_CHARACTERS
    assert len(reply["records"]) + len(reply["other_rules"]) + reply["others"] == reply["total"] == 190
    assert "more PolicyRules bind" in reply["notes"][-1] and reply["other_rules"]
    first = reply["records"][0]
    assert points[17] in first["requirements"] and set(first["requirements"]) <= set(points)
    assert len(first["requirements"]) + first["more_requirements"] == 30
    assert len(first["exceptions"]) + first["more_exceptions"] == 40


def test_paging_gives_every_record_that_governs_a_path(bank):
    for number in range(12):
        bank.add(f"d{number}", paths="[src/**]")
    agent, seen, offset = Agent(), [], 0
    while offset is not None:
        reply = agent.call("applies", paths=["src/a.py"], offset=offset)
        seen, offset = seen + ids(reply["records"]), reply["next_offset"]
    assert sorted(seen) == sorted(agent.ids("applies"))


def test_a_decision_is_never_quoted_without_its_opening(bank):
    weighing = "".join(f"We weighed cron {number}{' and more' * 20}.\n\n" for number in range(200))
    bank.add("queue", body=f"## Context\n\nWe must scale.\n\n## Decision\n\nUse Kafka.\n\n{weighing}")
    (picked,) = Agent().call("applies", task="cron")["records"]
    assert picked["requirements"][0].startswith("Decision › Use Kafka. ¶ We weighed") and picked["more_requirements"]


def test_a_withheld_rule_is_named_and_says_nothing(bank):
    bank.add("deal", "PolicyRule", "You must not mention zebras.", title="Zebra deal", paths="[deals/**]")
    configure(withhold=[id_of("deal")])
    reply = Agent().call("applies", task="zebra", paths=["deals/a"])
    assert (reply["records"], reply["other_rules"]) == ([], [{"id": id_of("deal"), "title": "Withheld PolicyRule"}])


def test_too_long_a_task_is_refused(agent):
    assert "10,000" in agent.refusal("applies", task="a" * (limits.TASK_CHARACTERS + 1))


@pytest.mark.parametrize("asked", [{}, {"task": "Redis", "paths": ["db/1.sql"]}])
def test_the_commands_json_is_the_tools_reply(agent, asked):
    flags = ["--task", "Redis", "--path", "db/1.sql"] if asked else []
    printed = run("applies", "--repo", "acme/orders", "--as-of", "2026-12-01", "--format", "json", *flags).stdout
    assert json.loads(printed) == agent.call("applies", as_of="2026-12-01", **ORDERS, **asked)


def test_a_site_of_the_released_version_gives_requirements_too():
    rule = Agent(REPO / "tests/data/released/site").call("applies", task="relational data", **ORDERS)["records"][0]
    assert (rule["id"], rule["requirements"][0][:14]) == (id_of("rule"), "Use PostgreSQL")
