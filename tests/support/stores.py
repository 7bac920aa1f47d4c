"""A small store of each memory system. Whatever must stay private holds the word CANARY."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from support.banks import write

SPAN = "Prices are whole cents. <private>CANARY-span</private> See /Users/CANARY-home/code/shop/money.py"
WHEN = "2026-03-02T09:15:00.137Z"


def database(path, **tables):
    with closing(sqlite3.connect(path)) as connection, connection:
        for table, rows in tables.items():
            columns = list(dict.fromkeys(key for row in rows for key in row))
            connection.execute(f"create table {table} ({', '.join(map(json.dumps, columns))})")
            values = [[row.get(column) for column in columns] for row in rows]
            connection.executemany(f"insert into {table} values ({', '.join('?' * len(columns))})", values)
    return Path(path)


def observation(number, **changes):
    return {
        "id": number,
        "memory_session_id": "session-1",
        "project": "shop",
        "type": "decision",
        "title": f"Note {number}",
        "narrative": f"Story {number}.",
        "facts": '["A fact"]',
        "concepts": '["trade-off"]',
        "files_read": '["/Users/CANARY-home/code/shop/money.py", "/etc/CANARY-path"]',
        "created_at": f"2026-03-{number % 28 + 1:02}T09:15:00.137Z",
        "metadata": "CANARY-metadata",
        "a_later_column": "CANARY-column",
    } | changes


OBSERVATIONS = [
    observation(1, title="Store money as cents", narrative=SPAN),
    observation(2, project="depot", type="bugfix"),
    observation(3, type="security_alert", title="CANARY-alert"),
]
SUMMARIES = [{"id": 1, "project": "shop", "request": "Review", "learned": "Nobody owns it", "created_at": WHEN}]


def claude_mem(path="claude-mem.db", observations=OBSERVATIONS):
    return database(
        path,
        observations=observations,
        session_summaries=SUMMARIES,
        sdk_sessions=[{"user_prompt": "CANARY-prompt"}],
        user_prompts=[{"prompt_text": "CANARY-prompt"}],
    )


def claude_mem_export():
    prompts = [{"prompt_text": "CANARY-prompt"}]
    return write(
        "export.json",
        json.dumps({"exportedAt": WHEN, "observations": OBSERVATIONS, "summaries": SUMMARIES, "prompts": prompts}),
    )


def lucid():
    def memory(key, kind, content, **more):
        usual = {"created_at": 1772442900137, "emotional_weight": 0.5, "project_id": "p", "gist": "CANARY-gist"}
        return {"id": key, "type": kind, "content": content, "tags": '["money"]'} | usual | more

    return database(
        "lucid.db",
        memories=[
            memory("a", "decision", f"Store money as cents. {SPAN}"),
            memory("b", "bug", "Retries charged twice.", project_id="shadow"),
            memory("c", "conversation", "CANARY-prompt"),
            memory("d", "learning", "CANARY-reply", project_id=None),
            memory("e", "decision", "CANARY-overwrite", consolidation_state="reconsolidating"),
        ],
        access_history=[{"memory_id": key} for key in "aaaaab"],
        associations=[{"source_id": "a", "target_id": "b"}, {"source_id": "a", "target_id": "c"}],
        projects=[{"id": "p", "path": "/Users/CANARY-home/code/shop", "name": None}, {"id": "shadow", "path": "p"}],
        location_intuitions=[
            {
                "project_id": "p",
                "path": "/Users/CANARY-home/code/shop/money.py",
                "familiarity": 0.714,
                "description": "CANARY",
            }
        ],
    )


def ltm_cline():
    state = {"traits": {"curiosity": 0.6}, "values": {"honesty": 0.9}, "biography": "CANARY-biography"}
    return database(
        "ltm.db",
        memories=[
            {
                "memory_id": "a",
                "summary": "user: Use cents <private>CANARY-cut",
                "importance": 8,
                "timestamp": WHEN,
                "tags": '["CANARY-name", "api"]',
            }
        ],
        conversations=[{"participants": '["CANARY-name"]', "raw_text": "CANARY-talk"}],
        persona=[
            {
                "traits": '{"curiosity": 0.7}',
                "values": '{"honesty": 0.9}',
                "preferences": "CANARY",
                "last_updated": "2026-04-01T00:00:00Z",
            }
        ],
        dreamstate_updates=[{"timestamp": WHEN, "new_state": json.dumps(state), "description": "CANARY-dream"}],
    )


def mcp_memory():
    write("store/metadata.json", '{"memoryCount": 9, "indexVersion": 3}')
    write("store/index.json", "CANARY-deleted")
    header = (
        f'id: "a"\ntitle: "Store money as cents"\ntype: "concept"\ntags: ["money"]\ncreated: "{WHEN}"\n'
        'related: ["b", "gone"]\nimportance: 0.9'
    )
    write(
        "store/concepts/a.md",
        f"---\n{header}\n---\n\n# New title\n\n# CANARY-old-title\n\n{SPAN}".replace("\n", "\r\n"),
    )
    write("store/entities/b.md", '---\ntitle: "Payments"\ntype: "entity"\n---\n\nOne\n\n---\n\nTwo')
    return Path("store")


def knowledge_graph():
    lines = [
        {"type": "entity", "name": "Store money as cents", "entityType": "decision", "observations": [SPAN]},
        {"type": "entity", "name": "Payments", "entityType": "team", "observations": ["One\u2028line"]},
        {"type": "relation", "from": "Payments", "to": "Store money as cents", "relationType": "owns"},
    ]
    return write("memory.json", "\n".join(json.dumps(line, ensure_ascii=False) for line in lines))


def basic_memory():
    header = "title: Store money as cents\ntype: decision\npermalink: shop/money\nsecret: CANARY-key"
    write(
        "notes/a/money.md",
        f"---\n{header}\n---\n\n{SPAN}\n\n- [fact] Rounded #pricing\n- see [[Loose]]\n- <private>#CANARY-tag</private>",
    )
    write("notes/Loose.md", "No front matter, and `[[Store money as cents]]` is code.")
    return Path("notes")


def claude_code():
    folder = Path("projects/-Users-CANARY-home-code-web-shop/memory")
    write(folder / "MEMORY.md", "- [Me](me.md) — CANARY-profile")
    write(folder.parent / "session.jsonl", "CANARY-transcript")
    write(folder / "me.md", "---\nname: me\ndescription: Likes: tea\nmetadata:\n  type: user\n---\nCANARY-profile")
    write(folder / "you.md", "---\ndescription: 'cut\ntype: user\n---\nCANARY-profile")
    write(
        folder / "money.md",
        f"---\ndescription: Store money as cents\ntype: project\noriginSessionId: CANARY\n---\n{SPAN}",
    )
    write(folder / "plain.md", "# Sandbox resets\n\nEvery Sunday.")
    return folder


def working_memory_kit():
    specimen = "```\n## 2026-01-01: Specimen\n```\n\n<!--\n## 2026-01-02 — Specimen\n-->\n\n"
    entries = f"## 2026-09-01: Store money as cents\n\n**Context:** Rounding.\n**Decision:** {SPAN}\n\n"
    hidden = (
        "<private>\n\n## 2026-08-01: CANARY-entry\n\nCANARY-body\n\n</private>\n\n"
        "## 2026-09-01 — Use an outbox\n\n**Decision:** Yes."
    )
    write("shop/_working-memory/decisionLog.md", f"# Log\n\n{specimen}{entries}{hidden}")
    write("shop/_working-memory/activeContext.md", "CANARY-active")
    return Path("shop/_working-memory")


def mem0():
    items = [
        {
            "id": "a",
            "memory": f"Store money as cents. {SPAN}",
            "user_id": "CANARY-user",
            "metadata": {"email": "CANARY-mail"},
        },
        {"id": "b", "memory": "CANARY-prompt", "role": "user"},
    ]
    return write("mem0.json", json.dumps({"results": items}))
