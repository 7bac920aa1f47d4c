"""What agents are given of a Record's Clauses."""

import json

import pytest

from support.agent import Agent
from support.banks import id_of
from support.running import build, run
from support.web import like_pages, serving

ORDERS = ("--repo", "acme/orders")
KEYS = (
    "## Keys\n\n4.1 Keys are rotated yearly.\n\n4.2 Keys are kept in the vault.\n\n## Examples\n\nKeys must be gold.\n"
)
FILLER = "\n\n".join(f"Point {number} is about the canteen{', and more of it' * 10}." for number in range(200))


def requirements(bank, body, task, kind="PolicyRule"):
    bank.add(kind, kind, body)
    return Agent().call("applies", task=task)["records"][0]["requirements"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## Disks\n\nA zebra is encrypted.", "Disks › A zebra is encrypted."),
        ("## You MUST scan\n\nA zebra must not be kept.", "You MUST scan › A zebra must not be kept."),
        (
            "If approved:\n\n- staff may ride a zebra\n- and log it",
            "If approved: • staff may ride a zebra • and log it",
        ),
        ("Never:\n\n- ride a zebra\n\nunless told to.", "Never: • ride a zebra • unless told to."),
        ("## R\n\nRide a zebra.\n\nHowever, not at sea.", "R › Ride a zebra. ¶ However, not at sea."),
        ("## R\n\nRide a horse.\n\nHowever, not a zebra.", "R › Ride a horse. ¶ However, not a zebra."),
        ("## R\n\nRide a zebra.[^a]\n\n[^a]: If approved.", "R › Ride a zebra.[1] • 1. If approved."),
        ("| Animal | Days |\n|---|---|\n| zebra | 90 |", "Animal: zebra; Days: 90"),
        ("Run for a zebra:\n\n```\na\nb\n```", "Run for a zebra: • [code in the full text]"),
        ("## Eläimet\n\nJokainen zebra on salattava.", "Eläimet › Jokainen zebra on salattava."),
    ],
)
def test_the_matching_clause_of_a_long_policy_comes_with_what_gives_it_its_sense(bank, body, expected):
    assert expected in requirements(bank, f"## Other\n\n{FILLER}\n\n{body}", "zebra")[-1]


def test_a_long_opening_lead_in_keeps_its_list(bank):
    said = requirements(bank, f"You may not post lies. {'They hurt. ' * 50}They include:\n\n- a zebra", "zebra")
    assert said[-1] == "You may not post lies. … They include: • a zebra"


def test_a_list_that_is_given_in_part_says_so(bank):
    items = "\n".join(f"- item {number} of the canteen{' and more' * 20}" for number in range(200))
    (line,) = requirements(bank, f"You may if all hold:\n\n{items}\n- a zebra\n\nunless it rains.", "zebra")
    assert line.startswith("You may if all hold: • ") and "a zebra • unless it rains. • [and " in line


def test_of_a_very_long_paragraph_the_matching_part_is_given(bank):
    (line,) = requirements(
        bank, f"{'Hay is dry. ' * 900}A zebra is fed. It is then washed. {'Oats too. ' * 900}", "zebra"
    )
    assert line.startswith("A zebra is fed. It is then washed.") and line.endswith("[part of a long paragraph]")


def test_examples_and_rejected_options_are_never_offered(bank):
    assert "gold" not in str(requirements(bank, KEYS, "gold keys"))
    body = "## Context\n\nWe use cron.\n\n## Considered Options\n\n- cron\n\n## Decision Outcome\n\nKafka.\n"
    assert requirements(bank, body, "cron", "Decision") == ["Decision Outcome › Kafka."]


def test_topics_find_what_the_tasks_words_miss_and_a_reply_without_them_says_so(bank):
    bank.add("a", "PolicyRule", "Suppliers are assessed.")
    alone, with_topics = (
        Agent().call("applies", task="use Zebrafy", **more) for more in ({}, {"topics": ["supplier"]})
    )
    assert alone["records"] == [] and "No topics were given" in str(alone["notes"])
    assert with_topics["records"][0]["id"] == id_of("a") and "topics" not in str(with_topics["notes"])
    assert "Suppliers are assessed." in run("applies", "--topic", "supplier risk").stdout
    assert all("`topics`" in run(*command).stdout for command in (["brief"], ["connect"], ["connect", "--rules"]))


def test_the_rules_words_get_most_of_the_room_and_more_than_five_records_may(bank):
    for number in range(100):
        body = f"A zebra is {number}{', and more of it' * 20}.\n\n{FILLER}" if number < 20 else "Other."
        bank.add(f"r{number}", "PolicyRule", body, title=f"The rule with the number {number}")
    reply = Agent().call("applies", task="zebra")
    words = sum(len(line) for record in reply["records"] for line in record["requirements"])
    assert len(reply["records"]) > 5 and 7_000 < len(json.dumps(reply)) <= 8_000 < 2 * words


