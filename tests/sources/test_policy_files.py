"""Which of a policy folder's files become Records, and what the settings say about each."""

import datetime as dt
from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.model.formats import HTML, MARKDOWN, PDF, format_of, stem_of
from bankbook.model.record import RecordType, Status
from bankbook.settings.project import find_project
from support.banks import configure, write
from support.history import at, commit_on, facts_of, in_a_plain_checkout, titles_at
from support.running import commit, git, run

POLICIES = {"path": "policies", "type": "PolicyRule", "default_status": "accepted", "facets": []}
LOGS = "# Logs\n\nServices must keep logs for a year.\n"


def read(documents, **source):
    for name, text in documents.items():
        write(f"policies/{name}", text)
    configure(sources=[POLICIES | source])
    return load(find_project())


def records_of(corpus):
    return {record.path: record for record in corpus.catalog.records}


def messages(corpus, rule):
    return {finding.file: finding.message for finding in corpus.findings if finding.rule == rule}


@pytest.mark.parametrize(
    ("name", "stem", "document_format"),
    [
        ("a/keys.html.md.erb", "a/keys", MARKDOWN),
        ("keys.MD.tmpl", "keys", MARKDOWN),
        ("tls-1.3.mdx", "tls-1.3", MARKDOWN),
        ("Keys.PDF", "Keys", PDF),
        ("keys.htm", "keys", HTML),
        ("mkdocs.yml.tmpl", "mkdocs.yml", None),
        ("_nav.html.erb", "_nav.html", None),
    ],
)
def test_a_name_shows_its_format(name, stem, document_format):
    assert (stem_of(name), format_of(name)) == (stem, document_format)


DUTIES = "\n\n## Rules\n\nStaff must lock screens. They must not share keys.\n\n## Breaches\n\nThey must be reported.\n"


@pytest.mark.parametrize(
    ("name", "text", "neighbour", "is_a_record"),
    [
        ("backups/index.md", "# Backups\n\nDatabases are copied nightly.", "logs.md", True),
        ("backups/_index.md", "# Backups\n\nDatabases are copied nightly.", "logs.md", True),
        ("backups/index.html.md.erb", "# Backups\n\nDatabases are copied nightly.", "logs.md", True),
        ("backups/README.md", "# Backups\n\nDatabases must be copied nightly.", "logs.md", True),
        ("evidence/README.md", "# Evidence\n\nThis folder holds the screenshots for the audit.", "logs.md", False),
        ("tools/README.md", "# Tools\n\nYou must have Python.\n\n```\nmake pdf\n```", "logs.md", False),
        (
            "hr/index.md",
            "# People\n\nYou must read these.\n\n## Pay\n\nNext.\n\n## Leave\n\nNext.",
            "hr/pay.md",
            False,
        ),
        ("backups/README.md", "# Backup policy\n\nDatabases are copied nightly.", "backups/annex.md", True),
        ("backups/index.md", "# Backups" + DUTIES, "backups/annex.md", True),
        ("conduct/index.md", "# Conduct\n\n" + "We are kind to each other. " * 60, "conduct/reports.md", True),
        ("hr/index.md", "# HR policies\n\nThese are the policies of the people team.", "hr/leave.md", False),
        ("hr/README.md", "# People\n\nAsk the people team about these.", "hr/leave/index.md", False),
        ("scripts/README.md", "# Scripts\n\nRun this to print them:\n\n```\nmake pdf\n```", "logs.md", False),
        ("README.md", "# Security policy" + DUTIES, "logs.md", True),
        ("README.md", "# Security\n\nStatus: Approved\n\nScreens are locked.", "logs.md", True),
        ("README.md", "# Security policies" + DUTIES, "logs.md", False),
        (
            "README.md",
            "# Security policy\n\nThis is its source. Changes must be reviewed.",
            "logs.md",
            False,
        ),
        ("README.md", "# Security\n\nStaff must lock their screens.", "logo.png", True),
    ],
)
def test_an_index_is_a_record_only_if_it_is_a_policy(name, text, neighbour, is_a_record):
    corpus = read({name: text, neighbour: LOGS})
    assert (name in records_of(corpus)) == is_a_record
    assert is_a_record or "a README or an index" in corpus.skipped.values()


