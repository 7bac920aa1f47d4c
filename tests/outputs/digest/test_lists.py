"""The repos' lists, the Exceptions register, and what a successor says it replaced."""

import datetime as dt
import re
from dataclasses import replace

import pytest

from bankbook.model.catalog import Catalog
from bankbook.model.edition import Edition, Site
from bankbook.model.record import CONSTRAINED_BY, Record, RecordType, Relation, Status
from bankbook.model.scope import binding
from bankbook.model.source import Source
from bankbook.outputs.digest.entries import DigestEntry
from bankbook.outputs.digest.packing import fragment_of, joined
from bankbook.outputs.digest.parts import entry_parts, format_entry, list_parts
from bankbook.outputs.digest.whole import outline
from bankbook.text.words import path_under
from support.banks import DAY, configure, every_standing, id_of
from support.digests import digest_files
from support.running import build

JANUARY = dt.date(2027, 1, 20)
REPOS = {f"acme/r{n}": (f"service:s{n}", f"team:t{n // 5}", f"domain:d{n % 10}", f"cloud:c{n % 3}") for n in range(500)}


def rule(name, *facets, **fields):
    record = Record(id_of(name), RecordType.POLICY_RULE, f"Title of {name}", Status.ACCEPTED, "acme", "")
    return replace(record, applies_to=facets, **fields)


def exception(name, to, *facets, **fields):
    return rule(name, *facets, type=RecordType.EXCEPTION, related=(Relation(CONSTRAINED_BY, id_of(to)),), **fields)


def edition_of(records, repos):
    catalog = Catalog(records, [Source("acme", "bank", consumers=repos)])
    return Edition(catalog, dict.fromkeys(catalog.by_id, ()), DAY, Site("Acme"))


def blocks_of(edition):
    entries = [one for one in outline(edition) if isinstance(one, DigestEntry)]
    pieces = {one.record.id: format_entry(one, edition)[1] for one in entries}
    parts = (*list_parts(edition), *entry_parts(edition, pieces))
    return {part.name: [fragment_of(part.heading), *part.content] for part in parts}


def texts_of(edition):
    return {name: joined(blocks).text + "\n" for name, blocks in blocks_of(edition).items()}


def passages(texts, heading):
    every = (passage for text in texts.values() for passage in text.split("─" * 20 + "\n"))
    return [passage for passage in every if passage.startswith(f"{heading}\n")]


def lines_in(*passages):
    return [line for passage in passages for line in re.findall(r"(?m)^- (.+)", passage)]


def ids_in(*passages):
    return [re.search(r"\((\w{10})[,)]", line)[1] for line in lines_in(*passages)]


def test_a_small_organisations_list_names_every_rule_with_the_repos_own_first():
    records = [*(rule(f"org{n:02}") for n in range(25)), rule("zown", "service:s0")]
    texts = texts_of(edition_of(records, {"acme/r0": ("service:s0",)}))
    assert ids_in(*passages(texts, "What binds the repo acme/r0")) == [one.id for one in (records[-1], *records[:-1])]
    assert "shared-lists" not in texts


def test_one_passage_says_what_binds_a_repo(bank):
    every_standing(bank).add("web", "PolicyRule", applies_to="[team:web]")
    bank.exception("astray", "web", applies_to="[service:orders]")
    bank.exception("later", "rule", applies_to="[service:orders]", effective_from="2027-01-01")
    (passage,) = passages(texts_of(bank.edition()), "What binds the repo acme/orders")
    assert f"Facets: service:orders, domain:commerce\nLink: {path_under('repos', 'acme/orders')}\n" in passage
    nothing = "no last day; relieves it of nothing, because its PolicyRule does not bind this repo"
    assert lines_in(passage) == [
        "Exception for acme/orders: Orders may use Redis (mine______); last day 2026-12-31; "
        "relief, on its own terms, from Postgres only (rule______)",
        "PolicyRule that binds acme/orders: Postgres only (rule______); no last day; "
        "relief by Exception mine______ with last day 2026-12-31; applies to org-wide",
        f"Exception for acme/orders: astray (astray____); {nothing}",
        f"Exception for acme/orders: Weekly uploads (idle______); {nothing}",
    ]


