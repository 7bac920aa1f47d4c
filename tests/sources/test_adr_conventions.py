import pytest

from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.naming import split_number, why_not_a_record
from bankbook.sources.adr.vocabulary import Vocabulary

REST = "\n\n## Context\n\nWe rejected the others.\n\n## Decision\n\nWe use a queue for orders.\n"


def parsed(text, path="0007-use-a-queue.md"):
    return parse_adr(AdrFile(text.encode(), path, "docs/adr", Vocabulary()))


@pytest.mark.parametrize(
    "head",
    [
        "---\ntitle: Use a queue\nstatus: accepted\ndate: 2024-03-15\n---",
        "---\n# a comment\nStatus: { Accepted }\nDate: { 2024-3-15 }\n---\n# Use a queue",
        "# 7. Use a queue\n\nDate: 2024-03-15\n\n## Status\n\nAccepted",
        "# ADR-0007: **Use a queue**\n\n* **Status:** ✅ Approved\n* **Date**: March 15th, 2024",
        "# [ADR 7] Use a queue\n\n> **Status**: `accepted` | **Date**: 15/03/2024",
        "Use a queue\n===\n\nStatus: Accepted<br>\nDate: 15 Mar 2024\n---",
        "# Use a queue\n\n| | |\n|---|---|\n| **Status** | :white_check_mark: Accepted |\n| Date | 2024-03-15 |",
        "# Use a queue\n\n| Status | Accepted |\n|---|---|\n| Date | 2024-03-15 |",
        "# Use a queue\n\n| Date | Status |\n|---|---|\n| 2024-03-15 | *Accepted* |",
        (
            "# Use a queue\n\n<table>\n<tr><th>Status</th><td>Accepted</td></tr>\n"
            "<tr><th>Date</th><td>2024-03-15</td></tr>\n</table>"
        ),
        "# Use a queue\n\n## Metadata\n\n- Status: accepted\n- Date: 2024-03-15",
        '+++\ntitle = "Use a queue"\ndate = 2024-03-15\n[params]\nstatus = "accepted"\n+++',
        "---\ntitle: Use a queue\nparams:\n  status: accepted\n  date: 2024-03-15\n---",
        "## Use a queue\n\nStatus - Accepted\nDate: ~~2023-01-01~~ 2024-03-15",
        "# ADR 7\n\n## Use a queue {#use}\n\nStatus\n: Accepted\n\nDate: 2024-03-15",
        "<h1>ADR-7.1: Use a queue</h1>\n\nDate: 2024-03-15\n\n## Status - Accepted",
        "ADR 7: Use a queue\n---\n\n![](https://a.example/badge/status-accepted-green)\n\nDate: 2024-03-15",
        "# Use a queue\n\n## Status: Accepted\n\n## Date\n\n2024-03-15",
        "# Use a queue\n\n### 📌 1. Status\n\n**ACCEPTED**\n\nDate: 2024-03-15",
        "# Use a queue\n\n**Status**\nAccepted\n\n**Date** 2024-03-15",
        "# Use a queue\n\n_15 mars 2024_\n\n## Statut\n\n*Acceptée*",
        "# Use a queue\n\nDatum: 15.03.2024\n\n## Status\n\nAngenommen",
        "# Use a queue\n\n- Estado: Aceptada\n- Fecha: 15 de marzo de 2024",
        "# Use a queue\n\n- Situação: Aprovado\n- Data: 15 de março de 2024",
        "# 007 · Use a queue\n\nDate: 2024-03-15. Status: accepted.",
        "# ARCH-0007 Use a ~~bus~~ queue\n\n!!! info\n\n    Status: accepted\n\n    Date: 2024-03-15",
        "---\ntitle: use-a-queue\nstatus: accepted\ndate: 2024-03-15\n---\n# Use a queue",
        "# Title\n\nUse a queue\n\n# Status\n\nAccepted\n\n# Date\n\n2024-03-15",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_record_in_every_layout(head, newline):
    adr = parsed((head + REST).replace("\n", newline), "0007-x.md")
    record = adr.record
    assert (record.title, record.status, str(record.date), record.number) == (
        "Use a queue",
        "accepted",
        "2024-03-15",
        "0007",
    )
    assert record.summary == "We use a queue for orders."
    assert adr.markdown.strip() == REST.strip()


STATEMENTS = {
    "accepted": [
        "Accepted. We rejected the alternative, and deprecated nothing.",
        "Accepted\n\nRejected options are listed below.\n\nProposed by Ana.",
        "Accepted on 2024-01-05 by the architecture review board",
        "Accepted (2024-01-05)\n\nSupersedes [the rejected plan](0001-a.md)\n\nAmended by [2](0002-b.md)",
        "Accepted - replaces ADR-3",
        "Accepted, not yet implemented",
        "Accepted and implemented",
        "Accepted\n\nSuperseded: No",
        "Accepted 2024-03-15 (proposed 2024-01-01)",
        "Accepted. Review by 2025-01-01",
        "Accepted\n\nReview date: 2025-01-01",
        "Accepted\n\nDiscussion: https://a.example/1",
        "Accepted\n\nProposed by Ana on 2024-01-01",
        "Proposed in January 2024, accepted in March 2024",
        "Proposed by Ana\n\nAccepted by the board",
        "Accepted (supersedes ADR-3, now deprecated)",
        "Accepted March 2024",
        "Accepted 15/03/24",
        "Accepted & Implemented",
        "Accepted/Implemented",
        "Accepted retroactively",
        "Accepted (proposed during the 2026-10-12 session)",
        "Accepted (proposed by Ana)",
        "Accepted, legacy clients keep working",
        "Accepted, not superseded",
        "Decided: 2024-01-05",
        "Implementable",
        "!!! success\n\n    Accepted",
        "Accepted (pending implementation)",
        "Accepted\n\nNot superseded.",
        ":::tip\nAccepted\n:::",
        "### Accepted",
        "Accepted\n\nThe old API is deprecated, and replaced by this one.",
        "Accepted\n\nSuperseded by: N/A",
        "This decision was accepted.",
        "~~Proposed~~ Accepted",
        "Proposed → Accepted",
        "- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected",
        "☐ Proposed ☑ Accepted ☐ Rejected",
        "- 2023-01-01: Proposed\n- 2023-02-01: Accepted",
        "- Accepted 2023-02-01\n- Proposed 2023-01-01",
        "Proposed: 2023-01-01\nAccepted: 2023-02-01\nLast updated: 2024-01-01",
        "Proposed (2023-01-01), accepted (2023-02-01)",
        "| Date | Status | By |\n|---|---|---|\n| 2023-01-01 | Draft | Ana |\n| 2023-02-01 | Approved | Bo |",
        "<!-- proposed | accepted | rejected -->\nAccepted",
        "![status](https://example.org/badge/status-accepted-green)",
    ],
    "proposed": [
        "Draft",
        "Under review",
        "Proposed\n\n| Reviewer | Status |\n|---|---|\n| Ana | Pending |\n| Bo | Approved |",
        "Proposed\n\nApproved by: TBD",
        "Proposed\n\nAccepted once security agrees.",
        "Proposé",
        "Pending approval",
    ],
    "superseded": [
        "Superceded by [2](0002-b.md)",
        "Accepted\n\nSuperseded by [2](0002-b.md)",
        "Accepted, superseded by ADR-2",
        "Accepted (now superseded)",
        "Accepted. This ADR has been superseded by ADR-2.",
        "Superseded by ADR-2 (was accepted)",
        "Superseded by ADR-2\n\nAccepted",
        "~~Accepted~~ Superseded",
        "Ersetzt durch ADR-2",
        "Angenommen\n\nWurde durch [ADR-9](0009-x.md) ersetzt.",
        "Superseded by the handbook, approved on 2024-01-01",
        "Remplacée par l'ADR 2",
    ],
    "deprecated": [
        "Accepted 2020-01-01\nDeprecated 2021-01-01",
        "Accepted\n\nDeprecated in favour of the new API",
        "Obsoleta",
        "Deprecated on 2024-05-01 (accepted on 2023-01-01)",
        "Deprecated (accepted 2023-01-01)",
        "Accepted\n\nThis ADR is now obsolete.",
        "Accepted\n\nThis decision has since been deprecated.",
        "Accepted\n\nDeprecated: we use no queues",
        "Accepted\n\nMade obsolete by ADR-9",
        "Accepted\n\nOverridden by ADR-9",
        "Accepted, then rolled back",
        "Angenommen, widerrufen am 01.05.2024",
    ],
    "rejected": [
        "❌ Rejected",
        "Withdrawn",
        "Rejected (approved on 2023-01-01)",
        "Accepted in 2021, rejected in 2023",
        "Accepté puis annulé",
        "Rejected by the board",
        "Abgelehnt",
    ],
    None: [
        "Not accepted",
        "Not yet approved",
        "Unaccepted",
        "Nicht angenommen",
        "No aceptado",
        "Partly superseded",
        "Superseded in part by ADR-2",
        "Accepted, partially superseded by ADR-2",
        "Accepted\n\nPartly superseded by [2](0002-b.md)",
        "Accepted, but no longer valid",
        "Accepted in principle",
        "Accepted, pending a security review",
        "Accepted if the trial works",
        "Conditionally accepted",
        "Accepted?",
        "Accepted (or not)",
        "Accepted\n\nWithdrawn by the author",
        "Accepted\n\nUPDATE: Rejected by the board",
        "Accepted (expired)",
        "Accepted (proposed for maintainer sign-off)",
        "Accepted (proposed detail)",
        "Accepted (first stack; persistence superseded)",
        "Accepted, later dropped",
        "Implemented, then removed",
        "Accepted; needs team approval",
        "Acceptée, mais n'est plus en vigueur",
        "Angenommen\n\nGilt nicht mehr.",
        "Proposed\n\nImplemented in PR #12 on 2024-03-01",
        "Proposed\n\nApproved by Ana on 2024-03-01",
        "Proposed\n\n- [x] Approved by security\n- [ ] Approved by the CTO",
        "Approved: No",
        "Accepted: ❌",
        "Decided: rejected",
        "Decided - won't do",
        "Approved by: ______",
        "Accepted on merge",
        "Aprobado con condiciones",
        "Accepted until 2025",
        "To be accepted",
        "Final draft",
        "Active discussion",
        "~~Accepted~~",
        "On hold",
        "Accepted\n\nOn hold",
        "2023-01-01 Accepted\n\n2023-06-01 Frozen",
        "Deprecated\n\nAccepted",
        "Proposed | Accepted | Deprecated",
        "Accepted / Rejected",
        "[proposed | rejected | accepted | superseded by [ADR-0005](0005-example.md)]",
        "{accepted, rejected}",
        "Proposed, Accepted",
        "Accepted or rejected",
        "- Proposed\n- Rejected\n- Accepted",
        "- [ ] Proposed\n- [ ] Accepted",
        "What is the status, such as proposed, accepted, rejected?",
        "```\nAccepted\n```",
        "",
    ],
}


@pytest.mark.parametrize(
    ("statement", "status"), [(one, status) for status, all_ in STATEMENTS.items() for one in all_]
)
def test_a_status_statement(statement, status):
    assert parsed(f"# T\n\n## Status\n\n{statement}{REST}").record.status == status


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\n## Context\n\n```yaml\nstatus: accepted\n```",
        "# T\n\n    Status: accepted",
        "# T\n\n<!--\nStatus: accepted\n-->",
        "# T\n\n## Options\n\n### A\n\nStatus: accepted\n\n### Status\n\nAccepted",
        "# T\n\n| ADR | Status |\n|---|---|\n| One | Accepted |\n| Two | Rejected |",
        "---\nstatus: [proposed, accepted]\n---\n# T",
        "# T\n\n> **Warning:** This ADR is deprecated.\n\n## Status\n\nAccepted",
        "# [DEPRECATED] T\n\nStatus: accepted",
        "# [DRAFT] T\n\nStatus: accepted",
        "# ~~T~~\n\nStatus: accepted",
        "---\nstatus: accepted\ndraft: true\n---\n# T",
        "# T\n\n| Reviewer | Status |\n|---|---|\n| Bo | Approved |",
        "# T\n\nStatus: accepted\n\n## Changelog\n\n- 2024-06-01: Deprecated",
        "# T\n\n## Options\n\n## State\n\nActive",
        "# T\n\nStatus: accepted\n\n## Notes\n\n**Update:** This ADR is deprecated.",
        "# T\n\n> Historical note: this page is no longer the current source of truth.\n\nStatus: accepted",
        "# T\n\n**LEGACY DOCUMENT**\n\nStatus: accepted",
        "# T\n\n> Cette décision n'est plus en vigueur.\n\nStatut : acceptée",
        "# T\n\n> Diese Entscheidung gilt nicht mehr.\n\nStatus: angenommen",
        '# T\n\n!!! warning "Deprecated"\n\n    Do not follow it.\n\nStatus: accepted',
        "# T\n\n!!! warning\n\n    This ADR is deprecated.\n\nStatus: accepted",
        "# T\n\n:::danger[Deprecated]\nDo not follow it.\n:::\n\nStatus: accepted",
        "# T\n\n> This ADR records an approach that is no longer used.\n\nStatus: accepted",
        "# T\n\n> No longer valid: see the handbook.\n\nStatus: accepted",
        "# T - DEPRECATED\n\nStatus: accepted",
        "---\nstatus: accepted\ndeprecated: true\n---\n# T",
        "---\nstatus: accepted\n---\n# T\n\n> **DEPRECATED** Do not follow this.",
        "---\nstatus: accepted\n---\n# T\n\n> ⚠️ This decision no longer applies.",
        "---\nstatus: accepted\n---\n# T\n\n## DEPRECATED",
        "# T\n\nStatus: accepted\nValid until: 03/04/2026",
        "# T\n\n## Status\n\n<<<<<<< HEAD\nAccepted\n=======\nRejected\n>>>>>>> other",
    ],
)
def test_nothing_else_makes_it_bind(text):
    assert parsed(text + REST).record.status is None


