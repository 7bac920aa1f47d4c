import base64
from pathlib import Path

from support.banks import configure, write
from support.history import commit_on, titles_at
from support.running import commit, files_holding, git, query_ids, run
from support.web import serving


def other_repo():
    write("../orders/docs/adr/0001-a.md", "# A\n\nStatus: accepted")
    commit("../orders")
    commit("../orders")
    return Path("../orders").resolve()


def test_a_shallow_checkout_that_follows_its_repo():
    repo = other_repo()
    configure(sources=[{"git": repo.as_uri(), "path": "docs/adr"}])
    commit()
    assert "bankbook fetch" in run("build", code=1).stderr
    run("fetch")
    (first,) = query_ids()
    (checkout,) = Path(".bankbook/checkouts").iterdir()
    assert (git("rev-list", "--count", "HEAD", folder=checkout), git("status", "--porcelain")) == ("1", "")
    write(repo / "docs/adr/0002-b.md", "# B\n\nStatus: accepted")
    commit(repo)
    run("fetch")
    assert first in query_ids() and len(query_ids()) == 2
    repo.rename("../moved")
    assert "can't be fetched" in run("fetch", code=1).stderr
    assert len(query_ids()) == 2


def test_the_token_goes_to_one_host_and_is_never_printed_or_stored(monkeypatch):
    encoded = base64.b64encode(b"x-access-token:s3cret").decode()
    monkeypatch.setenv("BANKBOOK_FETCH_TOKEN", "s3cret")

    def echo(request):
        return 403, str(request.headers["Authorization"]).encode(), {"Content-Type": "text/plain"}

    with serving(echo) as home, serving(echo) as elsewhere:
        monkeypatch.setenv("BANKBOOK_FETCH_HOST", home.url)
        for server in (home, elsewhere):
            configure(sources=[{"git": f"{server.url}/acme/orders.git"}])
            said = run("fetch", code=1).output
            assert "s3cret" not in said and encoded not in said
    assert [server.requests[0].headers["Authorization"] for server in (home, elsewhere)] == [f"Basic {encoded}", None]
    assert files_holding("s3cret", ".") == files_holding(encoded, ".") == []


def test_a_token_in_the_settings_is_refused_unprinted():
    configure(sources=[{"git": "https://ana:s3cret@git.example/acme/orders"}])
    said = run("fetch", code=1).stderr
    assert "take that out" in said and "s3cret" not in said


def test_history_is_fetched_when_the_settings_or_the_command_ask_for_it():
    repo = Path("../orders").resolve()
    for month, status in ((1, "accepted"), (6, "deprecated")):
        write(repo / "adr/0001-a.md", f"# A\n\nStatus: {status}")
        commit_on(f"2026-0{month}-10", repo)
    sources = [{"git": repo.as_uri(), "path": "adr"}]
    configure(sources=sources)
    run("fetch")
    assert "bankbook fetch --history" in run("query", "--at", "2026-03-03", code=1).stderr
    run("fetch", "--history")
    run("fetch")
    assert titles_at("2026-03-03") == ["A"]
    Path(".bankbook").rename("../earlier")
    configure(sources=sources, history=True)
    run("fetch")
    assert titles_at("2026-03-03") == ["A"]
