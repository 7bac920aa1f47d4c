from pathlib import Path

import pytest

from bankbook.system.git import GitError, origin, parse_remote
from support.banks import write
from support.running import build, commit, needs_bash, run, run_json


@pytest.mark.parametrize(
    "url",
    [
        "https://git.example/group/sub/repo.git",
        "https://ana:s3cret@git.example/group/sub/repo/",
        "git@git.example:group/sub/repo.git",
        "ssh://git@git.example:2222/group/sub/repo",
    ],
)
def test_a_remote_gives_its_repo_and_web_address(url):
    assert parse_remote(url) == ("group/sub/repo", "https://git.example/group/sub/repo")


@pytest.mark.parametrize(
    "url", ["/home/ana/repo", "file:///home/ana/repo", "../ana/repo", "C:/Users/ana/repo", "acme/orders"]
)
def test_a_path_on_this_machine_is_no_remote(url):
    assert parse_remote(url) is None


@pytest.mark.parametrize(
    ("url", "repo"),
    [
        ("https://acme@dev.azure.com/acme/shop/_git/cart", "shop/cart"),
        ("https://dev.azure.com/acme/_git/cart", "cart/cart"),
        ("git@ssh.dev.azure.com:v3/acme/shop/cart", "shop/cart"),
        ("acme@vs-ssh.visualstudio.com:v3/acme/shop/cart", "shop/cart"),
        ("https://acme.visualstudio.com/shop/_git/cart", "shop/cart"),
        ("https://acme.visualstudio.com/DefaultCollection/shop/_git/cart", "shop/cart"),
        ("https://tfs.example:8080/tfs/Main/Web%20Shop/_git/cart", "Web%20Shop/cart"),
        ("https://git.example/bitbucket/scm/shop/cart.git", "shop/cart"),
        ("ssh://git@git.example:7999/shop/cart.git", "shop/cart"),
        ("https://gitlab.example/scm/shop/cart.git", "scm/shop/cart"),
        ("https://git.example/scm/cart.git", "scm/cart"),
    ],
)
def test_a_repo_is_named_as_a_catalogue_names_it(url, repo):
    assert parse_remote(url).repo == repo


def test_a_checkout_that_git_refuses_gets_no_answer(bank, monkeypatch):
    bank.add("rule", "PolicyRule", applies_to="[domain:commerce]")
    commit(origin="https://git.example/acme/orders.git")
    site = build()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for arguments in (["query"], ["applies", "--site", site], ["connect", "--rules", "--write", "--site", site]):
        assert "safe.directory" in run(*arguments, code=1).stderr
    assert not Path("AGENTS.md").exists()
    assert "bound by 1 Record" in run("applies", "--site", site, "--repo", "acme/orders").stdout


def test_a_hooks_variables_dont_change_which_repo_a_folder_is(bank, monkeypatch):
    bank.add("rule", "PolicyRule")
    commit(origin="https://git.example/acme/orders.git")
    write("../other/a.txt", "")
    commit("../other", origin="https://git.example/acme/other.git")
    monkeypatch.setenv("GIT_DIR", str(Path("../other/.git").resolve()))
    assert "acme/orders is bound by" in run("applies").stdout
    assert len(run_json("query", "--at", "2026-12-25")) == 1


@needs_bash
def test_a_git_that_hangs_is_given_up_on(monkeypatch):
    commit()
    hanging = write("../bin/git", "#!/bin/sh\nexec sleep 600\n")
    hanging.chmod(0o755)
    monkeypatch.setenv("PATH", str(hanging.parent.resolve()), prepend=":")
    monkeypatch.setattr("bankbook.system.git._ASKING_SECONDS", 0.05)
    with pytest.raises(GitError, match="no answer"):
        origin(Path.cwd())
