"""An Exception to some Clauses: written, accepted, outrun by its rule, withheld and looked back on."""

import datetime as dt
import json
from pathlib import Path

import pytest

from bankbook.corpus.history.publishing import with_the_past
from bankbook.corpus.rendering import render_all
from bankbook.model.record import NamedClause
from bankbook.model.scope import clause_ids, extent_of, relieves_nothing
from bankbook.outputs.index.format_1 import upgraded, upgraded_file
from bankbook.outputs.index.headers import record_from
from bankbook.outputs.index.history_files import history_files
from bankbook.outputs.notices.due import due_by_owner
from bankbook.outputs.notices.feeds import readers_feeds
from bankbook.settings.project import find_project
from bankbook.system.workers import Workers
from support.banks import DAY, Bank, configure, id_of
from support.history import at, commit_on
from support.running import run

RULE = "## Storage\n\n4.1 Keys are kept in a vault.\n\n## Rotation\n\n4.2 Keys are rotated every 90 days.\n"
ROTATED = "Clause 4.2 “Keys are rotated every 90 days.”"
TERMS = {"applies_to": "[service:orders]", "effective_to": "2027-06-30", "owners": "[team:orders]"}
NEW = ("new", "Exception", "Slow", "--rule", id_of("rule"), "--facet", "service:orders", "--until", "2027-06-30")


def limited(bank, clauses, rule=RULE, **keys):
    bank.add("rule", "PolicyRule", rule)
    bank.exception("slow", "rule", clauses=clauses, **TERMS | keys)


def reword(bank):
    bank.add("rule", "PolicyRule", RULE.replace("90", "30"))


def with_history(bank):
    corpus, workers = bank.load(), Workers()
    edition = bank.edition()
    return with_the_past(edition, find_project(), corpus, render_all(edition.bodies, workers), workers).edition


def doctors(rule):
    found = run("doctor", "--format", "json").stdout
    return found.count(f'"{rule}"')


@pytest.mark.parametrize(
    "keys",
    [
        {"clauses": ""},
        {"clauses": "#4.2"},
        {"clauses": '[""]'},
        {"clauses": "[4.20]"},
        {"clauses": "{Rotation: 4.2}"},
        {"clauses": '["<private>4.2</private>"]'},
        {"clause": "9"},
        {"Cluases": "9"},
        {"waived_clauses": "9"},
        {"sections": "[9]"},
        {"requirement": "9"},
    ],
)
def test_a_key_that_is_there_never_gives_the_whole_rule(bank, keys):
    limited(bank, **{"clauses": None} | keys)
    catalog = bank.load().catalog
    assert relieves_nothing(catalog, catalog.by_id[id_of("slow")], DAY)


def test_a_registers_word_is_read_as_the_key_and_stops_no_build(bank):
    limited(bank, None, section='"4.2"', requirements="")
    assert extent_of(bank.record("slow")) == ROTATED
    assert "slow.md" in run("validate", "--strict").output


def test_other_uses_of_the_key_are_no_limit(bank):
    limited(bank, "[]", cause="Vendor", iso_clauses="A.5.1", business_requirement="Speed")
    bank.add("iso", "PolicyRule", clauses="ISO 4.2")
    assert bank.record("slow").clauses == bank.record("iso").clauses == ()
    assert bank.record("iso").extra == {"clauses": ("ISO 4.2",)}


def test_new_writes_an_id_or_a_heading_that_accept_takes(bank):
    bank.add("rule", "PolicyRule", RULE)
    made = run(*NEW, "--clause", "every 90 days", "--clause", "storage")
    text = Path(made.stdout.strip()).read_text("utf-8")
    [record] = bank.load().catalog.exceptions_to(id_of("rule"))
    assert f'clauses: [{record.clauses[0].ids[0]}, "§ Storage"]' in text
    assert ROTATED in text
    assert f"only for {ROTATED}; the section “Storage”" in run("accept", record.id).output
    successor = run(*NEW, "--supersedes", record.id).stdout.strip()
    assert f'clauses: [{record.clauses[0].ids[0]}, "§ Storage"]' in Path(successor).read_text("utf-8")


@pytest.mark.parametrize(("name", "fits"), [("keys are", "fits 2 Clauses"), ("every 30 days", "fits no Clause")])
def test_new_and_accept_refuse_a_name_and_list_the_nearest(bank, name, fits):
    limited(bank, name, status="proposed")
    for command in ((*NEW, "--clause", name), ("accept", id_of("slow"))):
        said = run(*command, code=1).stderr
        assert fits in said
        assert ROTATED in said
    assert [one.status for one in bank.load().catalog.exceptions_to(id_of("rule"))] == ["proposed"]


