import os
from contextlib import nullcontext

import pytest
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from bankbook.system.files import SITE_MARKER
from support.banks import configure, write
from support.running import build, needs_engine, run, tree


@pytest.mark.parametrize("epoch", [None, "12345"])
def test_a_build_leaves_the_environment_as_it_was(bank, monkeypatch, epoch):
    monkeypatch.delenv("NO_MKDOCS_2_WARNING", raising=False)
    if epoch:
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
    bank.add("a")
    before = dict(os.environ)
    build()
    assert dict(os.environ) == before


@pytest.mark.parametrize("fails", [False, True])
def test_the_plugin_leaves_the_environment_as_it_was(bank, monkeypatch, fails):
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "true")  # as Material sets it when it is imported
    bank.add("a")
    write("pages/index.md", "Welcome")
    write("hook.py", f"import os\ndef on_env(env, **_):\n    os.environ['SOURCE_DATE_EPOCH']\n    assert not {fails}")
    configure(site={"site_name": "Ours", "docs_dir": "pages", "theme": "material", "hooks": ["hook.py"]})
    before = dict(os.environ)
    with pytest.raises(AssertionError) if fails else nullcontext():
        mkdocs_build(load_config("mkdocs.yml"))
    assert dict(os.environ) == before


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("partials/footer.html", "<p>\n{% if %}", "2: this override is broken (Expected an expression"),
        ("partials/footer.html", "<private>\nx\n</private>\n{{ no.such }}", "4: this override is broken ('no' is"),
        ("partials/footer.html", '\n{% include "gone.html" %}', "2: this override is broken (there is no template"),
        ("partials/footer.html", b"\n\ncaf\xe9 au lait", "3: this override is broken (it is not saved as UTF-8"),
        ("bankbook/record.html", "<p>\n{% endif %}", "2: this override is broken (Encountered unknown tag"),
        ("bankbook/record.html", "<p>\n{{ 1 / 0 }}", "2: this override is broken (ZeroDivisionError"),
    ],
)
def test_a_broken_override_is_named_and_the_last_site_stays(bank, name, text, said):
    bank.add("a")
    write(f"overrides/{name}", text)
    configure(site={"theme": {"name": "material", "custom_dir": "overrides"}})
    write(f"site/{SITE_MARKER}", "The last site")
    assert f"overrides/{name}:{said}" in run("build", code=1).stderr
    assert tree("site") == {SITE_MARKER: b"The last site"}


def test_zensical_names_a_broken_override_too(bank):
    needs_engine("zensical")
    bank.add("a")
    write("overrides/partials/footer.html", "<p>\n{% if %}")
    configure(site={"theme": {"name": "material", "custom_dir": "overrides"}})
    said = run("build", "--engine", "zensical", code=1).stderr
    assert "overrides/partials/footer.html:2: this override is broken" in said


@pytest.mark.parametrize("line", ["    raise KeyError('x')", "    return ("])
def test_a_broken_hook_is_named_with_its_line(bank, line):
    bank.add("a")
    write("hook.py", f"def on_env(env, **_):\n{line}")
    configure(site={"hooks": ["hook.py"]})
    assert "hook.py:2: this hook failed" in run("build", code=1).stderr


def test_a_plugin_that_fails_is_not_taken_for_a_bug_of_ours(bank):
    bank.add("a")
    write("mkdocs.yml", "site_name: Acme\nplugins: [git-revision-date-localized, bankbook]")
    said = run("build", code=1).stderr
    assert "the plugin git-revision-date-localized failed" in said and "Unable to find a git directory" in said
