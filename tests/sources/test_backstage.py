import json
import threading
from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.corpus.reading_report import reading_report
from bankbook.outputs.index.live import LiveSources
from bankbook.preview.rebuilding import Preview
from bankbook.settings.project import find_project
from bankbook.sources.backstage.names import repo_in
from bankbook.sources.kind import RawStores
from bankbook.system import watcher
from support.backstage import component, entity
from support.banks import Bank, configure, id_of, write
from support.running import build, commit, files_holding, query_ids, run

CART = ("service:cart", "team:web")
SYSTEMS = entity("System", "shop", domain="retail") + entity("System", "ledger", domain="finance")
DOMAINS = entity("Domain", "retail") + entity("Domain", "finance")


@pytest.fixture(autouse=True)
def portal(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "portal/.keep", "").parent)
    bank = Bank("bank")
    bank.add("retail", "PolicyRule", "Show prices.", applies_to="[domain:retail]")
    bank.add("finance", "PolicyRule", "Keep books.", applies_to="[domain:finance]")
    bank.exception("relief", "retail", applies_to="[domain:retail]")
    configure(sources=["bank"], backstage=["catalog/*.yaml"])
    return bank


def read(*texts):
    for number, text in enumerate(texts):
        write(f"catalog/{number}.yaml", text)
    return load(find_project())


def repos(corpus):
    return dict(corpus.catalog.sources["Backstage catalogue"].consumers)


def findings(corpus):
    return [(one.file, one.line, one.severity) for one in corpus.findings]


def said(corpus):
    return "\n".join(reading_report(corpus))


def test_a_system_is_followed_to_its_domains_across_files():
    domains = entity("Domain", "retail", subdomainOf="trade") + entity("Domain", "trade", subdomainOf="retail")
    corpus = read(component("cart", system="shop"), SYSTEMS, domains)
    assert repos(corpus) == {"acme/cart": ("service:cart", "system:shop", "domain:retail", "domain:trade", "team:web")}
    assert (corpus.findings, corpus.remarks) == ([], {})


def test_references_ignore_case_and_keep_to_their_namespace():
    corpus = read(
        component("Cart", "acme/cart", owner="Group:Default/Web", system="system:default/SHOP"),
        component("till", namespace="EU", owner="web", system="shop"),
        component("door", namespace="eu", owner="default/web", system="default/shop"),
        SYSTEMS + entity("System", "shop", "eu", domain="default/finance"),
    )
    assert repos(corpus) == {
        "acme/cart": ("service:cart", "system:shop", "domain:retail", "team:web"),
        "acme/door": ("service:eu/door", "system:shop", "domain:retail", "team:web"),
        "acme/till": ("service:eu/till", "system:eu/shop", "domain:finance", "team:eu/web"),
    }


def test_components_of_one_repo_join_each_other_and_the_banks_consumers():
    corpus = read(component("api", "Acme/Orders") + component("ui", "acme/orders", owner="design"))
    expected = ("service:orders", "domain:commerce", "service:api", "team:web", "service:ui", "team:design")
    assert corpus.catalog.consumers["acme/orders"] == expected
    assert list(corpus.catalog.consumers) == ["acme/billing", "acme/orders"]


@pytest.mark.parametrize(
    ("written", "repo"),
    [
        ("acme/cart", "acme/cart"),
        ("acme/cart.git", "acme/cart"),
        ("acme/src/cart/", "acme/src/cart"),
        ("git@github.com:acme/cart.git", "acme/cart"),
        ("url:https://github.com/acme/cart/", "acme/cart"),
        ("url:https://github.com/acme/src/tree/main/packages/api/", "acme/src"),
        ("url:https://me:hunter2@git.example.org/acme/cart/blob/main/catalog-info.yaml", "acme/cart"),
        ("url:https://gitlab.com/acme/shop/src/cart/-/tree/main/", "acme/shop/src/cart"),
        ("url:https://bitbucket.org/acme/cart/src/main/", "acme/cart"),
        ("url:https://dev.azure.com/acme/shop/_git/cart?path=/", "shop/cart"),
        ("url:https://git.example.org/projects/SHOP/repos/cart/browse/docs?at=main", "SHOP/cart"),
        ("cart", None),
        ("../cart", None),
        ("<org>/<repo>", None),
        ("url:https://github.com/acme", None),
        ("acme/ghp_" + "a1B2c3" * 6, None),
    ],
)
def test_the_ways_to_name_a_repo(written, repo):
    assert repo_in(written) == repo


def test_a_bad_annotation_is_a_warning_and_the_next_is_tried():
    annotations = {"gitlab.com/project-slug": "cart", "backstage.io/source-location": "url:https://h.example/a/cart"}
    corpus = read(component("cart", annotations=annotations))
    assert (repos(corpus), findings(corpus)) == ({"a/cart": CART}, [("catalog/0.yaml", 7, "warning")])


