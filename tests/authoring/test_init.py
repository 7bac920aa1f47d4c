import shutil
import sys
from pathlib import Path

import pytest
import yaml

from bankbook.settings.config_file import read_config
from support.backstage import component, entity
from support.banks import Bank, configure, write
from support.running import commit, run, run_json, tree

POLICY = "---\nid: POL-7\n---\n# Passwords\n\nPasswords must be long.\n"
ADR = "# Use a queue\n\nStatus: accepted\n"
REGISTER = "Ref,Title,Policy,Applies to,Status,Expiry date,Notes\nEX-1,Short ones,POL-7,{},Approved,2099-03-31,secret\n"


def init(*arguments):
    """What it says, and the paths that it switched on. What it wrote must build."""
    said = run("init", *arguments).stderr
    run("validate")
    settings = read_config(Path.cwd()).settings
    return said, [*(source.path for source in settings.sources), *settings.backstage]


def organisation():
    write("docs/adr/0001-queue.md", ADR)
    write("policies/passwords.md", POLICY)
    write("docs/adr/attachment.docx", b"PK")
    write("risk/log.csv", REGISTER.format("cart"))
    write("services/cart/catalog-info.yaml", component("cart", system="shop"))
    write("services/till/catalog-info.yaml", component("till"))
    write("catalog/systems.yaml", entity("System", "shop", domain="retail"))


def test_it_finds_each_kind_and_decides_nothing():
    organisation()
    said, paths = init()
    assert paths == ["docs/adr", "policies", "risk/log.csv", "catalog/systems.yaml", "services/*/catalog-info.yaml"]
    assert yaml.safe_load(Path("mkdocs.yml").read_text())["plugins"][0]["bankbook"]["sources"] == [
        {"path": "docs/adr"},
        {"path": "policies", "type": "PolicyRule", "facets": []},
        {"path": "risk/log.csv"},
    ]
    assumed = ("no clear status in 1 document", "1 Word file", "own repo", "each document for a rule", "org-wide")
    assert [words for words in assumed if words not in said] == []
    standings = {one["type"]: one["standing"] for one in run_json("query", "--all")}
    assert standings["PolicyRule"] == "unknown"
    run("build")


def test_taking_a_comment_mark_away_is_all_that_a_decision_needs():
    organisation()
    init()
    write("mkdocs.yml", Path("mkdocs.yml").read_text().replace("# default_status", "default_status"))
    assert [one["type"] for one in run_json("query", "--repo", "acme/cart")] == ["PolicyRule", "Exception"]


def test_a_second_run_changes_nothing_and_names_only_what_is_new():
    organisation()
    init()
    before = tree(".")
    assert "Found" not in run("init").stderr
    assert tree(".") == before
    write("Coding standards/tabs.md", POLICY)
    write("tools/catalog-info.yaml", component("tools"))
    said = run("init").stderr
    assert '`sources`: {"path": "Coding standards", "type": "PolicyRule", "facets": []}' in said
    assert '`backstage`: "tools/catalog-info.yaml"' in said
    assert said.count("Found") == 2
    assert Path("mkdocs.yml").read_bytes() == before["mkdocs.yml"]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["security-policies/a.md", "Policy documents/a.md"], ["Policy documents", "security-policies"]),
        (["docs/policies/hr/leave.md", "docs/policies/standards/a.md"], ["docs/policies"]),
        (["it/email-policy.md", "it/password-policy.md", "it/contacts.md"], ["it"]),
        (["docs/privacy-policy.md", "docs/intro.md", "policy-engine/design.md"], []),
        (["policies/README.md", "policies/deny.rego", "standards/template.md"], []),
        (["it/backup-policy/index.md", "it/email-policy/README.md", "it/contacts/index.md"], ["it"]),
        (["rules/a-policy.html.md.erb", "rules/PasswordPolicy.mdx"], ["rules"]),
        (["Richtlinien/a.md", "site/cookie-policy/index.md", "src/retry-policy/README.md"], ["Richtlinien"]),
        (["a-policy.md", "b-policy.md", "c-policy.md"], ["."]),
        (["privacy-policy.md", "security-policy.md"], []),
        (["policies/a.md", "qa/a-policy-review.md", "qa/b-policy-review.md"], ["policies"]),
        (["policies/a.md", "archive/a-policy.md", "archive/b-policy.md", "templates/policies/a.md"], ["policies"]),
        (["node_modules/x/policies/a.md", "vendor/policies/a.md", "examples/policies/a.md"], []),
    ],
)
def test_which_folders_hold_policies(files, found):
    write("adr/0001-queue.md", ADR)
    for name in files:
        write(name, "# A rule\n\nYou must.\n")
    assert set(init()[1]) == {"adr", *found}


