"""Scaffolds a Bank, or a portal for the Bank or the ADRs that a repo has."""

import json
import re
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import jinja2

from bankbook.markup.frontmatter import quote
from bankbook.model.finding import UsageError
from bankbook.settings.config_file import CONFIG_NAMES, read_config
from bankbook.settings.project import BANK_FILE
from bankbook.sources.bank.config import DEFAULT_FOLDERS
from bankbook.system import git
from bankbook.system.files import relative_name, shown, walk
from bankbook.text.printable import one_line, printable_name
from bankbook.text.words import slug

WORKFLOWS = ("bankbook-validate.yml", "bankbook-publish.yml")
_ADR_FOLDER = re.compile(r"(?i)adrs?|decisions|(?:architecture|architectural)?[-_]?decision[-_]?(?:records|log)")
_NOT_OURS = {"vendor", "third_party", "third-party", "fixtures", "testdata", "site-packages"}
_BUILT = ("site/", ".site.bankbook/")
_BESIDE_OTHERS = (
    "Write the Bank's first Record with `bankbook new` or `bankbook promote`. Beside a Bank, an ADR folder binds only "
    "its own repo, unless you give it `facets: []`."
)
# Other marks than Jinja's own, which GitHub's expressions use.
_TEMPLATES = jinja2.Environment(
    "<%", "%>", "<<", ">>", loader=jinja2.PackageLoader(__package__), keep_trailing_newline=True, trim_blocks=True
)
_TEMPLATES.filters["yaml"] = quote


@dataclass
class Scaffold:
    """The files that `init` would write, by their paths, and what to tell the user."""

    files: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def scaffold(folder: Path, name: str | None, install_from: str | None, bank: Path | None = None) -> Scaffold:
    """The files that a portal needs, whether or not they exist already."""
    made = Scaffold()
    name = one_line(name or "") or printable_name(folder.name)
    config_file, _, settings = read_config(folder)
    sources = [source.path for source in settings.sources] or _existing_sources(folder)
    if sources and config_file is None:
        made.notes.append(f"Found {', '.join(sources)}. Take out of the settings any that must not be published.")
    if bank or not sources:
        root = (folder / (bank or ".")).resolve()
        made.files |= _new_bank(root, folder, name)
        if sources and all((folder / source).resolve() != root for source in sources):
            made.notes.append(_BESIDE_OTHERS)
            if config_file:
                made.notes.append(f"Add {relative_name(root, folder)} to `sources` in {shown(config_file)}.")
        sources = list(dict.fromkeys([relative_name(root, folder), *sources]))
    if config_file is None:
        made.files |= _new_settings(folder, name, sources)
    requirement = _requirement(install_from) if install_from else _own_requirement()
    made.files |= workflows(requirement, _default_branch(folder))
    if (top := git.repository_root(folder)) and top != folder:
        made.notes.append(
            f"GitHub runs only the workflows at a repository's root; run `bankbook init` in {shown(top)} too."
        )
    made.files[".gitignore"] = "".join(f"/{path}\n" for path in _BUILT)
    if (folder / ".gitignore").exists() and git.repository_root(folder):
        unignored = [path for path in _BUILT if not git.ask(folder, "check-ignore", path)]
        made.notes += [f"Add /{path} to .gitignore." for path in unignored]
    if not requirement or "file:" in requirement:
        made.notes.append(
            "GitHub can't reach the place that this Bankbook came from. Set BANKBOOK_REQUIREMENT in both workflows, or "
            "as a repository variable, to git+https://HOST/ORG/bankbook@VERSION."
        )
    return made


def _new_bank(root: Path, folder: Path, name: str) -> dict[str, str]:
    if not root.is_relative_to(folder):
        raise UsageError(f"--bank must be a folder inside {shown(folder)}")
    missing = (root / path for path in DEFAULT_FOLDERS.values() if not (root / path).exists())
    return {
        relative_name(root / BANK_FILE, folder): _render(BANK_FILE, name=slug(name) or "bank"),
        **{relative_name(path / ".gitkeep", folder): "" for path in missing},
    }


