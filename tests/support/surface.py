"""All that a program can rely on, as lines of text, found by using the portal in the working folder."""

import csv
import json
from pathlib import Path
from typing import get_args

import typer.main

from bankbook.cli import app, load_command
from support.agent import Agent
from support.running import build, commit, run, run_json, tree

AS_OF = ("--as-of", "2026-12-25")
TOOL_CALLS = {
    "applies": {"repo": "acme/orders"},
    "search": {"query": "redis"},
    "fetch": {"id": "mine______"},
    "query": {"all": True},
    "read": {"ids": ["rule______"]},
    "timeline": {"id": "older_____"},
    "facets": {},
}


def surface():
    site = build("--strict")
    lines = [*_command_line("bankbook", typer.main.get_command(app)), *_mcp(Agent(site)), *_site(site), *_printed()]
    return sorted(set(lines))


def answers(*where):
    """Every Record and Memory by id, as `show --json` gives it."""
    headers = [*run_json("query", "--all", *AS_OF, *where), *run_json("query", "--type", "Memory", *where)]
    return {header["id"]: run_json("show", header["id"], *AS_OF, *where) for header in headers}


def _keys(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name}.{key}"
            yield from _keys(f"{name}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(f"{name}[]", inner)


def _command_line(name, command):
    yield name
    for parameter in command.params:
        choices = [one for one in get_args(parameter.type_descriptor.annotation) if isinstance(one, str)]
        for spelling in parameter.opts if parameter.param_type_name == "option" else ["ARGUMENT"]:
            yield f"{name} {spelling}"
            yield from (f"{name} {spelling} {choice}" for choice in choices)
    yield f"{name} requires {sum(parameter.required for parameter in command.params)} values"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command_line(f"{name} {word}", load_command(word) if name == "bankbook" else inner)


def _mcp(agent):
    for tool in agent.ask("list_tools").tools:
        yield f"mcp {tool.name} requires {sorted(tool.input_schema.get('required', []))}"
        yield from (f"mcp {tool.name} takes {name}" for name in tool.input_schema["properties"])
    for name, arguments in TOOL_CALLS.items():
        yield from _keys(f"mcp {name} gives ", agent.call(name, **arguments))
    yield from (f"mcp {one.uri}" for one in agent.ask("list_resources").resources)
    yield from (f"mcp {one.uri_template}" for one in agent.ask("list_resource_templates").resource_templates)
    yield from (f"mcp prompt {one.name}" for one in agent.ask("list_prompts").prompts)
    for name in ("status", "memories/recent"):
        yield from _keys(f"mcp {name} gives ", json.loads(agent.resource(name)))


def _site(site):
    # The theme's files and a build's own folder are named by their content.
    yield from (f"site {name}" for name in tree(site) if not name.startswith(("assets/", "api/")))
    yield from _keys("site api/index.json", json.loads((site / "api/index.json").read_text(encoding="utf-8")))
    register = (site / "exceptions/exceptions.csv").read_text(encoding="utf-8-sig").splitlines()
    yield from (f"site exceptions.csv column {name}" for name in next(csv.reader(register)))


def _printed():
    for arguments in (["query", "--all"], ["query", "--type", "Memory"], ["show", "mine______"], ["discover"]):
        yield from _keys(f"json {' '.join(arguments)} ", run_json(*arguments))
    for kind in ("record", "snapshot"):
        yield from _keys(f"json schema {kind} ", json.loads(run("schema", kind).stdout))
    commit()
    rule = Path("bank/_memory/policy-rules/rule.md")
    rule.write_text(rule.read_text().replace("status: accepted", "status: Deprecated"))
    for arguments in (["validate"], ["doctor"], ["diff", "HEAD"]):
        yield from _keys(f"json {arguments[0]} ", json.loads(run(*arguments, *AS_OF, "--format", "json").stdout))
