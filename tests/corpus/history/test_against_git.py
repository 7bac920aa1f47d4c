"""A past day's answer is that of a plain checkout, for real histories and for generated ones."""

import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.agent import Agent
from support.banks import configure
from support.history import facts_of, in_a_plain_checkout
from support.made_up_history import Organisation
from support.running import build, git, shared


def answer(agent, day, **filters):
    return agent.call("query", at=str(day), limit=1000, **filters)["records"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("wagov", {"path": "."}),
        ("homeoffice", {"path": "docs/standards", "type": "PolicyRule", "default_status": "accepted"}),
    ],
)
def test_every_commit_day_of_a_real_history(name, source):
    git("clone", "--quiet", str(shared(f"corpora/histories/{name}.bundle")), ".")
    configure(sources=[source], history=True)
    days = sorted(set(git("log", "--first-parent", "--format=%cs").split()))
    agents, answered = (Agent(), Agent(build(out="../site"))), 0
    for day in days:
        expected = in_a_plain_checkout(day, "--all") or []  # it refuses a folder that holds no Records yet
        answered += bool(expected)
        for agent in agents:
            assert facts_of(answer(agent, day, all=True)) == facts_of(expected), day
    assert answered > 25


@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_generated_histories(seed):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "acme").mkdir()
        with chdir(Path(scratch, "acme")):
            days = Organisation(seed).live(14)
            agents = Agent(), Agent(build(out="../site"))
            for day in days:
                for filters, flags in (
                    ({"all": True}, ["--all"]),
                    ({"repo": "acme/orders"}, ["--repo", "acme/orders"]),
                ):
                    expected = in_a_plain_checkout(day, *flags)
                    assert expected is not None, day
                    for agent in agents:
                        assert facts_of(answer(agent, day, **filters)) == facts_of(expected), day
