"""A running server agrees with `query` at every call."""

import os
from pathlib import Path

import pytest

from support.agent import Agent
from support.banks import configure, write
from support.running import build, needs_symlinks, run_json
from support.web import like_pages, serving

ADR = "# 1. Buy the farm\n\nStatus: {}\n\n## Decision\n\nBuy it.\n"
SETTINGS = "plugins:\n  bankbook:\n    sources: [{path: current/adr, name: adr}]\n"
STUB = [("Withheld Decision", "in_force")]
RETIRED = [("Buy the farm", "retired")]


def withhold_in_the_inherited_file():
    write("base.yml", SETTINGS + "    withhold: [0001-a.md]\n")


def withhold_in_the_sources_own_portal():
    configure("one", sources=["adr"], withhold=["0001-a.md"])


def reject_with_the_same_size_and_time():
    before = Path("one/adr/0001-a.md").stat()
    os.utime(write("one/adr/0001-a.md", ADR.format("Rejected")), ns=(before.st_atime_ns, before.st_mtime_ns))


def point_the_link_elsewhere():
    write("two/adr/0001-a.md", ADR.format("Deprecated"))
    Path("current").unlink()
    Path("current").symlink_to("two")


def seen(headers):
    return [(one["title"], one["standing"]) for one in headers]


@needs_symlinks
@pytest.mark.parametrize("cache", ["on", "off"])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (withhold_in_the_inherited_file, STUB),
        (withhold_in_the_sources_own_portal, STUB),
        (reject_with_the_same_size_and_time, RETIRED),
        (point_the_link_elsewhere, RETIRED),
    ],
)
def test_over_the_sources(monkeypatch, cache, change, expected):
    if cache == "off":
        monkeypatch.setenv("BANKBOOK_CACHE", "off")
    write("one/adr/0001-a.md", ADR.format("Accepted"))
    Path("current").symlink_to("one")
    write("base.yml", SETTINGS)
    write("mkdocs.yml", "site_name: Acme\nINHERIT: base.yml\n")
    agent = Agent()
    assert seen(agent.call("query", all=True)["records"]) == [("Buy the farm", "in_force")]
    change()
    assert seen(agent.call("query", all=True)["records"]) == seen(run_json("query", "--all")) == expected


def test_over_a_site_that_was_just_published_again():
    write("adr/0001-a.md", ADR.format("Accepted"))
    configure(sources=["adr"])
    with serving(like_pages(build())) as server:
        agents = [Agent(server.url), Agent("site")]
        assert all(seen(agent.call("query")["records"]) != STUB for agent in agents)
        configure(sources=["adr"], withhold=["0001-a.md"])
        build()
        assert all(seen(agent.call("query")["records"]) == STUB for agent in agents)
