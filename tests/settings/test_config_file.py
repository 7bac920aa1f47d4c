from pathlib import Path

import pytest
from mkdocs.utils.yaml import yaml_load

from bankbook.model.finding import BankbookError
from bankbook.settings.config_file import read_config
from bankbook.settings.project import find_project
from support.banks import write

PLUGINS = "plugins:\n- bankbook:\n    sources: [adr]\n"
TYPED = """
base: &base {a: No, b: 1.10, c: 2026-01-02, d: '7', e: ~, f: 0x10, g: ! 3}
first: &merged {<<: *base, b: 2}
second: *merged
nav: [[[[[[[[[[[[[[[[[[[[[[[[[deep]]]]]]]]]]]]]]]]]]]]]]]]]
"""
TAGGED = "env: !ENV [BANKBOOK_TEST_NUMBER, 1]\nunset: !ENV [NOT_SET, no]\nname: !!python/name:os.getcwd\n"


@pytest.mark.parametrize("text", [TYPED, TYPED + TAGGED, "INHERIT: up/base.yml\nbase: {z: 1}\n"])
def test_values_are_what_mkdocs_makes_of_them(text, monkeypatch):
    monkeypatch.setenv("BANKBOOK_TEST_NUMBER", "12")
    write("up/base.yml", TYPED + TAGGED)
    with write("mkdocs.yml", PLUGINS + text).open("rb") as stream:
        assert read_config(Path.cwd()).mkdocs == yaml_load(stream)


def test_an_untrusted_files_tags_run_nothing():
    write("base.yml", "a: !!python/object/apply:os.mkdir [ran]\n")
    write("mkdocs.yml", f"INHERIT: base.yml\n{PLUGINS}b: !ENV HOME\n")
    mkdocs = read_config(Path.cwd(), is_trusted=False).mkdocs
    assert (mkdocs["a"], mkdocs["b"], Path("ran").exists()) == (None, None, False)


@pytest.mark.parametrize("codec", ["cp1252", "utf-16"])
def test_another_encoding_is_read_with_a_warning_even_when_inherited(codec):
    write("base.yml", "site_name: Café décisions\n".encode(codec))
    write("mkdocs.yml", f"INHERIT: base.yml\n{PLUGINS}copyright: !ENV [NOT_SET, Société]\n".encode(codec))
    project = find_project()
    assert (project.mkdocs["site_name"], project.mkdocs["copyright"]) == ("Café décisions", "Société")
    assert [(one.file, one.rule) for one in project.findings] == [("mkdocs.yml", "encoding"), ("base.yml", "encoding")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("INHERIT: gone.yml", "INHERIT names gone.yml, which does not exist"),
        ("INHERIT: mkdocs.yml", "is in a loop"),
        ("a: 2020-01-45", "mkdocs.yml: not valid YAML (a date"),
        ("a: !!bool maybe", "mkdocs.yml: not valid YAML"),
        ("a: !UNKNOWN b", "mkdocs.yml:4: not valid YAML"),
        ("a: &a [*a]", "mkdocs.yml:4: not valid YAML (no anchor is named a"),
        ("a: b\n\tc: d", "mkdocs.yml:5: not valid YAML (found character '\\t'"),
        ("---\nwithhold: [a]", "mkdocs.yml:5: not valid YAML (a second document"),
        ("exclude_docs: privé/", "a name that it excludes may be misread"),
    ],
)
def test_what_would_leave_a_setting_unread_is_refused(text, message):
    write("mkdocs.yml", f"{PLUGINS}{text}\n".encode("cp1252"))
    with pytest.raises(BankbookError) as refusal:
        read_config(Path.cwd())
    assert message in str(refusal.value)


def test_a_glob_takes_files_with_its_own_suffix():
    for name in ("a.csv", "b.txt"):
        write(f"registers/{name}", "")
    write("mkdocs.yml", PLUGINS.replace("adr", "registers/*.csv"))
    assert [spec.path.name for spec in find_project().specs] == ["a.csv"]


def test_a_setting_comes_from_the_environment_when_no_sources_are_listed(bank, monkeypatch):
    monkeypatch.setenv("ONLY_ACCEPTED", "true")
    write("mkdocs.yml", "site_name: Acme\nplugins:\n  - bankbook:\n      accepted_only: !ENV ONLY_ACCEPTED\n")
    assert find_project().settings.accepted_only is True
