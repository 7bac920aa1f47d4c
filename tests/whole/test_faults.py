import datetime as dt
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from bankbook.cli.commands import portal as building
from bankbook.system import site_folder
from bankbook.system.workers import WORTH_SHARING
from support.agent import Agent
from support.banks import Bank, configure, every_standing, id_of, write
from support.running import COMMAND, build, commit, deletes_working_folder, git, run, run_json, spawn, tree

BUILD = ("build", "--as-of", "2026-12-25")


def python(prelude, *arguments, **options):
    """The command, after some code that sets up a fault."""
    code = f"{prelude}\nfrom bankbook.cli import main\nmain()"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, **options)


@pytest.fixture
def last_site(bank):
    bank.add("a")
    before = tree(build())
    bank.add("b")
    return before


def test_an_error_leaves_the_last_site(bank, last_site):
    bank.add("c", status="live")
    run(*BUILD, code=1)
    bank.add("c", status="Accepted")
    run(*BUILD, "--strict", code=1)
    assert tree("site") == last_site


def test_a_killed_build_leaves_the_last_site_and_the_next_cleans_up(last_site):
    die = "import os, bankbook.outputs.build as steps\nsteps.move_into = lambda *_: os._exit(9)"
    assert python(die, *BUILD).returncode == 9
    assert tree("site") == last_site
    assert Path(".site.bankbook").exists()
    assert (build() / "records" / id_of("b")).exists()
    assert not Path(".site.bankbook").exists()


def test_running_out_of_disk(last_site):
    pytest.importorskip("resource")
    done = python("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))", *BUILD)
    assert (done.returncode, "Traceback" in done.stderr, "free disk space" in done.stderr) == (1, False, True)
    assert tree("site") == last_site
    assert not Path(".site.bankbook").exists()


