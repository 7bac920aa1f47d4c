"""For each Consumer repo, a list of the PolicyRules that bind it and of its Exceptions.

If an org-wide rule were named in 500 lists, a new title would rewrite them all. So, unless the lists are few and short,
a rule that reaches many repos is named once, in a shared list. Each repo's list says so, in words that don't depend on
those rules.
"""

from collections.abc import Iterator, Sequence, Set

from bankbook.model.catalog import digest_order, grouped, in_batches
from bankbook.model.edition import Edition
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import (
    ORG_WIDE,
    Reliefs,
    binds,
    by_scope,
    exceptions_in_force,
    rules_relieved,
    scope_label,
    scopes_of,
    scopes_reaching,
    why_no_relief,
)
from bankbook.model.standing import in_force
from bankbook.outputs.digest.entries import (
    as_paragraph,
    effect_of,
    fact,
    last_day_of,
    limit_of,
    link_line,
    name_of,
    relief_from,
    short_name_of,
    title_of,
)
from bankbook.outputs.digest.packing import ROOM, Fragment, Part, Piece, key_of, list_pieces, packed
from bankbook.text.words import first_few, path_under, shorten

_FEW_REPOS = 8  # a rule is repeated for at most so many, so that is how many lists an edit to it can change
_SOME_REPOS = 50  # the same for an Exception, which is what sets a repo apart from the rest
_FEW_ORG_WIDE = 50  # they come last in a list, and more would take it past a few passages
_FEW_PARTS = 4
_USUAL_HEAD, _USUAL_LINE = 500, 130  # in characters; a line's without its title
_FACETS_IN_A_HEADING = 8
_MOST_NAMED = 5


def repo_list_parts(edition: Edition) -> Iterator[Part[Fragment]]:
    """The parts that hold the repos' lists, and those that hold the shared lists."""
    if consumers := edition.catalog.consumers:
        lists = _Lists(edition)
        pieces = [piece for repo, facets in consumers.items() for piece in lists.of_repo(repo, facets)]
        yield from packed("repo-lists", "what binds each repo", pieces, edition)
        yield from packed("shared-lists", "what binds many repos", list(lists.shared()), edition)


