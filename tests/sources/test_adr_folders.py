import json
from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.settings.project import find_project
from support.banks import Bank, configure, id_of, write
from support.running import build, commit, files_holding, query_ids, run, run_json

PNG = b"\x89PNG\r\n\x1a\n"


def adr(path, status="Accepted", more=""):
    section = f"## Status\n\n{status}\n\n" if status else ""
    return write(path, f"# {Path(path).stem}\n\n{section}## Decision\n\nWords.\n\n{more}")


def records(*paths):
    return {record.path: record for record in load(find_project(list(map(Path, paths)))).checked().catalog.records}


@pytest.mark.parametrize(
    ("old", "new", "links"),
    [
        ("Superseded by [it](../b/0002-new.md)", "Accepted", ""),
        ("Superseded by ADR-2", "Accepted", ""),
        ("Superseded by [it](moved/0002-new.md)", "Accepted", ""),
        ("Accepted", "Accepted\n\nSupersedes [1. Old](../a/0001-old.md)", ""),
        ("Accepted", "Accepted, supersedes ADR 0001", ""),
        ("Accepted", "Accepted\n\nSupersedes:\n\n- [old](../a/0001-old.md)", ""),
        ("Accepted", "Accepted, replacing ADR-1", ""),
        ("Accepted", "Accepted", "ADR-1 is superseded by this ADR."),
        ("Accepted", "Accepted\n\nSupersedes ADR-1, which covered only Java", ""),
        ("Accepted", "Angenommen\n\nLöst ADR-1 ab", ""),
        ("Accepted", "Accepted", "## Links\n\n- Supersedes [old][ref]\n\n[ref]: ../a/0001-old.md"),
        ("Accepted", "Accepted", "This decision replaces\n[the old one](../a/0001-old.md)."),
        ("Accepted", "Accepted\n\nSupersedes: 0001 (22/10/2026)", ""),
        ("Accepted", "Accepted\n\nSupersedes ADR-1. The GDPR still applies.", ""),
        ("", "Acceptée\n\nRemplace l'ADR-1", ""),
    ],
)
def test_supersession_on_either_side_is_linked_on_both(old, new, links):
    adr("adr/a/0001-old.md", old)
    adr("adr/b/0002-new.md", new, links)
    found = records("adr")
    older, newer = found["a/0001-old.md"], found["b/0002-new.md"]
    assert (older.status, older.superseded_by, newer.status, newer.supersedes) == (
        "superseded",
        newer.id,
        "accepted",
        (older.id,),
    )


@pytest.mark.parametrize(
    ("new", "prose"),
    [
        ("Proposed\n\nSupersedes ADR-1", ""),
        ("Rejected\n\nSupersedes ADR-1", ""),
        ("Accepted\n\nPartially supersedes ADR-1", ""),
        ("Accepted\n\nSupersedes the cache design in ADR-1", ""),
        ("Accepted\n\nAmends ADR-1", ""),
        ("Accepted\n\nDoesn't supersede ADR-1", ""),
        ("Accepted\n\nSupersedes ADR-1 for mobile clients", ""),
        ("Accepted\n\nSupersedes ADR-1 §3", ""),
        ("Accepted\n\nReplaces RFC 1", ""),
        ("Accepted\n\nSupersedes: https://example.org/org/repo/pull/1", ""),
        ("Accepted", "This does not supersede ADR-1. ADR-9 supersedes ADR-1."),
        ("Accepted", "- Replaces 1 server with a cluster"),
    ],
)
def test_the_old_one_still_binds(new, prose):
    adr("adr/0001-old.md")
    adr("adr/0002-new.md", new, prose)
    assert records("adr")["0001-old.md"].status == "accepted"


def test_a_successor_that_cant_be_found_still_supersedes():
    write("adr/0001-old.md", "# Old\n\n- Status: accepted\n- Superseded by: ADR-9\n")
    assert records("adr")["0001-old.md"].status == "superseded"


def test_a_loop_is_only_a_warning():
    adr("adr/1-a.md", "Superseded by ADR-2")
    adr("adr/2-b.md", "Superseded by ADR-1")
    assert "warning supersession-cycle" in run("build", "adr").stderr


def test_ids_are_unique_and_survive_edits():
    names = ["0001-a.md", "0001-b.md", "sub/0001-a.md", "001-c.md", "20240101-d.md", "20240101-e.md"]
    for name in names:
        adr(f"adr/{name}")
    before = {path: record.id for path, record in records("adr").items()}
    write("adr/0001-a.md", "# Another title")
    adr("adr/0000-first.md")
    assert len(set(before.values())) == len(names)
    assert before.items() <= {path: record.id for path, record in records("adr").items()}.items()


