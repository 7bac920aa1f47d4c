"""A Copilot declarative agent as an app package: over the Digest's folder, and with the MCP server as an action."""

import json
import re
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import jinja2

from bankbook.model.finding import UsageError
from bankbook.services.copilot.folder_url import FolderUrl
from bankbook.services.copilot.sync import STATUS
from bankbook.system.archive import zipped
from bankbook.system.web import is_loopback
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

_PLUGIN_FILE = "plugin.json"
_TOOLS_FILE = "tools.json"
_SCHEMAS = "https://developer.microsoft.com/json-schemas"
_AGENT_FILE = "declarativeAgent.json"
_ICONS = {"color": "color.png", "outline": "outline.png"}  # beside this file; 192 and 32 pixels square
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), keep_trailing_newline=True, trim_blocks=True
)
_STARTERS = (
    ("What binds my team", "Which PolicyRules apply to my team?"),
    ("What binds a repo", "What binds my repo, and which Exceptions does it have?"),
    ("Check a plan", "Is my plan allowed? Ask me for the repo and the plan."),
    ("Exceptions ending", "Which Exceptions end in the next two months?"),
)


class _Tool(NamedTuple):
    description: str
    arguments: tuple[str, ...]  # the first is required
    cited: str  # where the reply has the Records' titles and links


_ARGUMENTS: dict[str, dict[str, Any]] = {
    "task": {"type": "string", "description": "The person's plan or question, in a sentence or two."},
    "query": {"type": "string", "description": "Words, an id or an alias. No operators."},
    "id": {"type": "string", "description": "An id or an alias."},
    "repo": {"type": "string", "description": "A repo, as org/repo."},
    "facets": {"type": "array", "items": {"type": "string"}, "description": "Such as service:orders."},
    "as_of": {"type": "string", "description": "The day to judge by, as YYYY-MM-DD. Leave it out for today."},
    "offset": {"type": "integer", "description": "An earlier reply's next_offset."},
}
# Copilot takes 25 items and 4,096 tokens of a reply. So it gets none of the tools that list, `search` has no `limit`,
# and `applies` must have a task, which keeps its reply within 8,000 characters.
_TOOLS = {
    "applies": _Tool(
        "The few rules in force that matter to a plan or question, with their requirements and the Exceptions of the "
        "repo or Facets given, and then the other rules that bind, by title.",
        ("task", "repo", "facets", "as_of", "offset"),
        "$.records",
    ),
    "search": _Tool(
        "Search the Records in force, best first. repo and facets narrow it to their scope.",
        ("query", "repo", "facets", "as_of", "offset"),
        "$.results",
    ),
    "fetch": _Tool("The full text of one Record. If it doesn't bind, the text says so first.", ("id", "offset"), "$"),
}


@dataclass(frozen=True)
class ServerAction:
    """A server for Copilot to call, and the id of its auth config. A server that is open to anyone has none."""

    url: str
    auth_id: str | None

    def __post_init__(self) -> None:
        parts = urlsplit(self.url)
        if parts.scheme != "https" or is_loopback(parts.hostname):
            raise UsageError("Copilot calls from Microsoft's cloud, so --server must be a public https:// address")
        if not parts.path.strip("/"):
            raise UsageError(f"--server needs the endpoint's path too, as in https://{parts.netloc}/mcp")
        if self.auth_id is not None and (self.auth_id.split() != [self.auth_id] or "://" in self.auth_id):
            raise UsageError("--auth-id is the registration's id in the Teams developer portal; copy it from there")

    def documents(self) -> dict[str, dict[str, Any]]:
        """The files that the action adds to the package, by name.

        The tools are pinned, since discovery at run time would offer Copilot those whose replies are too long for it.
        """
        auth = {"type": "OAuthPluginVault", "reference_id": self.auth_id} if self.auth_id else {"type": "None"}
        plugin = {
            "$schema": "https://developer.microsoft.com/json-schemas/copilot/plugin/v2.4/schema.json",
            "schema_version": "v2.4",
            "name_for_human": "Bankbook",
            "namespace": "bankbook",
            "description_for_human": "Asks which decisions, policies and exceptions are in force now.",
            "description_for_model": "Says which Records bind a repo or a team. Call applies first.",
            "functions": [_function(name, tool) for name, tool in _TOOLS.items()],
            "runtimes": [
                {
                    "type": "RemoteMCPServer",
                    "auth": auth,
                    "spec": {"url": self.url, "mcp_tool_description": {"file": _TOOLS_FILE}},
                    "run_for_functions": list(_TOOLS),
                }
            ],
        }
        return {_PLUGIN_FILE: plugin, _TOOLS_FILE: {"tools": [_listed(name, tool) for name, tool in _TOOLS.items()]}}


