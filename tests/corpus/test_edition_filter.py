"""What is withheld stays so from any folder, past any slip in the settings, and in hand-written pages."""

import json
from contextlib import chdir
from pathlib import Path

import pytest

from support import stores
from support.banks import Bank, configure, id_of, write
from support.running import build, commit, files_holding, run, run_json

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
MEMORY = '{"id": "m-dKk4rQ6ZBzL4", "kind": "note", "title": "Zebra"}'


@pytest.mark.parametrize("name", [id_of("a"), "_memory/context/a.md", "bank/_memory/context/a.md"])
def test_withhold_holds_from_any_folder(name):
    Bank("repo/bank").add("a", "Context", "Zebra.")
    Bank("repo/bank").add("b", "Context", "Zebra.", status="proposed")
    configure("repo", sources=["bank"], withhold=[name], accepted_only=True)
    assert files_holding("zebra", build("repo/bank")) == []
    with chdir("repo/bank/_memory"):
        assert "Zebra" not in run("digest").stdout
        assert "mkdocs.yml says of its Sources" in run("validate").stderr


def test_a_source_keeps_its_own_settings_but_runs_nothing_from_them():
    write("repo/adr/0001-a.md", "# A\n\nStatus: aanvaard")
    write("repo/base.yml", "plugins:\n  bankbook:\n    status_words: {accepted: [aanvaard]}\n")
    tagged = "INHERIT: base.yml\nextra: {a: !!python/object/apply:os.mkdir [ran]}\nhooks: [missing.py]\n"
    write("repo/mkdocs.yml", tagged + "plugins:\n  bankbook:\n    sources: [{path: adr, name: mine}]\n")
    (header,) = json.loads((build("repo/adr") / "api/index.json").read_text())["records"]
    assert (header["status"], header["source"]) == ("accepted", "mine")
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("mkdocs.yml", "plugins:\n- bankbook:\n    withhold: [a]\n    withhold: []", ":4: not valid YAML (withhold is"),
        ("mkdocs.yml", "plugins:\n- bankbook: {withhold: [a]}\n- bankbook", "list bankbook once"),
        ("mkdocs.yml", "plugins: [bankbook]\nplugins: [search]", "plugins is given twice"),
        ("mkdocs.yml", "plugins: [bankbook]\nwithhold: [a]", "withhold has no effect where it is"),
        ("mkdocs.yml", "plugins:\n- bankbook:\n  accepted-only: true", "accepted-only has no effect where it is"),
        ("bankbook.yml", "withhold: [a]", "withhold has no effect where it is"),
        ("memory-bank.yaml", "schema: 1\nname: a\nfacet_prefixes: [team]\nwithhold: [a]", "move it to mkdocs.yml"),
    ],
)
def test_a_setting_that_would_go_unread_is_an_error(bank, file, text, said):
    bank.add("a")
    write(file, text)
    assert said in run("digest", code=1).stderr


def test_settings_in_two_files_are_an_error(bank):
    write("bankbook.yml", configure().read_text())
    assert "keep one file" in run("digest", code=1).stderr


@pytest.fixture
def docs():
    write("docs/adr/0001-zebra.md", "# Zebra\n\nStatus: accepted\n\n![](../img/zebra.png) ![](../img/both.png)")
    write("docs/adr/0002-open.md", "# Open\n\nStatus: accepted\n\n![](../img/both.png)")
    write("docs/img/zebra.png", PNG + b"zebra")
    write("docs/img/both.png", PNG)
    commit()
    nav = [{"Zebra": "adr/0001-zebra.md"}, {"Open": "adr/0002-open.md"}, {"More": ["guide/a.md", "adr/0001-zebra.md"]}]
    configure(site={"docs_dir": "docs", "nav": nav}, sources=["docs/adr"], withhold=["0001-zebra.md"])


def test_hand_written_pages_lead_to_records_and_give_no_hidden_one_away(docs):
    write("docs/guide/a.md", "# A\n\n[Zebra](../adr/0001-zebra.md) and [Open](../adr/0002-open.md).")
    site = build("--strict")
    assert files_holding("zebra", site) == []
    assert (site / "img/both.png").exists()
    page, url = (site / "guide/a/index.html").read_text(), run_json("query", "--text", "open")[0]["url"]
    assert f'a withheld Record and <a href="../../{url}">Open</a>' in page
    assert "index.md" not in page


def test_a_link_that_cannot_be_reworded_stops_the_build(docs):
    write("docs/guide/a.md", "# A\n\n[Zebra][z]\n\n[z]: ../adr/0001-zebra.md")
    assert "a.md: it links to ../adr/0001-zebra.md, a Record that is not published" in run("build", code=1).stderr


def test_a_link_to_the_portals_own_address_is_a_link_to_its_record(bank):
    bank.add("idea", status="proposed")
    bank.add("kept", "Context", f"See [Zebra](https://acme.example/bank/records/{id_of('idea')}/).")
    site = build("--accepted-only")
    assert files_holding("zebra", site) == files_holding(id_of("idea"), site) == []


