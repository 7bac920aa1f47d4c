import csv
import datetime as dt
import json
from pathlib import Path

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.outputs.index.live import LiveSources
from bankbook.preview.inputs import Inputs
from bankbook.settings.project import find_project
from support.banks import DAY, configure, id_of, write
from support.history import commit_on
from support.running import build, files_holding, run, run_json

LOG = Path("bankbook-reviews.csv")
HEADINGS = "date,source,document,title,reviewed_by,next_review\n"
YEARLY = "---\nlast_reviewed: 2020-02-01\nreview_frequency: annual\n---\n# POL-2: Logs\n\nLogs must be kept.\n"


def policies(text=YEARLY, **settings):
    configure(sources=[{"path": "policies", "type": "PolicyRule", "default_status": "accepted"}], **settings)
    return write("policies/logs.md", text)


def reviews(day=DAY):
    (record,) = edition_of(load(find_project()).checked(), day).catalog.records
    return str(record.last_confirmed), str(record.review_by), *record.extra.get("confirmed_by", ())


def findings():
    return [(one.line, one.rule, one.message) for one in load(find_project()).findings]


def doctor(*arguments):
    return [one["rule"] for one in json.loads(run("doctor", "--format", "json", *arguments).stdout)]


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("**Review cycle:** 2 years", 24),
        ("**🔄 Review Cycle:** Semi-Annual | **Owner:** CEO", 6),
        ("| Owner | Ada |\n|---|---|\n| Review frequency | At least every eighteen (18) months |", 18),
        ("Review in: 6 weeks", 1),
        ("Next review: 2027-03-01 (annual)", 12),
        ("Überprüfungszyklus: halbjährlich", 6),
        ("Review cycle: 1.5 years", None),
        ("Review frequency: as needed", None),
        ("## End\n\nThis policy is reviewed annually.", 12),
        ("## End\n\na. This Data Policy shall be formally reviewed and updated at least once every two years.", 24),
        ("## End\n\nThe access policy will be reviewed twice a year.", 6),
        ("## End\n\nThe team is responsible for reviewing and updating this policy on an annual basis.", 12),
        ("## End\n\n- Annual review of this document", 12),
        ("## End\n\nThis document (rules and steps) is reviewed each year.", 12),
        ("## Roles\n\n| Role | Duty |\n|---|---|\n| CISO | Own, review, and update this policy annually. |", 12),
        ("## Roles\n\n| Role | Duty |\n|---|---|\n| All staff | Review this policy annually. |", None),
        ("## Policy review\n\nReviewed quarterly by the board.", 3),
        ("## Review and maintenance\n\n- **Review Frequency:** Annual, or upon change.", 12),
        ("## End\n\nAccess rights are reviewed quarterly.", None),
        ("## End\n\nExceptions to this policy shall be reviewed monthly.", None),
        ("## End\n\nThis policy requires that accounts are reviewed monthly.", None),
        ("## End\n\nAll employees must review this policy annually.", None),
        ("## End\n\nThis policy is reviewed within 3 months of an incident. Keys are rotated annually.", None),
        ("## End\n\n~~This policy is reviewed annually.~~", None),
        ("## Access review\n\nReviewed quarterly.\n\n- Review frequency: Quarterly", None),
    ],
)
def test_how_often_a_document_is_reviewed(text, months):
    policies(f"# Access policy\n\n{text}\n")
    assert load(find_project()).catalog.records[0].review_months == months


VERSIONS = "## Revision history\n\n| Version | Date | Note |\n|---|---|---|\n| 1 | 2019-01-31 | First |\n"


