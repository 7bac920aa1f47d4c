"""The GitHub workflows, for a portal's repo and for a Consumer repo, and where they install Bankbook from."""

import json
import re
import shlex
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

import jinja2

from bankbook.authoring.issue_form import LABELS
from bankbook.authoring.survey.find import FoundKind
from bankbook.markup.frontmatter import quote
from bankbook.model.finding import UsageError
from bankbook.model.formats import FORMATS
from bankbook.model.requests import FORM_FILE
from bankbook.system import git

Host = Literal["pages", "azure"]
PUBLISH_WORKFLOW = "bankbook-publish.yml"
VALIDATE_WORKFLOW = "bankbook-validate.yml"
PORTAL_WORKFLOWS = (VALIDATE_WORKFLOW, PUBLISH_WORKFLOW)
REQUESTS_WORKFLOW = "bankbook-requests.yml"
CONSUMER_WORKFLOW = "bankbook-rules.yml"
FOLDER = ".github/workflows"
_PLAIN_NAME = re.compile(r"[\w./-]+")
# Other marks than Jinja's own, which GitHub's expressions use.
_TEMPLATES = jinja2.Environment(
    "<%", "%>", "<<", ">>", loader=jinja2.PackageLoader(__package__), keep_trailing_newline=True, trim_blocks=True
)
_TEMPLATES.filters["yaml"] = quote
_TEMPLATES.globals |= {
    "FoundKind": FoundKind,
    "pandoc_names": " -o ".join(
        f"-iname '*{suffix}'" for one in FORMATS if one.needs_pandoc for suffix in one.suffixes
    ),
}


def render(template: str, **values: object) -> str:
    """The text of a template, with some values put in."""
    return _TEMPLATES.get_template(template).render(**values)


def workflows(requirement: str, branch: str, host: Host = "pages") -> dict[str, str]:
    """A portal's two workflows, by their paths."""
    return {
        f"{FOLDER}/{name}": render(name, requirement=requirement, branch=branch, host=host) for name in PORTAL_WORKFLOWS
    }


def request_files(requirement: str, branch: str) -> dict[str, str]:
    """The form that asks for an Exception, and the workflow that answers it, by their paths."""
    workflow = render(REQUESTS_WORKFLOW, requirement=requirement, branch=branch, labels=LABELS)
    return {FORM_FILE: render(Path(FORM_FILE).name, labels=LABELS), f"{FOLDER}/{REQUESTS_WORKFLOW}": workflow}


def accept_label(root: Path) -> str:
    """The label that accepts Proposals. It is ltm's, unless ltm's own workflow is there to act on that."""
    return "bankbook-accept" if (root / FOLDER / "ltm-accept.yml").exists() else "accept"


def consumer_workflow(requirement: str, branch: str, site: str, repo: str | None, flags: Sequence[str]) -> str:
    """The workflow that summarises and checks pull requests, and updates the rule files. `flags` are for `connect`."""
    # These go into a shell command within YAML, in which GitHub also expands expressions.
    for value in filter(None, (repo, *flags)):
        if not _PLAIN_NAME.fullmatch(value):
            raise UsageError(f"{value!r} can't go into a workflow; use only letters, digits and . / _ -")
    return render(
        CONSUMER_WORKFLOW,
        requirement=requirement,
        branch=branch,
        site=site.replace("{", "%7B"),
        repo_flag=f" --repo {repo}" if repo else "",
        other_flags=f" {shlex.join(flags)}" if flags else "",
    )


def default_branch(folder: Path) -> str:
    """The repository's main branch, which is rarely the current one while a workflow is being added."""
    of_origin = git.ask(folder, "symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    usual = git.ask(folder, "branch", "--list", "--format=%(refname:short)", "main", "master", "trunk") or ""
    current = git.ask(folder, "branch", "--show-current") or ""
    likeliest_first = [*of_origin.removeprefix("origin/").split(), *usual.split(), *current.split(), "main"]
    return likeliest_first[0] if _PLAIN_NAME.fullmatch(likeliest_first[0]) else "main"


def requirement_for(install_from: str | None) -> str:
    """What a workflow is to install: the address given, or else where this copy came from, if that is known."""
    return _requirement(install_from) if install_from else _own_requirement()


def install_notes(requirement: str, where: str) -> list[str]:
    """What to tell the user if GitHub can't install a requirement. `where` names the workflows."""
    if requirement.startswith("git+ssh:"):
        return [
            f"GitHub's runners have no SSH key. Change BANKBOOK_REQUIREMENT in {where} to a git+https:// address, and "
            "if that repository is private, store a token that can read it as the secret BANKBOOK_INSTALL_TOKEN."
        ]
    if requirement and "file:" not in requirement:
        return []
    return [
        f"GitHub can't reach the place that this Bankbook came from. Set BANKBOOK_REQUIREMENT in {where}, or "
        "as a repository variable, to git+https://HOST/ORG/bankbook@VERSION."
    ]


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
    """The address and commit that this copy of Bankbook was installed from. It is empty if they are not known."""
    origin = json.loads(metadata.distribution("bankbook").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if "vcs_info" in origin:
        return _requirement(f"{url}@{origin['vcs_info']['commit_id']}")
    if "dir_info" in origin:
        checkout = Path(url2pathname(urlsplit(url).path))
        commit = git.commit(checkout) if (checkout / ".git").exists() else None
        remote = git.origin(checkout) if commit else None
        return _requirement(f"{remote.web_url}@{commit}") if remote else ""
    return _requirement(url) if url.startswith("https://") else ""