def test_the_register_has_a_passage_for_each_month_and_only_what_is_in_force():
    people = {"owners": ("team:a",), "extra": {"approved_by": ("Ana",)}}
    records = [
        rule("rule", aliases=("POL-7",)),
        rule("dead", status=Status.DEPRECATED),
        exception("a", "rule", "team:a", effective_to=JANUARY, aliases=("EX-1", "RISK-4"), **people),
        exception("b", "dead", effective_to=JANUARY.replace(day=5)),
        exception("endless", "rule"),
        exception("sooner", "rule", effective_to=DAY),
        exception("ended", "rule", effective_to=DAY.replace(day=1)),
        exception("upcoming", "rule", effective_from=JANUARY, effective_to=JANUARY),
    ]
    texts = texts_of(edition_of(records, {}))
    assert ids_in(texts["exceptions-register"]) == [id_of(name) for name in ("sooner", "b", "a", "endless")]
    assert lines_in(*passages(texts, "Exceptions that end in January 2027")) == [
        "Exception with last day 2027-01-05: Title of b (b_________); applies to org-wide; "
        "relieves nothing, because its PolicyRule is not in force; owners: none named; approved by: none named",
        "Exception with last day 2027-01-20: Title of a (a_________, EX-1, RISK-4); applies to team:a; "
        "relief, on its own terms, from Title of rule (rule______, POL-7); owners: team:a; approved by: Ana",
    ]
    assert ids_in(*passages(texts, "Exceptions with no last day")) == [id_of("endless")]


def test_the_lists_keep_back_what_is_withheld(bank):
    bank.add("rule", "PolicyRule", title="Merger rule")
    bank.exception("relief", "rule", title="Merger relief", owners="[team:merger]", approved_by="Merger board")
    bank.add("old", title="Merger plan", status="superseded", superseded_by=id_of("new"))
    bank.add("new", supersedes=f"[{id_of('old')}]")
    configure(withhold=[id_of(name) for name in ("rule", "relief", "old")])
    texts = texts_of(bank.edition())
    assert "merger" not in (texts["repo-lists"] + texts["exceptions-register"]).lower()
    assert "Merger" not in texts["org-wide"]
    assert "owners: withheld; approved by: withheld" in texts["exceptions-register"]
    assert "no longer binds: a withheld Record (old_______)" in texts["org-wide"]


def test_a_withheld_title_that_a_lists_line_spells_by_chance_is_no_leak(bank):
    bank.add("rule", "PolicyRule", title="Retention of logs")
    bank.add("hidden", title="Orders retention")
    configure(withhold=[id_of("hidden")])
    assert "acme/orders: Retention" in (build() / "digest/parts/repo-lists.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "said"),
    [
        ({"aliases": ("POL-1",)}, ["Title of old (old_______, POL-1)"]),
        ({"aliases": ("pol 2",), "title": "Title of new"}, ["an earlier Record of the same title (old_______)"]),
        ({"status": None}, []),  # replaced only in part
        ({"status": Status.ACCEPTED}, []),
    ],
)
def test_a_successor_names_what_no_longer_binds_but_only_in_the_parts(old, said):
    records = [
        replace(rule("old", status=Status.SUPERSEDED, superseded_by=id_of("new")), **old),
        rule("new", supersedes=(id_of("old"),), aliases=("POL-2",)),
    ]
    files = digest_files(edition_of(records, {}))
    part = files["digest/parts/org-wide.txt"].decode()
    assert re.findall("(?m)^Replaces a Record that no longer binds: (.+)", part) == said
    assert b"Replaces" not in files["digest/digest.txt"]


@pytest.fixture(scope="module")
def large():
    """An organisation of 500 repos: its Records by id, and its parts."""
    records = [
        *(rule(f"org{n}") for n in range(400)),
        *(rule(f"dom{n}", f"domain:d{n % 10}") for n in range(50)),
        *(rule(f"team{n}", f"team:t{n}") for n in range(50)),
        rule("many", *(f"service:s{n}" for n in range(40))),
        *(exception(f"ex{n}", f"org{n}", f"service:s{n}", effective_to=JANUARY + dt.timedelta(n)) for n in range(200)),
        *(exception(f"crowd{n}", "org9", "domain:d9") for n in range(6)),
        exception("domain", "org0", "domain:d0"),
        exception("clouds", "org2", "cloud:c0"),
        exception("everyone", "org0"),
    ]
    return {one.id: one for one in records}, blocks_of(edition_of(records, REPOS))