def test_a_document_that_is_not_read_is_a_warning_with_the_setting_and_is_counted():
    others = (
        "keys.pdf",
        "leave.html",
        "travel.docx",
        "gifts.odt",
        "old/fax.pdf",
        "Logs.pdf",
        "logo.png",
        "LICENSE.txt",
    )
    quiet = ("requirements.txt", "_layouts/page.html", "leave_files/frame.html", "index.html", "~$travel.docx")
    corpus = read({"logs.md": LOGS} | dict.fromkeys((*others, *quiet), "x"), exclude=["old/*"])
    said = messages(corpus, "unread-document")
    assert sorted(said) == ["policies/gifts.odt", "policies/keys.pdf", "policies/leave.html", "policies/travel.docx"]
    assert "`pdf_files: true`" in said["policies/keys.pdf"]
    assert "`html_files: true`" in said["policies/leave.html"]
    assert "`word_files: true`" in said["policies/travel.docx"]
    assert corpus.catalog.sources["policies"].unread_documents == 4


def test_partial_pages_and_a_generators_own_are_no_documents():
    names = ("logs.md", "_nav.html.md.erb", "_note.mdx", "search.html", "attachments/41/42.html")
    corpus = read(dict.fromkeys(names, LOGS), html_files=True)
    assert list(records_of(corpus)) == ["logs.md"]


def test_a_link_meant_for_the_policies_own_site_finds_an_index_by_its_folder():
    corpus = read({"logs.md": LOGS + "See [vendors](/handbook/vendor/).", "vendor/index.md": LOGS})
    records = records_of(corpus)
    assert [target.value for _, target in corpus.bodies[records["logs.md"].id].targets] == [
        records["vendor/index.md"].id
    ]


def test_a_register_among_the_policies_is_not_published_as_one():
    rows = "| Ref | Title | Policy | Applies to | Status | Cost |\n|---|---|---|---|---|---|\n"
    rows += "| EX-1 | MD5 | Logs | a/b | Approved | 9 |"
    corpus = read({"logs.md": LOGS, "exceptions.md": f"# Exceptions\n\n{rows}\n"})
    assert list(records_of(corpus)) == ["logs.md"]
    assert "list it under `sources`" in messages(corpus, "unread-document")["policies/exceptions.md"]


def test_a_folder_without_a_type_gives_no_such_warning():
    corpus = read({"logs.md": LOGS, "keys.pdf": "x"}, type=None)
    assert (corpus.findings, corpus.catalog.sources["policies"].unread_documents) == ([], 0)


def test_files_gives_every_fact_and_a_later_entry_wins():
    files = {
        "pay/**": {"facets": ["team:pay"], "controls": ["CC6.1"], "owners": "Finance"},
        "pay/cards.md": {
            "title": "Card data",
            "type": "Context",
            "owners": ["team:security"],
            "paths": ["**/*.py"],
            "checks": ["ruff:S324"],
            "for_agents": False,
            "effective_from": "2026-01-05",
            "review_by": "2027-03-01",
        },
    }
    corpus = read(dict.fromkeys(("pay/cards.md", "pay/eu/tax.md", "logs.md"), LOGS), files=files)
    cards, tax, logs = map(records_of(corpus).get, ("pay/cards.md", "pay/eu/tax.md", "logs.md"))
    assert (cards.title, cards.type, cards.owners) == ("Card data", RecordType.CONTEXT, ("team:security",))
    assert (cards.paths, cards.checks, cards.for_agents) == (("**/*.py",), ("ruff:S324",), False)
    assert (cards.effective_from, cards.review_by) == (dt.date(2026, 1, 5), dt.date(2027, 3, 1))
    assert (cards.applies_to, cards.controls) == (tax.applies_to, tax.controls) == (("team:pay",), ("CC6.1",))
    assert (tax.owners, set(tax.from_settings)) == (("Finance",), {"facets", "controls", "owners"})
    assert (logs.applies_to, logs.from_settings) == ((), ())


@pytest.mark.parametrize(
    ("key", "given", "stated", "status"),
    [
        ("*.md", "accepted", "", Status.ACCEPTED),
        ("*.md", "accepted", "Status: Draft", Status.PROPOSED),
        ("*.md", "accepted", "**DRAFT**", None),
        ("*.md", "deprecated", "Status: Approved", Status.DEPRECATED),
        ("keys.md", "accepted", "Status: Draft", Status.ACCEPTED),
        ("./keys.md", "accepted", "**DRAFT**", Status.ACCEPTED),
        ("keys.md", "accepted", "Status: Deprecated", Status.DEPRECATED),
    ],
)
def test_files_never_revives_a_withdrawn_policy_and_a_glob_never_accepts_a_draft(key, given, stated, status):
    documents = {"keys.md": f"# Keys\n\n{stated}\n\nKeys must be rotated."}
    corpus = read(documents, default_status=None, files={key: {"status": given}})
    record = records_of(corpus)["keys.md"]
    assert (record.status, "status" in record.from_settings) == (status, status == given)
    assert bool(messages(corpus, "settings")) == (stated == "Status: Deprecated")


