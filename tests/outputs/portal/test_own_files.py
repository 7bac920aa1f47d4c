"""Everything under docs_dir is a way out."""

from pathlib import Path

import pytest
import yaml
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from support import stores
from support.banks import Bank, configure, id_of, write
from support.running import build, files_holding, needs_engine, run

SPAN = "<private>CANARY</private>"
TOKEN = "ghp_" + "CANARY1" * 5
EXTENSIONS = ["admonition", "pymdownx.snippets", "pymdownx.superfences", {"pymdownx.tabbed": {"alternate_style": True}}]


@pytest.fixture(autouse=True)
def records():
    Bank("bank").add("open", "Context", f"Public {SPAN}")
    Bank("bank").add("held", "Context", "CANARY", title="Canary plan")


def settings(plugins=(), **site):
    ours = {"bankbook": {"sources": ["bank"], "withhold": [id_of("held")]}}
    write("mkdocs.yml", yaml.safe_dump({"site_name": "Acme", "theme": "material", "plugins": [ours, *plugins], **site}))


@pytest.fixture(params=["mkdocs", "zensical", "plugin"])
def built(request):
    """Builds the site with --strict, in each way that there is."""
    if request.param != "plugin":
        needs_engine(request.param)

    def build_it():
        if request.param != "plugin":
            return build("--strict", "--engine", request.param)
        config = load_config("mkdocs.yml", strict=True)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()
        return Path("site")

    return build_it


def test_a_folder_that_is_published_only_by_default_is_named():
    write("docs/notes.md", "# Notes")
    settings()
    assert "docs is published too (notes.md)" in run("build").stderr
    settings(docs_dir="docs")
    assert "published too" not in run("build").stderr


def test_pages_backups_and_other_text(built):
    for name in ("a.markdown", "b.mdown", "c.MD", "d.txt", "e.html", "f.json"):
        write(f"docs/{name}", f"Kept {SPAN}")
    write("docs/go.json", r'"\u003cprivate\u003eCANARY\u003c/private\u003e"')
    write("docs/wide.txt", f"Kept {SPAN}".encode("utf-16"))
    for name in ("a.md~", "a.md.orig", "a.md.bak", "#a.md#", "a.md.1", "a_REMOTE_123.md", "d.txt.swp"):
        write(f"docs/{name}", "CANARY")
    write("docs/nested.md", f'# N\n\n!!! note\n\n    Kept {SPAN}\n\n=== "Tab"\n\n    Kept {SPAN}\n\nUse `<private>`.')
    untouched = {"latin.csv": "é;1\r\n".encode("cp1252"), "lib.js": b"a={token:'a1B2c3D4e5a1B2c3D4e5'}"}
    for name, data in untouched.items():
        write(f"docs/{name}", data)
    settings(markdown_extensions=EXTENSIONS)
    site = built()
    assert files_holding("canary", site) == []
    page = (site / "nested/index.html").read_text()
    assert page.count("Kept") == 2 and "<code>&lt;private&gt;</code>" in page
    assert (site / "d.txt").read_text() == "Kept "
    assert {name: (site / name).read_bytes() for name in untouched} == untouched


def test_a_page_gives_findings_as_a_record_does():
    write("docs/a.markdown", f"# A\n\n{TOKEN}\n\n```\n{SPAN}\n```")
    write("docs/b.env", f"GITHUB={TOKEN}")
    settings()
    said = run("build").stderr
    for finding in (
        "a.markdown:3: warning credential",
        "a.markdown:6: warning private-span",
        "b.env:1: warning credential",
    ):
        assert f"docs/{finding}" in said
    assert files_holding("canary", "site") == []
    run("build", "--strict", code=1)


def test_memory_stores_stay_behind(monkeypatch):
    write("docs/data/own.json", '{"results": []}')
    with monkeypatch.context() as inside:
        inside.chdir("docs/data")
        made = [stores.claude_mem(), stores.claude_mem_export(), stores.mem0(), stores.knowledge_graph()]
        made += [stores.claude_code(), stores.working_memory_kit(), stores.mcp_memory()]
        write("note.md", "---\ntitle: A\ntype: note\npermalink: main/a\n---\nCANARY")
        write("lines.jsonl", '{"memory": "CANARY", "user_id": "a"}\n' * 2)
        write("table.csv", "id,memory,user_id\n1,CANARY,a")
        write("dump.sql", "BEGIN TRANSACTION;\nINSERT INTO user_prompts VALUES('CANARY');")
        write("copy.txt", made[1].read_text())
        write("old.jsonl", '{"bankbook_snapshot": 1, "system": "a"}\n{"title": "CANARY"}')
    settings()
    assert "docs/data/export.json:1: warning raw-store" in run("build").stderr
    assert files_holding("canary", "site") == files_holding("cents", "site") == []
    assert Path("site/data/own.json").exists()


def test_snippets_are_scrubbed_and_still_work(built):
    write("parts/lines.txt", "First\n<private>\nCANARY\n</private>\nFifth\n")
    write("parts/words.md", "*[HR]: Human Resources")
    include = (
        '--8<-- "bank/_memory/context/open.md"\n\n--8<-- "parts/lines.txt:3:5"\n\n```\n;--8<-- "parts/lines.txt"\n```'
    )
    write("docs/a.md", f"# A\n\nHR\n\n{include}\n")
    settings(markdown_extensions=["abbr", {"pymdownx.snippets": {"auto_append": ["parts/words.md"]}}])
    site = built()
    page = (site / "a/index.html").read_text()
    assert files_holding("canary", site) == []
    assert all(part in page for part in ("Public", "Fifth", 'title="Human Resources"', "<code>--8&lt;--"))
    assert "First" not in page