@pytest.mark.parametrize(
    ("statement", "days"),
    [
        ("Accepted 2024-03-15 (updated 2025-01-01)", ("2024-03-15", "None", "None")),
        ("Accepted (expires 2025-03-15)", ("None", "None", "2025-03-15")),
        ("Accepted, effective 2027-03-15", ("None", "2027-03-15", "None")),
        ("Accepted until 2025-03-15", ("None", "None", "2025-03-15")),
        ("Accepted\n\nValid until: 2025-03-15", ("None", "None", "2025-03-15")),
        ("Accepted\n\n## Valid until\n\n2025-03-15", ("None", "None", "2025-03-15")),
    ],
)
def test_each_date_belongs_to_its_own_clause(statement, days):
    record = parsed(f"# T\n\n## Status\n\n{statement}").record
    assert (record.status, *map(str, (record.date, record.effective_from, record.effective_to))) == ("accepted", *days)


@pytest.mark.parametrize("title", ["State: use Redux", "RFC 7807 problem details", "3 tiers are enough"])
def test_a_title_that_only_looks_like_a_label_or_a_number(title):
    record = parsed(f"# {title}\n\n## Summary\n\n### Status\n\nAccepted").record
    assert (record.title, record.status) == (title, "accepted")


def test_a_status_section_keeps_only_what_the_header_lacks():
    assert parsed("# T\n\n## Status\n\nAccepted\n\nAmended by 9").markdown.split() == [
        "##",
        "Status",
        "Amended",
        "by",
        "9",
    ]
    assert parsed("# T\n\n## Status\n\nOn hold").markdown == ""


