import json

import pytest

from bankbook.model import limits
from bankbook.model.finding import BankbookError
from bankbook.outputs.index import queries
from bankbook.outputs.index.remote import SiteAddress
from support.banks import DAY, every_standing, id_of
from support.caching import DAMAGE, in_the_cache
from support.running import build, run
from support.web import like_pages, serving


@pytest.fixture
def site(bank):
    every_standing(bank)
    return build()


def titles(provider, text):
    return [
        one.title
        for one in queries.from_one_build(provider, lambda index: queries.run(index, queries.Query(DAY, text))).items
    ]


def test_it_loads_lazily_and_refreshes_by_etag(site):
    with serving(like_pages(site, "/bank/")) as server:
        provider = SiteAddress(f"{server.url}/bank")
        assert server.requests == []
        assert titles(provider, "redis") == titles(provider, "redis") == ["Orders may use Redis"]
        assert titles(SiteAddress(f"{server.url}/bank/"), "redis") == ["Orders may use Redis"]
    assert [(one.path.rpartition("/")[2], one.status) for one in server.requests] == [
        ("index.json", 200),
        ("records-shards.json", 200),
        ("records-0.json", 200),
        ("records-words.json", 200),
        ("records-titles.json", 200),
        ("index.json", 304),
        ("index.json", 304),
    ]


def test_a_redeploy_midway_never_mixes_two_builds(bank, site):
    with serving(like_pages(site)) as server:
        provider = SiteAddress(server.url)
        provider.current()
        bank.add("first", "PolicyRule", "Redis redis.", title="A rule that moves every position")
        build()
        assert sorted(titles(provider, "redis")) == ["A rule that moves every position", "Orders may use Redis"]


def test_when_the_site_is_down_the_last_good_copy_says_its_age(site):
    with serving(like_pages(site)) as server:
        run("query", "--site", server.url)
    result = run("query", "--site", server.url, "--text", "glossary")
    assert id_of("words") in result.stdout
    assert "last good copy" in result.stderr and "old, from" in result.stderr
    assert "Only titles and summaries were searched" in result.stderr


def test_down_with_no_copy():
    with serving(lambda request: (503, b"")) as server:
        assert "status 503" in run("query", "--site", server.url, code=1).stderr


def test_the_token_goes_only_to_the_site(site, monkeypatch):
    monkeypatch.setenv("BANKBOOK_SITE_TOKEN", "s3cret")
    with (
        serving(like_pages(site)) as other,
        serving(lambda request: (302, b"", {"Location": other.url + request.path})) as server,
    ):
        run("query", "--site", server.url)
    assert [one.headers["Authorization"] for one in (*server.requests, *other.requests)] == ["Bearer s3cret", None]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, b"\n<!doctype html><title>Sign in</title>"), "sign-in page"),
        ((401, b""), "BANKBOOK_SITE_TOKEN"),
        ((200, b'{"format": 3}'), "upgrade Bankbook"),
        ((200, b'{"format": 1, "rec'), "cut off"),
        ((200, b'{"format": 1}'), "damaged"),
        ((404, b""), "check the address"),
    ],
)
def test_refused_clearly(reply, words):
    with serving(lambda request: reply) as server:
        assert words in run("query", "--site", server.url, code=1).stderr


def test_a_build_name_cant_lead_out_of_the_cache(site):
    index = json.loads((site / "api/index.json").read_text()) | {"build": "../../up"}
    with serving(lambda request: (200, json.dumps(index).encode())) as server:
        assert "damaged" in run("query", "--site", server.url, code=1).stderr


def test_too_large_an_index(monkeypatch):
    monkeypatch.setattr(limits, "INDEX_FILE_BYTES", limits.MEGABYTE)
    with (
        serving(lambda request: (200, b" " * 2 * limits.MEGABYTE)) as server,
        pytest.raises(BankbookError, match="limit of 1 MB"),
    ):
        SiteAddress(server.url).current()


@pytest.mark.parametrize("length", [0, 100])
def test_a_cut_off_index_gives_the_last_good_copy(site, length):
    with serving(like_pages(site)) as server:
        run("query", "--site", f"{server.url}/index.html")
        (site / "api/index.json").write_bytes((site / "api/index.json").read_bytes()[:length])
        assert "last good copy" in run("query", "--site", server.url).stderr


@pytest.mark.parametrize("command", ["query", "connect"])
def test_an_address_that_cannot_be_read(command):
    assert "can't be read" in run(command, "--site", "http://[bad", code=2).stderr


MISSING = [(403, b"<Error>AccessDenied</Error>"), (200, b"\xef\xbb\xbf<!doctype html>Home"), (200, b'{"error": 1}')]


@pytest.mark.parametrize("missing", MISSING)
def test_a_redeploy_on_a_host_that_never_says_404(bank, site, missing):
    def host(request):
        reply = like_pages(site)(request)
        return missing if reply[0] == 404 else reply

    with serving(host) as server:
        provider = SiteAddress(server.url)
        provider.current()
        bank.add("first", "PolicyRule", "Redis redis.", title="New")
        build()
        shards = next(site.glob("api/*/search"))
        held_back = shards.rename(site / "not-uploaded-yet")
        assert titles(provider, "redis") == ["Orders may use Redis"] and "published again" in provider.warning
        held_back.rename(shards)
        assert sorted(titles(SiteAddress(server.url), "redis")) == ["New", "Orders may use Redis"]


def test_the_cached_copy_is_served_while_the_host_is_down(site):
    down = []
    with serving(lambda request: down[-1] if down else like_pages(site)(request)) as server:
        running = SiteAddress(server.url, retry_seconds=0)
        titles(running, "redis")
        for reply in ((200, b"Back soon"), (429, b""), (503, b"<h1>Back soon</h1>")):
            down.append(reply)
            for provider in (running, SiteAddress(server.url)):
                assert titles(provider, "redis") == ["Orders may use Redis"] and "last good copy" in provider.warning


@pytest.mark.parametrize("refusal", [(401, b""), (403, b""), (404, b""), (410, b""), (200, b"<html>Sign in")])
def test_a_refusal_drops_the_cached_copy(site, refusal):
    replies = []
    with serving(lambda request: replies[-1] if replies else like_pages(site)(request)) as server:
        running = SiteAddress(server.url)
        titles(running, "redis")
        for reply in (refusal, (503, b"")):
            replies.append(reply)
            with pytest.raises(BankbookError):
                running.current()
            assert run("query", "--site", server.url, code=1).stdout == ""
    assert in_the_cache("SELECT name FROM entries WHERE bucket != ''") == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_download_is_fetched_again(site, damage):
    with serving(like_pages(site)) as server:
        titles(SiteAddress(server.url), "redis")
        DAMAGE[damage]()
        assert titles(SiteAddress(server.url), "redis") == ["Orders may use Redis"]


def test_the_same_index_under_a_new_etag_is_downloaded_once(site):
    index, etags = (site / "api/index.json").read_bytes(), ['"first"']

    def host(request):
        return (304, b"") if request.headers["If-None-Match"] == etags[-1] else (200, index, {"ETag": etags[-1]})

    with serving(host) as server:
        provider = SiteAddress(server.url)
        provider.current()
        etags.append('"second"')
        assert provider.current() is provider.current()
    assert [one.status for one in server.requests] == [200, 200, 304]
