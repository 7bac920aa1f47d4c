"""The SDK's server, changed where real clients need it: plain schemas, and no argument ignored in silence."""

from contextvars import ContextVar
from typing import Any

from mcp.server import MCPServer
from mcp.types import Tool

from bankbook.text.words import did_you_mean, first_few, shorten

# The notes on the arguments of the call that is being answered. The SDK hands a tool only those that it knows.
argument_notes: ContextVar[tuple[str, ...]] = ContextVar("argument_notes", default=())
_NULL = {"type": "null"}


class ServerForClients(MCPServer):
    """An MCP server whose schemas every client can read, and whose tools hear of unknown arguments."""

    async def list_tools(self) -> list[Tool]:
        """Lists the tools. Copilot Studio drops one whose schemas hold a $ref."""
        tools = await super().list_tools()
        for tool in tools:
            tool.description = " ".join((tool.description or "").split())
            properties = {name: _without_null(one) for name, one in tool.input_schema["properties"].items()}
            tool.input_schema = tool.input_schema | {"properties": properties}
            if tool.output_schema:
                tool.output_schema = _inlined(tool.output_schema, tool.output_schema.get("$defs", {}))
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Calls a tool, with a note at hand for any argument that it doesn't take."""
        tools = await super().list_tools()
        known = [key for tool in tools if tool.name == name for key in tool.input_schema["properties"]]
        unknown = [shorten(key, 40) for key in arguments if key not in known]
        note = f"Ignored, since {name} has no such argument: {first_few(unknown, 10)}. It takes {', '.join(known)}."
        token = argument_notes.set((note + did_you_mean(unknown[0], known),) if unknown else ())
        try:
            return await super().call_tool(name, arguments, context)
        finally:
            argument_notes.reset(token)


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """A schema with each reference replaced by what it names."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    named = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {
        key: _inlined(value, definitions) for key, value in (named | schema).items() if key not in ("$ref", "$defs")
    }


def _without_null(argument: dict[str, Any]) -> dict[str, Any]:
    """An optional argument as its plain type. A null is still taken, but a model need only leave it out."""
    plain = {key: value for key, value in argument.items() if key != "anyOf" and (key != "default" or value)}
    choices = [choice for choice in argument.get("anyOf", ()) if choice != _NULL]
    if len(choices) > 1:
        return plain | {"anyOf": choices}
    return plain | choices[0] if choices else plain