def test_an_unknown_status_is_kept_in_the_authors_words():
    assert parsed("# T\n\nStatus: *Partly* superseded").record.status_text == "Partly superseded"


@pytest.mark.parametrize("written", ["2020-01-45", "03/04/2020", "January 2026", "YYYY-MM-DD"])
def test_an_unclear_date_is_a_warning_and_stays_missing(written):
    adr = parsed(f"---\ndate: {written}\nstatus: accepted\n---\n# T", "2020-05-05-t.md")
    assert (adr.record.date, [(one.severity, one.line) for one in adr.problems]) == (None, [("warning", 2)])


def test_deciders_tags_and_other_rows_move_to_the_header():
    table = (
        "| Field | Value |\n|---|---|\n| Status | Draft |\n| Deciders | Ana, Bo |\n| Tags | db |\n"
        "| Ticket | [T-1](https://t.example/1) |"
    )
    adr = parsed(f"# T\n\n{table}{REST}")
    assert (adr.record.tags, adr.record.extra) == (
        ("db",),
        {"deciders": ("Ana", "Bo"), "Ticket": ("T-1 (https://t.example/1)",)},
    )
    assert "Ticket" not in adr.markdown


@pytest.mark.parametrize(
    "text", ["## Context\n\nWords.", "# {short title}\n\nWords.", "---\n# Only a comment\n---\nWords."]
)
def test_without_a_title_the_files_name_serves(text):
    assert parsed(text).record.title == "Use a queue"


