"""Keeps one issue for each owner that has something due."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import requests

from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.outputs.notices.due import NO_OWNER, due_by_owner
from bankbook.services.github.api import LOCKED, GitHub, RequestRefusedError
from bankbook.services.github.issue_text import IssueWriter
from bankbook.services.github.plan import Step, steps
from bankbook.services.github.tracker import Tracker
from bankbook.settings.schema import Settings
from bankbook.text.words import did_you_mean, first_few

_REPO_NAME = re.compile(r"[\w-][\w.-]*/[\w.-]*[\w-]", re.ASCII)
# These concern one issue, such as one that was moved or deleted meanwhile, so the others can go on.
_OF_ONE_ISSUE = (301, 307, 404, 410, 422, LOCKED)
_MOST_NAMED = 10


@dataclass
class Outcome:
    """What a run has to say, besides its steps."""

    step_count: int = 0
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def notify(
    edition: Edition,
    settings: Settings,
    environment: Mapping[str, str],
    report: Callable[[Step], None],
    *,
    dry_run: bool,
) -> Outcome:
    """Brings the issues up to date, and calls `report` with each step once it is done."""
    mentions = {owner.casefold(): names for owner, names in settings.mentions.items()}
    due = {
        IssueWriter(owner, mentions.get(owner.casefold(), ()), edition.site): items
        for owner, items in due_by_owner(edition).items()
    }
    outcome = Outcome(warnings=_advice(edition, settings, list(due)))
    with requests.Session() as session:
        if dry_run and not environment.get("GITHUB_TOKEN"):
            outcome.warnings.append("without GITHUB_TOKEN, this supposes that there are no issues yet")
            tracker = None
        else:
            tracker = _tracker(settings, environment, session)
        for step in steps(due, tracker.issues() if tracker else ()):
            try:
                report(tracker.apply(step) if tracker and not dry_run else step)
                outcome.step_count += 1
            except RequestRefusedError as refusal:
                if refusal.status not in _OF_ONE_ISSUE:
                    raise
                outcome.failures.append(str(refusal))
    outcome.warnings += dict.fromkeys(tracker.warnings if tracker else ())
    return outcome


def _tracker(settings: Settings, environment: Mapping[str, str], session: requests.Session) -> Tracker:
    repo = environment.get("GITHUB_REPOSITORY", "").strip()
    if not _REPO_NAME.fullmatch(repo) or not environment.get("GITHUB_TOKEN"):
        raise BankbookError(
            "notify needs GITHUB_REPOSITORY, as org/repo, and a GITHUB_TOKEN that may write its issues; "
            "without a token, --dry-run shows what is due"
        )
    tracker = Tracker(GitHub(environment, session), repo)
    if not (tracker.is_private or settings.allow_public_site):
        raise BankbookError(
            f"nothing was written: {repo} is public, so anyone could read the Records' titles and owners in its "
            "issues. Use a private repository, or, if every Record may be public, set `allow_public_site: true`"
        )
    return tracker


def _advice(edition: Edition, settings: Settings, writers: Sequence[IssueWriter]) -> list[str]:
    """Says where the settings leave someone untold."""
    owners = [*edition.catalog.by_owner, NO_OWNER]
    known = {owner.casefold() for owner in owners}
    advice = [
        f"`mentions` names {owner}, which owns no published Record.{did_you_mean(owner, owners)}"
        for owner in settings.mentions
        if owner.casefold() not in known
    ]
    if unmapped := [writer.owner for writer in writers if not writer.mentions]:
        advice.append(f"nobody is mentioned for {first_few(unmapped, _MOST_NAMED)}; add each under `mentions`")
    if writers and not edition.site.url:
        advice.append("the issues can't link to the portal; set site_url, or give --site-url")
    return advice
