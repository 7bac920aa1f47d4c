"""Real client and server processes."""

import asyncio
import json
import os
import subprocess
from contextlib import contextmanager

import pytest
import requests
from mcp import Client, StdioServerParameters

from bankbook.mcp.http import Access
from bankbook.model.finding import UsageError
from support.banks import IN_FORCE, every_standing, id_of
from support.running import COMMAND, build, commit

TOOLS = ["applies", "search", "fetch", "query", "read", "timeline", "facets"]
REVISIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}
FOR_ORDERS = [one for one in IN_FORCE if one != id_of("theirs")]


async def journey(target, mode, **reader):
    async with Client(target, mode=mode) as client:
        assert client.protocol_version == REVISIONS[mode]
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == TOOLS
        for tool in tools:
            assert tool.annotations.read_only_hint and tool.output_schema and tool.description
            assert all(argument["description"] for argument in tool.input_schema["properties"].values())
        found = await client.call_tool("search", {"query": "redis"})
        assert json.loads(found.content[0].text) == found.structured_content
        (hit,) = found.structured_content["results"]
        fetched = (await client.call_tool("fetch", {"id": hit["id"]})).structured_content
        assert fetched.keys() == {"id", "title", "text", "url", "metadata"}
        applies = (await client.call_tool("applies", reader)).structured_content
        assert [record["id"] for record in applies["records"]] == FOR_ORDERS
        return hit


@pytest.mark.parametrize("mode", REVISIONS)
def test_over_stdio_inside_a_consumer_repo(bank, mode):
    every_standing(bank)
    commit(origin="git@github.com:acme/orders.git")
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--as-of", "2026-12-25"])
    assert asyncio.run(journey(server, mode))["standing"] == "in_force"


@contextmanager
def http_server(*flags, **environment):
    command = [*COMMAND, "mcp", "--http", "--port", "0", "--as-of", "2026-12-25", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def test_over_http(bank):
    every_standing(bank)
    with http_server("--site", build("--site-url", "https://acme.example/bank")) as url:
        assert url.startswith("http://127.0.0.1:")
        for mode in REVISIONS:
            assert (
                asyncio.run(journey(url, mode, repo="acme/orders"))["url"]
                == "https://acme.example/bank/records/mine______/"
            )


def test_who_may_ask(bank):
    def status(**headers):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return requests.post(
            url, json=request, headers={"Accept": "application/json, text/event-stream"} | headers, timeout=30
        ).status_code

    with http_server("--allowed-host", "mcp.example", BANKBOOK_MCP_TOKEN="s3cret") as url:
        right = {"Authorization": "Bearer s3cret"}
        assert [status(), status(Authorization="Bearer wrong")] == [401, 401]
        assert [status(**right), status(**right, Host="mcp.example")] == [200, 200]
        assert [status(**right, Host="other.example"), status(**right, Origin="https://other.example")] == [421, 403]


def test_off_loopback_needs_hosts_and_a_choice_of_access():
    with pytest.raises(UsageError, match="--allowed-host"):
        Access("0.0.0.0", token="s3cret").check()
    with pytest.raises(UsageError, match="--anonymous"):
        Access("0.0.0.0", ["mcp.example"]).check()
    Access("0.0.0.0", ["mcp.example"], is_anonymous=True).check()