def test_show_lists_clauses_and_fetch_takes_one(bank):
    bank.add("keys", "PolicyRule", KEYS)
    bank.add("dead", "PolicyRule", KEYS, status="deprecated", title="A dead one")
    first, second, example = json.loads(run("show", id_of("keys"), "--clauses", "--json").stdout)
    assert (second["section"], second["text"], second["number"]) == ("Keys", "4.2 Keys are kept in the vault.", "4.2")
    assert (example["aside"], example["strength"]) == ("example", None)
    assert "[Not a duty: example] Examples › Keys must be gold." in run("show", id_of("keys"), "--clauses").stdout
    assert "NOT IN FORCE" in run("show", id_of("dead"), "--clauses").stderr
    for agent in (Agent(), Agent(build())):
        for wanted in (first["id"], first["url"], f"{id_of('keys')}#{first['id']}"):
            fetched = agent.call("fetch", id=wanted)
            assert (fetched["id"], fetched["url"], fetched["title"]) == (first["id"], first["url"], "keys")
            assert "Keys › 4.1 Keys are rotated yearly." in fetched["text"] and "vault" not in fetched["text"]
        assert f"{id_of('dead')}#{first['id']}" in str(agent.call("fetch", id=first["id"])["metadata"]["notes"])
        assert agent.call("fetch", id=f"{id_of('dead')}#{first['id']}")["text"].startswith("NOT IN FORCE")
        assert "changes when its words do" in agent.refusal("fetch", id="c-0000000000")


@pytest.mark.parametrize(
    "command",
    [
        ["applies", "--task", "keys"],
        ["applies", "--task", "keys", "--format", "json"],
        ["applies", "--task", "keys", "--format", "markdown"],
        ["connect", "--rules", "--for", "agents"],
    ],
)
def test_a_relieved_clause_is_marked_for_its_own_repo_alone(bank, command):
    bank.add("keys", "PolicyRule", KEYS)
    terms = {"summary": "Only behind the VPN.", "effective_to": "2027-03-01", "applies_to": "[service:orders]"}
    bank.exception("waiver1234", "keys", clauses='["4.1"]', **terms)
    said = run(*command, *ORDERS).stdout
    assert f"by Exception {id_of('waiver1234')} (last day 2027-03-01)] Keys › 4.1 Keys are rotated yearly." in said
    assert "Only behind the VPN." in said and "every other Clause still binds" in said
    assert said.count("[Relieved here") == 1 and "Keys › 4.2 Keys are kept" in said
    assert "Relieved" not in run(*command, "--repo", "acme/billing").stdout
    assert "Relieved" not in run(*command, *ORDERS, "--as-of", "2027-03-02").stdout


@pytest.mark.parametrize("command", [["brief"], ["applies"], ["applies", "--format", "json"]])
def test_a_list_of_all_that_binds_says_how_far_an_exception_goes(bank, command):
    bank.add("keys", "PolicyRule", KEYS)
    bank.exception("waiver1234", "keys", clauses='["4.1"]')
    assert "Only from Clause 4.1 “Keys are rotated yearly.”; every other" in run(*command, *ORDERS).stdout
    bank.add("keys", "PolicyRule", "Reworded.")
    said = run(*command, *ORDERS).stdout
    assert "Relieved here" not in said and "relieves nothing" in said.replace("_", " ")


def test_rule_files_spend_their_room_on_what_bears_on_code(bank):
    for number in range(60):
        bank.add(f"office{number}", "PolicyRule", FILLER.replace(" is ", " must be "), title=f"Canteen {number}")
    bank.add("zcode", "PolicyRule", f"{FILLER}\n\nSecrets are never committed to a git repository.", title="API code")
    for number in range(60):
        bank.add(f"api{number}", "PolicyRule", "An API must use TLS and JSON. " * 9, title=f"API and database {number}")
    bank.add("zqueue", body="## Context\n\nWe poll.\n\n## Decision\n\nWe will use Pulsar.")
    said = run("connect", "--rules", "--for", "agents", *ORDERS).stdout
    assert "Secrets are never committed" in said and "We will use Pulsar." in said and "We poll" not in said


def test_an_exception_to_a_dead_rules_clause_never_says_that_the_rest_binds(bank):
    bank.add("keys", "PolicyRule", KEYS, status="deprecated")
    bank.exception("waiver1234", "keys", clauses='["4.1"]')
    for tool in ("applies", "query"):
        (header,) = Agent().call(tool)["records"]
        assert header["relieves_nothing"] and "relieves" not in header


def test_a_rule_with_a_limited_exception_is_still_named_while_its_site_is_down(bank):
    bank.add("keys", "PolicyRule", KEYS)
    bank.exception("waiver1234", "keys", clauses='["4.1"]')
    with serving(like_pages(build())) as server:
        Agent(server.url).call("facets")
    assert "body is missing" in Agent(server.url).call("fetch", id=id_of("keys"))["text"]
