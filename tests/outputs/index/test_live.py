"""Questions put to the Sources: the cache changes only their time, and holds nothing private."""

import os
import subprocess
from pathlib import Path

import pytest

from bankbook.corpus.load import load
from bankbook.outputs.index.live import LiveSources
from bankbook.settings.project import find_project
from bankbook.system import pandoc as pandoc_module
from bankbook.system.cache import CacheBucket
from bankbook.system.workers import Workers
from support.agent import Agent
from support.backstage import component, entity
from support.banks import DAY, Bank, configure, every_standing, id_of, write
from support.caching import DAMAGE, cache_file, entry_count
from support.documents import TOKEN
from support.running import COMMAND, build, commit, git, run, shared, tree

PICTURE = b"\x89PNG one"
ADR = "# Use a queue\n\nStatus: accepted\n\n## Decision\n\nDo. ![Plan](../../art/plan.png) [Code](../../src/a.py)\n"
ASCIIDOC = "= Use Redis\n:status: accepted\n\n== Decision\n\nKeep carts in Redis. See xref:../../notes.adoc[].\n"
REGISTER = "Id,Title,Rule,Applies to,Status,Expires\nEX-1,Carts may use Redis,{rule},acme/cart,Approved,2099-01-01\n"
MEMORY = '{"type": "entity", "name": "Redis", "entityType": "note", "observations": ["Redis fell over twice."]}\n'
QUESTIONS = [
    ("query", "--all", "--json"),
    ("digest",),
    ("query", "--text", "postg redis"),
    ("query", "--type", "Memory", "--text", "redis", "--json"),
    ("applies", "--repo", "acme/cart", "--task", "store relational data"),
    ("show", id_of("rule")),
    ("brief", "--repo", "acme/orders"),
]


def settle(**more):
    sources = ["bank", "team/adr", "repos/*/adr", "exceptions.csv", "notes/ana.jsonl"]
    configure(site={"INHERIT": "base.yml"}, sources=sources, backstage=["catalog.yaml"], **more)


@pytest.fixture
def project():
    """Every kind of Source, in a repository."""
    every_standing(Bank("bank"))
    write("team/adr/0001-queue.md", ADR)
    write("repos/one/adr/0001-logs.md", "# Keep logs\n\nStatus: accepted\n\n## Decision\n\nKeep them.\n")
    write("art/plan.png", PICTURE)
    write("exceptions.csv", REGISTER.format(rule=id_of("rule")))
    write("catalog.yaml", entity("Location", "all", target="catalog/*.yaml"))
    write("catalog/cart.yaml", component("cart"))
    write("base.yml", "site_url: https://acme.example/one/\n")
    run("import", write("../memory.jsonl", MEMORY), "--out", "notes/ana.jsonl")
    settle()
    commit(origin="https://github.com/acme/rules.git")


def answers(questions=QUESTIONS):
    results = (run(*question, code=None) for question in questions)
    return [(result.exit_code, result.stdout, result.stderr) for result in results]


def answers_without_cache(questions=QUESTIONS):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANKBOOK_CACHE", "off")
        return answers(questions)


def edit(path, old, new):
    """Leaves the file's modification time as it was."""
    file = Path(path)
    before = file.stat()
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def worked_on(monkeypatch):
    """The name of each pure function that has been run, once for each file."""
    names, plain_map = [], Workers.map

    def noting(workers, function, items, size):
        names.extend([function.__name__] * len(items))
        return plain_map(workers, function, items, size)

    monkeypatch.setattr(Workers, "map", noting)
    return names


def test_warm_answers_are_the_cold_ones_and_only_a_changed_file_is_worked_on(project, worked_on):
    expected = answers_without_cache()
    assert [code for code, _, _ in expected] == [0] * len(QUESTIONS) and "fell over" in expected[3][1]
    assert answers() == expected
    worked_on.clear()
    assert answers() == expected and worked_on == []
    edit("team/adr/0001-queue.md", "Do.", "Do so.")
    commit()
    run("query", "--text", "queue")
    assert worked_on == ["parse_adr", "_finished", "analyse_record"]


def test_a_build_and_a_question_share_their_work(project, worked_on):
    cold = tree(build())
    worked_on.clear()
    run("query", "--text", "queue")
    assert tree(build()) == cold and set(worked_on) == {"phrases_in"}  # the last check is always made


@pytest.mark.parametrize("folder", ["adr/opendatahub", "more/scs-standards", "ltm-demo-bank"])
def test_real_documents_come_back_from_the_cache_just_as_they_were_parsed(folder):
    project = find_project([shared(f"corpora/{folder}")])
    cold, warm = (load(project).entries for _ in range(2))
    assert len(cold) > 5 and repr(warm) == repr(cold)


def test_an_authors_keys_keep_their_order():
    write("adr/0001-a.md", "---\nstatus: accepted\nzone: One\narea: Two\n---\n# A\n")
    cold, warm = (load(find_project([Path("adr")])).catalog.records[0].extra for _ in range(2))
    assert list(cold) == list(warm) == ["zone", "area"]


def test_a_question_about_headers_renders_no_body(project, worked_on):
    assert id_of("mine") in run("query", "--repo", "acme/orders").stdout
    assert "parse_adr" in worked_on and "_finished" not in worked_on


