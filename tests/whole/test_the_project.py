"""The example, the manual and the installs, as a newcomer meets them."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import typer.main

from bankbook.cli import app, load_command
from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.model import limits
from bankbook.outputs.rules.duties import duties_in
from bankbook.settings.project import find_project
from bankbook.settings.schema import AzureSettings, RequireSettings, Settings, SourceSettings
from support.agent import Agent
from support.banks import DAY
from support.graph import FOLDER_URL
from support.running import REPO, build, commit, files_holding, run, run_json, tree

MANUAL = [REPO / "README.md", REPO / "CHANGELOG.md", *(REPO / "docs").rglob("*.md")]
RELEASED_SETTINGS = {
    *("sources", "accepted_only", "withhold", "mermaid_url", "digest_link_url", "allow_public_site"),
    *("status_words", "month_names", "labels"),
}
RELEASED_SOURCE_SETTINGS = {
    *("path", "name", "git", "branch", "repo", "repo_url", "facets", "owners", "default_status", "statuses", "exclude"),
}
LIMIT_ROWS = {
    "FILE_BYTES": "A Record or",
    "LINE_CHARACTERS": "A line",
    "FRONT_MATTER_CHARACTERS": "Front matter",
    "YAML_ALIASES": "Front matter",
    "YAML_DEPTH": "Front matter",
    "MARKDOWN_NESTING": "Nested lists",
    "MARKDOWN_ELEMENTS": "Table cells",
    **dict.fromkeys(("WORD_FILE_BYTES", "WORD_UNZIPPED_BYTES"), "A Word file"),
    **dict.fromkeys(("CONVERSION_SECONDS", "CONVERSION_MEMORY_BYTES", "CONVERTED_TREE_BYTES"), "pandoc's"),
    **dict.fromkeys(("REGISTER_BYTES", "REGISTER_UNPACKED_BYTES", "REGISTER_ROWS", "REGISTER_CELLS"), "A register"),
    **dict.fromkeys(("HTML_FILE_BYTES", "HTML_ELEMENTS", "HTML_DEPTH"), "An HTML page"),
    **dict.fromkeys(("PDF_FILE_BYTES", "PDF_PAGES"), "A PDF that is read"),
    "FRAMEWORK_BYTES": "A file under",
    "FRAMEWORK_CONTROLS": "A file under",
    "ASSET_BYTES": "An image",
    "STORE_FILE_BYTES": "A snapshot",
    "MEMORY_CHARACTERS": "A Memory's text",
    "QUERY_CHARACTERS": "A query",
    "TASK_CHARACTERS": "A task",
    **dict.fromkeys(("GLOB_CHARACTERS", "GLOB_STARS", "GLOB_CHOICES"), "A glob"),
    "CHECK_CHARACTERS": "A Check",
    "SARIF_BYTES": "A SARIF report",
    "SEARCHED_FILE_BYTES": "A text file",
    "INDEX_FILE_BYTES": "A file of an index",
}


@pytest.mark.parametrize("day", ["2026-12-25", "2028-12-25"])
def test_the_example_shows_every_type_and_standing_for_years(monkeypatch, tmp_path, day):
    monkeypatch.chdir(REPO)
    site = build("--strict", out=tmp_path / "site", day=day)
    headers = run_json("query", "--site", site, "--all", "--as-of", day)
    assert {one["standing"] for one in headers} == {"in_force", "upcoming", "expired", "proposed", "retired"}
    assert len({one["type"] for one in headers if one["standing"] == "in_force"}) == 4
    assert (site / "about").exists() and not (site / "architecture").exists()


def test_the_examples_spreadsheet_relieves_a_catalogued_repo_of_a_policy(monkeypatch, tmp_path):
    monkeypatch.chdir(REPO)
    site = build("--strict", out=tmp_path / "site")

    def reliefs(repo):
        rules = Agent(site).call("applies", repo=repo)["records"]
        return [one["title"] for rule in rules if rule.get("aliases") == ["TW-STD-002"] for one in rule["exceptions"]]

    assert reliefs("tidewell/harbour-kiosk") == ["Kiosks may share one sign-in"]
    assert reliefs("tidewell/crew-roster") == []
    assert not files_holding("Cost to fix", site)


def test_the_reference_is_what_the_code_says():
    pages = runpy.run_path(str(REPO / "docs/make_reference.py"))["pages"]()
    commands, settings = pages.values()
    assert [name for name in typer.main.get_command(app).commands if f"### `{name}" not in commands] == []
    assert [key for key in (*Settings.model_fields, *SourceSettings.model_fields) if f"`{key}`" not in settings] == []
    for page, text in pages.items():
        assert page.read_text(encoding="utf-8") == text, "run `make reference`"


def test_the_manual_names_every_variable():
    sources = (file.read_text(encoding="utf-8") for file in (REPO / "generator").rglob("*.py"))
    variables = {name for source in sources for name in re.findall(r"BANKBOOK_[A-Z_]+", source)}
    manual = "".join(page.read_text(encoding="utf-8") for page in MANUAL)
    # The workflows set this one for themselves.
    assert {name for name in variables if name not in manual} == {"BANKBOOK_PRIVATE_SOURCES"}


def test_the_manual_gives_every_limit():
    formats = (REPO / "docs/reference/formats.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper() and name != "MEGABYTE":
            figure = f"{value // limits.MEGABYTE} MB" if name.endswith("BYTES") else f"{value:,}"
            row = next(line for line in formats.splitlines() if line.startswith(f"| {LIMIT_ROWS[name]}"))
            assert re.search(rf"(?<![\d,]){figure}(?![\d,])", row.split("|")[2]), name


def test_the_changelog_names_every_setting_that_the_first_release_lacked():
    new = {
        *(Settings.model_fields.keys() - RELEASED_SETTINGS),
        *(SourceSettings.model_fields.keys() - RELEASED_SOURCE_SETTINGS),
        *AzureSettings.model_fields,
        *RequireSettings.model_fields,
    }
    changelog = (REPO / "CHANGELOG.md").read_text(encoding="utf-8")
    assert new - set(re.findall(r"`(\w+)`", changelog)) == set()


def without_code_blocks(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", without_code_blocks(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each link within the project, as its path and its anchor. Either may be empty."""
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", without_code_blocks(page)))


