"""What an engineer is told about a verdict, in whichever format."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.checks.excuses import hit_test
from bankbook.checks.outcomes import CheckOutcome, RepoVerdict, Result
from bankbook.checks.repo_files import path_test
from bankbook.model.record import Record, RecordType, Status
from bankbook.model.requests import request_link, request_name, request_period, request_values
from bankbook.model.scope import in_scope
from bankbook.model.standing import in_force, why_not_in_force
from bankbook.outputs.rules.audience import Audience
from bankbook.text.words import counted, first_few, shorten

_MOST_NEAR_MISSES = 3


class Advice(NamedTuple):
    """One line under some findings: a few words, and where they lead."""

    words: str
    link: str = ""

    def __str__(self) -> str:
        return f"{self.words}: {self.link}" if self.link else self.words


class Explained(NamedTuple):
    """An outcome with its heading, and what to know or do about it."""

    outcome: CheckOutcome
    heading: str
    advice: list[Advice]


def explained(audience: Audience, verdict: RepoVerdict) -> list[Explained]:
    """Every outcome but those that passed."""
    outcomes = (one for one in verdict.outcomes if one.result is not Result.PASSED)
    return [Explained(one, _heading(one), list(_advice(audience, verdict.repo, one))) for one in outcomes]


def _heading(outcome: CheckOutcome) -> str:
    label = outcome.result.replace("_", " ").capitalize()
    if outcome.result is Result.UPCOMING:
        label += f", from {outcome.record.effective_from}"
    return f"{label}: {outcome.record.title} ({shorten(outcome.check.written, 120)})"


def _advice(audience: Audience, repo: str, outcome: CheckOutcome) -> Iterator[Advice]:
    rule, exception = outcome.record, outcome.exception
    yield _link_to(audience, rule)
    if exception:
        yield _link_to(audience, exception, f", “{exception.title}”, {_days_left(exception, audience.day)}")
        yield from _requests(audience, repo, exception)
    elif outcome.result is Result.BREACH:
        near_misses = list(_near_misses(audience, repo, outcome))[:_MOST_NEAR_MISSES]
        for one, reason in near_misses:
            yield _link_to(audience, one, f" {reason}")
            if not in_force(one, audience.day):
                yield from _requests(audience, repo, one)
        yield from _requests(audience, repo, rule) or _whom_to_ask(rule)
    elif outcome.result is Result.UPCOMING:
        yield from _requests(audience, repo, rule)


def _link_to(audience: Audience, record: Record, more_words: str = "") -> Advice:
    name = request_name(audience.index.catalog, record)
    return Advice(f"{record.type} {name}{more_words}", audience.index.site.address(record.url))


def _days_left(exception: Record, day: dt.date) -> str:
    if exception.effective_to is None:
        return "has no last day"
    days = (exception.effective_to - day).days
    return f"has {counted(days, 'day')} left; its last is {exception.effective_to}"


def _near_misses(audience: Audience, repo: str, breach: CheckOutcome) -> Iterator[tuple[Record, str]]:
    """The repo's Exceptions that one might think excuse a breach, the likeliest first, with why each doesn't."""

    def likelihood(exception: Record) -> tuple[bool, dt.date]:
        covers = path_test(exception.paths, repo)
        return any(covers(hit.file) for hit in breach.hits if hit.file), exception.effective_to or dt.date.max

    ours = (one for one in audience.index.catalog.exceptions_to(breach.record.id) if in_scope(one, audience.facets))
    for one in sorted(ours, key=likelihood, reverse=True):
        if one.status not in (Status.ACCEPTED, Status.PROPOSED):
            continue
        if reason := why_not_in_force(one, audience.day):
            if any(map(hit_test(one, breach.check, repo), breach.hits)):
                yield one, reason
        elif one.checks_left_out:
            yield one, "excuses no finding, since its limits are withheld or can't be read"
        else:
            yield one, "is limited to other files, Checks or Clauses"


def _requests(audience: Audience, repo: str, record: Record) -> list[Advice]:
    """The link that asks for an Exception to a rule, or to renew one, on the days when the portal offers it."""
    site, catalog = audience.index.site, audience.index.catalog
    period = request_period(catalog, record)
    if not (site.request_url and period and period.first <= audience.day <= period.last):
        return []
    link = request_link(site.request_url, {"scope": repo} | request_values(site, catalog, record))
    return [Advice("Ask to renew" if record.type is RecordType.EXCEPTION else "Ask for an exception", link)]


def _whom_to_ask(rule: Record) -> list[Advice]:
    owners = f"its owners, {first_few(rule.owners, 5)}" if rule.owners else "its owners"
    if rule.type is RecordType.POLICY_RULE:
        return [Advice(f"For an exception, ask {owners}")]
    return [Advice(f"Only a PolicyRule can have Exceptions. To change this {rule.type}, ask {owners}")]


def headline(verdict: RepoVerdict) -> str:
    """The verdict in one sentence."""
    unchecked = sum(one.result is Result.NOT_CHECKED for one in verdict.outcomes)
    counts = [counted(verdict.count(Result.BREACH), "breach", "breaches")]
    counts += (f"{verdict.count(one):,} {one}" for one in (Result.RELIEVED, Result.UPCOMING) if verdict.count(one))
    if unchecked:
        counts.append(f"{counted(unchecked, 'Check')} not checked")
    counts.append(f"{counted(verdict.count(Result.PASSED), 'Check')} passed")
    return f"{verdict.repo} {'fails' if verdict.fails else 'passes'} on {verdict.day}: {', '.join(counts)}."


def closing_lines(verdict: RepoVerdict) -> Iterator[str]:
    """What was not judged, so that a pass is never taken for compliance."""
    if verdict.is_scope_unknown:
        yield (
            f"{verdict.repo} is not a listed Consumer repo, and some Checks are only for certain teams or services, so "
            "it can't pass. Give its listed name with --repo, or list it under `consumers` in memory-bank.yaml."
        )
    if verdict.base is not None:
        others = f", and not {counted(verdict.untouched, 'finding')} elsewhere" if verdict.untouched else ""
        yield f"Only the files that differ from {verdict.base} were judged{others}."
    if verdict.not_applying:
        yield f"Not run, having no file to judge: {counted(verdict.not_applying, 'Check')}."
    if verdict.unclaimed:
        commonest = first_few((shorten(rule, 80) for rule, _ in verdict.unclaimed.most_common()), 5)
        yield f"Left alone: {counted(verdict.unclaimed.total(), 'finding')} that no Record claims, of {commonest}."
    if verdict.left_out:
        yield f"Left out: the Checks of {counted(verdict.left_out, 'Record')}, which are withheld or can't be read."
    have = "has" if verdict.without_checks == 1 else "have"
    yield (
        f"{counted(verdict.without_checks, 'binding Record')} {have} no Check, of {verdict.binding:,} in all. "
        "A pass is not proof of compliance."
    )