def test_files_settles_an_unclear_day_and_an_unclear_scope():
    text = "---\napplies_to: [engineers]\neffective_date: 03/04/2026\n---\n" + LOGS
    assert records_of(read({"logs.md": text}))["logs.md"].status is None
    corpus = read({}, files={"logs.md": {"effective_from": "2026-04-03", "facets": []}})
    assert (records_of(corpus)["logs.md"].status, corpus.findings) == (Status.ACCEPTED, [])


def test_naming_a_file_has_it_read_whatever_its_name():
    corpus = read({"logs.md": LOGS, "contributing.md": LOGS}, files={"contributing.md": {"title": "Open source"}})
    assert records_of(corpus)["contributing.md"].title == "Open source"


def test_an_entry_that_matches_nothing_is_an_error_with_the_nearest_name():
    corpus = read({"logs.md": LOGS}, files={"log.md": {"title": "Logging"}})
    [finding] = corpus.findings
    assert finding.severity == "error"
    assert "`files` names log.md" in finding.message and "logs.md" in finding.message


@pytest.mark.parametrize("key", ["pay/cards.md", "pay/**"])
def test_the_error_names_a_move_in_git(key):
    read({"pay/cards.md": LOGS}, files={key: {"title": "Cards"}})
    commit()
    git("mv", "policies/pay", "policies/money")
    commit()
    git("mv", "policies/money/cards.md", "policies/cards.md")
    assert "git has moved pay/cards.md to cards.md" in run("validate", code=1).output


def test_an_entry_for_a_glob_of_folders_must_match_in_one_of_them():
    write("teams/a/keys.md", LOGS)
    write("teams/b/logs.md", LOGS)
    configure(sources=[POLICIES | {"path": "teams/*", "files": {"keys.md": {"title": "K"}, "gone.md": {"title": "G"}}}])
    [message] = messages(load(find_project()), "settings").values()
    assert "gone.md" in message


def test_what_its_own_portal_retires_stays_retired_in_another():
    write("team/policies/logs.md", LOGS)
    configure("team", sources=[POLICIES | {"files": {"l*.md": {"status": "deprecated"}}}])
    configure(sources=[POLICIES | {"path": "team/policies", "files": {"**": {"status": "accepted"}}}])
    assert records_of(load(find_project()))["logs.md"].status is Status.DEPRECATED


def test_a_past_day_has_that_days_entries_and_indexes():
    read({"logs.md": LOGS, "hr/index.md": "# Leave\n\nLeave is booked ahead."}, files={"logs.md": {"title": "Logging"}})
    commit_on("2026-01-10")
    git("mv", "policies/logs.md", "policies/audit.md")
    read({}, files={"audit.md": {"title": "Audit trail", "facets": ["team:pay"]}})
    commit_on("2026-02-10")
    write("policies/hr/travel.md", "# Travel\n\nTrains are preferred to flights.")
    commit_on("2026-03-10")
    assert sorted(titles_at("2026-01-20")) == ["Leave", "Logging"]
    assert sorted(titles_at("2026-03-20", "--all")) == ["Audit trail", "Travel"]
    for day in ("2026-02-20", "2026-03-20"):
        assert facts_of(at(day, "--all")) == facts_of(in_a_plain_checkout(day, "--all"))


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("{logs.md: {controls: [8.10]}}", "put it in quotes"),
        ("{logs.md: {owner: Finance}}", "Did you mean owners?"),
        ("{logs.md: {status: deprecated}, logs.md: {title: Logs}}", "logs.md is given twice"),
        ("{logs.md: {review_by: next May}}", "files.logs.md.review_by"),
    ],
)
def test_a_slip_under_files_is_named(entries, words):
    write("policies/logs.md", LOGS)
    write("bankbook.yml", f"plugins:\n- bankbook:\n    sources:\n    - path: policies\n      files: {entries}\n")
    assert words in run("validate", code=1).output