@pytest.mark.parametrize(
    ("files", "found"),
    [(["a.md", "001-b.md", "standards/c.md"], "."), (["SECURITY.md", "HACKING.md", "standards/c.md"], "standards")],
)
def test_a_repository_that_is_named_for_its_policies(monkeypatch, files, found):
    for name in files:
        write(f"acme-policies/{name}", "# A rule\n\nYou must.\n")
    monkeypatch.chdir("acme-policies")
    assert init()[1] == [found]
    run("build")


@pytest.mark.parametrize("runs", [[("--bank", "bank")], [(), ("--bank", "bank")]])
def test_policies_at_the_root_keep_their_ids_in_any_clone_and_beside_a_bank(monkeypatch, runs):
    for name in "abc":
        write(f"rules/{name}-policy.md", "# A rule\n\nYou must.\n")
    monkeypatch.chdir("rules")
    for arguments in runs:
        init(*arguments)
    assert yaml.safe_load(Path("bank/memory-bank.yaml").read_text())["name"] == "rules-bank"
    ids = [one["id"] for one in run_json("query", "--all")]
    monkeypatch.chdir(shutil.copytree(".", "../another-name"))
    assert len(ids) == 3 and [one["id"] for one in run_json("query", "--all")] == ids


@pytest.mark.parametrize(("words", "is_found"), [("Keys must be long. Logs must be kept.", True), ("Run it.", False)])
def test_where_no_name_tells_the_text_does(words, is_found):
    for name in ("keys", "logs", "names"):
        write(f"chapters/{name}.md", f"# {name}\n\n{words}\n")
    assert init()[1] == ["chapters" if is_found else "."]


def test_reviews_of_policies_are_no_policies():
    for name in "ab":
        write(f"it/{name}.md", f"# Policy {name}\n\nYou must.\n")
        write(f"qa/{name}.md", f"# Technical review: Policy {name}\n\nThis policy is sound.\n")
    assert init()[1] == ["it"]


def test_a_set_under_templates_is_taken_if_there_is_nothing_else():
    write("templates/policies/passwords.md.tmpl", POLICY)
    assert init()[1] == ["templates/policies"]
    assert len(run_json("query", "--all")) == 1


def test_a_lone_policy_is_not_passed_over_in_silence():
    write("docs/password-policy.md", POLICY)
    assert "docs (policy folder) is only a comment, since only a few" in init()[0]


def test_it_switches_on_exported_pages_and_leaves_out_a_built_site_and_its_theme():
    page = "<html><head>{}</head><body><h1>{} policy</h1><p>Staff must take care.</p></body></html>"
    write("policies/Backups_123.html", page.format("", "Backup"))
    write("policies/_site/backups/index.html", page.format("", "Old"))
    write("policies/old.html", page.format('<meta name="generator" content="Hugo 0.1">', "Older"))
    write("web/policies/page.html", "{% extends 'base.html' %}")
    write("hr/leave-policy.md", POLICY)
    said, paths = init()
    assert paths == ["policies"]
    assert "`html_files: true` reads and publishes the text of its 1 HTML file" in said
    assert "hr/leave-policy.md: these may be policies too" in said
    assert [one["title"] for one in run_json("query", "--all")] == ["Backup policy"]
    run("validate", "--strict")


@pytest.mark.parametrize(("last_day", "found"), [("2099-03-31", ["policies/exceptions.md"]), ("TBC", [])])
def test_a_markdown_register_is_never_a_policy_even_if_it_is_left_off(last_day, found):
    headings = "| Ref | Policy | Scope | Status | Expiry date | Notes |\n|-|-|-|-|-|-|\n"
    write("policies/passwords.md", POLICY)
    write("policies/exception-policy.md", f"# Exception policy\n\nYou must ask.\n\n{headings}")
    write("policies/exceptions.md", f"# Exceptions\n\n{headings}| E-1 | POL-7 | All | Approved | {last_day} | Dear |")
    assert init()[1] == ["policies", *found]
    assert {one["title"] for one in run_json("query", "--all", "type=PolicyRule")} == {"Passwords", "Exception policy"}


@pytest.mark.usefixtures("pandoc")
def test_it_finds_asciidoc_and_restructured_text():
    write("adr/0001-queue.adoc", "= Use a queue\n\n* Status: accepted\n")
    write("standards/tabs.rst", "Tabs\n====\n\nYou must.\n")
    assert init()[1] == ["adr", "standards"]
    assert len(run_json("query", "--all")) == 2