def test_a_sloppy_folder_builds_and_accounts_for_every_file():
    write("adr/README.md", "# Index\n\n| ADR | Status |\n|---|---|\n")
    write("adr/template.md", "---\nstatus: {a | b\n---\n")
    write("adr/notes.md", "Meeting notes")
    write("adr/0004-x.adoc", "= AsciiDoc")
    write("adr/0005-binary.md", b"\0\1\2\3\4")
    write("adr/0001-a.md", "---\nstatus: accepted\ndate: 2020-01-45\ntags: [a\n---\n# A\n\n[gone](0009-gone.md)")
    adr("adr/0002-b.md", "On hold")
    said = run("build", "adr").stderr
    assert "Read 2 ADRs, skipped 5 files, and couldn't classify 1." in said
    assert all(
        name in said for name in ("README.md", "template.md", "notes.md", "0004-x.adoc", "“On hold”", "default_status")
    )
    assert not files_holding("status: accepted", "site/records")


def test_links_and_images_work_in_the_portal():
    write("adr/img/a b.png", PNG)
    adr(
        "adr/0001-a.md",
        more="[b](sub/0002-b.md#decision) [b](/adr/0002) <img src='img/a b.png'> ![](img/a%20b.png?raw=true)",
    )
    adr("adr/sub/0002-b.md")
    found, site = records("adr"), build("adr", "--strict")
    page = (site / found["0001-a.md"].url / "index.html").read_text()
    (image,) = (site / "files").iterdir()
    assert f'href="../../{found["sub/0002-b.md"].url}#decision"' in page
    assert page.count(f'src="../../files/{image.name}"') == 2


def test_a_second_build_has_nothing_of_the_first():
    adr("one/0001-zebra.md")
    adr("two/0001-b.md")
    write("pages/giraffe.md", "# Giraffe")
    configure(site={"docs_dir": "pages"}, sources=["one"])
    build()
    assert files_holding("zebra", "site")
    build("two")
    assert files_holding("zebra", "site") == files_holding("giraffe", "site") == []


def test_settings_add_words_and_settle_statuses():
    adr("adr/1-none.md", "")
    adr("adr/2-unclear.md", "On hold")
    adr("adr/3-settled.md", "On hold")
    write("adr/4-dutch.md", "# Vier\n\nToestand: Aanvaard\nDatum: 3 mei 2024")
    source = {"path": "adr", "default_status": "accepted", "statuses": {"3-settled.md": "rejected"}}
    configure(
        sources=[source],
        status_words={"accepted": ["aanvaard"]},
        labels={"status": ["toestand"]},
        month_names={"mei": 5},
    )
    found = records()
    assert [found[path].status for path in sorted(found)] == ["accepted", None, "rejected", "accepted"]
    assert str(found["4-dutch.md"].date) == "2024-05-03"


def test_a_default_never_stands_in_for_a_status_that_wasnt_read():
    write("adr/1-a.md", "# A\n\n## Context\n\nWords.\n\nStatus: rejected")
    write("adr/2-b.md", "# B\n\n## Where the status stands\n\nRejected")
    configure(sources=[{"path": "adr", "default_status": "accepted"}])
    assert query_ids() == []


def test_content_settles_a_doubtful_name():
    for name in ("use-helm-template.md", "use-queue/index.md", "0200-templates.md"):
        write(f"adr/{name}", "# A real title\n\nStatus: accepted\n\n## Decision\n\nWords.")
    write("adr/backend-template.md", "# Title\n\nStatus: accepted\n\n## Decision")
    write("adr/team/README.md", "# Our ADRs")
    write("adr/y.md", "In the context of orders, we decided for a queue.")
    assert sorted(records("adr")) == ["0200-templates.md", "use-helm-template.md", "use-queue/index.md", "y.md"]


def test_among_several_sources_a_folder_binds_its_own_repo():
    for name in ("orders", "billing"):
        adr(f"repos/{name}/docs/adr/0001-record.md")
        commit(f"repos/{name}", origin=f"https://ana:secret@github.com/acme/{name}.git")
    configure(sources=[{"path": "repos/*/docs/adr", "owners": "team:web"}])
    (header,) = run_json("query", "--repo", "acme/orders")
    assert (header["source"], header["applies_to"], header["owners"]) == ("orders", ["repo:acme/orders"], ["team:web"])
    assert query_ids("--repo", "acme/other") == []
    site = build()
    assert (
        "https://github.com/acme/orders/commits/HEAD/docs/adr/0001-record.md"
        in (site / header["url"] / "index.html").read_text()
    )
    assert (site / "repos/acme_orders/index.html").exists()
    assert not files_holding("ana:", site)


