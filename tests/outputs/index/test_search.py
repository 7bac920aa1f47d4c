import json
import math
import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bankbook.outputs.index import shards
from bankbook.outputs.index.meanings import meanings_of
from bankbook.outputs.index.search import rank, scores
from bankbook.outputs.index.search_index import SearchIndex, SearchText, analyse
from bankbook.text.analyser import query_words, stem, words
from bankbook.text.words import within_edits
from support import stores
from support.agent import Agent
from support.banks import configure, every_standing, id_of, write
from support.running import REPO, build, query_ids, run, run_json


def ranked(text, documents):
    """The titles that a query finds, among documents given as titles with their bodies."""
    terms = SearchIndex([analyse(SearchText(*one)) for one in documents.items()])
    return [list(documents)[position] for position in rank(text, terms).positions]


@pytest.mark.parametrize(
    ("text", "terms"), json.loads((REPO / "tests/data/analyser-cases.json").read_text(encoding="utf-8"))
)
def test_the_analyser(text, terms):
    assert list(map(stem, query_words(text))) == terms


@given(st.text(st.characters(max_codepoint=127)))
def test_the_short_cut_for_ascii_gives_the_same_words(text):
    assert words(text) == words(f"{text} →")


def test_a_weight_is_bm25_with_each_document_counted_once():
    documents = [SearchText("Ferry", "ferry deck"), SearchText("Quay", "rope"), SearchText("Tide", "ferry")]
    terms = SearchIndex(list(map(analyse, documents)))

    def saturated(count, length, average):
        return count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / average))

    rarity = math.log(1 + (3 - 2 + 0.5) / (2 + 0.5))
    expected = {
        0: rarity * (0.5 * saturated(1, 1, 1) + 1.5 * saturated(2, 3, 7 / 3)),
        2: rarity * 1.5 * saturated(1, 2, 7 / 3),
    }
    found = scores(meanings_of("ferry", terms), terms)
    assert {position: score / 10_000 for position, score in found.items()} == pytest.approx(expected, abs=0.003)


def test_a_half_typed_word_loads_few_shards_and_ranks_as_in_memory():
    chance = random.Random(1)
    completions = [f"cont{one}{other}x" for one in "bcdfghjk" for other in "bcdfghjk"]
    filler = [f"w{number}" for number in range(2000)]
    documents = [
        analyse(SearchText("", " ".join([word, *chance.sample(filler, 1000)]), (f"team:{word}", "team:contbb")))
        for word in completions
    ]
    whole = SearchIndex(documents)
    files, loaded = shards.search_files("records", whole), set()

    def load(name, convert):
        loaded.add(name)
        return convert(json.loads(files[name]))

    sharded = shards.StoredTerms("records", load)
    labels = ["team:contbb", *(f"team:{word}" for word in completions[::2])]
    assert rank("cont", sharded, (), labels) == rank("cont", whole, (), labels) != rank("cont", whole)
    assert len(rank("cont", sharded).positions) == 64
    assert len(files) > 20
    assert loaded == {f"search/records-{name}.json" for name in ("shards", "words", "titles", 0)}
    for term in (*filler[::7], "a", "zebra"):
        assert sharded.weights(term) == whole.weights(term)
    assert sharded.vocabulary("contc") == whole.vocabulary("contc") == completions[8:16]


TYPED = {
    "Bridges": "The arch holds. An arch is an arch.",
    "Layers": "Our architecture has three layers, and we deploy it daily.",
    "Archive old orders": "After a year they move to cold storage, where they stay for a long while.",
    "Sign-in": "We use oauth2 from one repository, without theatre.",
}


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("arch", ["Archive old orders", "Bridges", "Layers"]),
        ("arch zebra", ["Bridges"]),
        ("reposit", ["Sign-in"]),
        ("repsoi", ["Sign-in"]),
        ("repsoi zebra", []),
        ("oaut", ["Sign-in"]),
        ("zebra with", ["Sign-in"]),
        ("with zebra", []),
        ("deployin", ["Layers"]),
    ],
)
def test_the_last_word_is_also_a_prefix(text, titles):
    assert ranked(text, TYPED) == titles