@pytest.mark.parametrize(
    ("keys", "body", "last", "due"),
    [
        ("last_reviewed_on: 2025-08-31\nreview_in: 6 months", "", "2025-08-31", "2026-02-28"),
        (
            "review_cycle: yearly\nmajorRevisions:\n  - date: Jun 1 2018\n  - date: May 2 2019",
            "",
            "2019-05-02",
            "2020-05-02",
        ),
        (
            "review_cycle: yearly",
            VERSIONS + "| 2 | 3 May 2021 | More |\n| 3 | 2022-01-01 | Draft |\n| 2.1 | | |",
            "2021-05-03",
            "2022-05-03",
        ),
        ("review_cycle: yearly\nlast_reviewed: 2018-01-01", VERSIONS, "2018-01-01", "2019-01-01"),
        ("review_cycle: yearly\ndate: 2019-01-01\nlast_updated: 2024-01-01", "", "2024-01-01", "2025-01-01"),
        ("review:\n  last_reviewed_date: 2023-05-06\n  review_cycle: ANNUAL", "", "2023-05-06", "2024-05-06"),
        ("review_cycle: yearly\ndate: 2019-01-01", "", "None", "2020-01-01"),
        ("review_cycle: yearly\nlast_reviewed: March 2020", "", "2020-03-01", "2021-03-01"),
        ("review_cycle: yearly\nlast_reviewed: 2020-01-01\nnext_review: June 2020", "", "2020-01-01", "2020-06-30"),
        ("review_cycle: yearly\nlast_reviewed: 2022-01-01\nnext_review: 2020-06-01", "", "2022-01-01", "2023-01-01"),
        ("review_cycle: yearly\nlast_reviewed: 9999-06-01", "", "None", "None"),
        ("review_cycle: yearly\ndate: 9999-06-01", "", "None", "9999-12-31"),
        ("review_cycle: yearly\nlast_reviewed: 2062-01-01", VERSIONS, "2019-01-31", "2020-01-31"),
        ("review_cycle: yearly", VERSIONS + "| | 2027-10-01 | Next review |", "2019-01-31", "2020-01-31"),
        ("review_cycle: yearly", "## History\n\n* 2016-10: First\n* 2021-11: No change", "2021-11-01", "2022-11-01"),
        ("review_cycle: yearly", VERSIONS + "| 2 | June 2021 | More |", "2021-06-01", "2022-06-01"),
        ("review_cycle: yearly\nlast_reviewed: 2020-01-01\nstatus: withdrawn", "", "2020-01-01", "None"),
    ],
)
def test_the_last_review_and_the_next(keys, body, last, due):
    policies(f"---\n{keys}\n---\n# Logs\n\nLogs must be kept.\n\n{body}\n")
    assert reviews() == (last, due)


def test_an_overdue_policy_binds_and_is_confirmed_without_an_edit():
    file = policies()
    assert doctor() == ["review-due"]
    live, inputs = LiveSources(), Inputs(Path.cwd(), [])
    inputs.note_project(find_project())
    assert live.current().catalog.records[0].review_by == dt.date(2021, 2, 1)
    assert run_json("show", "POL-2")["standing"] == "in_force"

    run("confirm", "POL-2", "--by", "Li", "--dry-run")
    assert not LOG.exists()
    assert "next review is due by 2027-12-25" in run("confirm", "POL-2", "--by", "@zoë", "--by", "Wei, Li").stderr
    assert "done already" in run("confirm", file, "--by", "@zoë", "--by", "Wei, Li").stderr

    assert file.read_text() == YEARLY
    _, row = csv.reader(LOG.read_text("utf-8-sig").splitlines())
    assert row == ["2026-12-25", "policies", "logs.md", "Logs", "'@zoë; Wei, Li", ""]
    assert reviews() == ("2026-12-25", "2027-12-25", "@zoë", "Wei, Li")
    assert (doctor(), doctor("--as-of", "2026-12-24")) == ([], ["review-due"])
    assert live.current().catalog.records[0].review_by == dt.date(2027, 12, 25)
    assert inputs.has_changed()


@pytest.mark.parametrize(
    ("header", "line", "due"),
    [
        ("next_review: 2026-01-01", "2026-12-01,,logs.md,,,", "None"),
        ("next_review: 2026-01-01", "2026-12-01,,logs.md,,,2027-05-05", "2027-05-05"),
        ("next_review: 2026-12-20\nreview_in: 1 year", "2026-12-01,,logs.md,,,", "2027-12-01"),
        ("next_review: 2027-06-01\nreview_in: 1 year", "2026-12-01,,logs.md,,,", "2027-06-01"),
        ("next_review: 2026-01-01", "2026-12-26,,logs.md,,,", "2026-01-01"),
        ("last_reviewed: 2026-06-01\nreview_in: 1 year", "2025-01-01,,logs.md,,,2025-02-02", "2027-06-01"),
    ],
)
def test_what_a_logged_review_does_to_the_next(header, line, due):
    policies(f"---\n{header}\n---\n# Logs\n")
    write(LOG, HEADINGS + line)
    assert reviews()[1] == due