def test_two_folders_of_one_name_keep_apart():
    for name in ("a", "b"):
        adr(f"{name}/docs/adr/0001-record.md")
        commit(name)
    headers = json.loads((build("a/docs/adr", "b/docs/adr") / "api/index.json").read_text())["records"]
    assert sorted(header["source"] for header in headers) == ["a/docs/adr", "b/docs/adr"]


def test_facets_from_settings_join_the_banks():
    Bank("bank").add("rule", "PolicyRule", applies_to="[domain:commerce]")
    adr("own/0001-a.md")
    adr("all/0001-b.md")
    configure(sources=["bank", {"path": "own", "repo": "acme/orders"}, {"path": "all", "facets": []}])
    assert len(query_ids("--repo", "acme/orders")) == 3
    assert query_ids("--repo", "acme/billing") == [id_of("rule"), records()["0001-b.md"].id]


@pytest.mark.parametrize("source", ["gone", "empty", "gone/*/adr", "repos/*/adr"])
def test_a_missing_or_empty_source_is_an_error(source):
    Bank("bank").add("a")
    write("empty/README.md", "# Nothing yet")
    adr("repos/good/adr/0001-a.md")
    Path("repos/failed/.git").mkdir(parents=True)
    configure(sources=["bank", source])
    assert "error source" in run("build", code=1).stderr
    assert not Path("site").exists()


def test_private_notes_inside_the_folder_are_never_adrs():
    adr("repo/0001-a.md")
    write("repo/notes/MEMORY.md", "- index")
    write("repo/notes/0001-me.md", "CANARY")
    assert not files_holding("canary", build("repo"))


def test_a_date_names_no_adr():
    for name in ("0007-a", "0010-b", "0022-c"):
        adr(f"adr/{name}.md")
    adr("adr/0030-d.md", "Accepted\n\nSupersedes: 0007 (22/10/2026)")
    assert [path for path, record in records("adr").items() if record.status == "superseded"] == ["0007-a.md"]


def test_a_bare_number_means_the_same_folders():
    adr("adr/a/0003-near.md")
    adr("adr/b/ADR-0003.md")
    adr("adr/b/ADR-0003-far.md")
    adr("adr/a/0004-new.md", "Accepted\n\nSupersedes: ADR-0003")
    assert [path for path, record in records("adr").items() if record.status == "superseded"] == ["a/0003-near.md"]


@pytest.mark.parametrize(
    "statement",
    [
        "Angenommen\n\nErsetzt ADR-1 (Queue) für die Lager",
        "Acceptée\n\nRemplace ADR-1 en ce qui concerne le cache",
        "Aceito\n\nSubstitui ADR-1 na parte de cache",
        "Aceito\n\nSubstitui ADR-1; o resto continua valendo",
        "Accepted\n\nSupersedes ADR-1. Its other rules still apply.",
    ],
)
def test_a_part_is_not_the_whole_in_any_language(statement):
    adr("adr/0001-old.md")
    adr("adr/0002-new.md", statement)
    assert [record.status for record in records("adr").values()] == ["accepted", "accepted"]


def test_a_relative_clause_is_about_the_other_adr():
    adr("adr/0001-a.md")
    adr("adr/0002-b.md", "Acceptée\n\nAmende ADR-1, dont le cache est remplacé par ADR-3")
    adr("adr/0003-c.md")
    assert records("adr")["0002-b.md"].status == "accepted"


@pytest.mark.parametrize(
    ("notice", "status"),
    [("> **Note:** Partly overridden by [2](0002-new.md)", None), ("## Links\n\n- Overridden by ADR-2", "superseded")],
)
def test_a_pointer_anywhere_to_what_overrides_it(notice, status):
    adr("adr/0001-old.md", more=notice)
    adr("adr/0002-new.md")
    assert records("adr")["0001-old.md"].status == status


def test_no_numbered_document_vanishes():
    adr("adr/0001-a.qmd")
    adr("adr/0002-b")
    said = run("validate", "adr").output
    assert "Read 1 ADR" in said and "skipped adr/0002-b: not a document" in said
