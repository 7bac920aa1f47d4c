import datetime as dt
import re
import tempfile
from contextlib import chdir

from hypothesis import given, settings
from hypothesis import strategies as st

from bankbook.outputs.digest.files import digest_files
from support.agent import Agent
from support.banks import Bank, id_of
from support.pages import written_pages
from support.running import query_ids

days = st.dates(dt.date(2026, 1, 1), dt.date(2026, 1, 8))
headers = st.tuples(
    st.sampled_from(["PolicyRule", "Exception", "Decision", "Context"]),
    st.sampled_from(["accepted", "accepted", "accepted", "proposed", "deprecated", "rejected"]),
    st.lists(days, min_size=2, max_size=2).map(sorted),
    st.tuples(st.booleans(), st.booleans()),
    st.sets(st.sampled_from(["service:orders", "service:billing", "domain:commerce"]), max_size=2),
)


@settings(max_examples=20)
@given(st.lists(headers, min_size=3, max_size=10), st.sampled_from(["accepted", "deprecated"]), days)
def test_every_output_names_the_same_records_as_in_force(drawn, rule_status, day):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        bank = Bank(".")
        bank.add("rule", "PolicyRule", status=rule_status)
        in_force = {id_of("rule")} if rule_status == "accepted" else set()
        for_orders = set(in_force)
        for number, (kind, status, period, has_dates, facets) in enumerate(drawn):
            first, last = (date if has else None for date, has in zip(period, has_dates, strict=True))
            scope = f"[{', '.join(sorted(facets))}]"
            link = f"[constrained_by::{id_of('rule')}]"
            bank.add(
                f"r{number}",
                kind,
                status=status,
                effective_from=first,
                effective_to=last,
                applies_to=scope,
                related=link,
            )
            if status == "accepted" and (first or day) <= day <= (last or day):
                in_force.add(id_of(f"r{number}"))
                for_orders.update([id_of(f"r{number}")] * (facets != {"service:billing"}))

        edition = bank.edition(day)
        digest = {
            name: re.findall(r"(?m)^Id: (.+)", data.decode())
            for name, data in digest_files(edition).items()
            if name.endswith(".txt")
        }
        pages = written_pages(edition)
        badged = {
            path[8:-1]
            for path, page in pages.items()
            if path.startswith("records/") and page.find_class("bb-eyebrow")[0].find_class("bb-pill--in_force")
        }
        listed = {
            href.split("/")[-2] for href in pages["repos/acme_orders/"].xpath("//*[@class='bb-row__title']/a/@href")
        }

        assert set(digest.pop("digest/digest.txt")) == {one for ids in digest.values() for one in ids} == in_force
        assert badged == set(query_ids("--as-of", day)) == in_force
        assert listed == set(query_ids("--as-of", day, "--repo", "acme/orders")) == for_orders
        assert set(Agent(day=day).ids("applies", repo="acme/orders")) == for_orders