def test_an_entry_follows_its_file_on_the_days_before_it_was_corrected():
    files = {"fax.md": {"status": "deprecated"}, "pay/**": {"facets": ["team:pay"]}}
    read({"fax.md": "# Fax\n\nStaff must use a cover sheet.", "pay/logs.md": LOGS}, files=files)
    commit_on("2026-01-10")
    git("mv", "policies/fax.md", "policies/telefax.md")
    git("mv", "policies/pay", "policies/money")
    commit_on("2026-02-01")
    read({}, files={"telefax.md": files["fax.md"], "money/**": files["pay/**"]})
    commit_on("2026-02-20")
    assert facts_of(at("2026-02-10", "--all")) == facts_of(at("2026-01-20", "--all"))
    assert [(one["title"], one["applies_to"]) for one in at("2026-02-10")] == [("Logs", ["team:pay"])]


LAPTOPS = "Laptops must lock after 5 minutes. Their disks must be encrypted, and a loss is reported on the same day."


def web_page(*paragraphs):
    return "<html><body><h1>Laptops</h1>" + "".join(f"<p>{one}</p>" for one in paragraphs) + "</body></html>"


@pytest.mark.parametrize(
    ("name", "paragraphs", "difference", "status", "is_withheld"),
    [
        ("laptops.html", [LAPTOPS], None, Status.ACCEPTED, False),
        ("export/Laptops_4711.html", [LAPTOPS], None, Status.ACCEPTED, False),
        ("laptops.html", ["Tablets are not allowed in the office at any time."], "other words", Status.ACCEPTED, False),
        ("laptops-2027.html", [LAPTOPS.replace("5", "2")], "other numbers", Status.ACCEPTED, False),
        ("laptops.html", ["Status: Withdrawn", LAPTOPS], "another status", None, False),
        ("laptops-v1.html", ["Status: Withdrawn", LAPTOPS], "another status", Status.ACCEPTED, False),
        ("laptops.html", ["Classification: Confidential", LAPTOPS], None, Status.ACCEPTED, True),
    ],
)
def test_a_document_in_two_formats_is_one_record(name, paragraphs, difference, status, is_withheld):
    corpus = read({"laptops.md": f"# Laptops\n\n{LAPTOPS}", name: web_page(*paragraphs)}, html_files=True)
    [record] = corpus.catalog.records
    assert (record.path, record.status, bool(corpus.restrictions.withheld)) == ("laptops.md", status, is_withheld)
    said = list(messages(corpus, "document-copy").values())
    assert [difference in one for one in said] == ([True] if difference else [])


def test_a_copy_of_an_excluded_document_or_one_that_cannot_be_read_is_passed_over():
    documents = {"pay/index.md": LOGS, "pay/index.html": web_page(LAPTOPS), "logs.md": LOGS, "logs.pdf": "a scan"}
    corpus = read(documents, html_files=True, pdf_files=True, exclude=["pay/index.md"])
    assert (list(records_of(corpus)), corpus.findings) == (["logs.md"], [])


def test_naming_a_copy_has_both_read():
    documents = {"laptops.md": f"# Laptops\n\n{LAPTOPS}", "laptops.html": web_page(LAPTOPS)}
    corpus = read(documents, html_files=True, files={"laptops.html": {"facets": ["team:us"]}})
    assert len(corpus.catalog.records) == 2


def test_each_list_of_what_binds_says_that_a_document_was_not_read():
    read({"logs.md": LOGS, "keys.pdf": "x"})
    commit_on("2026-06-01")
    run("audit", "--at", "2026-06-02", "--facet", "team:a", "--out", "audit.txt")
    run("connect", "--rules", "--for", "agents", "--write")
    said = [run("query").stderr, Path("audit.txt").read_text(), Path("AGENTS.md").read_text()]
    assert ["1 document among the policies was not read" in one for one in said] == [True] * 3


@pytest.mark.parametrize("given", [{}, {"effective_from": "2027-06-01"}])
def test_a_last_day_before_the_first_is_reported(given):
    first = "2020-01-01" if given else "2027-06-01"
    text = f"---\neffective_from: {first}\neffective_to: 2026-01-01\n---\n{LOGS}"
    corpus = read({"logs.md": text}, files={"logs.md": {"title": "Logs"} | given})
    assert "2026-01-01, is before its first, 2027-06-01" in messages(corpus, "adr-date")["policies/logs.md"]
    assert records_of(corpus)["logs.md"].status is None


def test_the_stress_around_a_whole_line_is_no_part_of_its_value():
    corpus = read({"logs.md": "# Logs\n\n**Updated: 2021**\n\nServices must keep logs.\n"})
    assert messages(corpus, "adr-date")["policies/logs.md"].startswith("“2021” is not")