@pytest.mark.parametrize("word", ["architecture", "repository", "deploying", "oauth2", "theatre"])
def test_no_result_comes_and_goes_while_a_word_is_typed(word):
    found = [set(ranked(word[:length], TYPED)) for length in range(4, len(word) + 1)]
    assert found[-1]
    assert all(longer <= shorter for shorter, longer in pairwise(found))


def test_only_the_best_completion_counts():
    documents = {"Many": "contour contest contact", "One": "context context context"}
    assert ranked("cont", documents)[0] == "One"


def test_a_title_with_every_word_comes_first():
    documents = {"Notes": "retry payments " * 9, "Retry a payment that has failed twice in one day": "Wait. " * 50}
    assert ranked("retry paym", documents)[0].startswith("Retry")


@pytest.mark.parametrize("acronym", ["IT", "US", "WHO", "CAN"])
def test_an_acronym_is_not_the_common_word(acronym):
    plain = {"Habits": f"A policy: {f'{acronym.lower()} ' * 5}", "Canned whole items we use": "A policy."}
    documents = plain | {"Kit": f"The policy of {acronym} is to lend laptops."}
    assert ranked(f"{acronym} policy", documents)[0] == ranked(acronym, documents)[0] == "Kit"


def test_an_acronym_that_nothing_has_is_the_common_word():
    assert ranked("IT zebra", {"Habits": "Do it.", "Kit": "Laptops."}) == ["Habits"]


def test_a_correction_is_said(library):
    assert "No Record has “pagnat”, so it was read as “pagination”." in run("query", "--text", "pagnat").stderr
    assert "No Record has" not in run("query", "--text", "paginat").stderr


@pytest.mark.parametrize(
    "by",
    [
        ("--repo", "acme/orders"),
        ("--facet", "service:orders"),
        ("owner=Team:Harbour",),
        ("tag=ferries",),
    ],
)
def test_a_label_that_is_filtered_by_is_no_reason_to_rank(bank, by):
    labels = {"applies_to": "[service:orders]", "owners": "[team:harbour]", "tags": "[ferries]"}
    bank.add("carries", body="Nothing else.", **labels)
    bank.add("says", body="Orders for ferries leave the harbour.", **labels)
    word = {"owner=Team:Harbour": "harbour", "tag=ferries": "ferr"}.get(by[0], "orders")
    assert query_ids("--text", word) == [id_of("says"), id_of("carries")]
    assert query_ids("--text", word, *by) == query_ids("--text", word, *by, "--site", build()) == [id_of("says")]


def test_another_label_with_the_same_word_still_counts(bank):
    bank.add("tagged", applies_to="[service:orders]", tags="[orders]")
    assert query_ids("--text", "orders", "--repo", "acme/orders") == [id_of("tagged")]


@pytest.fixture
def numbered():
    noise = "See ODH-ADR-DSP-0001, ADR 7, 0007 and 7 in the billing decisions, on upgrades. " * 3
    files = {
        "hub/ODH-ADR-DSP-0001-tests.md": ("Pipelines", ""),
        "hub/ODH-ADR-0001-licence.md": ("Licence", ""),
        "hub/ODH-ADR-0007-noise.md": ("Noise", noise),
        "billing/0007-cents.md": ("Cents", ""),
        "billing/0002-tax.md": ("Tax", ""),
        "decisions/0007-queue.md": ("Queue", ""),
        "adr-tools/0007-shell.md": ("Shell", ""),
        "madr/0007-lists.md": ("Lists", ""),
    }
    for path, (title, body) in files.items():
        write(path, f"# {title}\n\nStatus: accepted\n\n{body}")
    hub = {"path": "hub", "name": "architecture-decision-records"}
    configure(sources=[hub, "billing", "decisions", "adr-tools", "madr"])