def test_without_pandoc_it_says_what_to_install(monkeypatch):
    write("standards/tabs.rst", "Tabs\n====\n\nYou must.\n")
    monkeypatch.setenv("PATH", "")
    said, paths = init()
    assert (paths, "install pandoc" in said) == (["."], True)


def test_adrs_among_policies_are_read_once():
    write("policies/passwords.md", POLICY)
    write("policies/a, [b]/adr/0001-queue.md", ADR)
    init()
    assert sorted(one["type"] for one in run_json("query", "--all")) == ["Decision", "PolicyRule"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"exceptions.csv": "Class,Count\nKeyError,3\n"}, "only its name"),
        ({"exceptions.xlsx": b"not a workbook"}, "only its name"),
        ({"log.csv": REGISTER.format("")}, "log.csv:2: error"),
        ({"a.csv": REGISTER.format("team:a"), "b.csv": REGISTER.format("team:a")}, "old copy"),
        ({"log - Copy.csv": REGISTER.format("team:a")}, "not the one in use"),
        ({"archive/log.csv": REGISTER.format("team:a")}, "under archive/"),
        ({"adr/a.docx": b"PK"}, "only Word files"),
        ({"static/policies/a.pdf": b"%PDF"}, "may be copies"),
        ({"a/catalog-info.yaml": "a: [", "cart.yaml": component("cart"), "log.csv": REGISTER.format("cart")}, "YAML"),
    ],
)
def test_what_is_doubtful_or_would_not_build_is_only_a_comment(files, reason):
    write("policies/passwords.md", POLICY)
    for name, content in files.items():
        write(name, content)
    said, paths = init()
    assert (paths, reason in said) == (["policies"], True)
    assert "# Off, since" in Path("mkdocs.yml").read_text()
    assert "Found" not in run("init").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses some of these names")
@pytest.mark.parametrize("name", ["a: #b", "[2024]", "~old times", "- 'x\"", "Größe 政策 😀", "*", "{a}, !b"])
def test_odd_names_are_written_so_that_they_are_read_back(name):
    write(f"{name}/policies/passwords.md", POLICY)
    write(f"{name}/log.csv", REGISTER.format("cart"))
    write(f"{name}/catalog-info.yaml", component("cart"))
    assert len(init()[1]) == 3
    assert len(run_json("query", "--all", "--repo", "acme/cart")) == 2


def test_a_catalogue_alone_gets_a_bank_and_no_glob_reaches_an_ignored_file():
    for name in ("a", "b", "private"):
        write(f"services/{name}/catalog-info.yaml", component(name))
    write("scaffold/catalog-info.yaml", component("${{ values.name }}"))
    write(".gitignore", "private/\n")
    commit()
    assert init()[1] == [".", "services/a/catalog-info.yaml", "services/b/catalog-info.yaml"]


def test_many_scattered_files_become_one_pattern():
    for number in range(12):
        write(f"group{number}/deep/one/catalog-info.yaml", component(f"c{number}"))
    assert init()[1] == [".", "**/catalog-info.yaml"]


def test_a_banks_own_folders_are_no_policy_folders():
    bank = Bank(".", config="folders: {PolicyRule: policies}\n")
    bank.add("a")
    write("policies/notes.txt", "")
    write("standards/tabs.md", POLICY)
    assert init()[1] == [".", "standards"]


def test_a_banks_folders_get_their_missing_file_beside_policies():
    Bank(".").add("a")
    Path("memory-bank.yaml").unlink()
    write("standards/tabs.md", POLICY)
    assert init()[1] == [".", "standards"]


def test_an_empty_bank_does_not_stop_the_policies_from_building():
    Bank("bank")
    write("standards/tabs.md", POLICY)
    said, paths = init()
    assert (paths, "holds no Records" in said) == (["standards"], True)


def test_settings_without_sources_still_get_a_bank():
    configure()
    write("standards/tabs.md", POLICY)
    assert "Found standards (policy folder)" in init()[0]
    assert Path("memory-bank.yaml").exists()


def test_the_portals_own_pages_are_not_policies_where_the_whole_repository_is_the_source():
    for name in ("backup", "password", "travel"):
        write(f"{name}/index.md", f"# {name.title()} policy\n\nStaff must follow it.\n")
    run("init")
    write("pages/about.md", "# About\n\nStaff must read these.\n")
    assert len(run_json("query", "--all")) == 3


def test_a_bank_in_this_folder_is_named_in_words_and_a_review_is_asked_for(bank):
    bank.add("one")
    said = init()[0]
    assert "Found this folder" in said and "and a review" in said and "pull_request_target" in said
