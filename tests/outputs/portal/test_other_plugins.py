"""An existing MkDocs site keeps its plugins, under `bankbook build` and `mkdocs build` alike."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from lxml import html

from support.banks import id_of, write
from support.running import commit, files_holding, git, run, tree

DATES = {"git-revision-date-localized": {"type": "iso_date", "enable_creation_date": True}}
NAV = """nav:
  - Start: index.md
  - Zebra first: zebra.md
  - guides
  - Canary draft: drafts/plan.md
  - Canary folder: drafts
  - Canary section:
      - Canary withheld: adr/0002-secret.md
  - adr/0001-queue.md
  - "Wiki <private>canary</private>": https://wiki.example/
"""


@pytest.fixture(params=["bankbook", "mkdocs"])
def build(request):
    def strict_build(code=0):
        if request.param == "bankbook":
            return run("build", "--strict", code=code).stderr
        command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr

    return strict_build


def settings(*plugins, bankbook=None, **site):
    keys = {"site_name": "Acme", "theme": "material", "plugins": [*plugins, {"bankbook": bankbook or {}}]}
    write("mkdocs.yml", yaml.safe_dump(keys | site))


def texts(path, selector):
    page = html.parse(f"site/{path}index.html").getroot()
    return [" ".join(element.text_content().split()) for element in page.cssselect(selector)]


def dates_on(path):
    return texts(path, "article .git-revision-date-localized-plugin")


def commit_on(day, monkeypatch, folder="."):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{day}T12:00:00Z")
    commit(folder)


def test_own_pages_get_their_dates_from_git_and_generated_pages_get_none(bank, build, monkeypatch):
    bank.add("a")
    write("docs/index.md", "Changed on {{ git_revision_date_localized }}")
    write("docs/about.md", "# About")
    write("docs/repos/naming.md", "# A page in a folder that the portal uses too")
    write(
        "overrides/partials/footer.html", "{% if page %}<p>{{ page.meta.git_revision_date_localized }}</p>{% endif %}"
    )
    settings(DATES, theme={"name": "material", "custom_dir": "overrides"})
    commit_on("2020-01-02", monkeypatch)
    write("docs/about.md", "# About\n\n<private>Canary in the cage</private>")
    commit_on("2021-03-04", monkeypatch)
    repository = tree(".git")
    build()
    assert dates_on("about/") == ["2021-03-04", "2020-01-02"]
    assert dates_on("repos/naming/") == ["2020-01-02", "2020-01-02"]
    assert dates_on("") == ["2020-01-02"]
    dated = files_holding("git-revision-date-localized-plugin-iso_date", "site")
    assert dated == ["about/index.html", "index.html", "repos/naming/index.html"]
    assert files_holding("canary", "site") == []
    assert tree(".git") == repository


def test_dates_are_those_of_the_checkouts_own_branch(bank, build, monkeypatch, tmp_path):
    bank.add("a")
    write("docs/about.md", "# About")
    settings("git-revision-date-localized")
    commit_on("2020-01-02", monkeypatch)
    git("worktree", "add", "-b", "other", tmp_path / "other")
    monkeypatch.chdir(tmp_path / "other")
    write("docs/about.md", "# About us")
    commit_on("2021-03-04", monkeypatch)
    build()
    assert dates_on("about/") == ["March 4, 2021"]


def test_nav_files_order_the_navigation_and_the_header_and_name_nothing_unpublished(bank, build):
    bank.add("a")
    write("docs/adr/0001-queue.md", "# Use `<b>` & a queue\n\nStatus: accepted")
    write("docs/adr/0002-secret.md", "# Canary merger\n\nStatus: proposed")
    for name in ("index", "zebra", "unlisted", "guides/a", "guides/b", "drafts/plan"):
        write(f"docs/{name}.md", f"# Page {Path(name).name}")
    write("docs/.nav.yml", NAV)
    write("docs/guides/.nav.yml", "title: How to\nnav: [b.md, '*']")
    settings("awesome-nav", bankbook={"sources": [".", "docs/adr"], "accepted_only": True}, draft_docs="drafts/")
    build()
    queue = "Use <b> & a queue"
    for path in ("zebra/", f"records/{id_of('a')}/"):
        assert texts(path, ".bb-header__links a")[-5:] == ["Digest", "Zebra first", "How to", queue, "Wiki"]
    listed = texts("zebra/", ".md-nav--primary a.md-nav__link")
    assert listed == ["Start", "Zebra first", "Page b", "Page a", queue, "Wiki"]
    (path,) = html.parse("site/index.html").xpath("//header//a[.=$title]/@href", title=queue)
    assert texts(path, "h1") == [queue]
    assert files_holding("canary", "site") == []


def test_without_a_nav_file_only_own_pages_are_listed(bank, build):
    bank.add("a")
    write("docs/about.md", "# About `<b>` & us")
    settings("awesome-nav")
    build()
    assert len(texts("about/", ".md-nav--primary a.md-nav__link")) == 2
    assert texts("about/", ".bb-header__links a")[-2:] == ["Digest", "About <b> & us"]


def test_a_broken_nav_file_stops_the_build(bank, build):
    bank.add("a")
    write("docs/.nav.yml", "nav:\n  - a.md\n  - b: [")
    settings("awesome-nav")
    assert ".nav.yml: not valid YAML at line 3" in build(code=1)


@pytest.mark.parametrize("name", ["main.html", "bankbook/record.html"])
def test_a_broken_override_is_named_with_its_line(bank, build, name):
    bank.add("a")
    write("docs/about.md", "# About")
    start = '{% extends "base.html" %}' if name == "main.html" else ""
    write(f"overrides/{name}", start + "\n\n{% block footer %}{{ 1 / 0 }}{% endblock %}")
    settings(theme={"name": "material", "custom_dir": "overrides"})
    assert f"overrides/{name}:3: this override is broken (ZeroDivisionError" in build(code=1)
