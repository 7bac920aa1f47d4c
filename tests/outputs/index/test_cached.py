import datetime as dt
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from bankbook.corpus import rendering
from bankbook.outputs.index import cached, live
from bankbook.system import cache, installation
from bankbook.system import pandoc as pandoc_module
from support.agent import Agent
from support.backstage import component, entity
from support.banks import DAY, Bank, configure, every_standing, id_of, write
from support.caching import DAMAGE, cache_root, kept_files
from support.running import COMMAND, build, commit, git, run, tree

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


@pytest.fixture
def readings(monkeypatch):
    """Grows by one each time that the Sources are read."""
    calls, load = [], live.load
    monkeypatch.setattr(live, "load", lambda *arguments: calls.append(1) or load(*arguments))
    return calls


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


def test_warm_answers_are_the_cold_ones_without_reading_or_rendering(project, readings, monkeypatch):
    expected = answers_without_cache()
    assert [code for code, _, _ in expected] == [0] * len(QUESTIONS) and "fell over" in expected[3][1]
    readings.clear()
    assert answers() == expected
    monkeypatch.setattr("bankbook.markup.render.render", None)
    monkeypatch.setattr(rendering, "render", None)
    assert answers() == expected
    assert len(readings) == 1


def test_a_question_about_headers_renders_no_body(project, monkeypatch):
    monkeypatch.setattr("bankbook.markup.render.render", None)
    monkeypatch.setattr(rendering, "render", None)
    assert id_of("mine") in run("query", "--repo", "acme/orders").stdout


