import pytest

from bankbook.system.git import parse_remote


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