def test_racing_builds_leave_one_whole_site(last_site):
    racers = [subprocess.Popen([*COMMAND, *BUILD], stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [racer.wait() for racer in racers] == [0, 0]
    assert tree("site") == tree(build(out="alone"))


def test_where_folders_cant_be_swapped_in_one_step(monkeypatch):
    refusing_libc = SimpleNamespace(renameat2=lambda *_: -1, renamex_np=lambda *_: -1)
    monkeypatch.setattr("ctypes.CDLL", lambda _: refusing_libc)
    write(".site.bankbook/old/page", "before a crash between the two renames")
    with pytest.raises(KeyError), site_folder.replacing(Path("site")):
        raise KeyError
    assert list(tree("site")) == ["page"]
    with site_folder.replacing(Path("site")) as (new, _):
        write(new / "newer", "")
    assert list(tree(".")) == ["site/newer"]


@pytest.mark.parametrize("out", ["mine", "mine/file", ".", "..", "made"])
def test_out_never_clears_what_is_not_ours(out):
    write("mine/file", "precious")
    write("made/.bankbook-site", "")
    Bank("made/bank").add("a")
    before = tree(".")
    assert "--out" in run("build", "made/bank", "--out", out, code=1).stderr
    assert tree(".") == before


def filler(seed):
    """Words that don't compress, so that twenty bodies are worth sharing between cores at every step."""
    return Random(seed).randbytes(WORTH_SHARING // 15).hex("\n", 20)


def test_the_same_bytes_anywhere(tmp_path):
    """Enough Records for both cores, and again on one; in another folder, locale, time zone and hash order."""
    bank = every_standing(Bank(tmp_path / "plain"))
    for number in range(20):
        bank.add(
            f"r{number}", "Context", f"Thé {number} [x](été.md) ![](é.png) {filler(number)}", tags=f"[t{number % 9}]"
        )
    bank.add("summer", "Context", id=None).rename(bank.root / "_memory/context/été.md")
    write(bank.root / "_memory/context/é.png", b"\x89PNG\r\n")
    odd = shutil.copytree(bank.root, tmp_path / "mes décisions & co")
    assert spawn(*BUILD, cwd=bank.root, env={"PYTHONHASHSEED": "1"}).returncode == 0
    bare = {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "TZ": "Pacific/Kiritimati",
        "PYTHONHASHSEED": "2",
        "PATH": "",
    }
    done = python(
        "import os\nos.sched_getaffinity = lambda _: {0}",
        *BUILD,
        cwd=odd,
        env=os.environ | bare,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    here, there = tree(bank.root / "site"), tree(odd / "site")
    assert [name for name in here | there if here.get(name) != there.get(name)] == []


def test_a_shallow_clone_builds_as_its_origin_does_but_for_what_changed():
    Bank("origin").add("a")
    commit("origin")
    commit("origin")
    git("clone", "--depth=1", Path("origin").resolve().as_uri(), "clone")
    one, two = (tree(build(name, out=f"site-{name}")) for name in ("origin", "clone"))
    differing = {name for name in one | two if one.get(name) != two.get(name) and not name.startswith("api/")}
    feeds = {"feed.xml", "repos/acme_orders/feed.xml", "repos/acme_billing/feed.xml"}
    assert differing == {"index.html", "changes/index.html", *feeds}
    assert json.loads(one["api/index.json"])["records"] == json.loads(two["api/index.json"])["records"]


def test_an_empty_bank(bank):
    site = build()
    assert json.loads((site / "api/index.json").read_text())["records"] == []
    assert run("query", "--site", site, "--text", "anything", "--json").stdout == "[]\n"


def test_every_name_in_a_site_is_legal_on_windows_and_differs_by_more_than_case(bank):
    bank.add(
        "a", applies_to='["team:Web", "team:web", "team:../a\\\\b?", "team:con", "team:日本"]', owners='["team:x. "]'
    )
    bank.add("b", "Context", "[a](..\\\\decisions\\\\a.md)", id="-_-_-_-_-_")
    assert bank.findings() == [("warning", "facet-case")]
    names = list(tree(build()))
    assert len({name.lower() for name in names}) == len(names)
    assert all(name.isascii() and not set(name) & set('<>:"\\|?* ') and "./" not in name for name in names)


@pytest.mark.parametrize("day", ["0001-01-01", "1969-12-31", "9999-12-31"])
def test_any_day(bank, day):
    every_standing(bank).exception("ever", "rule", effective_from="0001-01-01", effective_to="9999-12-31")
    assert f"As of: {day}" in (build(day=day) / "digest/digest.txt").read_text()


def test_a_site_that_became_a_git_checkout_is_left_alone(bank):
    head = write(build() / ".git/HEAD", "ref: refs/heads/gh-pages")
    assert "is a git checkout" in run("build", code=1).stderr
    assert head.exists()


def test_help_imports_none_of_the_heavy_libraries():
    spy = (
        "import atexit, sys\natexit.register(lambda: print({'mkdocs', 'mcp', 'rich', 'lxml', "
        "'requests', 'yaml'} & set(sys.modules)))"
    )
    printed = python(spy, "--help").stdout
    assert "Start here:" in printed and "Examples:" in printed
    assert printed.endswith("set()\n")


def test_the_shell_can_complete():
    asking = {"_BANKBOOK_COMPLETE": "complete_bash", "COMP_WORDS": "bankbook val", "COMP_CWORD": "1"}
    assert spawn(env=asking).stdout.split() == ["validate"]


def test_the_clock_changes_no_byte_of_a_named_day(bank, monkeypatch):
    every_standing(bank)
    sites = []
    for year in (2020, 2030):
        monkeypatch.setattr(building, "today", lambda year=year: dt.date(year, 1, 1))
        sites.append(tree(build()))
    assert sites[0] == sites[1]
    assert b"not history" in sites[0]["digest/digest.txt"]


@pytest.fixture
def enough_for_workers(bank, last_site):
    if sys.platform != "linux":
        pytest.skip("these faults are set up by forking")
    for number in range(20):
        bank.add(f"r{number}", "Context", filler(number))
    return "import os, signal\nos.sched_getaffinity = lambda _: {0, 1}\n"


@pytest.mark.parametrize("from_fork", [1, 3, 5], ids=["reading", "rendering", "writing"])
def test_a_killed_worker(enough_for_workers, last_site, from_fork):
    kill = f"lambda: len(forks) >= {from_fork} and os.kill(os.getpid(), signal.SIGKILL)"
    fault = f"forks = []\nos.register_at_fork(before=lambda: forks.append(1), after_in_child={kill})"
    done = python(enough_for_workers + fault, *BUILD)
    assert (done.returncode, done.stderr.count("\n"), "processes was killed" in done.stderr) == (1, 1, True), (
        done.stderr
    )
    assert tree("site") == last_site


def test_ctrl_c_as_the_pool_starts(enough_for_workers, last_site):
    fault = "os.register_at_fork(after_in_child=lambda: os.killpg(0, signal.SIGINT))"
    usual = "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    done = python(enough_for_workers + usual + fault, *BUILD, start_new_session=True)
    assert (done.returncode, done.stderr.strip()) == (130, "")
    assert tree("site") == last_site


def test_a_failure_that_nothing_foresaw_is_one_line(last_site):
    # A hook's own failure is foreseen, so this one breaks a part of Bankbook that runs after it.
    write("hook.py", "import bankbook.outputs.build as build\nbuild.move_into = lambda *_: {}['ours']")
    configure(site={"hooks": ["hook.py"]})
    done = spawn(*BUILD)
    assert (done.returncode, done.stderr.count("\n"), "unexpected KeyError: 'ours'" in done.stderr) == (1, 1, True)
    assert "Traceback" in spawn(*BUILD, env={"BANKBOOK_DEBUG": "1"}).stderr
    assert tree("site") == last_site


@pytest.mark.parametrize("site", [None, "site"])
@deletes_working_folder
def test_mcp_follows_a_checkout_that_is_deleted_and_cloned_again(bank, site):
    bank.add("a")
    build()
    agent = Agent(site)
    assert agent.ids("query") == [id_of("a")]
    shutil.rmtree(bank.root)
    assert ("can't be read" if site else "is gone") in agent.refusal("query")
    Bank(bank.root).add("b")
    assert spawn(*BUILD, cwd=bank.root).returncode == 0
    assert (agent.ids("query"), agent.call("query")["notes"]) == ([id_of("b")], [])


def test_a_bad_escape_in_the_banks_own_file(bank):
    write("memory-bank.yaml", 'schema: 1\nname: "\\U99999999"\nfacet_prefixes: [team]')
    assert "memory-bank.yaml:2: error config-schema" in run("validate", code=1).stdout


@pytest.mark.parametrize(
    "head",
    ["# 2. Use it\n\n• Status: Accepted\n• Date: 2026-01-01", "#\u00a02. Use&#1; it\n\nStatus: Accepted 2026-01-01"],
)
def test_characters_that_editors_put_in(head):
    write("adr/0002-b.md", head)
    (header,) = run_json("query", "--site", build("adr"))
    assert (header["title"], header["date"]) == ("Use it", "2026-01-01")