RULE = "bank/_memory/policy-rules/rule.md"
CHANGES = {
    "same size and time": lambda: edit(RULE, "status: accepted", "status: rejected"),
    "file added": lambda: Bank("bank").add("added"),
    "file removed": lambda: Path("bank/_memory/context/words.md").unlink(),
    "file renamed": lambda: Path("team/adr/0001-queue.md").rename("team/adr/0002-queue.md"),
    "error": lambda: edit(RULE, "status: accepted", "status: axcepted"),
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
    "snapshot's exclusions": lambda: write("notes/ana.exclude", "not an id"),
    "origin": lambda: git("remote", "set-url", "origin", "https://github.com/acme/moved.git"),
    "commit": commit,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_seen(project, readings, change):
    asked = [("digest",)]
    answers(asked)
    assert len(readings) == 1
    CHANGES[change]()
    after = answers(asked)
    assert len(readings) > 1
    assert after == answers_without_cache(asked)


def test_a_file_that_nothing_reads_changes_nothing(project, readings):
    run("query")
    write("src/b.py", "")
    os.utime(RULE, (0, 0))
    run("query")
    assert len(readings) == 1


def test_a_setting_from_the_environment_is_seen(bank, monkeypatch):
    bank.add("one", title="First")
    bank.add("two", title="Second")
    write("mkdocs.yml", "site_name: Acme\nplugins:\n  - bankbook:\n      sources: [.]\n      withhold: [!ENV SECRET]\n")
    monkeypatch.setenv("SECRET", id_of("two"))
    assert "First" in run("query").stdout
    monkeypatch.setenv("SECRET", id_of("one"))
    assert "First" not in run("query").stdout


def test_another_day_or_installation_reads_again(bank, readings, monkeypatch):
    bank.add("rule")
    run("query")
    monkeypatch.setattr(cached, "today", lambda: DAY + dt.timedelta(1))
    run("query")
    monkeypatch.setattr(cached, "installation_digest", lambda: "another")
    run("query")
    run("query")
    assert len(readings) == 3


def test_an_installation_is_known_by_its_code_and_its_libraries(monkeypatch):
    digest = installation.installation_digest.__wrapped__
    monkeypatch.setattr(installation, "PACKAGE", write("package/rules.py", "old").parent)
    monkeypatch.syspath_prepend(write("libraries/nh3-1.0.dist-info/METADATA", "").parents[1])
    seen = [digest(), digest()]
    edit("package/rules.py", "old", "new")
    seen.append(digest())
    Path("libraries/nh3-1.0.dist-info").rename("libraries/nh3-1.1.dist-info")
    assert seen[0] == seen[1] and len({*seen, digest()}) == 3


def test_converted_documents(pandoc, readings, monkeypatch):
    write("team/adr/0001-redis.adoc", ASCIIDOC)
    configure(sources=["team/adr"])
    commit(origin="https://github.com/acme/rules.git")
    cold = tree(build())
    assert kept_files() and tree(build()) == cold
    asked = [("digest",)]
    assert answers(asked) == answers(asked) and len(readings) == 1
    write("notes.adoc", "What a cross-reference leads to.")
    run("digest")
    monkeypatch.setattr(pandoc_module, "installed_version", lambda: "99.0")
    run("digest")
    assert len(readings) == 3


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_everything_changes_no_answer(bank, readings, damage):
    every_standing(bank)
    asked = [QUESTIONS[2], QUESTIONS[5]]
    expected = answers(asked)
    for file in kept_files():
        DAMAGE[damage](file)
    assert answers(asked) == answers(asked) == expected
    assert len(readings) == 2


@pytest.mark.parametrize(
    "parts",
    [
        ["origin"],
        ["outline"],
        ["sources"],
        ["memories"],
        ["prose"],
        ["records-0"],
        ["records-words"],
        ["bodies", "prose"],
        ["bodies", "records-0"],
    ],
    ids=" and ".join,
)
def test_the_loss_of_any_part_changes_no_answer(project, parts):
    asked = QUESTIONS[1:4]
    expected = answers(asked)
    for part in parts:
        files = [file for file in kept_files() if part in file.name]
        assert files
        for file in files:
            DAMAGE["bit flipped"](file)
    assert answers(asked) == expected


def test_a_cache_that_is_too_small_or_unusable_changes_no_answer(bank, monkeypatch):
    every_standing(bank)
    asked = [QUESTIONS[2], QUESTIONS[5]]
    expected = answers_without_cache(asked)
    monkeypatch.setattr(cache, "MOST_BYTES", 60_000)
    assert answers(asked) == expected
    shutil.rmtree(cache_root())
    write(cache_root(), "not a folder")
    assert answers(asked) == expected


def holds(words):
    return any(words in zlib.decompress(file.read_bytes()[32:]) for file in kept_files())


@pytest.mark.parametrize("withhold", [[id_of("plan")], [id_of("plan"), "misspelt"]])
def test_a_record_leaves_the_cache_once_it_is_withheld(bank, withhold):
    bank.add("plan", body="Buy the zebra. <private>For a giraffe.</private>")
    run("query", "--text", "zebra")
    assert holds(b"zebra") and not holds(b"giraffe")
    configure(withhold=withhold)
    run("query", "--text", "zebra", code=None)
    assert not holds(b"zebra")


def test_history_is_read_from_git_on_a_warm_run(bank):
    bank.add("rule", title="Old title")
    commit()
    bank.add("rule", title="New title")
    asked = [("query",), ("show", id_of("rule"), "--at", DAY), ("history", id_of("rule"))]
    found = answers(asked)
    assert "Old title" in found[1][1] and found == answers_without_cache(asked)


def test_a_server_that_started_warm_follows_the_sources(bank, readings):
    bank.add("first")
    run("query")
    agent = Agent()
    assert agent.ids("search", query="first") == [id_of("first")] and len(readings) == 1
    bank.add("second", status="nonsense")
    assert "second.md:6" in agent.refusal("search", query="first")
    bank.add("second")
    assert agent.ids("search", query="second") == [id_of("second")]


def test_two_runs_at_once_leave_a_cache_that_spares_the_readers(bank):
    every_standing(bank)
    question = ["query", "--text", "redis", "--as-of", "2099-01-01", "--all"]
    runs = [subprocess.Popen([*COMMAND, *question], stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(2)]
    first, second = (one.communicate() for one in runs)
    warm = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *question], capture_output=True)
    assert first == second and b"Orders may use Redis" in warm.stdout and warm.stdout == first[0]
    assert b"bankbook.outputs.index.cached" in warm.stderr and b"bankbook.sources" not in warm.stderr
