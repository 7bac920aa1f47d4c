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

    settings = [_in_file(client, file, key, server(token)) for client, file, key, token in _CLIENTS]
    if not server_url:
        settings.append(f"Or, for Claude Code: claude mcp add bankbook -- bankbook {shlex.join(arguments)}")
    else:
        header = f'--header "Authorization: Bearer ${MCP_TOKEN_VARIABLE}"'
        settings += [
            f"Or, for Claude Code: claude mcp add --transport http bankbook {shlex.quote(server_url)} {header}",
            f"Set {MCP_TOKEN_VARIABLE} to the server's token. If it runs with --anonymous, leave the header out.",
        ]
    return "\n\n".join(settings)


def sign_in_settings(server_url: str, client_id: str, callback_port: int) -> str:
    """The same for a server that takes the company's tokens, and the redirects that the issuer must allow."""
    sign_in: dict[str, dict[str, Any]] = {
        "Claude Code": {"oauth": {"clientId": client_id, "callbackPort": callback_port}},
        "VS Code": {"oauth": {"clientId": client_id}},
        "Cursor": {"auth": {"CLIENT_ID": client_id}},
    }
    server = {"type": "http", "url": server_url}
    flags = ["--transport", "http", "--client-id", client_id, "--callback-port", str(callback_port)]
    return "\n\n".join(
        [
            *(_in_file(client, file, key, server | sign_in[client]) for client, file, key, _ in _CLIENTS),
            f"Or, for Claude Code: claude mcp add {shlex.join([*flags, 'bankbook', server_url])}",
            "Each person signs in at first use; in Claude Code, with /mcp. Register that app as a public client, with "
            "these redirect addresses:\n"
            f"  Claude Code: http://localhost:{callback_port}/callback\n"
            "  VS Code: http://127.0.0.1:33418/ and https://vscode.dev/redirect\n"
            f"  VS Code, with Entra: http://localhost and ms-appx-web://Microsoft.AAD.BrokerPlugin/{client_id}\n"
            "  Cursor: http://localhost:8787/callback",
        ]
    )


def _in_file(client: str, file: str, key: str, server: dict[str, Any]) -> str:
    return f"{client}, in {file}:\n{json.dumps({key: {'bankbook': server}}, indent=2)}"