def test_gaps_are_named_in_notes():
    corpus = read(
        component("loose", None),
        component("solo", owner="user:ann", system="nowhere"),
        component("cart", system="shop") + SYSTEMS,
    )
    assert repos(corpus)["acme/solo"] == ("service:solo", "system:nowhere")
    assert list(corpus.remarks.values()) == [
        ["catalog/0.yaml:5: loose"],
        ["catalog/1.yaml:5: solo"],
        ["catalog/1.yaml:5: system:nowhere", "catalog/2.yaml:15: domain:retail"],
    ]
    assert "loose" in run("validate", "--strict").stderr


def test_only_validate_prints_a_long_note_whole():
    corpus = read("".join(component(f"c{number}", None) for number in range(20)))
    assert "c19" not in said(corpus)
    assert "and 8 more" in said(corpus)
    assert "c19" in run("validate").stderr


def test_a_repositorys_own_file_needs_no_annotation_unless_it_lists_others():
    write("checkouts/cart/catalog-info.yaml", component("cart", None))
    write("checkouts/all/catalog-info.yaml", component("loose", None) + component("till"))
    write("checkouts/all/more/catalog-info.yaml", component("deep", None))
    for name in ("cart", "all"):
        commit(f"checkouts/{name}", f"git@github.com:acme/{name}.git")
    configure(sources=["bank"], backstage="checkouts")
    assert repos(read()) == {"acme/cart": CART, "acme/till": ("service:till", "team:web")}


@pytest.mark.parametrize("owner", ["ann@example.org", "Team Web", {"$text": "./owner.txt"}, ["a", "b"], "system:web"])
def test_an_owner_that_names_no_group_gives_a_warning_and_no_facet(owner):
    corpus = read(component("cart", owner=owner))
    assert repos(corpus) == {"acme/cart": ("service:cart",)}
    assert [one.severity for one in corpus.findings] == ["warning"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (component("cart") + component("till").replace("  owner", "\towner"), 18),
        (component("cart") + component("till").removeprefix("---\n"), 11),
        (component("cart").replace("kind: Component\n", ""), 2),
        (component("the cart"), 5),
        (entity("Componet", "cart"), 2),
        (component("cart") + "  notes: {{ a }} b\n", 10),
        (b"\x89PNG\r\n\x1a\n\0\0\0", 1),
    ],
)
def test_a_file_that_would_lose_a_repo_is_an_error_at_its_line(text, line):
    assert findings(read(text)) == [("catalog/0.yaml", line, "error")]


def test_two_definitions_are_reported_only_if_they_disagree():
    assert read(component("cart") + SYSTEMS, component("cart") + SYSTEMS).findings == []
    corpus = read(component("cart") + SYSTEMS, component("cart", "acme/fork") + entity("System", "Shop", domain="x"))
    assert findings(corpus) == [("catalog/1.yaml", 5, "warning"), ("catalog/1.yaml", 14, "error")]


@pytest.mark.parametrize(
    "text",
    [
        component("NAME").replace("NAME", "${{ values.name | dump }}"),
        component("NAME").replace("NAME", "{{ cookiecutter.name }}"),
        component("NAME").replace("NAME", "{{ cookiecutter.name }}-api"),
        component("fixed", "acme/${{ values.repo }}"),
        component("fixed").replace("  annotations", "  {%- if values.x %}\n  annotations"),
    ],
)
def test_a_scaffolders_skeleton_is_skipped_by_name(text):
    corpus = read(text)
    assert (repos(corpus), corpus.findings) == ({}, [])
    assert "skipped catalog/0.yaml: a scaffolder's template" in said(corpus)


def test_other_documents_leave_the_components_beside_them_alone():
    template = entity("Template", "new", steps=[{"name": "${{ parameters.name }}"}])
    dapr = "---\napiVersion: dapr.io/v1alpha1\nkind: Component\nmetadata: {name: store}\n"
    merged = component("cart").replace("owner: web", "<<: {owner: web}\n  description: '{{ x }}'")
    corpus = read(f"%YAML 1.2\n{merged}...\n---\n# nothing\n{template}{entity('Product', 'shop')}{dapr}")
    assert (repos(corpus), corpus.findings) == ({"acme/cart": CART}, [])
    assert [len(places) for places in corpus.remarks.values()] == [2]


def test_an_empty_file_is_a_warning():
    assert findings(read("# to do\n---\n")) == [("catalog/0.yaml", 1, "warning")]


def test_a_location_is_followed_only_to_files_of_its_own_repository():
    write("../outside.yaml", component("outside"))
    write("packages/cart/info.yaml", component("cart") + entity("Location", "back", target="../../catalog/0.yaml"))
    commit()
    targets = ["../packages/*/info.yaml", "https://git.example.org/a/b/info.yaml", "../../outside.yaml", "./gone.yaml"]
    corpus = read(entity("Location", "all", targets=targets))
    assert (repos(corpus), corpus.findings) == ({"acme/cart": CART}, [])
    assert [item.split(":")[1] for items in corpus.remarks.values() for item in items] == ["9", "10", "11"]


