"""A Copilot declarative agent over the Digest's folder, as an app package."""

import json
import re
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import jinja2

from bankbook.model.finding import UsageError
from bankbook.services.copilot.action import PLUGIN_FILE, ServerAction
from bankbook.services.copilot.folder_url import FolderUrl
from bankbook.services.copilot.sync import STATUS
from bankbook.system.archive import zipped
from bankbook.text.printable import one_line
from bankbook.text.words import shorten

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
        agent["actions"] = [{"id": "bankbook", "file": PLUGIN_FILE}]
        # The action calls the first, and its citations lead to the second.
        hosts = (urlsplit(url).hostname for url in (action.url, address))
        manifest["validDomains"] = list(dict.fromkeys(filter(None, hosts)))
        documents |= action.documents()
    files = {file: json.dumps(content, ensure_ascii=False, indent=2).encode() for file, content in documents.items()}
    return zipped(files | {file: Path(__file__).with_name(file).read_bytes() for file in _ICONS.values()})
