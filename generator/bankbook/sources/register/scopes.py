"""Finds the Facets that a cell names. Nothing but an explicit word makes an Exception org-wide."""

import re
from functools import cache
from typing import NamedTuple

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.record import FACET_PATTERN, REPO_PATTERN
from bankbook.sources.register.rows import CellError
from bankbook.sources.register.words import ORG_WIDE_WORDS, PLACEHOLDERS, SLASH, items_in, phrase_key
from bankbook.system.git import parse_remote
from bankbook.text.words import did_you_mean, nearest, shorten

_HOW = "write a Facet such as team:payments, or a repo as org/repo"
_MOST_HINTS = 50  # each takes a search of every name
_LIKE_A_SLIP = 0.85
_WORD = re.compile(r"[a-z][a-z0-9-]*")


class ScopeTarget(NamedTuple):
    """One thing that an Exception is for."""

    facet: str
    repo: str | None = None  # if the cell named a repo, which must then be given the Facet
    is_known: bool = True  # to some other Source


class Scopes:
    """The Facets and Consumer repos of all other Sources, by the names that a register may call them."""

    def __init__(self, catalog: Catalog, *, is_for_a_proposal: bool = False) -> None:
        """A Proposal's author is told at once what an unknown name was taken for, and is never offered org-wide."""
        self._catalog, self._takes_new_names = catalog, is_for_a_proposal
        self._how = _HOW if is_for_a_proposal else f"{_HOW}, or “org-wide” alone"
        self._repos = {repo.casefold(): repo for repo in catalog.consumers}
        self.holders = catalog.holders
        self._facets = grouped(catalog.facets, lambda facet: [_facet_key(facet)])
        self._facets_by_value = grouped(catalog.facets, lambda facet: [phrase_key(facet.partition(":")[2])])
        self._repos_by_name = grouped(catalog.consumers, lambda repo: [phrase_key(repo.rpartition("/")[2])])
        owners = {*catalog.by_owner, *(facet for facet in catalog.facets if facet.startswith("team:"))}
        self._owners = grouped(owners, lambda one: [phrase_key(one), phrase_key(one.rpartition(":")[2])])
        self._unlisted: dict[str, str] = {}  # the first spelling of each repo that only a register names
        self._hints = 0
        self.likely_meant = cache(self._likely_meant)

    def targets_in(self, cell: str) -> list[ScopeTarget]:
        """What a cell lists, which is nothing if it says org-wide. Raises CellError if any of it is unclear."""
        names = items_in(cell, self._is_known)
        if not names:
            raise CellError(f"it is empty, which never means everyone; {self._how}")
        if len(names) == 1 and phrase_key(names[0]) in ORG_WIDE_WORDS and not self._is_known(names[0]):
            return []
        return list(dict.fromkeys(map(self._target, names)))

    def is_narrower(self, cell: str, facets: tuple[str, ...]) -> bool:
        """Whether a cell names less than these Facets: anything if there are none, or else only some of their repos."""
        if not facets:
            return bool(cell) and phrase_key(cell) not in ORG_WIDE_WORDS | PLACEHOLDERS
        named = [self._repos_called(name) for name in items_in(cell, self._is_known, SLASH)]
        covered = {repo for facet in facets for repo in self.holders.get(facet) or self._repos_called(facet)}
        return bool(named) and all(named) and set().union(*named) < covered

    def _repos_called(self, name: str) -> set[str]:
        """The listed repos that a name may stand for."""
        if repo := self._repos.get(name.rpartition("repo:")[2].casefold()):
            return {repo}
        key = phrase_key(name)
        facets = [*self._facets_by_value.get(key, []), *self._facets.get(_facet_key(name), [])]
        return {*self._repos_by_name.get(key, []), *(repo for one in facets for repo in self.holders.get(one, []))}

    def owner(self, name: str) -> str:
        """An owner as other Records have it, if just one fits, so that they share a page. Otherwise the name itself."""
        fitting = self._owners.get(phrase_key(name), [])
        return fitting[0] if len(fitting) == 1 else name

    def owner_facet(self, name: str) -> str:
        """An owner as a Facet: a known one, or else a team if it is one word in small letters, or else a person."""
        fitting = sorted(one for one in self._owners.get(phrase_key(name), []) if ":" in one)
        if ":" in name or len(fitting) == 1:
            return name if ":" in name else fitting[0]
        near = [one for key in nearest(phrase_key(name), self._owners, 3, _LIKE_A_SLIP) for one in self._owners[key]]
        facet = f"team:{name}" if _WORD.fullmatch(name) else f"person:{name}"
        if fitting or (near and phrase_key(name) not in self._owners):
            choices = " or ".join(fitting or sorted(set(near)))
            raise CellError(f"“{shorten(name, 100)}” could be {choices}; write the one it means, or else {facet}")
        return facet

    def first_spelling(self, repo: str) -> str:
        """An unlisted repo's name as a register first wrote it. Git hosts ignore its case."""
        return self._unlisted.setdefault(repo.casefold(), repo)

    def _likely_meant(self, target: ScopeTarget) -> str | None:
        """The known repo or Facet of which an unknown one may be a misspelling."""
        known = self._catalog.consumers if target.repo else self._catalog.facets
        name = target.repo or target.facet
        # A long prefix or organisation would make any two names alike.
        alike = nearest(name, known, 3, _LIKE_A_SLIP)
        return next((one for one in alike if nearest(_last_part(name), [_last_part(one)], 1, 0.7)), None)

    def _is_known(self, name: str) -> bool:
        key = phrase_key(name)
        return key in self._facets_by_value or key in self._repos_by_name or _facet_key(name) in self._facets

    def _target(self, name: str) -> ScopeTarget:
        quoted = f"“{shorten(name, 100)}”"
        if phrase_key(name) in PLACEHOLDERS:
            raise CellError(f"{quoted} is not a scope; {self._how}")
        if SLASH.search(name) and not self._is_known(name):
            raise CellError(
                f"{quoted} may mean both, or one within the other; write only the narrower, or separate them with “;”"
            )
        if "://" in name or name.startswith("git@"):
            remote = parse_remote(name)
            # An address of one folder or file would otherwise relieve its whole repo.
            is_new = remote and self._takes_new_names and remote.repo.count("/") == 1
            if not (remote and (is_new or remote.repo.casefold() in self._repos) and _ends_at(name, remote.repo)):
                raise CellError(f"{quoted} is not the address of a listed Consumer repo; {self._how}")
            return self._repo(remote.repo)
        prefix, colon, value = (part.strip() for part in name.partition(":"))
        if colon and prefix.lower() == "repo" and REPO_PATTERN.fullmatch(value):
            return self._repo(value)
        if colon and prefix.lower() == "repo" and len(repos := self._repos_by_name.get(phrase_key(value), [])) == 1:
            return self._repo(repos[0])
        if colon:
            return self._facet(f"{prefix.lower()}:{value}", quoted)
        if name.casefold() in self._repos and "/" in name:
            return self._repo(name)
        if REPO_PATTERN.fullmatch(name) and not self._is_known(name):
            return self._repo(name)
        return self._target_without_prefix(name, quoted)

    def _repo(self, written: str) -> ScopeTarget:
        """The Target for one repo, with a Facet that no other repo has."""
        listed = self._repos.get(written.casefold())
        repo = listed or self.first_spelling(written)
        facet = f"repo:{repo}"
        holders = self.holders.get(facet, [])
        # The usual Facet won't do if another repo has it too, or if giving it to this one would bring other Records.
        is_taken = holders != [repo] if holders else facet in self._catalog.by_facet
        return ScopeTarget(f"only-{facet}" if is_taken else facet, repo, listed is not None)

    def _facet(self, facet: str, quoted: str) -> ScopeTarget:
        known = self._facets.get(_facet_key(facet), [])
        if facet in known or len(known) == 1:
            return ScopeTarget(facet if facet in known else known[0])
        if known:
            raise CellError(f"{quoted} could be {' or '.join(known)}; write the one it means")
        if not FACET_PATTERN.fullmatch(facet) or " " in facet:
            raise CellError(f"{quoted} is not a known Facet; {self._how}.{self._hint(facet)}")
        return ScopeTarget(facet, is_known=False)

    def _target_without_prefix(self, name: str, quoted: str) -> ScopeTarget:
        key = phrase_key(name)
        facets, repos = self._facets_by_value.get(key, []), self._repos_by_name.get(key, [])
        if key in ORG_WIDE_WORDS:
            raise CellError(f"{quoted} may mean everyone, or less; {self._how}")
        # A service and its repo often share a name, and then both readings relieve the same repo.
        if len(facets) == 1 and (not repos or (len(repos) == 1 and self.holders.get(facets[0]) == repos)):
            return ScopeTarget(facets[0])
        if len(repos) == 1 and not facets:
            return self._repo(repos[0])
        if facets or repos:
            raise CellError(f"{quoted} could be {' or '.join([*facets, *repos][:6])}; write the one it means")
        if self._takes_new_names and _WORD.fullmatch(name) and not self._catalog.consumers and not self._hint(name):
            return ScopeTarget(f"service:{name}", is_known=False)  # no list of services says otherwise
        raise CellError(f"{quoted} fits no known Facet or repo; {self._how}.{self._hint(name)}")

    def _hint(self, name: str) -> str:
        self._hints += 1
        known = [*self._catalog.facets, *self._catalog.consumers]
        if self._hints > _MOST_HINTS:
            return ""
        parts = nearest(name, map(_last_part, known))
        close = [one for part in parts for one in known if _last_part(one) == part]
        return f" Did you mean {' or '.join(close[:4])}?" if close else did_you_mean(name, known)


def _last_part(name: str) -> str:
    return re.split("[:/]", name)[-1]


def _facet_key(facet: str) -> str:
    return ":".join(map(phrase_key, facet.split(":", 1)))


def _ends_at(address: str, repo: str) -> bool:
    return address.rstrip("/").removesuffix(".git").endswith(repo.rpartition("/")[2])