def test_a_pattern_that_matches_nothing_is_an_error():
    assert "mkdocs.yml:1: error backstage: backstage names catalog/*.yaml" in run("validate", code=1).stdout


def test_a_deep_glob_keeps_out_of_node_modules():
    write("a/b/catalog-info.yaml", component("cart"))
    write("a/node_modules/x/catalog-info.yaml", component("theirs"))
    configure(sources=["bank"], backstage=["**/catalog-info.yaml", "a/b/catalog-info.yaml"])
    assert repos(read()) == {"acme/cart": CART}


def test_it_counts_for_sources_named_on_the_command_line(tmp_path, monkeypatch):
    read(component("cart", system="shop") + SYSTEMS)
    write("unlisted/0001-a.md", "# A\n\nStatus: accepted")
    write("../elsewhere/0001-a.md", "# A\n\nStatus: accepted")
    listed = {name: load(find_project([Path(name)])).catalog.consumers for name in ("bank", "unlisted", "../elsewhere")}
    assert {name for name, consumers in listed.items() if "acme/cart" in consumers} == {"bank", "unlisted"}
    monkeypatch.chdir(tmp_path)
    assert "acme/cart" in load(find_project([Path("portal/bank")])).catalog.consumers


def test_a_site_gets_the_facets_and_nothing_else():
    text = component("cart", owner="user:annsmith", system="shop", lifecycle="zebrafish")
    write("catalog/quokka.yaml", text + SYSTEMS + DOMAINS + component("wombat", None))
    site = build("--accepted-only")
    assert query_ids("--site", site, "--repo", "acme/cart") == [id_of("retail"), id_of("relief")]
    assert [word for word in ("annsmith", "zebrafish", "quokka", "wombat", "ledger") if files_holding(word, site)] == []
    assert all(name.startswith("api/") for name in files_holding("Backstage", site))


def test_a_lone_adr_folder_stays_org_wide_and_names_the_site():
    write("adr/0001-a.md", "# A\n\nStatus: accepted")
    configure(site={"site_name": None}, sources=["adr"], backstage="catalog/*.yaml")
    corpus = read(component("cart"))
    assert (corpus.catalog.records[0].applies_to, corpus.site.name) == ((), "Decision records")


def test_a_server_sees_a_new_file_and_a_locations_target():
    write("catalog/more/cart.yaml", component("cart"))
    read(entity("Location", "all", target="more/*.yaml"))
    live = LiveSources()
    assert live.current().catalog.facets_of("acme/cart") == CART
    write("catalog/more/cart.yaml", component("cart", owner="design"))
    assert live.current().catalog.facets_of("acme/cart") == ("service:cart", "team:design")
    write("catalog/new.yaml", component("till"))
    assert live.current().catalog.facets_of("acme/till")


def test_the_preview_is_woken_by_a_new_file(tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "RECHECK_SECONDS", 3600)
    read(component("cart"))
    preview = Preview((), tmp_path / "scratch", RawStores.PREVIEW, print)
    preview.refresh("http://127.0.0.1:8000/")
    waiting = threading.Thread(target=preview.wait_for_change, daemon=True)
    waiting.start()
    waiting.join(0.7)
    assert waiting.is_alive()
    write("catalog/new.yaml", component("till"))
    waiting.join(30)
    assert not waiting.is_alive()


def changes(*paths):
    report = json.loads(run("diff", "HEAD", *paths, "--format", "json", "--as-of", "2099-01-01").stdout)
    return [(one["change"], one["title"], one["repos"]) for one in report["changes"]], report["notes"]


@pytest.mark.parametrize("pattern", ["catalog/*.yaml", "catalog", "../*/catalog/*.yaml", "../**/catalog/*.yaml"])
@pytest.mark.parametrize("paths", [(), ("bank",)])
def test_diff_names_the_repos_that_gain_and_lose(pattern, paths):
    configure(sources=["bank"], backstage=pattern)
    gone = write("catalog/gone/catalog-info.yaml" if pattern == "catalog" else "catalog/gone.yaml", SYSTEMS)
    moved = write("catalog/catalog-info.yaml", component("cart", system="shop"))
    commit()
    gone.unlink()
    write(moved, component("cart", "Acme/Cart", system="shop") + entity("System", "shop", domain="finance"))
    repo = ["Acme/Cart"]
    assert changes(*paths) == ([("stops", "retail", repo), ("stops", "relief", repo), ("starts", "finance", repo)], [])


def test_diff_takes_other_checkouts_as_they_are_and_sees_the_setting_come():
    write(".gitignore", "checkouts/\n")
    write("checkouts/books/catalog-info.yaml", component("books", system="ledger") + SYSTEMS)
    configure(sources=["bank"])
    commit()
    configure(sources=["bank"], backstage="checkouts/*/catalog-info.yaml")
    assert changes() == ([("starts", "finance", ["acme/books"])], [])
    commit()
    found, (note,) = changes()
    assert (found, "as they are now" in note) == ([], True)