@pytest.fixture
def team():
    """A portal with two Sources, and a hub that reads one of them."""
    Bank("team/bank").add("a", "Context", "Zebra.")
    write("team/docs/adr/0001-open.md", "# Open\n\nStatus: accepted")
    write("team/docs/adr/inner/0002-giraffe.md", "# Giraffe\n\nStatus: accepted\n\n![](../../giraffe.png)")
    write("team/docs/giraffe.png", PNG)
    commit("team")
    configure("hub", sources=["../team/bank"])
    return lambda site=None, **settings: configure("team", site, sources=["bank", "docs/adr"], **settings)


WAYS_TO_READ_THE_BANK = [("team", []), ("team", ["bank"]), ("hub", []), (".", ["team/bank"])]


@pytest.mark.parametrize(("folder", "paths"), WAYS_TO_READ_THE_BANK)
def test_withhold_holds_or_stops_every_build_that_reads_its_source(team, folder, paths):
    team(withhold=["bank/_memory/context/a.md", "inner/0002-giraffe.md"])
    with chdir(folder):
        assert files_holding("zebra", build(*paths, "--strict")) == []
    for stale in ("bank/_memory/context/gone.md", "gone______", "gone.md"):
        team(withhold=[stale])
        with chdir(folder):
            assert f"withhold names {stale}" in run("build", *paths, code=1).stderr


def test_a_stale_entry_in_a_source_that_is_not_read_stops_nothing_unless_its_file_moved_here(team):
    team(withhold=["docs/adr/gone.md"])
    assert files_holding("zebra", build("team/bank"))
    team(withhold=["docs/adr/a.md"])  # the Bank has a file of this name, which may be the one that was meant
    assert "withhold names docs/adr/a.md" in run("build", "team/bank", "--out", "refused", code=1).stderr
    assert not Path("refused").exists()


@pytest.mark.parametrize("name", ["docs/adr/0001-open.md", "0001-open.md"])
def test_a_source_that_was_renamed_keeps_its_withhold(team, name):
    team(withhold=[name])
    Path("team/docs/adr").rename("team/docs/decisions")
    assert f"withhold names {name}" in run("build", "team/docs/decisions", code=1).stderr


def test_withhold_holds_where_a_part_of_a_source_is_read_under_other_ids(team):
    team()
    with chdir("team"):
        giraffe = run_json("query", "--text", "giraffe")[0]["id"]
    team(withhold=[giraffe])
    assert files_holding("giraffe", build("team/docs/adr/inner")) == []


def test_a_hub_publishes_no_more_of_a_source_than_its_own_portal(team):
    Bank("team/bank").add("idea", "Context", "Zebra two.", status="proposed")
    write("team/bank/exports/a.jsonl", '{"bankbook_snapshot": 1, "system": "a"}\n' + MEMORY)
    Bank("hub/own", "own").add("mine", status="proposed")
    adrs = {"path": "docs/adr", "exclude": ["inner/*"], "statuses": {"0001-open.md": "deprecated"}}
    configure("team", sources=["bank", adrs], accepted_only=True, withhold=[id_of("a")])
    configure("hub", sources=["own", "../team/bank", "../team/docs/adr"])
    with chdir("hub"):
        assert files_holding("zebra", build()) == files_holding("giraffe", "site") == []
        assert {one["title"]: one["standing"] for one in run_json("query", "--all")} == {
            "Withheld Context": "in_force",
            "mine": "proposed",
            "Open": "retired",
        }


@pytest.mark.parametrize("paths", [[], ["bank"]])
@pytest.mark.parametrize(
    "target",
    [
        "adr/inner/0002-giraffe.md",
        "./adr/inner/0002-giraffe.md#decision",
        "/adr/inner/0002-giraffe/",
        "adr/inner/0002-giraffes-old-name.md",
        "https://git.example/acme/team/blob/main/docs/adr/inner/0002-giraffe.md",
    ],
)
def test_nav_never_reveals_a_withheld_record(team, paths, target):
    write("team/docs/about.md", "# About\n\n[Giraffe](adr/inner/0002-giraffe.md)")
    nav = [{"Giraffe": target}, {"Giraffes": [target]}, "about.md", {"Mine": "applies/index.md"}]
    team({"nav": nav}, withhold=["docs/adr/inner/0002-giraffe.md"])
    with chdir("team"):
        site = build(*paths, "--strict")
    assert files_holding("giraffe", site) == []
    assert all(f">{title}</a>" in (site / "index.html").read_text() for title in ("About", "Mine"))


@pytest.mark.parametrize(
    "name", ["exports/a.jsonl.exclude", "exports/b.exclude", "exports/a.exclude.txt", "exports/.exclude", "a.exclude"]
)
def test_an_exclude_file_that_belongs_to_no_snapshot_is_an_error(bank, name):
    write("exports/a.jsonl", '{"bankbook_snapshot": 1, "system": "a"}\n' + MEMORY)
    write(name, "m-dKk4rQ6ZBzL4\n")
    assert f"{name}:1: error snapshot: it belongs to no snapshot" in run("build", code=1).stderr
    if "/" in name:
        assert "belongs to no snapshot" in run("build", "exports/a.jsonl", code=1).stderr
        assert "belongs to no snapshot" in run("import", stores.mem0(), "--out", "exports/c.jsonl", code=1).stderr
    Path(name).rename("exports/a.exclude")
    write("rsync.exclude", "*.tmp")
    assert files_holding("zebra", build("--strict")) == []
