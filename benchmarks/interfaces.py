"""Times all that a user calls: python benchmarks/interfaces.py REPOSITORY:FOLDER... [--only WORDS]...

Give a small and a large folder of documents, each in a git repository, which is cloned and not changed. It prints a
Markdown table with a row for each command, MCP tool and page, or for those that start with some WORDS. GitHub,
SharePoint and Azure are the tests' stand-ins, on loopback. It needs Linux, and Chromium on the PATH or in CHROMIUM.
"""

import argparse
import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import AsyncExitStack, chdir, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import typer.main
from mcp import Client, StdioServerParameters

from bankbook import cli
from bankbook.mcp.server import make_server
from measuring import BANKBOOK, children_of, chromium, cpu_of, git, in_scratch_folder, wait_to_see
from workspace import NEW, OLD, PROPOSAL, REPO, RULE, WAIVER, make_workspace

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from support.azure import TENANT, StaticWebApp
from support.github import REPO_NAME, TOKEN, form_text
from support.github_repo import GitHubRepo
from support.graph import FOLDER_URL, GraphDouble
from support.web import like_pages, serving

TASK = "store the results of a run"
TOPICS = ["security", "retention", "personal data", "compatibility", "testing", "cost"]
_TOPIC_OPTIONS = " ".join(f"--topic '{topic}'" for topic in TOPICS)


@dataclass
class Lap:
    """Seconds on the clock, and on the CPUs of the processes that the benchmark started."""

    wall: float = 0
    cpu: float = 0

    def __str__(self):
        digits = 2 if self.wall < 1 else 1
        return f"{self.wall:.{digits}f} ({self.cpu:.{digits}f})"


@contextmanager
def stopwatch():
    def cpu_so_far():
        ended = os.times()
        return ended.children_user + ended.children_system + sum(map(cpu_of, children_of(os.getpid())))

    lap, cpu, start = Lap(), cpu_so_far(), time.perf_counter()
    yield lap
    lap.wall, lap.cpu = time.perf_counter() - start, max(0, cpu_so_far() - cpu)


def empty_the_cache():
    shutil.rmtree(os.environ["BANKBOOK_CACHE"], ignore_errors=True)


def cold_and_warm(measure):
    empty_the_cache()
    return measure(), measure()