@pytest.mark.parametrize(
    ("path", "number"),
    [
        ("001-a.md", "001"),
        ("ADR-10-a.md", "10"),
        ("adr_00012.md", "00012"),
        ("20200924-a.md", "20200924"),
        ("2023-05-23.a.md", "2023-05-23"),
        ("0004-a/README.md", "0004"),
        ("use-s3.md", ""),
    ],
)
def test_numbers(path, number):
    assert split_number(path)[0] == number


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "template.md",
        "0000-template.md",
        "adr-short-template.md",
        "templates/a.md",
        "xxxx-title.md",
        "_index.md",
    ],
)
def test_not_a_record(path):
    assert why_not_a_record(path)


@pytest.mark.parametrize("path", ["0012-prompt-template.md", "0003-index.md", "0004-queue/README.md"])
def test_a_record_despite_its_name(path):
    assert why_not_a_record(path) is None


@pytest.mark.parametrize(
    "text",
    [
        "> The old API no longer applies.",
        "> Historical note: we first tried a bus.",
        "## Options\n\n### A bus\n\nStatus: deprecated",
        "## Changelog\n\n- 2024-06-01: Deprecated the old flag",
        "## Notes\n\nThis decision is superseded if the vendor leaves.",
    ],
)
def test_what_is_said_of_other_things_unsettles_nothing(text):
    assert parsed(f"# T\n\nStatus: accepted\n\n{text}{REST}").record.status == "accepted"


