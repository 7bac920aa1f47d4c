import copy
import hashlib
import io
import json

import docx
import pytest

from bankbook.model.finding import BankbookError, UsageError
from bankbook.services.copilot.drive import Folder
from bankbook.services.copilot.folder_url import parse_folder_url
from bankbook.services.copilot.graph import Graph
from bankbook.services.copilot.payload import payload
from bankbook.services.copilot.signin import token_source
from bankbook.services.copilot.sync import LEDGER, STATUS, sync
from support.banks import DAY, every_standing
from support.graph import CLIENT_SECRET, FOLDER, FOLDER_URL, LIBRARY, GraphDouble, LoopbackSession, failure, reply
from support.running import build, run
from support.web import serving

APP = {"AZURE_TENANT_ID": "tenant", "AZURE_CLIENT_ID": "app"}
SECRET = APP | {"AZURE_CLIENT_SECRET": CLIENT_SECRET}
FIRST = {f"{name}.docx": name.encode() for name in "abcde"} | {STATUS: b"day 1"}
SECOND = {"a.docx": b"a", "b.docx": b"changed", "f.docx": b"new", STATUS: b"day 2"}


@pytest.fixture
def tenant():
    double = GraphDouble()
    with serving(lambda request: double.answer(request)) as graph, serving(double.download) as downloads:
        double.url, double.download_url, double.waits = graph.url, downloads.url, []
        yield double
        assert not any(request.headers["Authorization"] for request in downloads.requests)


def mirror(tenant, files, environment=SECRET, url=FOLDER_URL, portal="Acme", **options):
    tenant.writes.clear()
    with LoopbackSession(tenant) as session:
        graph = Graph(
            token_source(environment, session, tenant.waits.append), session, f"{tenant.url}/v1.0", tenant.waits.append
        )
        return sync(Folder(graph, parse_folder_url(url)), portal, files, **options)


def contents(tenant):
    return {
        name: file.data.removesuffix(b"rewritten by SharePoint")
        for name, file in tenant.files.items()
        if name != LEDGER
    }


def test_it_mirrors_through_paging_throttling_and_expiring_tokens(tenant):
    tenant.throttle_every, tenant.token_life = 4, 5
    tenant.folders.add("Rules & more")
    mirror(tenant, FIRST)
    tenant.put("theirs.docx", b"a stranger's")
    assert contents(tenant) == FIRST | {"theirs.docx": b"a stranger's"}
    assert set(tenant.waits) == {7}
    assert len(tenant.tokens) > 3

    assert mirror(tenant, FIRST).unchanged == len(FIRST)
    assert tenant.writes == []

    mirror(tenant, SECOND)
    assert contents(tenant) == SECOND | {"theirs.docx": b"a stranger's"}
    removals = [("DELETE", f"{name}.docx") for name in "cde"]
    assert [one for one in tenant.writes if one[1] != LEDGER] == [
        ("PUT", "b.docx"),
        ("PUT", "f.docx"),
        *removals,
        ("PUT", STATUS),
    ]


@pytest.mark.parametrize("calls", range(16))
def test_a_run_cut_off_anywhere_is_mended_by_the_next_even_if_the_digest_changed_again(tenant, calls):
    mirror(tenant, FIRST)
    tenant.put("theirs.docx", b"a stranger's")
    tenant.calls_until_outage = calls
    try:
        mirror(tenant, SECOND)
    except BankbookError:
        removed_early = any(method == "DELETE" for method, _ in tenant.writes) and "f.docx" not in tenant.files
        assert not removed_early
    tenant.calls_until_outage = float("inf")
    mirror(tenant, FIRST)
    assert contents(tenant) == FIRST | {"theirs.docx": b"a stranger's"}


def test_a_part_that_someone_edited_or_deleted_is_put_back(tenant):
    mirror(tenant, FIRST)
    tenant.put("a.docx", b"edited")
    del tenant.files["b.docx"]
    assert mirror(tenant, FIRST).upload == ["a.docx", "b.docx"]


def test_a_strangers_file_under_one_of_our_names_is_never_touched_unasked(tenant):
    mirror(tenant, FIRST)
    del tenant.files["c.docx"]
    tenant.put("c.docx", b"theirs now")
    with pytest.raises(BankbookError, match="--adopt"):
        mirror(tenant, FIRST)
    mirror(tenant, SECOND)
    assert contents(tenant)["c.docx"] == b"theirs now"
    mirror(tenant, FIRST, adopt=True)
    assert contents(tenant) == FIRST


def test_two_portals_dont_share_a_folder(tenant):
    mirror(tenant, FIRST)
    with pytest.raises(BankbookError, match="a folder for each portal"):
        mirror(tenant, SECOND, portal="Other")


def test_a_dry_run_changes_nothing(tenant):
    assert mirror(tenant, FIRST, dry_run=True).upload == sorted(FIRST)
    assert (tenant.files, tenant.folders) == ({}, {""})


def test_oidc_waits_for_a_new_credential(tenant):
    tenant.sign_in_errors = [70021]
    mirror(
        tenant,
        FIRST,
        APP | {"ACTIONS_ID_TOKEN_REQUEST_URL": f"{tenant.url}/oidc?v=2", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "runner"},
    )
    assert (contents(tenant), tenant.waits) == (FIRST, [15])


def test_signing_in_gives_up_on_a_credential_that_never_works(tenant):
    tenant.sign_in_errors = [70021] * 9
    with pytest.raises(BankbookError, match="no federated credential"):
        mirror(tenant, FIRST)
    assert tenant.waits == [15, 30, 45, 60]