def test_a_large_organisations_lists_hold_all_that_binds_a_repo_and_nothing_else(large):
    texts = {name: joined(blocks).text + "\n" for name, blocks in large[1].items() if "-lists" in name}
    catalog = edition_of(large[0].values(), REPOS).catalog
    shared = {label: ids_in(*passages(texts, heading)) for heading, label in shared_headings(texts)}
    for repo in ("acme/r0", "acme/r9", "acme/r499"):
        (own,) = passages(texts, f"What binds the repo {repo}")
        assert f"{repo} is bound by every org-wide PolicyRule" in own
        assert ("Exceptions for more than 8." in own) == ("domain:d9" in REPOS[repo])
        more = [
            one for label, ids in shared.items() if {*label.split(", ")} & {"org-wide", *REPOS[repo]} for one in ids
        ]
        assert {*ids_in(own), *more} == {one.id for one in binding(catalog, set(REPOS[repo]), DAY)}
    own = passages(texts, "What binds the repo acme/r0")
    assert ids_in(*own) == [id_of(name) for name in ("domain", "ex0", "team0")]
    assert [line.partition("from ")[2] for line in lines_in(*own)[:2]] == [
        "PolicyRule org0______",
        "Title of org0 (org0______)",
    ]
    org_wide = passages(texts, "Shared list: PolicyRules and Exceptions for org-wide")
    assert len(org_wide) > 10
    assert all(len(passage) <= 2_500 and "only some of the list" in passage for passage in org_wide)


def shared_headings(texts):
    return set(re.findall(r"(?m)^(Shared list: .+? for (.+))", "".join(texts.values())))


@pytest.mark.parametrize(
    ("edited", "repos", "most"),
    [
        (rule("org0", title="A new title"), {}, 9),  # it has three Exceptions, whose entries name it
        (rule("org7", status=Status.DEPRECATED), {}, 6),
        (rule("added"), {}, 4),
        (rule("added", "cloud:c1"), {}, 4),
        (rule("team3", "team:t3", title="A new title"), {}, 6),
        (replace(rule("many", *(f"service:s{n}" for n in range(40))), title="A new title"), {}, 5),
        (exception("added", "org1", "service:s400", effective_to=JANUARY), {}, 6),
        (exception("added", "org1", "domain:d1"), {}, 10),
        (exception("added", "org1", "cloud:c1"), {}, 5),
        (rule("org300"), {"acme/new": ("service:new", "domain:d1")}, 4),
    ],
    ids=["retitle", "end", "add", "add for a third", "team", "many facets", "relief", "for 50", "for 167", "repo"],
)
def test_an_edit_changes_few_parts_with_500_repos(large, edited, repos, most):
    records, before = large
    after = blocks_of(edition_of((records | {edited.id: edited}).values(), REPOS | repos))
    assert 0 < sum(before.get(name) != after.get(name) for name in before.keys() | after.keys()) <= most


def test_no_input_makes_a_part_too_long():
    long = "😀" * 3_000
    facets = tuple(f"team:{n}{long}" for n in range(9))
    fields = {"title": long, "aliases": (long,) * 4, "owners": (long,), "extra": {"approved_by": (long,)}}
    records = [
        rule("rule", *facets, source=long, **fields),
        *(
            rule(f"old{n}", status=Status.SUPERSEDED, superseded_by=id_of("rule"), title=f"{n}{long}")
            for n in range(12)
        ),
        *(exception(f"e{n}", "rule", *facets[:2], effective_to=JANUARY, **fields) for n in range(40)),
    ]
    texts = texts_of(edition_of(records, {f"acme/{long}{n}": facets for n in range(2)}))
    assert max(len(text.encode("utf-16-le")) // 2 for text in texts.values()) <= 36_000
    assert len(set(ids_in(*passages(texts, "Exceptions that end in January 2027")))) == 40
