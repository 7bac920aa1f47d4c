"""Backstage's names for entities and repos. These are all that a catalogue publishes, so each is checked here."""

import re
from functools import lru_cache
from typing import NamedTuple

from bankbook.markup.scrubbing.scrub import scrub
from bankbook.system.git import parse_remote

DEFAULT_NAMESPACE = "default"
_NAME = r"[a-z0-9](?:[a-z0-9_.-]{0,251}[a-z0-9])?"
_REFERENCE = re.compile(rf"(?:(?P<kind>[a-z0-9]+): ?)?(?:(?P<namespace>{_NAME})/)?(?P<name>{_NAME})")
_REPO = re.compile(r"[\w.~%-]+(?:/[\w.~%-]+)+")
# In the address of a folder or a file, git hosts put one of these after the repo's name.
_VIEWS = frozenset({"-", "tree", "blob", "src", "browse"})


class EntityReference(NamedTuple):
    """Names one entity. It is in lower case, since Backstage ignores case and Facets don't."""

    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        """Its name as a Facet has it. The namespace stays, since the same name in another is another entity."""
        return self.name if self.namespace == DEFAULT_NAMESPACE else f"{self.namespace}/{self.name}"


def reference_in(text: str, kind: str, namespace: str) -> EntityReference | None:
    """Reads `[kind:][namespace/]name`, with these defaults. Gives None for anything else."""
    found = _REFERENCE.fullmatch(text.lower())
    if not found or _holds_secret(text):
        return None
    return EntityReference(found["kind"] or kind, found["namespace"] or namespace, found["name"])


def repo_in(text: str) -> str | None:
    """Reads a repo's name from `org/repo`, or from the address of the repo or of anything in it."""
    address = text.removeprefix("url:").strip().partition("?")[0].partition("#")[0]
    if ":" in address:
        remote = parse_remote(_without_view(address))
        # An address with too short a path is read as if its scheme were the host.
        name = remote.repo if remote and f"://{remote.repo}" not in address else ""
    else:
        name = address.strip("/").removesuffix(".git")
    return name if _REPO.fullmatch(name) and not name.startswith(".") and not _holds_secret(name) else None


def _without_view(address: str) -> str:
    """An address without the part, such as /tree/main/docs, that leads to a folder or a file."""
    steps = address.split("/")
    after_repo = len(("https:", "", "host", "org", "repo"))
    # GitLab's groups nest, and one may be named "src", so its own mark decides where it has one.
    views = {"-"} if "-" in steps else _VIEWS
    end = next(
        (at for at in range(after_repo, len(steps)) if steps[at] in views and steps[at - 1] not in ("_git", "repos")),
        None,
    )
    return "/".join(steps[:end])


@lru_cache(maxsize=4096)
def _holds_secret(text: str) -> bool:
    return scrub(text, is_record=True).text != text