def test_the_manuals_links_lead_somewhere():
    for page in MANUAL:
        for path, anchor in links_of(page):
            target = page.parent / (path or page.name)
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors_of(target), (page.name, path, anchor)


def test_the_architecture_names_only_files_that_exist():
    files = [f"/{path.as_posix()}" for top in ("generator", "tests", "plugins") for path in (REPO / top).rglob("*")]
    named = re.findall(r"`([\w/.-]+(?:\.py|\.js|/))`", (REPO / "docs/architecture.md").read_text(encoding="utf-8"))
    assert len(named) > 30
    assert [name for name in named if not any(file.endswith(f"/{name.rstrip('/')}") for file in files)] == []


def test_the_readme_links_to_every_page():
    linked = {REPO / path for path, _ in links_of(REPO / "README.md")}
    assert set((REPO / "docs").rglob("*.md")) - linked == set()


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_outside_the_checkout_builds_the_same(tmp_path, route):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(REPO / "generator", source / "generator", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "constraints.txt"):
        shutil.copy(REPO / name, source)
    head = commit(source)
    requirement = f"git+{source.as_uri()}"

    def pip(*arguments):
        subprocess.run(
            [sys.executable, "-m", "pip", *arguments, "-q", "--no-deps", "--no-index", "--no-build-isolation"],
            check=True,
        )

    def bankbook(*arguments):
        subprocess.run(
            [sys.executable, *installed.glob("bin/bankbook*"), *arguments],
            env=os.environ | {"PYTHONPATH": str(installed)},
            check=True,
        )

    if route == "wheel":
        pip("wheel", source, "--wheel-dir", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    pip("install", requirement, "--target", installed)
    assert (installed / "bankbook/constraints.txt").read_text() == (REPO / "constraints.txt").read_text()
    bankbook("build", REPO / "bank", "--as-of", "2026-12-25")
    assert tree("site") == tree(build(REPO / "bank", out="expected"))
    assert json.loads(Path("site/api/index.json").read_text())["format"] == 2
    bankbook("publish", "agent", FOLDER_URL)  # it needs the icons
    bankbook("init", "new")
    assert (f"{requirement}@{head}" in Path("new/.github/workflows/bankbook-publish.yml").read_text()) == (
        route == "git"
    )


def test_every_rule_of_the_example_gives_an_agent_its_requirements(monkeypatch):
    monkeypatch.chdir(REPO)
    edition = edition_of(load(find_project()), DAY)
    rules = [one for one in edition.catalog.records if one.type == "PolicyRule"]
    assert rules and [one.title for one in rules if not duties_in(one, edition.clauses[one.id])] == []


def test_the_help_leads_with_what_most_people_need():
    listed = re.findall(r"(?m)^  ([a-z-]+) ", run("--help").stdout)
    assert listed[:5] == ["serve", "init", "validate", "build", "query"]


def test_the_help_sums_up_each_command_as_its_own_help_does():
    for name, listed in typer.main.get_command(app).commands.items():
        assert load_command(name).help.splitlines()[0] == listed.help


def test_no_two_public_classes_have_the_same_name():
    sources = (file.read_text(encoding="utf-8") for file in (REPO / "generator").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