def _function(name: str, tool: _Tool) -> dict[str, Any]:
    citation = {"data_path": tool.cited, "properties": {"title": "$.title", "url": "$.url"}}
    return {"name": name, "description": tool.description, "capabilities": {"response_semantics": citation}}


def _listed(name: str, tool: _Tool) -> dict[str, Any]:
    """A tool in the form of `tools/list`. Without readOnlyHint, Copilot would ask the person before each call."""
    properties = {argument: _ARGUMENTS[argument] for argument in tool.arguments}
    return {
        "name": name,
        "description": tool.description,
        "inputSchema": {"type": "object", "properties": properties, "required": [tool.arguments[0]]},
        "annotations": {"readOnlyHint": True},
    }


def agent_package(
    folder: FolderUrl, name: str, version: str, website: str | None = None, action: ServerAction | None = None
) -> bytes:
    """Writes the zip that a Microsoft 365 admin uploads to publish the agent."""
    if not re.fullmatch(r"(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}", version):
        raise UsageError("--app-version must be three numbers, such as 1.0.0")
    name = one_line(re.sub(r"[\[\]]", " ", name)) or "Bankbook"  # the schema takes [[ ]] for a placeholder
    description = f"Says which decisions, policies and exceptions of {shorten(name, 200)} are in force for your team."
    agent: dict[str, Any] = {
        "$schema": f"{_SCHEMAS}/copilot/declarative-agent/v1.8/schema.json",
        "version": "v1.8",
        "name": shorten(name, 30),
        "description": description,
        "instructions": _TEMPLATES.get_template("instructions.md").render(has_action=bool(action), status_file=STATUS),
        "conversation_starters": [{"title": title, "text": text} for title, text in _STARTERS],
        "capabilities": [{"name": "OneDriveAndSharePoint", "items_by_url": [{"url": str(folder)}]}],
        "behavior_overrides": {"special_instructions": {"discourage_model_knowledge": True}},
        "disclaimer": {"text": "Answers can be incomplete. Check the cited Record before you act on it."},
    }
    address = website or str(folder)
    manifest: dict[str, Any] = {
        "$schema": f"{_SCHEMAS}/teams/v1.30/MicrosoftTeams.schema.json",
        "manifestVersion": "1.30",
        "version": version,
        "id": str(uuid.uuid5(uuid.NAMESPACE_URL, str(folder).lower())),  # so that a new package updates the old
        "developer": {
            "name": shorten(name, 32),
            "websiteUrl": address,
            "privacyUrl": address,
            "termsOfUseUrl": address,
        },
        "name": {"short": shorten(name, 30), "full": shorten(name, 100)},
        "description": {"short": "What is in force for your team, and why.", "full": description},
        "icons": _ICONS,
        "accentColor": "#14352F",
        "copilotAgents": {"declarativeAgents": [{"id": "bankbook", "file": _AGENT_FILE}]},
    }
    documents = {"manifest.json": manifest, _AGENT_FILE: agent}
    if action:
        agent["actions"] = [{"id": "bankbook", "file": _PLUGIN_FILE}]
        # The action calls the first, and its citations lead to the second.
        hosts = (urlsplit(url).hostname for url in (action.url, address))
        manifest["validDomains"] = list(dict.fromkeys(filter(None, hosts)))
        documents |= action.documents()
    files = {file: json.dumps(content, ensure_ascii=False, indent=2).encode() for file, content in documents.items()}
    return zipped(files | {file: Path(__file__).with_name(file).read_bytes() for file in _ICONS.values()})
