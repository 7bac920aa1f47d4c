"""What interfaces.py runs its commands on, all made from one real folder of documents."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from generate import make_bank, make_store
from measuring import BANKBOOK, git, run
from prose import Prose

REPO = "org/s1"  # one of the Consumer repos of a generated Bank
MEMORIES_PER_DOCUMENT = 5
RULE, WAIVER, PROPOSAL, OLD, NEW = "Rule000001", "Waiver0001", "Proposal01", "OldChoice1", "NewChoice1"
# A small generated Bank may have no Record that a command could change, so it gets these too.
_OWN_RECORDS = {
    RULE: (
        "policy-rules",
        "memory_type: PolicyRule\nstatus: accepted\naliases: [POL-7]\n"
        "checks: ['file:README.md', 'no-file:**/*.orig', 'no-text:^<{7} HEAD']",
    ),
    WAIVER: (
        "exceptions",
        "memory_type: Exception\nstatus: accepted\napplies_to: [service:s2]\neffective_to: 2098-01-01\n"
        f"related: [constrained_by::{RULE}]",
    ),
    PROPOSAL: ("decisions", "memory_type: Decision\nstatus: proposed"),
    OLD: ("decisions", "memory_type: Decision\nstatus: accepted"),
    NEW: ("decisions", "memory_type: Decision\nstatus: accepted\npaths: ['**/*.md']"),
}


@dataclass(frozen=True)
class Workspace:
    """Three git repositories with nothing uncommitted, and what the commands' arguments are filled in from."""

    documents: Path  # a clone of the real repository, with settings that publish its folder
    bank: Path  # as many Records as that has documents, made of their prose
    portal: Path  # only settings, which give the documents by their git address
    values: dict[str, str]


def make_workspace(root, origin, folder, tenant, azure_url):
    """Makes the repositories, a memory store and two built sites in `root`. The Bank is set up for Azure."""
    documents, bank, portal = root / "documents", root / "bank", root / "portal"
    git("clone", str(origin), str(documents))
    files = sorted((documents / folder).rglob("*.md"))
    commits = git("log", "--first-parent", "--format=%H %cs", "--", folder, folder=documents).splitlines()
    _, last_day = commits[0].split()
    middle_commit, middle_day = commits[len(commits) // 2].split()
    _configure(documents, {"sources": [{"path": folder, "default_status": "accepted"}]})
    _make_bank(bank, files)
    _configure(bank, {"sources": ["."], "azure": {"tenant": tenant}}, site_url=azure_url)
    _configure(portal, {"sources": [{"git": documents.as_uri(), "path": folder}]})
    make_store(root / "store.db", MEMORIES_PER_DOCUMENT * len(files))

    site, bank_site = root / "site", root / "bank-site"
    # On the day of the last commit, the 90 days that are read in detail have commits in them.
    run([*BANKBOOK, "build", "--out", str(site), "--as-of", last_day], documents)
    run([*BANKBOOK, "build", "--out", str(bank_site)], bank)
    listed = subprocess.check_output([*BANKBOOK, "query", "--json", "--site", site], stderr=subprocess.DEVNULL)
    in_force = json.loads(listed)
    chosen = in_force[len(in_force) // 2]
    values = {
        "root": str(root),
        "site": str(site),
        "bank_site": str(bank_site),
        "id": chosen["id"],
        "words": chosen["title"],
        "file": str(files[len(files) // 2]),
        "last_day": last_day,
        "middle_day": middle_day,
        "middle_commit": middle_commit,
        "about": f"{len(files):,} documents of {sum(one.stat().st_size for one in files) / 1e6:.1f} MB in all, "
        f"with {len(commits):,} commits",
    }
    return Workspace(documents, bank, portal, values)


def _make_bank(bank, files):
    make_bank(bank, len(files), prose=Prose(files))
    for record_id, (folder, keys) in _OWN_RECORDS.items():
        header = f"schema: 1\nid: {record_id}\ntitle: {record_id}\ndate: 2024-01-01\nowners: [team:t1]\n{keys}"
        file = bank / "_memory" / folder / f"{record_id}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"---\n{header}\n---\n\nServices must keep their data in PostgreSQL.\n")
    # Requests for Exceptions name people as owners.
    config = bank / "memory-bank.yaml"
    config.write_text(config.read_text().replace("team]", "team, person]"))
    # As a Bank is kept, so that `fmt --check` passes.
    run([*BANKBOOK, "fmt"], bank)


def _configure(folder, settings, **site):
    """Writes mkdocs.yml, and commits the folder."""
    (folder / "no-pages").mkdir(parents=True)  # or all of docs/ would be published too
    (folder / "no-pages/.gitkeep").touch()
    config = {"site_name": "Benchmark", "docs_dir": "no-pages", **site, "plugins": [{"bankbook": settings}]}
    (folder / "mkdocs.yml").write_text(json.dumps(config))
    git("init", "--initial-branch=main", folder=folder)
    git("add", "--all", folder=folder)
    git("commit", "--message", "Add a portal", folder=folder)
