"""A service is bound through its System, its team and its repo, and every way of asking says the same."""

from contextlib import chdir

import pytest
from playwright.sync_api import expect

from support.backstage import component, entity
from support.banks import Bank, configure, write
from support.browsing import TITLES
from support.history import commit_on
from support.running import build, query_ids, run, run_json

RULES = {
    "all": "[]",
    "shop": "[system:shop]",
    "retail": "[domain:retail]",
    "web": "[team:web]",
    "ledger": "[system:ledger]",
    "commerce": "[domain:commerce]",
}
REGISTER = """Ref,Title,Policy,Applies to,Status,Expiry date
EX-1,cartrow,POL-all,acme/cart,Approved,2099-01-01
EX-2,monorow,POL-all,acme/mono,Approved,2099-01-01
EX-3,booksrow,POL-all,service:books,Approved,2099-01-01
EX-4,eastrow,POL-all,acme/east,Approved,2099-01-01
EX-5,ordersrow,POL-all,acme/orders,Approved,2099-01-01
"""
PARTIAL = "This list may be partial."
# What binds each, whether that is known to be all, and its repos.
SCOPES = {
    "service:cart": ("all shop retail web cartrow", True, "acme/cart"),
    "service:till": ("all shop retail web monorow", True, "acme/mono"),  # it shares its repo with books
    "service:books": ("all ledger monorow booksrow", True, "acme/mono"),
    "service:tax": ("all ledger", False, "acme/east acme/west"),  # only one of its repos is relieved
    "service:orders": ("all ordersrow", False, "acme/orders"),  # no catalogue has it
    "system:shop": ("all shop retail", False, "acme/cart acme/mono"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("services")):
        bank = Bank("bank")
        settings = bank.root / "memory-bank.yaml"
        settings.write_text(settings.read_text().replace("facet_prefixes: [", "facet_prefixes: [system, "))
        for name, scope in RULES.items():
            bank.add(name, "PolicyRule", "Do it.", applies_to=scope, aliases=f"[POL-{name}]")
        entities = [
            entity("System", "shop", domain="retail"),
            component("cart", "acme/cart", system="shop"),
            component("till", "acme/mono", system="shop"),
            component("books", "acme/mono", system="ledger", owner="finance"),
            component("tax", "acme/east", system="ledger", owner="finance"),
            component("tax", "acme/west", system="ledger", owner="finance"),
        ]
        write("catalog-info.yaml", "".join(entities))
        write("waivers.csv", REGISTER)
        configure(sources=["bank", "waivers.csv"], backstage=["catalog-info.yaml"])
        return build()


def test_a_scopes_page_has_all_that_binds_it_or_says_that_it_may_not(site, host, visit):
    address = host(site)
    page = visit(address)
    built = visit(address, java_script_enabled=False)
    for facet, (binding, is_whole, repos) in SCOPES.items():
        path = f"facets/{facet.replace(':', '_')}/"
        # As it was built, as a script draws it, and in the picker.
        for reader, asked in ((built, path), (page, f"{path}?duties=1"), (page, f"applies/?facet={facet}")):
            reader.goto(f"{address}/{asked}")
            if reader is page:
                page.wait_for_selector("[data-bb-shown-for]")
            assert sorted(reader.locator(TITLES).all_inner_texts()) == sorted(binding.split()), asked
            assert reader.get_by_text(PARTIAL).count() == (not is_whole), asked
            assert reader.get_by_text("granted only to others").count() == is_whole, asked
            own = reader.locator(".bb-relief--yours li a").all_inner_texts()
            assert set(own) == {one for one in binding.split() if one.endswith("row")}, asked
        assert built.locator(".bb-lede a[href*='repos/']").all_inner_texts() == repos.split()
    expect(page.get_by_role("checkbox", name="repo:acme")).to_have_count(0)  # the menu of repos has those
    page.locator(".bb-note").get_by_role("link", name="acme/mono").click()
    expect(page.locator(TITLES)).to_have_count(7)


@pytest.mark.parametrize("facet", SCOPES)
def test_the_commands_and_the_digest_agree_with_the_page(site, facet):
    binding, is_whole, _ = SCOPES[facet]
    asked = ("--site", site, "--facet", facet)
    everything = [*RULES, "cartrow", "monorow", "booksrow", "eastrow", "ordersrow"]
    digest = run("digest", *asked, "--as-of", "2026-12-25").stdout
    assert digest.count("\nId: ") == len(query_ids(*asked)) == len(binding.split())
    listed = run("query", *asked, "--as-of", "2026-12-25")
    assert {one for one in everything if f"\t{one}\t" in listed.stdout} == set(binding.split())
    for text in (digest, listed.stderr, run("applies", *asked, "--as-of", "2026-12-25").output):
        assert (f"only a part of what binds {facet}" in " ".join(text.split())) is not is_whole


def test_a_services_changes_are_those_of_all_that_binds_it(site, host, visit):
    page = visit(f"{host(site)}/changes/?facet=service:cart")
    page.wait_for_selector("[data-bb-shown-for]")
    assert {"all", "shop", "retail", "web"} == set(page.locator(".bb-events a").all_inner_texts()) - {"cartrow"}


def test_the_register_gives_a_repo_or_a_service_its_own_exceptions(site, host, visit):
    register = f"{host(site)}/exceptions/"
    page = visit(register)
    titles = page.locator(".bb-register .bb-row__title a")
    for facet, expected in (("service:cart", ["cartrow"]), ("service:till", ["monorow"]), ("team:web", [])):
        page.goto(f"{register}?facet={facet}")
        expect(page.locator(".bb-count")).to_contain_text(f"{len(expected)} of 5")
        expect(titles).to_have_text(expected)
    expect(page.get_by_text(PARTIAL)).to_be_visible()
    page.get_by_label("Scope").select_option("")
    page.get_by_label("Repo", exact=True).select_option(label="acme/mono (2)")
    expect(titles).to_have_text(["booksrow", "monorow"])


@pytest.mark.parametrize(("catalogue", "relief"), [([], []), (["catalog-info.yaml"], ["cartrow"])])
def test_a_handbook_that_keeps_a_services_adrs_is_not_its_repo(catalogue, relief):
    write("policies/all.md", "---\nstatus: accepted\n---\n# all\n\nYou must.\n")
    write("cart/0001-queue.md", "# queue\n\nStatus: accepted\n")
    write("own/0001-markdown.md", "# markdown\n\nStatus: accepted\n")
    rows = ["EX-1,cartrow,all,acme/cart,Approved,2099-01-01", "EX-2,ours,all,acme/handbook,Approved,2099-01-01"]
    write("waivers.csv", "\n".join([REGISTER.splitlines()[0], *rows]))
    write("catalog-info.yaml", component("cart", "acme/cart"))
    folders = [{"path": "cart", "facets": ["service:cart"]}, {"path": "own"}]
    sources = [one | {"repo": "acme/handbook"} for one in folders]
    configure(
        sources=[{"path": "policies", "type": "PolicyRule", "facets": []}, *sources, "waivers.csv"], backstage=catalogue
    )
    titles = [one["title"] for one in run_json("query", "--facet", "service:cart")]
    assert sorted(titles) == sorted(["all", "queue", *relief])


def test_a_services_changes_follow_it_from_one_system_to_another(host, visit):
    for name, first_day in (("shop", "2026-11-10"), ("ledger", "2026-11-11")):
        header = f"status: accepted\napplies_to: [system:{name}]\neffective_from: {first_day}"
        write(f"policies/{name}.md", f"---\n{header}\n---\n# {name}\n\nYou must.\n")
    configure(sources=[{"path": "policies", "type": "PolicyRule"}], backstage=["catalog-info.yaml"])
    for system, day in (("shop", "2026-10-01"), ("ledger", "2026-11-20")):
        write("catalog-info.yaml", component("cart", "acme/cart", system=system))
        commit_on(day)
    page = visit(f"{host(build(out='../site'))}/changes/?period=last-month&facet=service:cart")
    page.wait_for_selector("[data-bb-shown-for]")
    moved, started = page.locator(".bb-events li").all_inner_texts()
    assert "2026-11-20" in moved and "acme/cart" in moved
    assert "2026-11-10" in started and "shop" in started