def test_a_rewording_ends_the_relief_and_tells_the_owner_but_stops_no_build(bank):
    limited(bank, "every 90 days")
    commit_on("2026-12-01")
    reword(bank)
    assert "slow.md:9" in run("validate", "--strict").output
    assert [one["change"] for one in run_diff()] == ["loses_rule", "reworded"]
    assert doctors("exception-clause") == 1
    edition = bank.edition()
    [due] = due_by_owner(edition)["team:orders"]
    feed = readers_feeds(edition)["owners/team_orders/feed.xml"].decode()
    assert "it relieves nothing" in due.message
    assert "It relieves nothing, since its rule has no Clause" in feed
    assert "90 days" not in f"{edition.catalog.records} {due} {feed}"


def run_diff():
    return json.loads(run("diff", "HEAD", "--format", "json").stdout)["changes"]


@pytest.mark.parametrize("name", ['"4.2"', "Rotation"])
def test_doctor_says_when_the_words_under_a_name_change_until_it_is_confirmed(bank, name):
    limited(bank, name)
    commit_on("2026-12-01")
    bank.add("rule", "PolicyRule", RULE.replace("vault", "safe").replace("90 days", "**90**\ndays"))
    assert doctors("exception-clause-changed") == 0
    reword(bank)
    assert [one["change"] for one in run_diff()] == ["changes_relief", "reworded"]
    assert doctors("exception-clause-changed") == 1
    commit_on("2026-12-02")
    limited(bank, name, RULE.replace("90", "30"), title="Retitled", effective_to="2027-09-30")
    commit_on("2026-12-03")
    assert doctors("exception-clause-changed") == 1
    run("confirm", id_of("slow"))
    assert doctors("exception-clause-changed") == 0


def test_a_past_day_has_that_days_words():
    bank = Bank(".")
    configure(history=True)
    limited(bank, "every 90 days")
    commit_on("2026-12-01")
    reword(bank)
    commit_on("2026-12-10")
    [then], [later] = (at(day, "--type", "Exception", "--all") for day in ("2026-12-09", "2026-12-10"))
    assert (then["clauses_named"][0]["words"], later["relieves_nothing"]) == (ROTATED, True)
    run("audit", "--facet", "service:orders", "--at", "2026-12-09", "--out", "audit.txt")
    assert "2026-12-10: What it covers changed" in Path("audit.txt").read_text("utf-8")
    stays = with_history(bank).history.stays(id_of("slow"))
    assert [(one.last, bool(clause_ids(one.revision.record))) for one in stays] == [
        (dt.date(2026, 12, 9), True),
        (dt.date.max, False),
    ]


@pytest.mark.parametrize("withheld", ["rule", "slow"])
def test_what_is_withheld_stays_limited_without_its_name_id_or_words(withheld):
    bank = Bank(".")
    configure(history=True, withhold=[id_of(withheld)])
    limited(bank, "[every 90 days, Zebras]")
    commit_on("2026-12-01")
    [clause_id] = clause_ids(bank.record("slow"))
    edition = with_history(bank)
    for catalog in (edition.catalog, edition.history.on(DAY)[0]):
        record = catalog.by_id[id_of("slow")]
        assert (extent_of(record), relieves_nothing(catalog, record, DAY)) == ("a part that is withheld", False)
    published = f"{edition.catalog.records} {history_files(edition.history)['past/history.json']}"
    assert [words for words in ("90 days", "Zebras", clause_id) if words in published] == []


def test_a_link_to_a_withheld_record_may_be_quoted_but_is_not_given():
    bank = Bank(".")
    configure(withhold=[id_of("plan")])
    bank.add("plan", "Context")
    limited(bank, "follow Project Zebra", "Teams follow [Project Zebra](../context/plan.md).")
    edition = bank.edition()
    record = edition.catalog.by_id[id_of("slow")]
    assert extent_of(record) == "the Clause “Teams follow a withheld Record.”"
    assert clause_ids(record) == [edition.clauses[id_of("rule")][0].id]


def test_an_old_history_with_the_key_is_not_widened():
    stored = {"revisions": {"a": [{"record": {"type": "Exception", "extra": {"clauses": ["4.2"]}}}]}}
    assert upgraded_file("past/history.json", stored)["revisions"]["a"][0]["record"]["clauses"] == [{"name": ""}]


def test_an_old_site_with_the_key_is_not_widened():
    manifest = json.loads((Path(__file__).parents[1] / "data/released-0.2/site/api/index.json").read_bytes())
    header = next(one for one in manifest["records"] if one["type"] == "Exception")
    header["extra"]["clauses"] = ["4.2"]
    [record] = (record_from(one) for one in upgraded(manifest)["records"] if one["id"] == header["id"])
    assert record.clauses == (NamedClause(""),)
