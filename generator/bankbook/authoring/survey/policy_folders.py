"""Chooses the folders that hold a repository's policies."""

from collections import Counter
from collections.abc import Iterable, Set
from pathlib import Path

from bankbook.authoring.survey.policy_signs import is_named_for_policies, looks_like_a_policy
from bankbook.model.formats import is_an_index

# A repository's root often holds a privacy policy and a security policy, among files of every other kind.
_FEWEST_AT_THE_ROOT = 3
_MANY = 5


def policy_folders(root: Path, documents: list[Path]) -> list[Path]:
    """The folders whose name says that they hold policies, or in which most documents look like policies."""
    homes = homes_of(documents, root)
    policies = set(filter(looks_like_a_policy, documents))
    at_home = Counter(homes.values())
    policies_at_home = Counter(homes[path] for path in policies)
    found = set(filter(is_named_for_policies, holders(root, homes.values())))
    for folder, count in policies_at_home.items():
        are_most = count > at_home[folder] / 2 and count >= (_FEWEST_AT_THE_ROOT if folder == root else 2)
        # A set often has as many plans and registers as policies.
        if are_most or count >= max(_MANY, at_home[folder] / 3):
            found.add(folder)
    # The root takes in everything, so it is the Source only if the policies are not nearly all in folders below it.
    below = found - {root}
    elsewhere = [path for path in policies if below.isdisjoint(path.parents)]
    if below and at_home[root] <= 1 and len(elsewhere) < max(_FEWEST_AT_THE_ROOT, len(documents) / 10):
        found.discard(root)
    return outermost(found)


def homes_of(documents: list[Path], root: Path) -> dict[Path, Path]:
    """Each document's folder. One that has a folder to itself, as `backups/index.md` has, belongs to the one above."""
    counts = Counter(path.parent for path in documents)
    homes = {}
    for path in documents:
        is_alone = counts[path.parent] == 1 and path.parent != root
        homes[path] = path.parent.parent if is_alone and is_an_index(path.name) else path.parent
    return homes


def holders(root: Path, folders: Iterable[Path]) -> set[Path]:
    """Some folders, and all above them up to the root."""
    return {step for folder in set(folders) for step in (folder, *folder.parents) if step.is_relative_to(root)}


def outermost(folders: Set[Path]) -> list[Path]:
    """Those of some folders that are in none of the others."""
    return [one for one in sorted(folders) if folders.isdisjoint(one.parents)]
