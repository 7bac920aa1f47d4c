"""Points a repo's coding agents at the portal and the MCP server."""

import json
import re
import shlex
from pathlib import Path

from bankbook.model.finding import BankbookError
from bankbook.sources.text_file import decode_file
from bankbook.system.files import read_bytes, shown

BEGIN, END = "<!-- bankbook:connect:begin -->", "<!-- bankbook:connect:end -->"


def section(site_url: str | None, repo: str | None) -> str:
    """The Markdown that tells an agent how to use the Records, between our two markers."""
    lines = [
        BEGIN,
        "## Decisions and policies",
        "",
        f"The organisation's Records are on the MCP server `bankbook`{f', and at <{site_url}>' if site_url else ''}.",
        "",
        f"- Before designing or changing anything, call `applies`{f' with the repo `{repo}`' if repo else ''}.",
        "- Only a Record whose standing is `in_force` binds. Memories never bind.",
        "- An Exception relieves only its own Facets.",
        "- Use `search`, then `fetch`, for the reasons behind a rule, and cite the Record's id.",
        "- Finding nothing is not permission. If the work would break a Record, say so first.",
        *([f"- Without the server, read <{site_url}digest/digest.txt>."] if site_url else []),
        END,
    ]
    return "\n".join(lines)


def with_section(file: Path, text: str) -> bytes:
    """The file's bytes with our section added or replaced. All else, ltm's section included, stays as it is."""
    data = read_bytes(file) if file.exists() else b""
    decoded = decode_file(file, data)
    # Where the encoding is a guess, only ASCII is added, and every other byte passes through unread.
    if not decoded.codec and (b"\0" in data or not text.isascii()):
        message = f"it is left as it is, since its encoding is a guess ({decoded.encoding}); save it as UTF-8 first"
        raise BankbookError(f"{shown(file)}: {message}")
    codec = decoded.codec or "ascii"
    old = data.decode(codec, "surrogateescape")
    newline = "\r\n" if "\r\n" in old else "\n"
    text = text.replace("\n", newline)
    marks = list(re.finditer(rf"(?m)^\ufeff?[ \t]*({BEGIN}|{END})(?=[ \t]*\r?$)", old))
    if not marks:
        gap = "" if not old or old.endswith(newline * 2) else newline * (1 if old.endswith("\n") else 2)
        new = f"{old}{gap}{text}{newline}"
    elif [mark[1] for mark in marks] == [BEGIN, END]:
        new = old[: marks[0].start(1)] + text + old[marks[1].end() :]
    else:
        raise BankbookError(f"{shown(file)}: Bankbook's markers don't make one pair; leave one {BEGIN} and one {END}")
    return new.encode(codec, "surrogateescape")


def client_settings(site: str | None, server_url: str | None) -> str:
    """The settings that add the MCP server to Claude Code, VS Code and Cursor, as text to print."""
    arguments = ["mcp", *(["--site", site] if site else [])]
    server = (
        {"type": "http", "url": server_url}
        if server_url
        else {"type": "stdio", "command": "bankbook", "args": arguments}
    )
    clients = (
        ("Claude Code", ".mcp.json", "mcpServers"),
        ("VS Code", ".vscode/mcp.json", "servers"),
        ("Cursor", ".cursor/mcp.json", "mcpServers"),
    )
    add = ["--transport", "http", "bankbook", server_url] if server_url else ["bankbook", "--", "bankbook", *arguments]
    settings = [
        f"{client}, in {file}:\n{json.dumps({key: {'bankbook': server}}, indent=2)}" for client, file, key in clients
    ]
    return "\n\n".join([*settings, f"Or, for Claude Code: {shlex.join(['claude', 'mcp', 'add', *add])}"])