def run_once(workspace, place, line, environment=None):
    """Times a command in one of the workspace's repositories, and then undoes what it changed there."""
    folder = getattr(workspace, place)
    arguments = [word.format(**workspace.values) for word in shlex.split(line)]
    with stopwatch() as lap:
        done = subprocess.run(
            [*BANKBOOK, *arguments], cwd=folder, env=os.environ | (environment or {}), capture_output=True, text=True
        )
    if done.returncode:
        sys.exit(f"bankbook {shlex.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    git("reset", "--hard", folder=folder)
    git("clean", "-ffdx", folder=folder)
    return lap


def command(place, line, workspace, environment=None):
    return cold_and_warm(lambda: run_once(workspace, place, line, environment))


def in_documents(line):
    return partial(command, "documents", line)


def in_bank(line):
    return partial(command, "bank", line)


def init(workspace):
    def measure():
        (workspace.documents / "mkdocs.yml").unlink()
        return run_once(workspace, "documents", "init --install-from git+https://git.example/acme/bankbook@v1")

    return cold_and_warm(measure)


def diff(workspace):
    """As for a pull request that rewords one document."""

    def measure():
        with Path(workspace.values["file"]).open("a", encoding="utf-8") as stream:
            stream.write("\nOne more paragraph.\n")
        return run_once(workspace, "documents", "diff HEAD")

    return cold_and_warm(measure)


def serve(workspace):
    def measure():
        line = [*BANKBOOK, "serve", "--port", "0"]
        with stopwatch() as lap:
            server = subprocess.Popen(line, cwd=workspace.documents, stderr=subprocess.PIPE, text=True)
            next(said for said in server.stderr if said.startswith("Serving"))
        server.terminate()
        server.communicate()
        return lap

    return cold_and_warm(measure)


def respond(event, workspace):
    """A request for an Exception, or the label that accepts it. Between its writes, the command waits a second."""
    with chdir(workspace.bank):
        hub = GitHubRepo()

    def deliver(name):
        file = Path("event.json").resolve()
        file.write_text(json.dumps(hub.events.pop()))
        environment = {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(file)}
        return run_once(workspace, "bank", "respond", environment | _in_actions(server))

    def request():
        hub.open_issue("ana", form_text(scopes=REPO, last_day="2098-01-01"))
        lap = deliver("issues")
        assert hub.state_of(hub.pulls[-1]) == "pending", hub.comments
        return lap

    def label(pull):
        hub.label("bo", pull)
        lap = deliver("pull_request_target")
        assert hub.state_of(pull) == "success", hub.comments
        return lap

    with serving(hub) as server:
        laps = cold_and_warm(request)
        if event == "label":
            pulls = iter(hub.pulls)
            laps = cold_and_warm(lambda: label(next(pulls)))
    git("remote", "remove", "origin", folder=workspace.bank)
    shutil.rmtree(hub.remote)
    return laps


def _in_actions(server):
    return {"GITHUB_API_URL": server.url, "GITHUB_TOKEN": TOKEN, "GITHUB_REPOSITORY": REPO_NAME}


def publish_check(workspace):
    private_site = json.dumps({"html_url": "https://rules.example/", "public": False}).encode()
    with serving(lambda request: (200, private_site)) as server:
        return command("documents", "publish check", workspace, _in_actions(server))


def publish_sharepoint(workspace):
    """The cold run uploads every part, and the warm one finds them unchanged."""
    double = GraphDouble()
    with serving(double.answer) as graph, serving(double.download) as downloads:
        double.url, double.download_url = graph.url, downloads.url
        environment = {"BANKBOOK_GRAPH_URL": f"{graph.url}/v1.0", "BANKBOOK_GRAPH_TOKEN": "ready-token"}
        return command("bank", f"publish sharepoint {FOLDER_URL} --site {{bank_site}}", workspace, environment)


def mcp_client(workspace, *options):
    arguments = [*BANKBOOK[1:], "mcp", *(option.format(**workspace.values) for option in options)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=workspace.documents, env=dict(os.environ)
    )
    return Client(server)


def mcp_until_ready(workspace):
    async def measure():
        async with AsyncExitStack() as stack:
            with stopwatch() as lap:
                client = await stack.enter_async_context(mcp_client(workspace, "--site", "{site}"))
                await client.list_tools()
        return lap

    return cold_and_warm(lambda: asyncio.run(measure()))


def tool(name, arguments, workspace, options=("--site", "{site}")):
    """A new server's first call, and its second."""
    filled = {key: one.format(**workspace.values) if isinstance(one, str) else one for key, one in arguments.items()}

    async def call(client):
        with stopwatch() as lap:
            reply = await client.call_tool(name, filled)
        assert not reply.is_error, reply
        return lap

    async def measure():
        async with mcp_client(workspace, *options) as client:
            await client.list_tools()
            return await call(client), await call(client)

    empty_the_cache()
    return asyncio.run(measure())


def in_browser(site, visit, workspace):
    """A first visit, and a second in the same browser. The CPU is the browser's."""
    with serving(like_pages(workspace.values[site])) as server, chromium() as browser:
        page = browser.new_page()
        return visit(page, server.url, workspace), visit(page, server.url, workspace)


def search(page, url, workspace):
    """From opening the search box to the first results."""
    page.goto(url)
    page.locator(".bb-header [role=combobox]").wait_for()
    with stopwatch() as lap:
        page.keyboard.press("/")
        page.keyboard.insert_text(workspace.values["words"])
        wait_to_see(page, ".bb-hit")
    return lap


def what_applies(page, url, workspace):
    """From following a link to a repo's list, until its rows show."""
    page.goto("about:blank")
    with stopwatch() as lap:
        page.goto(f"{url}/applies/?repo={REPO}")
        wait_to_see(page, "[data-bb-results] .bb-row")
    return lap


_FOR_A_REPO = f"--site {{bank_site}} --repo {REPO}"
TOOLS = {
    "applies": {"repo": REPO, "task": TASK, "topics": TOPICS, "paths": ["src/app.py"]},
    "search": {"query": "{words}"},
    "query": {"type": "Decision"},
    "fetch": {"id": "{id}"},
    "read": {"id": "{id}"},
    "timeline": {"id": "{id}"},
    "facets": {},
}
# Each takes a Workspace, and gives a cold and a warm Lap.
ROWS = {
    "--help": in_documents("--help"),
    "init": init,
    "validate": in_documents("validate"),
    "build": in_documents("build --as-of {last_day}"),
    "serve, until ready": serve,
    "fetch": partial(command, "portal", "fetch"),
    "query": in_documents("query --text {words}"),
    "query --site": in_documents("query --text {words} --site {site}"),
    "query --at": in_documents("query --at {middle_day}"),
    "show": in_documents("show {id}"),
    "digest": in_documents("digest"),
    "history": in_documents("history {id}"),
    "audit": in_documents("audit --from {middle_day} --to {last_day} --out evidence.xlsx"),
    "diff": diff,
    "doctor": in_documents("doctor"),
    "discover": in_documents("discover"),
    "applies --task": in_documents(f"applies {_FOR_A_REPO} --task '{TASK}' {_TOPIC_OPTIONS}"),
    "applies --changed": in_documents(f"applies {_FOR_A_REPO} --changed {{middle_commit}}"),
    "brief": in_documents(f"brief {_FOR_A_REPO}"),
    "connect --rules": in_documents(f"connect {_FOR_A_REPO} --rules --write"),
    "check": in_documents(f"check {_FOR_A_REPO}"),
    "schema": in_bank("schema"),
    "fmt --check": in_bank("fmt --check"),
    "new": in_bank(f"new Exception 'Keep MySQL' --rule {RULE} --repo {REPO} --until 2098-01-01"),
    "promote": in_bank("promote {file}"),
    "accept": in_bank(f"accept {PROPOSAL}"),
    "reject": in_bank(f"reject {PROPOSAL} --reason 'It costs too much.'"),
    "supersede": in_bank(f"supersede {OLD} {NEW}"),
    "deprecate": in_bank(f"deprecate {OLD}"),
    "confirm": in_bank(f"confirm {OLD}"),
    "renew": in_bank(f"renew {WAIVER} --until 2099-01-01"),
    "import": in_bank("import {root}/store.db --out exports/all.jsonl --all-projects"),
    "notify --dry-run": in_bank("notify --dry-run"),
    "respond, to a request": partial(respond, "request"),
    "respond, to the label": partial(respond, "label"),
    "publish sharepoint": publish_sharepoint,
    "publish agent": in_bank(f"publish agent {FOLDER_URL}"),
    "publish check": publish_check,
    "publish check-azure": in_bank("publish check-azure --site {bank_site}"),
    "publish check-sign-in": in_bank("publish check-sign-in --site {bank_site} --wait 0"),
    "mcp, until ready": mcp_until_ready,
    **{f"MCP {name}": partial(tool, name, arguments) for name, arguments in TOOLS.items()},
    "MCP search, without a site": partial(tool, "search", TOOLS["search"], options=()),
    "Browser: search": partial(in_browser, "site", search),
    "Browser: What applies": partial(in_browser, "bank_site", what_applies),
}


def without_a_row():
    """The commands and the MCP tools that no row starts with."""
    names = []
    for name in typer.main.get_command(cli.app).commands:
        inner = getattr(cli.load_command(name), "commands", None)
        names += [f"{name} {one}" for one in inner] if inner else [name]
    tools = asyncio.run(make_server(provider=None).list_tools())  # listing them reads no index
    names += [f"MCP {one.name}" for one in tools]
    timed = {re.split(",| --", label)[0] for label in ROWS}
    return [name for name in names if name not in timed]


def measure_input(root, origin, folder, labels):
    """What the input is, and each row's Laps."""
    azure = StaticWebApp()
    with serving(azure.answer) as server:
        workspace = make_workspace(root, origin, folder, TENANT, server.url)
        azure.folder = workspace.values["bank_site"]
        laps = {}
        for label in labels:
            laps[label] = ROWS[label](workspace)
            print(root.name, label, *laps[label], file=sys.stderr)
    return workspace.values["about"], laps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", metavar="REPOSITORY:FOLDER")
    parser.add_argument("--only", action="append", metavar="WORDS")
    arguments = parser.parse_args()
    if missing := without_a_row():
        sys.exit(f"These have no row: {', '.join(missing)}")
    labels = [label for label in ROWS if label.startswith(tuple(arguments.only or [""]))]
    inputs = [
        (Path(origin).resolve(), folder) for origin, _, folder in (one.rpartition(":") for one in arguments.inputs)
    ]
    # So that nothing reaches the real GitHub.
    for name in [name for name in os.environ if name.startswith("GITHUB_")]:
        del os.environ[name]
    with in_scratch_folder():
        results = {
            f"Input {number}": measure_input(Path(f"input-{number}").resolve(), origin, folder, labels)
            for number, (origin, folder) in enumerate(inputs, start=1)
        }
    for name, (about, _) in results.items():
        print(f"- {name}: {about}")
    headings = [f"{name}, {state}" for name in results for state in ("cold", "warm")]
    print("\n| Seconds (CPU seconds) |", " | ".join(headings), "|")
    print("|---" * (1 + len(headings)) + "|")
    for label in labels:
        print(f"| {label} |", " | ".join(str(lap) for _, laps in results.values() for lap in laps[label]), "|")


if __name__ == "__main__":
    main()
