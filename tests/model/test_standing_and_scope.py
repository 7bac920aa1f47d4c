import datetime as dt
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bankbook.model.catalog import Catalog
from bankbook.model.record import CONSTRAINED_BY, Record, RecordType, Relation, Status, derive_id
from bankbook.model.scope import binding, relief, relieves_nothing
from bankbook.model.standing import Standing, in_force, standing, turning_days

days = st.dates(dt.date(2026, 1, 1), dt.date(2026, 1, 20))
facets = st.frozensets(st.sampled_from(["a:1", "a:2", "b:1"]))
records = st.builds(
    Record,
    id=st.uuids().map(str),
    type=st.sampled_from(RecordType),
    title=st.just("Title"),
    status=st.just(Status.ACCEPTED) | st.sampled_from([None, *Status]),
    source=st.just("s"),
    path=st.just("p"),
    effective_from=st.none() | days,
    effective_to=st.none() | days,
    applies_to=facets.map(sorted).map(tuple),
)


@given(records, days)
def test_in_force_means_accepted_and_inside_both_dates(record, day):
    inside = (record.effective_from or day) <= day <= (record.effective_to or day)
    assert in_force(record, day) == (record.status == "accepted" and inside)


@given(records, days)
def test_status_outranks_dates(record, day):
    expected = {
        None: "unknown",
        "proposed": "proposed",
        "superseded": "retired",
        "deprecated": "retired",
        "rejected": "retired",
    }
    if record.status in expected:
        assert standing(record, day) == expected[record.status]
    else:
        assert standing(record, day) in (Standing.IN_FORCE, Standing.UPCOMING, Standing.EXPIRED)


@given(records, days)
def test_standing_changes_only_on_a_turning_day(record, day):
    after = day + dt.timedelta(days=1)
    assert standing(record, day) == standing(record, after) or after in turning_days([record], day)


@given(st.lists(records, max_size=8), facets, facets, days)
def test_what_binds_two_sets_of_facets_is_what_binds_either(some, first, second, day):
    def ids(chosen):
        return {record.id for record in binding(Catalog(some), chosen, day)}

    assert ids(first | second) == ids(first) | ids(second)
    assert ids(set()) == {one.id for one in some if in_force(one, day) and not one.applies_to}
    assert ids({"a:1"}) - ids(set()) == {one.id for one in some if in_force(one, day) and "a:1" in one.applies_to}


@given(records, records, facets, days)
def test_an_exception_relieves_only_its_own_facets_while_its_rule_is_in_force(rule, exception, reader, day):
    rule = replace(rule, type=RecordType.POLICY_RULE)
    exception = replace(exception, type=RecordType.EXCEPTION, related=(Relation(CONSTRAINED_BY, rule.id),))
    catalog = Catalog([rule, exception])
    is_for_reader = not exception.applies_to or bool(reader & set(exception.applies_to))
    is_live = in_force(rule, day) and in_force(exception, day)
    found = relief(catalog, rule, reader, day)
    assert (bool(found.yours), bool(found.others)) == (is_live and is_for_reader, is_live and not is_for_reader)
    assert relieves_nothing(catalog, exception, day) == (not in_force(rule, day))


def test_the_last_day_there_is_has_no_day_after():
    record = Record("a", RecordType.DECISION, "t", Status.ACCEPTED, "s", "p", effective_to=dt.date.max)
    assert turning_days([record], dt.date(2026, 1, 1)) == []


def test_derived_ids_never_change():
    assert derive_id("acme", "_memory/decisions/a.md") == "7t6WwuArHY"
