import copy
import hashlib
import io
import json

import docx
import pytest

from bankbook.model.body import Block, BlockKind, Span
from bankbook.model.finding import BankbookError
from bankbook.outputs.digest.word import to_word
from bankbook.services.copilot.drive import SharePointFolder
from bankbook.services.copilot.folder_url import parse_folder_url
from bankbook.services.copilot.graph import Graph
from bankbook.services.copilot.payload import payload
from bankbook.services.copilot.signin import token_source
from bankbook.services.copilot.sync import LEDGER, STATUS, sync
from support.banks import DAY, every_standing
from support.graph import CLIENT_SECRET, FOLDER_URL, GraphDouble, LoopbackSession, failure, reply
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
    tenant.downloads.clear()
    with LoopbackSession(tenant) as session:
        graph = Graph(
            token_source(environment, session, tenant.waits.append), session, f"{tenant.url}/v1.0", tenant.waits.append
        )
        return sync(SharePointFolder(graph, parse_folder_url(url)), portal, files, **options)


def contents(tenant):
    return {name: file.sent for name, file in tenant.files.items() if name != LEDGER}


def word(text, link="https://acme.example/"):
    return to_word([Block(BlockKind.PARAGRAPH, (Span(text, link),))], "Rules")


def oidc(tenant):
    return APP | {"ACTIONS_ID_TOKEN_REQUEST_URL": f"{tenant.url}/oidc?v=2", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "runner"}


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


def test_a_late_rewrite_is_read_once_and_never_uploaded_again(tenant):
    files = {"a.docx": word("Use TLS."), STATUS: word("Day 1")}
    mirror(tenant, files)
    for _ in range(2):
        tenant.rewrite("a.docx")
        assert (mirror(tenant, files, dry_run=True).upload, tenant.writes) == ([], [])
        assert (mirror(tenant, files).unchanged, tenant.writes) == (2, [("PUT", LEDGER)])
    mirror(tenant, files)
    assert (tenant.writes, tenant.downloads) == ([], [LEDGER])


def test_an_edit_is_told_from_a_rewrite(tenant):
    files = dict.fromkeys(("words.docx", "link.docx", "cut.docx", "saved.docx", "newer.docx"), word("Use TLS."))
    mirror(tenant, files)
    tenant.put("words.docx", word("Don't use TLS."))
    tenant.put("link.docx", word("Use TLS.", "https://elsewhere.example/"))
    tenant.put("cut.docx", word("Use TLS.")[:500])
    docx.Document(io.BytesIO(files["saved.docx"])).save(saved := io.BytesIO())
    tenant.put("saved.docx", saved.getvalue())
    tenant.rewrite("newer.docx")
    plan = mirror(tenant, files | {"newer.docx": word("Use TLS 1.3.")})
    assert plan.upload == ["cut.docx", "link.docx", "newer.docx", "words.docx"]


def test_a_part_that_the_library_encrypted_is_named_and_left(tenant):
    mirror(tenant, FIRST)
    tenant.put("a.docx", bytes.fromhex("d0cf11e0a1b11ae1") + b"cipher")
    plan = mirror(tenant, FIRST)
    assert (plan.upload, plan.encrypted) == ([], ["a.docx"])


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


@pytest.mark.parametrize("code", [70021, 700213])
def test_oidc_waits_for_a_new_credential(tenant, code):
    tenant.sign_in_errors = [code]
    mirror(tenant, FIRST, oidc(tenant))
    assert (contents(tenant), tenant.waits) == (FIRST, [15])


def test_a_subject_in_another_case_is_named_at_once(tenant):
    tenant.sign_in_errors = [7002138]
    with pytest.raises(BankbookError, match="upper and lower case"):
        mirror(tenant, FIRST, oidc(tenant))
    assert tenant.waits == []


@pytest.mark.parametrize("step", ["openid-configuration", "oidc", "token"])
def test_an_outage_at_any_step_of_signing_in_is_waited_out_and_no_setting_is_blamed(tenant, step):
    tenant.outages[step] = [(503, b"<html>"), (429, b"", {"Retry-After": "9"}), None]
    mirror(tenant, FIRST, oidc(tenant), dry_run=True)
    assert tenant.waits == [1, 9, 3]
    for answers in ([(503, b"")] * 5, [(503, b"", {"Retry-After": "86400"})]):
        tenant.outages[step] = answers
        with pytest.raises(BankbookError, match="status 503\nLikely cause: an outage"):
            mirror(tenant, FIRST, oidc(tenant))
    assert tenant.waits == [1, 9, 3, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("step", "answer", "words"),
    [
        ("openid-configuration", (400, b"{}"), "check AZURE_TENANT_ID"),
        ("openid-configuration", (200, b"<html>"), "check for a proxy"),
        ("token", (200, b"<html>"), "check for a proxy"),
    ],
)
def test_only_an_unknown_tenant_is_blamed_on_the_tenant_id(tenant, step, answer, words):
    tenant.outages[step] = [answer]
    with pytest.raises(BankbookError, match=words):
        mirror(tenant, FIRST)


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
    assert set(tenant.files) == {"consumer-repos.docx", "repo-lists.docx", STATUS, LEDGER}


def test_old_parts_are_named_when_the_ledger_is_lost(tenant):
    mirror(tenant, FIRST)
    del tenant.files[LEDGER]
    assert mirror(tenant, SECOND, adopt=True).foreign == ["c.docx", "d.docx", "e.docx"]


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
