"""The files that a branch changes."""

from pathlib import Path

from bankbook.model.finding import BankbookError
from bankbook.system import git
from bankbook.system.git import run_git


def changed_since(root: Path, base: str) -> list[str]:
    """The files that differ from where this branch left `base`, committed or not. A moved file has both its names."""
    advice = "In a shallow clone, fetch more history first; in GitHub Actions, give checkout `fetch-depth: 0`"
    commit = git.commit_named(root, base)
    if not commit:
        raise BankbookError(f"{base} is not a commit of the repository here; give one such as origin/main. {advice}")
    fork = git.ask(root, "merge-base", commit, "HEAD")
    if not fork:
        raise BankbookError(f"{base} and this branch share no commit. {advice}")
    changed = run_git(root, "--no-optional-locks", "diff", "--name-only", "--no-renames", "-z", fork, "--")
    new = run_git(root, "ls-files", "--others", "--exclude-standard", "-z")
    return sorted(set(filter(None, (changed + new).decode("utf-8", "replace").split("\0"))))
