import asyncio
import json

from jsonschema import Draft202012Validator
from mcp import Client

from bankbook.cli.asking import provider_for
from bankbook.mcp.server import make_server
from support.banks import DAY


class Agent:
    """A client of a server in this process."""

    def __init__(self, site=None, day=DAY, own=None):
        self.server = make_server(provider_for(site and str(site)), day, own)

    def ask(self, method, *arguments):
        async def once():
            async with Client(self.server) as client:
                return await getattr(client, method)(*arguments)

        return asyncio.run(once())

    def call(self, tool, **arguments):
        """A tool's reply, checked against its schema. A new Client would spend 50 ms on checking the schema itself."""
        result = asyncio.run(self.server.call_tool(tool, json.loads(json.dumps(arguments))))
        assert not result.is_error, result.content
        reply = json.loads(json.dumps(result.structured_content))
        (schema,) = [one.output_schema for one in asyncio.run(self.server.list_tools()) if one.name == tool]
        Draft202012Validator(schema).validate(reply)
        return reply

    def ids(self, tool, **arguments):
        reply = self.call(tool, **arguments)
        return [one["id"] for one in reply.get("records", reply.get("results"))]

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error
        return result.content[0].text

    def resource(self, name):
        return self.ask("read_resource", f"bankbook://{name}").contents[0].text