def _new_settings(folder: Path, name: str, sources: list[str]) -> dict[str, str]:
    is_taken = any((folder / taken).exists() for taken in CONFIG_NAMES[:-1])
    pages = next((one for one in ("pages", "portal-pages") if not (folder / one).exists()), "bankbook-pages")
    return {
        CONFIG_NAMES[-1 if is_taken else 0]: _render(CONFIG_NAMES[0], name=name, sources=sources, pages=pages),
        f"{pages}/.gitkeep": "",
    }


def _default_branch(folder: Path) -> str:
    """The repository's main branch, which is rarely the current one while a portal is being added."""
    if upstream := git.ask(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"):
        return upstream.removeprefix("origin/")
    usual = git.ask(folder, "branch", "--list", "--format=%(refname:short)", "main", "master", "trunk")
    return (usual or git.ask(folder, "branch", "--show-current") or "main").split()[0]


def workflows(requirement: str, branch: str) -> dict[str, str]:
    """The two GitHub workflows, by their paths."""
    if not re.fullmatch(r"[\w./-]+", branch):
        branch = "main"
    return {f".github/workflows/{name}": _render(name, requirement=requirement, branch=branch) for name in WORKFLOWS}


def _render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def _own_files(folder: Path) -> list[Path]:
    """A folder's files, without vendored ones and those that git ignores, which may be private."""
    listed = git.ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") or ""
    ignored = {folder / name for name in listed.split("\0") if name}
    return [
        path
        for path, trouble in walk(folder)
        if not trouble
        and _NOT_OURS.isdisjoint(path.relative_to(folder).parts)
        and ignored.isdisjoint((path, *path.parents))
    ]


def _existing_sources(folder: Path) -> list[str]:
    files = _own_files(folder) if folder.is_dir() else []
    banks = [path.parent for path in files if path.name == BANK_FILE]
    if banks or (folder / "_memory").is_dir():
        return [relative_name(bank, folder) for bank in banks if not any(other in bank.parents for other in banks)]
    holders = {
        parent
        for path in files
        if path.suffix.lower() == ".md"
        for parent in path.parents
        if parent.is_relative_to(folder) and _ADR_FOLDER.fullmatch(parent.name)
    }
    if any(path.parent == folder and re.match(r"(?i)(?:adr-)?\d{3}.*\.md$", path.name) for path in files):
        holders.add(folder)
    elif len(holders) > 1:
        holders.discard(folder)
    return [relative_name(one, folder) for one in sorted(holders) if holders.isdisjoint(one.parents)]


def _requirement(address: str) -> str:
    """What pip is to install. It is always an address, since the name alone would fetch a stranger's package."""
    address = re.sub(r"^bankbook\s*@\s*", "", address.strip())
    address = re.sub(r"^(git@[\w.-]+):", r"ssh://\1/", address)
    if not re.fullmatch(r"(?:git\+)?(?:https?|ssh|file)://[\w.~%:/@+=#&-]+", address):
        raise UsageError(
            "--install-from must be a git address with a version, such as https://github.com/org/bankbook@v1"
        )
    address = re.sub(r"(https?://)[^/]*@", r"\1", address)
    return address if address.startswith("git+") or address.endswith((".whl", ".tar.gz", ".zip")) else f"git+{address}"


def _own_requirement() -> str:
    """Where pip got this copy, at the very commit."""
    origin = json.loads(metadata.distribution("bankbook").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if "vcs_info" in origin:
        return _requirement(f"{url}@{origin['vcs_info']['commit_id']}")
    if "dir_info" in origin:
        checkout = Path(url2pathname(urlsplit(url).path))
        remote, commit = git.origin(checkout), git.commit(checkout)
        return _requirement(f"{remote.web_url}@{commit}") if remote and commit and (checkout / ".git").exists() else ""
    return _requirement(url) if url.startswith("https://") else ""