@pytest.mark.parametrize(
    "file", ["bank/_memory/context/held.md", "bank/exports/a.jsonl", "export.json", "docs/draft.md"]
)
def test_a_snippet_never_brings_in_what_is_held_back(file):
    stores.claude_mem_export()
    write("bank/exports/a.jsonl", '{"bankbook_snapshot": 1, "system": "a", "note": "CANARY"}')
    write("outer.txt", f'--8<-- "{file}"')
    write("docs/a.md", '# A\n\n--8<-- "outer.txt"')
    write("docs/draft.md", "CANARY")
    settings(markdown_extensions=EXTENSIONS, draft_docs="draft.md")
    assert "docs/a.md:1: warning snippet" in run("build").stderr
    assert files_holding("canary", "site") == []


def test_snippets_relative_to_docs_dir():
    write("pages/part.txt", "Included")
    write("pages/a.md", '--8<-- "part.txt"')
    extension = "markdown_extensions:\n- pymdownx.snippets:\n    base_path: !relative $docs_dir\n"
    write("mkdocs.yml", f"site_name: A\ndocs_dir: pages\n{extension}plugins:\n- bankbook: {{sources: [bank]}}\n")
    assert "Included" in (build() / "a/index.html").read_text()


def test_links_are_read_as_the_engine_reads_them():
    links = "[Canary plan](../bank/_memory/context/held.md) [Open](../bank/_memory/context/open.md)"
    write("docs/a.md", f"# A\n\n!!! note\n\n    {links}\n\n`[Quoted](../bank/_memory/context/open.md)`")
    settings(markdown_extensions=EXTENSIONS)
    page = (build("--strict") / "a/index.html").read_text()
    assert f'a withheld Record <a href="../records/{id_of("open")}/">Open</a>' in page
    assert "[Quoted](../bank/_memory/context/open.md)" in page


@pytest.mark.parametrize("nav", [None, [{"Canary": "inner.md"}, {"Canary too": ["drafts/a.md"]}, "kept.md"]])
def test_excluded_and_draft_pages_leave_no_trace(built, nav):
    for name in ("inner.md", "drafts/a.md", "templates/a.md", "README.md", "browse.md", ".hidden.md"):
        write(f"docs/{name}", f"# Canary\n\n{TOKEN}")
    write("docs/kept.md", "# Kept")
    write("docs/.well-known/security.txt", "Contact")
    patterns = "inner.md\n/README.md\nbrowse.md\nindex.md\n!.well-known"
    settings(exclude_docs=patterns, draft_docs="drafts/", **({"nav": nav} if nav else {}))
    site = built()
    assert files_holding("canary", site) == files_holding("drafts", site) == []
    assert ">Kept</a>" in (site / "index.html").read_text()
    assert (site / "browse/index.html").exists() and (site / ".well-known/security.txt").exists()


def test_a_blogs_drafts_and_authors(built):
    post = "---\ndate: 2026-01-05\n{}\n---\n# {}\n"
    write("docs/blog/index.md", "# News")
    write("docs/blog/.authors.yml", "authors:\n  ana: {name: Ana Lima, description: Editor, avatar: a.png}")
    write("docs/blog/posts/live.md", post.format("authors: [ana]", "Live"))
    write("docs/blog/posts/a.md", post.format("draft: true", "Canary one"))
    write("docs/blog/posts/later/.meta.yml", "draft: true")
    write("docs/blog/posts/later/b.md", post.format("", "Canary two"))
    settings(["meta", "blog"])
    site = built()
    assert files_holding("canary", site) == files_holding("draft: true", site) == []
    assert "Ana Lima" in (site / "blog/index.html").read_text()


def test_a_title_in_nav_is_scrubbed():
    settings(nav=[{f"Wiki {SPAN}": "https://wiki.example/"}])
    assert ">Wiki</a>" in (build() / "index.html").read_text()
    assert files_holding("canary", "site") == []


def test_a_credential_in_nav_is_reported():
    settings(nav=[{f"Wiki {TOKEN}": "https://wiki.example/"}])
    assert "mkdocs.yml:1: warning credential" in run("build").stderr


def test_exclusions_that_are_not_patterns():
    configure(site={"exclude_docs": ["a.md"]}, sources=["bank"])
    assert "exclude_docs must be text" in run("build", code=1).stderr


def test_a_page_that_includes_a_dead_record_says_so_and_so_does_its_hit():
    for number, status in ((1, "Superseded"), (2, "Accepted")):
        write(f"adr/000{number}-a.md", f"# {number}. Queues\n\nStatus: {status}\n\n## Decision\n\nUse it.\n")
        write(f"pages/{status.lower()}.md", f'# Messaging\n\n--8<-- "adr/000{number}-a.md:5:"\n')
    configure(site={"docs_dir": "pages", "markdown_extensions": ["pymdownx.snippets"]}, sources=["adr"])
    site = build("--strict")
    assert "Not in force." in (site / "superseded/index.html").read_text()
    assert "Not in force." not in (site / "accepted/index.html").read_text()
    assert files_holding("Messaging (quotes a Record that is not in force)", site / "api/pages")