def test_a_log_that_a_spreadsheet_saved_is_read_and_added_to():
    policies()
    write(LOG, "Document;Reviewed by;Date;Source;Note\r\npol-2;Zoë Müller;01.03.2026;;geprüft".encode("cp1252"))
    assert reviews() == ("2026-03-01", "2027-03-01", "Zoë Müller")
    assert "save it as CSV UTF-8" in run("confirm", "POL-2", "--by", "Zoë", code=1).stderr
    run("confirm", "POL-2")
    assert LOG.read_bytes().endswith(b"ft\r\nlogs.md;;2026-12-25;policies;\r\n")
    assert reviews() == ("2026-12-25", "2027-12-25")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("03/04/2026,policies,logs.md,,,", "is ambiguous"),
        ("2026-12-01,policies,log.md,Other,,", "Did you mean logs.md?"),
        ("2026-12-01,polices,logs.md,,,", "no Source is named polices"),
        ("2026-12-01,policies,logs.md,,Wei,,Li", "more cells"),
        ("2026-12-01,policies,logs.md,,,2026-01-01", "not after its date"),
        ("<<<<<<< HEAD", "keep both sides"),
    ],
)
def test_a_bad_line_is_a_warning_and_stops_no_other(line, words):
    policies()
    write(LOG, f"{HEADINGS}{line}\n{HEADINGS}2026-01-01,policies,logs.md,,,\n")
    ((number, _, message),) = findings()
    assert number == 2
    assert words in message
    assert reviews() == ("2026-01-01", "2027-01-01")


def test_a_review_outlasts_a_move_and_one_in_the_future_is_reported():
    policies().rename("policies/logging.md")
    write(LOG, f"{HEADINGS}2026-11-01,policies,logs.md,Logs,Li,\n2062-01-01,,POL-2,,,\n")
    assert reviews() == ("2026-11-01", "2027-11-01", "Li")
    assert "counts for logging.md" in run("validate", "--strict").stderr
    assert doctor() == ["review-log"]


def test_a_stated_review_that_has_not_come_is_reported_and_hides_no_other():
    policies(YEARLY.replace("2020-02-01", "2062-01-01\ndate: 2020-01-01"))
    assert sorted(doctor()) == ["review-ahead", "review-due"]
    run("confirm", "POL-2")
    assert reviews() == ("2026-12-25", "2027-12-25")


def test_a_log_gains_the_columns_that_a_review_needs():
    policies()
    write(LOG, b"Document reviews\r\ndate;document\r\n2026-06-01;POL-2\r\n")
    run("confirm", "POL-2", "--by", "Li")
    lines = ["date;document;source;reviewed_by", "2026-06-01;POL-2", "2026-12-25;logs.md;policies;Li", ""]
    assert LOG.read_bytes().decode().split("\r\n")[1:] == lines
    assert (reviews(), findings()) == (("2026-12-25", "2027-12-25", "Li"), [])


def test_lines_about_sources_that_a_run_leaves_out_are_not_wrong():
    write("policies/logs.md", YEARLY)
    write("other/keys.md", "# Keys\n\nKeys must be rotated.\n")
    configure(sources=[{"path": one, "type": "PolicyRule"} for one in ("policies", "other")])
    run("confirm", "POL-2")
    run("validate", "other", "--strict")


def test_a_past_day_sees_only_earlier_reviews_and_a_stub_none():
    write("policies/keys.md", "# POL-3: Keys\n\nThis policy is reviewed annually.\n")
    policies(history=True, withhold=["POL-3"])
    commit_on("2026-01-01")
    write(LOG, f"{HEADINGS}2026-06-01,,POL-2,,Li,\n2026-06-01,,POL-3,,Quentin,\n")
    site = build()
    for place in ([], ["--site", site]):
        due = [run_json("show", "POL-2", "--at", day, *place)["review_by"] for day in ("2026-05-31", "2026-06-01")]
        assert due == ["2021-02-01", "2027-06-01"]
    assert not files_holding("Quentin", site)


def test_what_cannot_be_confirmed():
    policies("---\nstatus: withdrawn\n---\n# POL-2: Logs\n")
    assert "can't be confirmed" in run("confirm", "POL-2", code=1).stderr
    assert "--by names nobody" in run("confirm", "POL-2", "--by", "TBD", code=1).stderr
    assert not LOG.exists()


def test_a_banks_record_keeps_its_own_review(bank):
    file = bank.add("a", review_frequency="annual", review_by="2026-12-01", confirmed_by="Ada")
    run("confirm", id_of("a"))
    assert "confirmed_by" not in file.read_text()
    run("confirm", id_of("a"), "--by", "Li Wei")
    assert "review_by: 2027-12-25\nconfirmed_by: Li Wei\n" in file.read_text()
    assert not LOG.exists()


def test_doctor_folds_what_holds_for_most_records(bank):
    for name in "abcde":
        bank.add(name, date="2020-01-01", body=f"Use {name * 9}.")
    stale, orphans = run("doctor").stdout.splitlines()
    assert "stale-confirmed: 5 Records" in stale
    assert "orphan: 5 Records" in orphans
    assert len(run("doctor", "--all").stdout.splitlines()) == len(doctor()) == 10