def test_a_name_is_first_even_among_other_words(numbered):
    site = build()
    cents = next(one["id"] for one in run_json("query") if one["title"] == "Cents")
    expected = {
        "ODH-ADR-DSP-0001": "Pipelines",
        "what does odh-adr-dsp-1 say on upgrades?": "Pipelines",
        "ODH-ADR-0001-licence.md": "Licence",
        f"upgrades ({cents})": "Cents",
        "billing 7": "Cents",
        "7 billing": "Cents",
        "upgrades in billing ADR-0007": "Cents",
        "decisions #7": "Queue",
        "adr-tools 7": "Shell",
        "madr-0007": "Lists",
        "architecture-decision-records 7": "Noise",
        "upgrades and ADR 2": "Tax",
        "2 upgrades": "Noise",
    }
    assert {text: run_json("query", "--site", site, "--text", text)[0]["title"] for text in expected} == expected


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("ADR-0099", "No ADR has the number 99."),
        ("decisions 2", "No ADR in decisions has the number 2."),
        ("adr-tools 2", "No ADR in adr-tools has the number 2."),
        ("ODH-ADR-DSP-0002", "No Record has the id ODH-ADR-DSP-0002."),
    ],
)
def test_a_number_that_does_not_exist_says_so(numbered, text, note):
    site = build()
    assert note in run("query", "--site", site, "--text", text).stderr
    assert note in Agent(site).call("search", query=text)["notes"]


@pytest.mark.parametrize("text", ["billing 7", "about ODH-ADR-DSP-0001", "7", "madr 2", "quadrant-2"])
def test_show_takes_no_name_from_among_words(numbered, text):
    assert "nothing has the id" in run("show", text, code=1).stderr


def test_discover_names_a_nearest_record_only_when_it_is_near(bank):
    bank.add("money", title="Use whole cents for money", body="Every service stores an amount as an integer.")
    write("adr/1-a.md", "# Store money in cents\n\nStatus: accepted")
    write("adr/2-b.md", "# Use Kafka\n\nStatus: accepted\n\nEvery service sends its events there.")
    configure(sources=[str(bank.root), "adr"])
    nearest = {one["title"]: one["nearest"] and one["nearest"]["id"] for one in run_json("discover")}
    assert nearest == {"Store money in cents": id_of("money"), "Use Kafka": None}
    assert (build() / "discover/index.html").read_text().count(f"records/{id_of('money')}/") == 1


@pytest.fixture
def library(bank):
    bank.add("pages", "Context", "Pagination uses cursors.", title="Lists")
    bank.add("cafe", "Context", "Le café est fermé.")
    bank.add("tokyo", "Context", "東京倉庫の締め時間は14時です。")
    bank.add("cpp", "Context", f"We write C++, unlike {id_of('pages')} {id_of('pages')}.")
    bank.add("plainc", "Context", "We write C, and a constructor.")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *(
            (text, "pages")
            for text in ("paginate", "paginaton", "pagiantion", "bagination", "paginnation", "paginat", "PAGES_____")
        ),
        ("cafe", "cafe"),
        ("FERME", "cafe"),
        ("倉庫", "tokyo"),
        ("京", "tokyo"),
        ("C++", "cpp"),
        ("constructor", "plainc"),
    ],
)
def test_found_first(library, text, name):
    assert query_ids("--text", text)[0] == id_of(name)


@pytest.mark.parametrize("text", ["a:b", "-x", "*", "+", "title:^~2", '"', "\\", "the", "zzzzzz", "\udcff"])
def test_any_text_is_a_safe_query(library, text):
    assert query_ids("--text", text) == []


def test_nothing_at_all_is_no_filter(library):
    assert len(query_ids("--text", "")) == 5


def test_too_long_a_query(library):
    assert "2,000 characters" in run("query", "--text", "a " * 2000, code=2).stderr


@pytest.mark.parametrize("text", ["7", "0007", "ADR-7", "adr 007", "#7"])
def test_an_adrs_number_is_an_exact_hit(text):
    write("adr/0007-a.md", "# Queue\n\nStatus: accepted")
    write("adr/0008-b.md", "# ADR 7 again 7\n\nStatus: accepted\n\nSee ADR-7, 0007 and 007.")
    run("build", "adr")
    assert json.loads(run("query", "--site", "site", "--text", text, "--json").stdout)[0]["title"] == "Queue"


