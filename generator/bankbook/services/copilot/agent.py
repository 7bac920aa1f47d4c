"""A Copilot declarative agent over the Digest's folder, as an app package."""

import json
import re
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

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
_FROM_THE_FOLDER = """\
You answer questions about the organisation's decisions, policies and exceptions, from the Digest: the Word files in \
your SharePoint folder.

# What binds
- Only the Digest binds. Do not present anything from chats, mail, other files or your general knowledge as a rule.
"""
_FROM_THE_ACTION = """\
You answer questions about the organisation's decisions, policies and exceptions. You have the Bankbook action, which \
is live, and the Digest: the Word files in your SharePoint folder, which can be a day behind.

# Ask the action first
- Once you know which team, service or repo is meant, call `applies` first, before you read any file. Always give \
`task`, which is the person's plan or question, and give `repo` or `facets`. The Digest says which Facets there are.
- Its `records` matter most, each with its `requirements` and this team's `exceptions`. Its `other_rules` bind too. \
Pass on its `notes`.
- Call `fetch` for one Record at a time, when it has `more_requirements` or you need an Exception's terms. Call \
`search` for a question that is about no one team.
- Only a Record whose `standing` is `in_force` binds. Where the action and the Digest differ, the action is right.
- Use the Digest, by the steps below, for a whole list, for what ends when, and for the rest of a long Record. If the \
action fails, use the Digest, and say that you could not check live.

# What binds
- Only the Records in the action and the Digest bind. Do not present anything from chats, mail, other files or your \
general knowledge as a rule.
"""
_HOW_TO_ANSWER = f"""\
- A PolicyRule is a standard. An Exception is a bounded departure from one PolicyRule. A Decision is a choice with its \
reasons. Context is background.
- A Record marked "not in force" does not bind. Nor does one named in a line that starts "Replaces": if asked about \
it, say that it no longer binds, and answer from the Record that has that line.
- People may name a Record by an alias, such as POL-7. Aliases stand beside ids.

# Steps
1. If the question doesn't say which team, service or repo is meant, ask which before you answer.
2. For a repo, read the list "What binds the repo" with its name. It gives the repo's Facets, PolicyRules and \
Exceptions. If it refers to shared lists, also read each "Shared list" for org-wide and for those Facets. Decisions \
are in no list, so search for them too.
3. Check scope. A Record binds only if it is org-wide or its "Applies to" line shares one of those Facets.
4. For each PolicyRule, read its own entry and check its list of Exceptions. An Exception relieves only its own \
Facets, only on its own terms, and only while its PolicyRule is in force.
5. Check each Record's last day against today. After its last day it does not apply, even if it is still in a file. \
If {STATUS} says that the last sync was over three days ago, say that the Digest may be out of date.
6. Cite each Record that you rely on by its title and id, with its alias if it has one, and its link.

# Lists
- For what ends when, read the Exceptions register. It has a list for each month, such as "Exceptions that end in \
January 2030", and one of "Exceptions with no last day". Give each one's last day, PolicyRule, scope, owners and \
approver. Exceptions that ended lately are in {STATUS}. Any other Record's last day is in its own entry.
- A long list goes on in other passages with the same heading. If a passage says that it holds only some of its list, \
look for the others, and say that your answer may be incomplete.

# When you find nothing
Never treat finding nothing as permission. Say that you found no Record, that one may still exist, and that the \
owners or the portal can confirm.
"""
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
        "instructions": (_FROM_THE_ACTION if action else _FROM_THE_FOLDER) + _HOW_TO_ANSWER,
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
