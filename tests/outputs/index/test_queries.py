import pytest

from support.banks import IN_FORCE, Bank, every_standing, id_of
from support.running import build, query_ids, run, run_json


@pytest.fixture
def full(bank):
    return every_standing(bank)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("--type Exception --type policy-rule", "rule theirs mine idle"),
        ("--facet service:orders", "rule mine"),
        ("--facet service:orders --facet team:web", "rule mine words"),
        ("--repo acme/orders", "rule mine idle newest words"),
        ("--repo git@github.com:ACME/orders.git --type Exception", "mine idle"),
        ("--repo acme/orders --facet team:web", "rule words"),
        ("--repo acme/unlisted", "rule"),
        ("--status superseded", "older oldest"),
        ("--status accepted --type Exception --facet service:orders", "mine ended"),
        ("status=proposed", "idea"),
        ("tags=queue", "newest"),
        ("tag=QUEUE --all --limit 2", "newest older"),
        ("owners=team:data owners=team:none", "rule"),
        ("owners=team:data tags=queue", ""),
        ("--text redis", "mine"),
        ("--text ftp", ""),
        ("--text ftp --all", "deadrule"),
    ],
)
def test_filters(full, arguments, names):
    assert query_ids(*arguments.split()) == list(map(id_of, names.split()))


def test_a_site_answers_as_its_sources_do_on_any_day(full):
    site = build()
    assert query_ids() == IN_FORCE
    for arguments in (["--all"], ["--all", "--text", "orders"], ["--as-of", "2027-01-01"]):
        assert run_json("query", "--site", site, *arguments) == run_json("query", *arguments)
    assert id_of("mine") not in query_ids("--site", site, "--as-of", "2027-01-01")


def test_a_header(full):
    (header,) = run_json("query", f"id={id_of('idle')}")
    assert (
        header.items()
        >= {
            "type": "Exception",
            "status": "accepted",
            "standing": "in_force",
            "date": "2026-12-01",
            "effective_to": None,
            "applies_to": ["domain:commerce"],
            "superseded_by": None,
            "source": "acme",
            "path": "_memory/exceptions/idle.md",
            "url": "records/idle______/",
            "policy_rules": [{"id": id_of("deadrule"), "standing": "retired"}],
            "relieves_nothing": True,
        }.items()
    )


def test_other_keys_can_be_filtered(bank):
    bank.add("a", deciders="[ana, bo]")
    bank.add("b")
    assert query_ids("deciders=bo") == [id_of("a")]
    assert "Did you mean deciders" in run("query", "decider=bo").stderr


def test_a_bank_may_narrow_query_but_not_what_binds():
    every_standing(Bank(".", config="query: {org_wide: exclude}"))
    assert query_ids("--facet", "service:orders") == [id_of("mine")]
    assert "Postgres only\nId" in run("digest", "--facet", "service:orders").stdout


def test_notes_go_to_stderr_and_a_pipe_gets_plain_lines(full):
    result = run("query", "--facet", "service:order", "--as-of", "2020-01-01", "--type", "PolicyRule")
    assert result.stdout == "rule______\tPolicyRule\tin_force\tPostgres only\torg-wide\n"
    assert "Did you mean service:orders" in result.stderr
    assert "not history" in result.stderr


@pytest.mark.parametrize("arguments", ["--type Rule", "--status live", "words", "--as-of 03/04/2026", "--limit -1"])
def test_wrong_usage(full, arguments):
    assert run("query", *arguments.split(), code=2).stdout == ""


def test_show(full):
    full.add("dash", id="-a_b-cdefh")
    assert run("show", "-a_b-cdefh", "--as-of", "2026-12-25").stdout.startswith("dash\nId: -a_b-cdefh")
    first = run("show", id_of("oldest")).stdout.splitlines()[0]
    assert first.startswith("NOT IN FORCE")
    assert id_of("older") in first and id_of("newest") in first
    assert id_of("newest") in run("show", "newets____", code=1).stderr
