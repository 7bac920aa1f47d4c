"""The GitHub workflows: two for a portal's repo, and one for a Consumer repo."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import jinja2

from bankbook.authoring.survey.find import FoundKind
from bankbook.markup.frontmatter import quote
from bankbook.model.finding import UsageError
from bankbook.model.source import CONVERTED_SUFFIXES
from bankbook.system import git

Host = Literal["pages", "azure"]
PUBLISH_WORKFLOW = "bankbook-publish.yml"
VALIDATE_WORKFLOW = "bankbook-validate.yml"
PORTAL_WORKFLOWS = (VALIDATE_WORKFLOW, PUBLISH_WORKFLOW)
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
    "pandoc_names": " -o ".join(f"-iname '*{suffix}'" for suffix in CONVERTED_SUFFIXES),
}


def render(template: str, **values: object) -> str:
    """The text of a template, with some values put in."""
    return _TEMPLATES.get_template(template).render(**values)


def workflows(requirement: str, branch: str, host: Host = "pages") -> dict[str, str]:
    """A portal's two workflows, by their paths."""
    return {
        f"{FOLDER}/{name}": render(name, requirement=requirement, branch=branch, host=host) for name in PORTAL_WORKFLOWS
    }


def consumer_workflow(requirement: str, branch: str, site: str, repo: str | None, flags: Sequence[str]) -> str:
    """The workflow that summarises pull requests and keeps the rule files current. `flags` are for `connect`."""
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