RULE = "bank/_memory/policy-rules/rule.md"
CHANGES = {
    "same size and time": lambda: edit(RULE, "status: accepted", "status: rejected"),
    "file added": lambda: Bank("bank").add("added"),
    "file removed": lambda: Path("bank/_memory/context/words.md").unlink(),
    "file renamed": lambda: Path("team/adr/0001-queue.md").rename("team/adr/0002-queue.md"),
    "picture removed": lambda: Path("art/plan.png").unlink(),
    "picture changed": lambda: write("art/plan.png", PICTURE.replace(b"one", b"two")),
    "linked file added": lambda: write("src/a.py", ""),
    "withheld": lambda: settle(withhold=[id_of("rule")]),
    "inherited settings": lambda: edit("base.yml", "/one/", "/two/"),
    "borrowed settings": lambda: configure("team", sources=["adr"], withhold=["adr/0001-queue.md"]),
    "Bank's settings": lambda: edit("bank/memory-bank.yaml", "acme/orders", "acme/others"),
    "Source matched by a glob": lambda: write("repos/two/adr/0001-queue.md", ADR),
    "catalogue": lambda: write("catalog/till.yaml", component("till")),
    "register": lambda: edit("exceptions.csv", "2099", "2020"),
    "snapshot": lambda: edit("notes/ana.jsonl", "twice", "never"),
    "snapshot's exclusions": lambda: write("notes/ana.exclude", Path("notes/ana.jsonl").read_text().splitlines()[1]),
    "origin": lambda: git("remote", "set-url", "origin", "https://github.com/acme/moved.git"),
    "commit": commit,
}


def contents(index):
    catalog = index.catalog
    return catalog.records, catalog.sources, index.memories(), dict(index.clauses), index.site


@pytest.mark.parametrize("change", CHANGES)
def test_a_server_sees_a_change_as_a_fresh_run_without_the_cache_does(project, change, monkeypatch):
    server = LiveSources()
    before = server.current()
    assert server.current() is before
    CHANGES[change]()
    after = server.current()
    monkeypatch.setenv("BANKBOOK_CACHE", "off")
    assert after is not before and contents(after) == contents(LiveSources().current())


def test_a_setting_from_the_environment_is_seen(bank, monkeypatch):
    bank.add("one", title="First")
    bank.add("two", title="Second")
    write("mkdocs.yml", "site_name: Acme\nplugins:\n  - bankbook:\n      sources: [.]\n      withhold: [!ENV SECRET]\n")
    monkeypatch.setenv("SECRET", id_of("two"))
    assert "First" in run("query").stdout
    monkeypatch.setenv("SECRET", id_of("one"))
    assert "First" not in run("query").stdout


def test_a_document_is_converted_once_by_each_version_of_pandoc(pandoc, monkeypatch):
    write("team/adr/0001-redis.adoc", ASCIIDOC)
    configure(sources=["team/adr"])
    commit(origin="https://github.com/acme/rules.git")
    runs, run_pandoc = [], pandoc_module.run
    monkeypatch.setattr(pandoc_module, "run", lambda *arguments: runs.append(1) or run_pandoc(*arguments))
    asked = [("digest",)]
    cold = answers(asked)
    assert answers(asked) == cold and len(runs) == 1
    write("notes.adoc", "What a cross-reference leads to.")
    assert answers(asked) != cold and len(runs) == 1
    monkeypatch.setattr(pandoc_module, "installed_version", lambda: "99.0")
    run("digest")
    assert len(runs) == 2


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_changes_no_answer(bank, worked_on, damage):
    every_standing(bank)
    asked = [QUESTIONS[2]]
    expected = answers(asked)
    DAMAGE[damage]()
    assert answers(asked) == expected
    worked_on.clear()
    assert answers(asked) == expected and worked_on == []


@pytest.mark.parametrize("name", ["bank/_memory/decisions/plan.md", "adr/0002-plan.md", "adr/0002-plan.adoc"])
def test_nothing_private_reaches_the_cache(name, pandoc, monkeypatch):
    stored, store = [], CacheBucket.write

    def noting(bucket, values):
        values = list(values)
        stored.extend(value for _, value in values)
        store(bucket, values)

    monkeypatch.setattr(CacheBucket, "write", noting)
    Bank("bank").add("plan", body="Buy the zebra.")
    write("adr/0001-a.md", "# A\n\nStatus: accepted\n\nBuy the zebra.\n")
    opening = Path(name).read_text() if Path(name).exists() else "= Plan\n:status: accepted\n"
    write(name, f"{opening}\nBuy it. <private>For a giraffe.</private> Use {TOKEN}.\n")
    configure(sources=["bank", "adr"], history=True)
    commit()
    run("query", "--text", "zebra", "--at", DAY)
    run("query", "--all", "--text", "zebra")
    assert any(b"zebra" in value for value in stored)
    assert not any(b"giraffe" in value or TOKEN.encode() in value for value in stored)
    assert b"zebra" not in cache_file().read_bytes()


def test_a_server_that_started_warm_follows_the_sources(bank):
    bank.add("first")
    run("query")
    agent = Agent()
    assert agent.ids("search", query="first") == [id_of("first")]
    bank.add("second", status="nonsense")
    assert "second.md:6" in agent.refusal("search", query="first")
    bank.add("second")
    assert agent.ids("search", query="second") == [id_of("second")]


def test_two_runs_at_once_share_one_cache():
    write("adr/0001-queue.md", ADR)
    configure(sources=["adr"])
    question = ["query", "--text", "queue"]
    runs = [subprocess.Popen([*COMMAND, *question], stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(2)]
    first, second = (one.communicate() for one in runs)
    assert first == second and b"Use a queue" in first[0]
    assert entry_count() == 3  # parsed, rendered and analysed