class _Lists:
    """The PolicyRules and Exceptions in force, sorted into those that are repeated and those that are shared."""

    def __init__(self, edition: Edition) -> None:
        self._edition, consumers = edition, edition.catalog.consumers
        self._repos = grouped(consumers, lambda repo: scopes_reaching(consumers[repo]))
        self._reliefs = Reliefs(edition.catalog, edition.day)
        listed = (RecordType.POLICY_RULE, RecordType.EXCEPTION)
        records = [one for one in edition.catalog.records if one.type in listed and in_force(one, edition.day)]
        reach = {one.id: len(set().union(*(self._repos.get(scope, ()) for scope in scopes_of(one)))) for one in records}
        size = _USUAL_HEAD * len(consumers) + sum(reach[one.id] * (_USUAL_LINE + len(title_of(one))) for one in records)
        self._repeats_all = size <= _FEW_PARTS * ROOM and sum(map(_is_org_wide, records)) <= _FEW_ORG_WIDE
        self._shared = {
            one.id: one
            for one in records
            if not self._repeats_all and (_is_org_wide(one) or reach[one.id] > _FEW_REPOS)
        }
        self._repeated = by_scope(
            one
            for one in records
            if one.id not in self._shared
            or (_is_exception(one) and not _is_org_wide(one) and reach[one.id] <= _SOME_REPOS)
        )

    def of_repo(self, repo: str, facets: Sequence[str]) -> Iterator[Piece[Fragment]]:
        """One repo's list. Relief comes first, so that even the first passage of a long list tells of it."""
        name = shorten(repo, 200)
        reader = frozenset(facets)
        records = {one.id: one for scope in scopes_reaching(facets) for one in self._repeated.get(scope, ())}
        is_crowded = sum(one in self._shared for one in records) > _MOST_NAMED
        listed = sorted(
            (one for one in records.values() if not (is_crowded and one.id in self._shared)),
            key=lambda one: (
                not self._rules_relieved(one, reader),
                _is_exception(one),
                _is_org_wide(one),
                digest_order(one),
            ),
        )
        lead = [
            fact("Facets", ", ".join(facets) or "none"),
            link_line(path_under("repos", repo), self._edition),
            as_paragraph(self._statement(name, is_empty=not listed, is_crowded=is_crowded)),
        ]
        lines = {
            one.id: (self._exception_line if _is_exception(one) else self._rule_line)(one, name, reader)
            for one in listed
        }
        return list_pieces(self._key(repo, facets), f"What binds the repo {name}", lead, lines)

    def _key(self, repo: str, facets: Sequence[str]) -> str:
        """Keeps together the repos of a widely shared Facet, so that an Exception for it changes few parts."""
        group = next((facet for facet in facets if len(self._repos[facet]) > _FEW_REPOS), repo)
        return key_of(repo)[:-2] + key_of(group)[-2:]  # halving starts from a key's end

    def _statement(self, repo: str, *, is_empty: bool, is_crowded: bool) -> str:
        """Says what binds a repo, and how much of that its list holds."""
        sentences = [f"The repo {repo} is bound by every org-wide PolicyRule, and by each for one of its Facets."]
        if self._repeats_all:
            what = "PolicyRules and Exceptions in force"
        else:
            what = "other PolicyRules and Exceptions in force"
            sentences.append(
                f"The shared lists for org-wide and for those Facets hold what is not repeated here: all that is "
                f"org-wide, PolicyRules for more than {_FEW_REPOS} repos, and Exceptions for more than "
                f"{_FEW_REPOS if is_crowded else _SOME_REPOS}."
            )
        sentences.append(f"It has no {what}." if is_empty else f"This list has all its {what}.")
        sentences += "Decisions for the same scopes bind it too, and are not listed.", self._edition.catalog.unread_note
        return " ".join(sentences).rstrip()

    def _rules_relieved(self, record: Record, facets: Set[str]) -> list[Record]:
        """The rules that bind a repo and that this Record, if it is one of the repo's Exceptions, departs from."""
        rules = rules_relieved(self._edition.catalog, record)
        return [one for one in rules if binds(one, facets, self._edition.day)]

    def _rule_line(self, rule: Record, repo: str, facets: Set[str]) -> str:
        edition = self._edition
        yours = [
            f"Exception {short_name_of(one)} with {last_day_of(one)}{limit_of(one, rule, edition.day)}"
            for one in self._reliefs.of(rule, facets).yours
        ]
        relieved = f"; relief by {first_few(yours, _MOST_NAMED)}" if yours else ""
        return (
            f"PolicyRule that binds {repo}: {name_of(rule, edition)}; {last_day_of(rule)}{relieved}; "
            f"applies to {scope_label(rule)}"
        )

    def _exception_line(self, exception: Record, repo: str, facets: Set[str]) -> str:
        edition = self._edition
        names = []
        for rule in self._rules_relieved(exception, facets):
            # In the lists of many repos, a rule's title would make an edit to it costly.
            name = f"PolicyRule {short_name_of(rule)}" if exception.id in self._shared else name_of(rule, edition)
            names.append(name + limit_of(exception, rule, edition.day))
        why_not = why_no_relief(edition.catalog, exception, "its PolicyRule does not bind this repo")
        effect = relief_from(names) if names else f"relieves it of nothing, because {why_not}"
        return f"Exception for {repo}: {name_of(exception, edition)}; {last_day_of(exception)}; {effect}"

    def shared(self) -> Iterator[Piece[Fragment]]:
        """One list for each set of scopes, so that a Record is named once unless it has very many Facets."""

        def labels(record: Record) -> Iterator[str]:
            return map(", ".join, in_batches(sorted(scopes_of(record)), _FACETS_IN_A_HEADING))

        for label, records in grouped(self._shared.values(), labels).items():
            whom = "every team and repo" if label == ORG_WIDE else "each team and repo that has a Facet in its heading"
            lead = as_paragraph(
                f"This list holds for {whom}. A repo may have more PolicyRules and Exceptions, in its own list and in "
                "other shared lists.",
            )
            lines = {one.id: self._shared_line(one, shorten(label, 400)) for one in records}
            yield from list_pieces(key_of(label), f"Shared list: PolicyRules and Exceptions for {label}", [lead], lines)

    def _shared_line(self, record: Record, label: str) -> str:
        edition = self._edition
        line = f"{record.type} for {label}: {name_of(record, edition)}; {last_day_of(record)}"
        if _is_exception(record):
            return f"{line}; {effect_of(record, edition)}"
        has_any = exceptions_in_force(edition.catalog, record, edition.day)
        return f"{line}; it has Exceptions, each only for its own scope" if has_any else line


def _is_org_wide(record: Record) -> bool:
    return ORG_WIDE in scopes_of(record)


def _is_exception(record: Record) -> bool:
    return record.type is RecordType.EXCEPTION
