import datetime as dt
import re
import tempfile
from contextlib import chdir
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from support.agent import Agent
from support.banks import Bank, id_of
from support.digests import digest_files
from support.pages import written_pages
from support.running import query_ids, run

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
        for_orders, kinds = set(in_force), {id_of("rule"): "PolicyRule"}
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
                paths="[src/**]" if number % 2 else None,
            )
            kinds[id_of(f"r{number}")] = kind
            if status == "accepted" and (first or day) <= day <= (last or day):
                in_force.add(id_of(f"r{number}"))
                for_orders.update([id_of(f"r{number}")] * (facets != {"service:billing"}))

        edition = bank.edition(day)
        texts = {name: data.decode() for name, data in digest_files(edition).items() if name.endswith(".txt")}
        digest = {name: re.findall(r"(?m)^Id: (.+)", text) for name, text in texts.items()}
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
        agent = Agent(day=day)
        assert set(agent.ids("applies", repo="acme/orders")) == for_orders

        def of_kinds(*wanted):
            return {one for one in for_orders if kinds[one] in wanted}

        own_list = re.findall(r"(?m)^- .*? acme/orders: .*?\((\w{10})\)", texts["digest/parts/repo-lists.txt"])
        assert set(own_list) == of_kinds("PolicyRule", "Exception")

        # An agent's files give an Exception only with its rule.
        relieving = of_kinds("Exception") if rule_status == "accepted" else set()
        run("connect", "--rules", "--write", "--repo", "acme/orders", "--as-of", day)
        assert ids_in("AGENTS.md") == for_orders - of_kinds("Exception") | relieving
        with_paths = {id_of(f"r{number}") for number in range(1, len(drawn), 2)} & for_orders - of_kinds("Exception")
        assert ids_in(".claude/rules/*") == ids_in(".cursor/rules/*") == ids_in(".github/instructions/*") == with_paths

        reply = agent.call("applies", repo="acme/orders", task="rule what", paths=["src/a.py"])
        named = {one["id"] for one in reply["records"] + reply["other_rules"]}
        assert of_kinds("PolicyRule") <= named <= for_orders and len(named) + reply["others"] == len(for_orders)


def ids_in(pattern):
    return {one for file in Path().glob(pattern) for one in re.findall(r"`(r\w+__)`", file.read_text(encoding="utf-8"))}
