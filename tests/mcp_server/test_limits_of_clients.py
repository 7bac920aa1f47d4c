"""What real clients need of schemas, arguments and the size of replies."""

import json
import re

import pytest
from jsonschema import validate

from bankbook.mcp.sizes import REPLY_CHARACTERS
from bankbook.system.git import Checkout
from support.agent import Agent
from support.banks import IN_FORCE, Bank, every_standing, id_of


@pytest.fixture
def agent(bank):
    every_standing(bank)
    return Agent()


def test_schemas_are_plain_and_short(agent):
    tools = agent.ask("list_tools").tools
    assert not re.search(
        r'\$ref|\$defs|"type": \[', json.dumps([[one.input_schema, one.output_schema] for one in tools])
    )
    assert len(json.dumps([[one.name, one.description, one.input_schema] for one in tools])) < 8_000
    takes = {one.name: one.input_schema for one in tools}
    for tool, arguments in (("query", {"status": "a"}), ("query", {"status": ["a"]}), ("read", {"id": "a"})):
        validate(arguments, takes[tool])
    assert agent.ids("query", repo=None, status=None) == IN_FORCE


def test_search_narrows_to_a_repo_and_marks_what_binds_it(agent):
    def marks(agent, **arguments):
        return {one["id"]: one.get("binds_repo") for one in agent.call("search", query="use", **arguments)["results"]}

    mine, theirs, ended, rule = map(id_of, ("mine", "theirs", "ended", "rule"))
    assert marks(agent) == {mine: None, theirs: None, rule: None}
    assert marks(Agent(own=Checkout("acme/orders"))) == {mine: True, theirs: False, rule: True}
    assert marks(agent, repo="acme/orders", all=True) == {mine: True, ended: False, rule: True}
    assert marks(agent, repo="acme/orders", as_of="2027-01-01") == {rule: True}
    assert marks(agent, facets=["service:billing"]).keys() == {theirs, rule}


def test_an_unknown_argument_is_named_by_every_tool(agent):
    calls = {"applies": {}, "search": {"query": "a"}, "query": {}, "facets": {}}
    for tool, arguments in (calls | {name: {"id": id_of("rule")} for name in ("fetch", "read", "timeline")}).items():
        reply = agent.call(tool, bank="acme", **arguments)
        assert "no such argument: bank" in reply.get("metadata", reply)["notes"][0], tool
    assert "Did you mean paths" in agent.call("applies", path="a.py")["notes"][0]
    assert "no such argument" not in " ".join(agent.call("applies")["notes"])
    assert "no such argument: path" in agent.refusal("read", path="a.md")


def test_ltms_spellings(agent):
    assert agent.ids("query", filters={"tags": "queue"}) == [id_of("newest")]
    assert agent.ids("query", filters={"status": ["deprecated", "proposed"]}) == [id_of("deadrule"), id_of("idea")]
    assert agent.ids("query", status=["deprecated", "proposed"]) == [id_of("deadrule"), id_of("idea")]
    assert [one["title"] for one in agent.call("read", id=id_of("words"))["documents"]] == ["Glossary"]
    assert "different values" in agent.refusal("query", filters={"tags": "a"}, where={"tags": "b"})


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """An agent over a Bank in which everything is long or many."""
    repos = "".join(f"  acme/{'long-' * 8}{number}: [team:all]\n" for number in range(900))
    bank = Bank(tmp_path_factory.mktemp("crowded"), config=repos)
    bank.chain(*(f"c{number}" for number in range(60)), summary="Chained. " * 50)
    facets = f"[{', '.join(f'team:a-team-{number}' for number in range(2_500))}]"
    bank.add("wide", "PolicyRule", title="Wide", applies_to=facets)
    bank.add("tall", "PolicyRule", '"引用" \\ ' * 4_000 + "\n\n" + "終わり" * 15_000, title="Tall " * 9_000)
    for number in range(60):
        bank.exception(f"e{number}", "tall", title=f"Except {number} " * 100)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(bank.root)
        agent = Agent()
        agent.call("facets")
        yield agent


def pages(agent, tool, **arguments):
    offset = 0
    while offset is not None:
        result = agent.ask("call_tool", tool, arguments | {"offset": offset})
        reply = result.structured_content
        assert max(len(result.content[0].text), len(json.dumps(reply, ensure_ascii=False))) <= REPLY_CHARACTERS
        offset = reply.get("metadata", reply).get("next_offset")
        yield reply


@pytest.mark.parametrize(
    ("tool", "arguments", "total"),
    [
        ("applies", {"facets": [f"team:a-team-{number}" for number in range(2_500)]}, 63),
        ("query", {"all": True, "limit": 1000}, 122),
        ("search", {"query": "except wide tall", "limit": 1000}, 62),
        ("timeline", {"id": id_of("c30"), "depth": 40}, 60),
    ],
)
def test_lists_page_and_lose_nothing(crowded, tool, arguments, total):
    seen = [one["id"] for page in pages(crowded, tool, **arguments) for one in page.get("records", page.get("results"))]
    assert len(seen) == len(set(seen)) == total


def test_a_facets_repos_page_too(crowded):
    rows = [row for page in pages(crowded, "facets") for row in page["facets"]]
    assert len({repo for row in rows if row["facet"] == "team:all" for repo in row["repos"]}) == 900


def test_a_long_text_pages_whatever_its_characters(crowded):
    text = "".join(page["text"].partition("\n\n[Cut here.")[0] for page in pages(crowded, "fetch", id=id_of("tall")))
    assert (text.count('"引用"'), text.count("終わり")) == (4_000, 15_000)


def test_read_leaves_unread_what_has_no_room(crowded):
    waiting, answered = [id_of("tall"), id_of("wide"), *(f"c{number}____x" for number in range(190))], 0
    while waiting:
        reply = crowded.call("read", ids=waiting)
        assert len(json.dumps(reply, ensure_ascii=False)) <= REPLY_CHARACTERS
        answered += len(reply["documents"]) + sum("nothing has the id" in note for note in reply["notes"])
        waiting = reply["unread"]
    assert answered == 192


def test_resources_the_prompt_and_refusals_are_bounded_too(crowded):
    digest = [crowded.resource("digest")]
    while onwards := re.search(r"goes on at bankbook://(\S+)\.", digest[-1]):
        digest.append(crowded.resource(onwards[1]))
    assert (len(re.findall(r"(?m)^Id: ", "".join(digest))), "".join(digest).count("終")) == (63, 15_000)
    others = [
        crowded.resource(f"records/{id_of('tall')}"),
        crowded.ask("get_prompt", "brief", {}).messages[0].content.text,
        crowded.refusal("query", type="x" * 100_000),
    ]
    assert max(map(len, digest + others)) <= REPLY_CHARACTERS