@given(st.text("abc", min_size=4, max_size=7), st.lists(st.text("abc", min_size=3, max_size=8)))
def test_the_quick_filter_loses_no_correction(word, known):
    terms = SimpleNamespace(weights=lambda term: {}, vocabulary=lambda start="": [] if start else known, title_words=[])
    expected = [one for one in known if within_edits(word, one, 1)][:2]
    assert meanings_of(f"{word} 0", terms)[0].whole_terms == set(map(stem, expected))


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("snapshot", ["Nightly job"]),
        ("LedgerSnapshotWriter", ["Nightly job"]),
        ("SnapshotWriter", ["Nightly job"]),
        ("SnapshotWri", ["Nightly job"]),
        ("http", ["Nightly job"]),
        ("urls", ["Nightly job"]),
        ("WHO", ["Disease codes"]),
        ("who", ["Disease codes"]),
        ("WHO zebra", ["Disease codes"]),
        ("who zebra", []),
    ],
)
def test_a_part_of_a_name_and_an_acronym_are_found(query, titles):
    write("adr/1-a.md", "# Nightly job\n\nStatus: accepted\n\nThe LedgerSnapshotWriter calls parseURLs in HTTPClient.")
    write("adr/2-b.md", "# Disease codes\n\nStatus: accepted\n\nUse the WHO list.")
    write("adr/3-c.md", "# Rotas\n\nStatus: accepted\n\nThe person who is on call decides.")
    assert [hit["title"] for hit in run_json("query", "--site", build("adr"), "--text", query)] == titles


def test_an_adr_is_found_by_its_repos_name_and_a_digit_in_a_word_is_no_number():
    write("a/docs/adr/0004-a.md", "# Ours\n\nStatus: accepted")
    write("b/decisions/0004-b.md", "# Theirs\n\nStatus: accepted\n\nWe use log4brains, as log4brains 4 does.")
    configure(sources=[{"path": "a/docs/adr", "repo": "acme/log4brains"}, {"path": "b/decisions", "repo": "acme/web"}])
    assert run_json("query", "--text", "log4brains 4")[0]["title"] == "Ours"
    assert run_json("query", "--text", "log4brains")[0]["title"] == "Theirs"
    assert "No ADR in acme/web has the number 9." in run("query", "--text", "web 9").stderr


def test_results_stay_while_an_alias_is_typed(bank):
    bank.add("a", aliases="[EX-2026-01]")
    bank.add("b", aliases="[EX-2026-23]")
    for length in range(len("EX-2"), len("EX-2026-01") + 1):
        assert query_ids("--text", "EX-2026-01"[:length])[0] == id_of("a")
    assert query_ids("--text", "EX-20") == [id_of("a"), id_of("b")]
    assert query_ids("--text", "EX-2026-2")[0] == id_of("b")
    assert "No Record has the id EX-2026-2." in run("query", "--text", "EX-2026-2").stderr


def test_a_best_match_that_is_left_out_is_named_with_why_it_binds_nobody(bank):
    every_standing(bank)
    run("import", stores.claude_mem(), "--out", "exports/ana.jsonl", "--all-projects")
    site = build()
    memory = run_json("query", "--site", site, "--type", "Memory", "--text", "cents")[0]
    left_out = "match is left out, since it"
    expected = {
        "try tracing": f"The best {left_out} is only proposed, and so binds nobody: “Try tracing” ({id_of('idea')}).",
        "orders": f"{left_out} expired after 2026-11-30, and so binds nobody: “Orders used Mongo”",
        "oldest": f"The best match, {id_of('oldest')}, was superseded by {id_of('newest')} (in_force).",
        "cents": f"Only Memories have “cents”, and they bind nobody. The best of them: “{memory['title']}”",
    }
    agent = Agent(site)
    for text, note in expected.items():
        assert note in run("query", "--site", site, "--text", text).stderr
        assert note in " ".join(agent.call("search", query=text)["notes"])
    for asked in ("--text tracing --all", "--text postgres", "--text cents --type Decision", "--text zebra", ""):
        assert "bind" not in run("query", "--site", site, *asked.split()).stderr
