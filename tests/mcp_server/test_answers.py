import datetime as dt
import json

import pytest

from bankbook.mcp.sizes import REPLY_CHARACTERS
from bankbook.system import clock
from support import stores
from support.agent import Agent
from support.banks import IN_FORCE, configure, every_standing, id_of, write
from support.running import build, run
from support.web import like_pages, serving


@pytest.fixture
def agent(bank):
    every_standing(bank)
    return Agent()


def test_applies_gives_each_rule_with_only_this_repos_exceptions(agent):
    rule, *others = agent.call("applies", repo="acme/orders")["records"]
    assert [exception["id"] for exception in rule["exceptions"]] == [id_of("mine")]
    assert [(one["id"], one["relieves_nothing"]) for one in others[:2]] == [
        (id_of("mine"), False),
        (id_of("idle"), True),
    ]
    assert agent.ids("applies", facets=["service:orders"], as_of="2027-01-01") == [id_of("rule")]
    assert "not history" in agent.call("applies", as_of="2020-01-01")["notes"][0]


def test_what_is_unknown_is_said(bank):
    every_standing(bank)
    write("adr/0001-a.md", "# No status")
    configure(sources=[".", {"path": "adr", "repo": "acme/orders"}])
    agent = Agent()
    assert [agent.call("applies", repo=f"acme/{name}")["unknown_status"] for name in ("orders", "billing")] == [1, 0]
    unlisted = agent.call("applies", repo="acme/order")
    assert [record["id"] for record in unlisted["records"]] == [id_of("rule")]
    assert "not a listed Consumer repo" in unlisted["notes"][-1]
    assert "service:orders" in agent.call("applies", facets=["orders"])["notes"][-1]
    assert id_of("newest") in agent.refusal("fetch", id="newets____")


def test_an_old_index_never_serves_an_expired_exception(bank, monkeypatch):
    every_standing(bank)
    agent = Agent(build(), day=None)
    for day, expected in ((dt.date(2026, 12, 31), [id_of("mine")]), (dt.date(2027, 1, 1), [])):
        monkeypatch.setattr(clock, "today", lambda day=day: day)
        assert agent.ids("search", query="redis") == expected
        assert (f"Id: {id_of('mine')}" in agent.resource("digest")) == bool(expected)
    assert agent.call("fetch", id=id_of("mine"))["text"].startswith("NOT IN FORCE (expired)")


def test_a_superseded_record_leads_to_its_successor(agent):
    assert id_of("newest") in agent.call("fetch", id=id_of("oldest"))["text"].splitlines()[0]
    assert f"superseded by {id_of('newest')}" in " ".join(agent.call("search", query="oldest")["notes"])
    assert agent.ids("timeline", id=id_of("older")) == list(map(id_of, ("oldest", "older", "newest")))


def test_query_pages_and_read_takes_many(agent):
    first = agent.call("query", limit=4)
    assert (first["total"], first["next_offset"]) == (6, 4)
    assert [one["id"] for one in first["records"]] + agent.ids("query", offset=4) == IN_FORCE
    assert agent.ids("query", where={"tags": "queue"}, status="superseded") == [id_of("older"), id_of("oldest")]
    reply = agent.call("read", ids=[id_of("rule"), "nothing", id_of("words")])
    assert [one["title"] for one in reply["documents"]] == ["Postgres only", "Glossary"]
    assert "'nothing'" in reply["notes"][-1]
    assert {"facet": "service:orders", "in_force": 1, "repos": ["acme/orders"]} in agent.call("facets")["facets"]


def test_no_rule_is_dropped_silently_to_fit(bank):
    for number in range(200):
        bank.add(
            f"r{number}",
            "PolicyRule",
            "Words. " * 6000 + "\n\n" + "More. " * 5000 if number < 3 else "Words. ",
            summary="Long. " * 60,
        )
    agent, seen, offset = Agent(), [], 0
    while offset is not None:
        reply = agent.call("applies", offset=offset)
        assert len(json.dumps(reply)) <= REPLY_CHARACTERS
        assert reply["next_offset"] is None or "not complete" in reply["notes"][-1]
        seen, offset = seen + [one["id"] for one in reply["records"]], reply["next_offset"]
    assert len(set(seen)) == 200
    reply = agent.call("read", ids=[id_of("r0"), id_of("r1")])
    assert reply["unread"] == [id_of("r1")]
    pages = [reply["documents"][0]]
    while rest := pages[-1]["metadata"].get("next_offset"):
        pages.append(agent.call("fetch", id=id_of("r0"), offset=rest))
    text = "".join(page["text"].partition("\n\n[Cut here.")[0] for page in pages)
    assert (text.count("Words."), text.count("More.")) == (6000, 5000)


def test_memories_are_asked_for_by_type_and_never_bind(agent):
    rows = [stores.observation(number, type="decision" if number == 2 else "change") for number in range(1, 6)]
    run("import", stores.claude_mem(observations=rows), "--out", "exports/ana.jsonl")
    assert agent.ids("search", query="story") == []
    recent = agent.call("search", query="", type="Memory")["results"]
    assert [one["title"] for one in recent[:2]] == ["Note 5", "Note 4"]
    assert [one["title"] for one in agent.call("timeline", id=recent[1]["id"], depth=1)["records"]] == [
        "Note 3",
        "Note 4",
        "Note 5",
    ]
    assert agent.call("fetch", id=recent[0]["id"])["text"].startswith("NOT BINDING")
    assert (
        len(agent.ids("query", type="Memory", where={"file": "money.py", "concept": "trade-off", "kind": "change"}))
        == 4
    )
    firsts = [
        json.loads(agent.resource(f"memories/{view}"))["memories"][0]["title"]
        for view in ("recent", "important", "tag/trade-off")
    ]
    assert firsts == ["Note 5", "Note 2", "Note 5"]


def test_resources_and_the_prompt(agent):
    assert "Use PostgreSQL" in agent.resource(f"records/{id_of('rule')}")
    assert json.loads(agent.resource("status"))["records"]["in_force"] == len(IN_FORCE)
    briefing = agent.ask("get_prompt", "brief", {"repo": "acme/orders"}).messages[0].content.text
    assert f"Relieved here by Exception {id_of('mine')}" in briefing
    assert id_of("theirs") not in briefing


@pytest.mark.parametrize("from_site", [False, True])
def test_a_change_is_picked_up(bank, from_site):
    bank.add("a")
    agent = Agent(build() if from_site else None)
    assert agent.ids("applies") == [id_of("a")]
    bank.add("a", status="deprecated")
    build()
    assert agent.ids("applies") == []


def test_a_broken_edit_is_refused_as_query_refuses_it(bank):
    bank.add("a")
    agent = Agent()
    agent.call("applies")
    bank.add("a", date="never")
    assert "a.md:7" in agent.refusal("applies")
    assert "a.md:7" in run("query", code=1).stderr


def test_a_site_that_went_down_still_answers(bank):
    every_standing(bank)
    with serving(like_pages(build())) as server:
        Agent(server.url).call("fetch", id=id_of("rule"))
    agent = Agent(server.url)
    kept, unseen = (agent.call("fetch", id=id_of(name)) for name in ("rule", "words"))
    assert "Use PostgreSQL" in kept["text"] and "last good copy" in " ".join(kept["metadata"]["notes"])
    assert "body is missing" in unseen["text"]