def test_a_refused_token_is_renewed_once(tenant):
    tenant.token_life = 0
    with pytest.raises(BankbookError, match="token is refused"):
        mirror(tenant, FIRST)
    assert (len(tenant.tokens.keys() - {"ready-token"}), tenant.waits) == (2, [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"environment": {}}, "AZURE_TENANT_ID"),
        ({"environment": APP}, "id-token: write"),
        ({"environment": APP | {"AZURE_CLIENT_SECRET": "wrong-s3cret"}}, "not its id"),
        ({"environment": {"BANKBOOK_GRAPH_TOKEN": "stale-s3cret"}}, "token is refused"),
        ({"environment": {"BANKBOOK_GRAPH_TOKEN": "cut\ns3cret"}}, "line break"),
        ({"url": FOLDER_URL.replace("Eng", "Typo")}, "no such site"),
        ({"url": FOLDER_URL.replace("Shared%20", "")}, "Shared%20Documents"),
    ],
)
def test_set_up_mistakes_are_named_without_the_secret(tenant, options, words):
    with pytest.raises(BankbookError, match=words) as raised:
        mirror(tenant, FIRST, **options)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("answer", "words", "waits"),
    [
        (failure(403, "accessDenied"), "grants the app the write role", []),
        (failure(503, "busy", {"Retry-After": "1"}), "status 503", [1] * 5),
        (failure(502, "busy"), "status 502", [2, 4, 8, 16, 32]),
        (None, r"can't be reached \(ConnectionError\)$", [2, 4, 8, 16, 32]),
        (failure(429, "busy", {"Retry-After": "86400"}), "throttling", []),
        (reply(200, {"id": "x", "value": [], "@odata.nextLink": "http://127.0.0.1:9/more"}), "another host", []),
    ],
)
def test_retries_are_bounded_and_the_token_stays_home(tenant, answer, words, waits):
    tenant.answer = lambda request: answer
    with pytest.raises(BankbookError, match=words):
        mirror(tenant, FIRST, {"BANKBOOK_GRAPH_TOKEN": "ready-token"})
    assert tenant.waits == waits


@pytest.mark.parametrize(
    "url",
    [
        f"{LIBRARY}/Forms/AllItems.aspx?id=%2Fsites%2FEng%2FShared%20Documents%2FRules%20%26%20more%2FBankbook&viewid=1",
        FOLDER_URL.replace(".com/", ".com/:f:/r/") + "?csf=1&web=1",
        f"https://contoso.sharepoint.com/sites/Eng/Shared Documents/{FOLDER}/",
    ],
)
def test_addresses_as_people_copy_them(url):
    assert str(parse_folder_url(url)) == FOLDER_URL


@pytest.mark.parametrize(
    "url",
    [
        "https://contoso.sharepoint.com/:f:/s/Eng/Ek3",
        "https://contoso.sharepoint.com/sites/Eng",
        "Documents",
        "https://[",
    ],
)
def test_addresses_that_name_no_folder(url):
    with pytest.raises(UsageError):
        parse_folder_url(url)


def test_the_status_document_and_a_stale_site(bank):
    every_standing(bank)
    site = build()
    status = "\n".join(
        paragraph.text for paragraph in docx.Document(io.BytesIO(payload(site, DAY)[1][STATUS])).paragraphs
    )
    assert "The last sync was on 2026-12-25." in status
    assert "Exception ended_____ for service:orders ended after 2026-11-30" in status
    with pytest.raises(BankbookError, match="other Records bind today"):
        payload(site, DAY.replace(year=2027))


def test_the_command_removes_a_dead_rules_part(bank, tenant, monkeypatch):
    monkeypatch.setenv("BANKBOOK_GRAPH_URL", f"{tenant.url}/v1.0")
    monkeypatch.setenv("BANKBOOK_GRAPH_TOKEN", "ready-token")
    bank.add("rule", "PolicyRule", applies_to="[team:web]")
    run("build")
    assert "uploaded team_web.docx" in run("publish", "sharepoint", FOLDER_URL).stdout
    bank.add("rule", "PolicyRule", applies_to="[team:web]", status="deprecated")
    run("build")
    before = copy.deepcopy(tenant.files)
    assert "would remove team_web.docx" in run("publish", "sharepoint", FOLDER_URL, "--dry-run").stdout
    assert tenant.files == before
    run("publish", "sharepoint", FOLDER_URL)
    assert set(tenant.files) == {"consumer-repos.docx", STATUS, LEDGER}


def test_old_parts_are_named_when_the_ledger_is_lost(tenant):
    mirror(tenant, FIRST)
    del tenant.files[LEDGER]
    assert mirror(tenant, SECOND, adopt=True).strangers == ["c.docx", "d.docx", "e.docx"]


def test_a_page_is_no_folder():
    with pytest.raises(UsageError, match="folder in a document library"):
        parse_folder_url("https://contoso.sharepoint.com/sites/Engineering/SitePages/Home.aspx")


def test_a_ledger_in_the_released_format_is_followed(tenant):
    mirror(tenant, FIRST)
    entries = {
        name: {"sha256": hashlib.sha256(data).hexdigest(), "item_id": stored.id, "content_tag": stored.tag}
        for name, data in FIRST.items()
        for stored in [tenant.files[name]]
    }
    tenant.put(LEDGER, json.dumps({"format": 1, "portal": "Acme", "files": entries}).encode())
    plan = mirror(tenant, SECOND)
    assert (plan.unchanged, plan.remove) == (1, ["c.docx", "d.docx", "e.docx"])
