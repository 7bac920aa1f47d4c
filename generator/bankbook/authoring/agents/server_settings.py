"""The settings that add the MCP server to each client."""

import json
import shlex
from typing import Any

from bankbook.system.web import MCP_TOKEN_VARIABLE

# Each client's file, its key for servers, and how it names a variable of the environment.
_CLIENTS = (
    ("Claude Code", ".mcp.json", "mcpServers", f"${{{MCP_TOKEN_VARIABLE}}}"),
    ("VS Code", ".vscode/mcp.json", "servers", f"${{env:{MCP_TOKEN_VARIABLE}}}"),
    ("Cursor", ".cursor/mcp.json", "mcpServers", f"${{env:{MCP_TOKEN_VARIABLE}}}"),
)


def client_settings(site: str | None, server_url: str | None) -> str:
    """The settings for Claude Code, VS Code and Cursor, as text to print. A token is named, and never shown."""
    arguments = ["mcp", *(["--site", site] if site else [])]

    def server(token: str) -> dict[str, Any]:
        if server_url:
            return {"type": "http", "url": server_url, "headers": {"Authorization": f"Bearer {token}"}}
        return {"type": "stdio", "command": "bankbook", "args": arguments}

    settings = [
        f"{client}, in {file}:\n{json.dumps({key: {'bankbook': server(token)}}, indent=2)}"
        for client, file, key, token in _CLIENTS
    ]
    if not server_url:
        settings.append(f"Or, for Claude Code: claude mcp add bankbook -- bankbook {shlex.join(arguments)}")
    else:
        header = f'--header "Authorization: Bearer ${MCP_TOKEN_VARIABLE}"'
        settings += [
            f"Or, for Claude Code: claude mcp add --transport http bankbook {shlex.quote(server_url)} {header}",
            f"Set {MCP_TOKEN_VARIABLE} to the server's token. If it runs with --anonymous, leave the header out.",
        ]
    return "\n\n".join(settings)
