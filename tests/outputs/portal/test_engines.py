import os
from contextlib import nullcontext

import pytest
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from support.banks import configure, write
from support.running import build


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
