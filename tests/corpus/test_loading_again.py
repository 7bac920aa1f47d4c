"""A server remembers where links lead, and must still give what a fresh load gives."""

from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from bankbook.system.workers import Workers
from support.banks import write

LINKS = "[b](0002-b.md#plan) [c](0003-c.md) [picture](p.png)"


def adr(words):
    return f"# Use a queue\n\nStatus: accepted\n\n## Decision\n\n{words}\n"


CHANGES = {
    "a heading goes": lambda: write("adr/0002-b.md", adr("## Other")),
    "a link is added": lambda: write("adr/0002-b.md", adr("## Plan\n\n[a](0001-a.md)")),
    "a Record is added": lambda: write("adr/0003-c.md", adr("Words.")),
    "a Record is removed": lambda: Path("adr/0002-b.md").unlink(),
    "a Record is renamed": lambda: Path("adr/0002-b.md").rename("adr/0003-c.md"),
    "a picture is added": lambda: Path("adr/p.png").write_bytes(b"\x89PNG"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_links_follow_a_change(change):
    write("adr/0001-a.md", adr(LINKS))
    write("adr/0002-b.md", adr("## Plan"))
    project, workers = find_project([Path("adr")]), Workers()
    before = load(project, workers)
    CHANGES[change]()
    again, fresh = load(project, workers), load(project)
    assert (again.bodies, again.findings, again.assets) == (fresh.bodies, fresh.findings, fresh.assets)
    assert (again.bodies, again.findings) != (before.bodies, before.findings)