def test_an_archive_folder_unsettles():
    assert parsed("# T\n\nStatus: accepted", "archive/0007-t.md").record.status is None


@pytest.mark.parametrize(
    ("head", "day"),
    [
        ("Status: accepted\nDecided: 2024-03-15", "2024-03-15"),
        ("Status: accepted\n\n- Start Date: 2024-03-15", "2024-03-15"),
        ("## Status\n\nAccepted 2024-03-15\n\nDeprecated 2025-01-01", "2024-03-15"),
        ("## Status\n\nDeprecated 2025-01-01", "None"),
    ],
)
def test_the_date_is_the_decisions(head, day):
    assert str(parsed(f"# T\n\n{head}").record.date) == day


@pytest.mark.parametrize(
    "body",
    [
        "Authors: Ana and Bo\n\nWe decided for a queue.",
        "## Context\n\nOrders come in bursts.\n\n## Recommendation\n\nWe decided for a queue.",
        "## Decision\n\nIn the context of orders,\n\nfacing bursts,\n\nwe decided for a queue,\n\nto stay up.",
    ],
)
def test_the_summary_is_the_decision(body):
    assert parsed(f"# T\n\n{body}").record.summary == "We decided for a queue."


def test_callouts_become_alerts_but_not_in_code():
    sample = "```\n!!! note\n    Kept\n:::tip\n:::\n```"
    text = f'# T\n\n## Decision\n\n!!! danger "Mind"\n\n    One\n\n:::note\nTwo\n:::\n{sample}'
    assert parsed(text).markdown == f"## Decision\n\n> [!CAUTION] Mind\n> \n> One\n\n> [!NOTE]\n> Two\n\n{sample}"
