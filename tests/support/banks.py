import datetime as dt
from pathlib import Path

import yaml

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.model.record import RecordType
from bankbook.settings.project import find_project

DAY = dt.date(2026, 12, 25)
DECISION_BODY = "## Context\n\nWhy.\n\n## Decision\n\nWhat.\n\n## Consequences\n\nThen.\n"
CONFIG = """schema: 1
name: {name}
facet_prefixes: [service, domain, team]
consumers:
  acme/orders: [service:orders, domain:commerce]
  acme/billing: [service:billing, domain:commerce]
"""


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def id_of(name):
    return name.ljust(10, "_")


class Bank:
    def __init__(self, root, name="acme", config=""):
        self.root = Path(root).resolve()
        write(self.root / "memory-bank.yaml", CONFIG.format(name=name) + config)

    def add(self, name, kind="Decision", body=None, **keys):
        """A key's value is YAML as written; None leaves the key out."""
        given = {"schema": 1, "id": id_of(name), "memory_type": kind, "title": name, "status": "accepted"}
        given |= {"date": "2026-12-01"} | keys
        header = "".join(f"{key}: {value}\n" for key, value in given.items() if value is not None)
        return self.raw(f"{name}.md", f"---\n{header}---\n\n{DECISION_BODY if body is None else body}", kind)

    def exception(self, name, rule, **keys):
        return self.add(name, "Exception", **{"related": f"[constrained_by::{id_of(rule)}]"} | keys)

    def chain(self, *names, **keys):
        """Each supersedes the one before."""
        for older, name, newer in zip([None, *names], names, [*names[1:], None], strict=False):
            links = {"supersedes": older and f"[{id_of(older)}]", "superseded_by": newer and id_of(newer)}
            self.add(name, status="superseded" if newer else "accepted", **links, **keys)

    def raw(self, name, content, kind="Decision"):
        return write(self.root / "_memory" / RecordType(kind).slug / name, content)

    def load(self):
        return load(find_project([self.root]))

    def record(self, name):
        return self.load().catalog.by_id[id_of(name)]

    def findings(self):
        return [(one.severity, one.rule) for one in self.load().findings]

    def edition(self, day=DAY):
        return edition_of(self.load().checked(), day)


def every_standing(bank):
    """Records of each type and standing on DAY."""
    bank.add("rule", "PolicyRule", "Use PostgreSQL for relational data.", title="Postgres only", owners="[team:data]")
    bank.add("deadrule", "PolicyRule", "Upload by FTP.", title="Files by FTP", status="deprecated")
    bank.exception(
        "mine", "rule", title="Orders may use Redis", applies_to="[service:orders]", effective_to="2026-12-31"
    )
    bank.exception(
        "theirs", "rule", title="Billing may use MySQL", applies_to="[service:billing]", effective_to="2099-06-30"
    )
    bank.exception("ended", "rule", title="Orders used Mongo", applies_to="[service:orders]", effective_to="2026-11-30")
    bank.exception("idle", "deadrule", title="Weekly uploads", applies_to="[domain:commerce]")
    bank.chain("oldest", "older", "newest", applies_to="[domain:commerce]", tags="[queue]")
    bank.add("soon", title="Rotate keys monthly", effective_from="2099-01-01")
    bank.add("idea", title="Try tracing", status="proposed", effective_to="2020-01-01")
    bank.add("words", "Context", "A cart is not an order.", title="Glossary", applies_to="[domain:commerce, team:web]")
    return bank


IN_FORCE = [id_of(name) for name in ("rule", "theirs", "mine", "idle", "newest", "words")]


def configure(folder=".", site=None, **settings):
    config = {"site_name": "Acme", **(site or {}), "plugins": [{"bankbook": settings}]}
    return write(Path(folder, "mkdocs.yml"), yaml.safe_dump(config))
