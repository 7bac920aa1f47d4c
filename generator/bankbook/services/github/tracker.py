"""Reads and writes Bankbook's issues in one repository, so that a run that is cut short can simply be run again."""

from collections.abc import Callable, Iterable

from bankbook.model.finding import BankbookError
from bankbook.services.github.api import GitHub, Json, UnclearError
from bankbook.services.github.issue_text import IssueWriter, mark_in
from bankbook.services.github.plan import Issue, IssueAction, Step

LABEL = "bankbook"
# GitHub may still be at work on a request whose reply was lost, and its lists can lag.
_SECONDS_BEFORE_EACH_LOOK = (2, 10, 30)
_STATES: dict[IssueAction, Json] = {
    IssueAction.EDIT: {},
    IssueAction.REOPEN: {"state": "open", "state_reason": "reopened"},
    IssueAction.CLOSE: {"state": "closed", "state_reason": "completed"},
    IssueAction.CLOSE_AS_DUPLICATE: {"state": "closed", "state_reason": "duplicate"},
}


class Tracker:
    """A repository's issues. `warnings` gathers what went through, but not as it should."""

    def __init__(self, github: GitHub, repo: str) -> None:
        facts = github.json("GET", f"/repos/{repo}", f"reading {repo}")
        if not isinstance(facts, dict):
            raise UnclearError(f"reading {repo}", "not a repository")
        if facts.get("has_issues") is False:
            raise BankbookError(f"{repo} has its issues off; switch them on under Settings, General, Features")
        self.is_private = facts.get("private") is True
        self.warnings: list[str] = []
        self._github = github
        self._issues = f"/repos/{facts.get('full_name') or repo}/issues"  # its name of today, if it was renamed

    def issues(self) -> list[Issue]:
        """Bankbook's issues: all that have its label, and any open one that has lost it."""
        listed = (*self._listed(f"labels={LABEL}&state=all"), *self._listed("state=open"))
        return list({issue.number: issue for issue in filter(None, map(_as_issue, listed))}.values())

    def apply(self, step: Step) -> Step:
        """Carries out a step. Gives it as it was done: with any new issue, and without a comment that was there."""
        if step.issue is None:
            assert step.writer
            return step._replace(issue=self._open(step.writer, step.body))
        path, name = f"{self._issues}/{step.issue.number}", f"issue {step.issue.number}"
        # The comment goes first: once the body lists a thing, it counts as told.
        has_commented = step.writer and step.comment and self._comment(path, name, step.writer, step.comment)
        if not step.issue.has_label:
            self._github.json("POST", f"{path}/labels", f"labelling {name}", {"labels": [LABEL]})
        if step.body != step.issue.body:
            self._github.json("PATCH", path, f"changing {name}", {"body": step.body, **_STATES[step.action]})
        return step if has_commented else step._replace(comment="")

    def _listed(self, query: str) -> Iterable[Json]:
        # Oldest first, so that a new issue doesn't shift the pages. GitHub mixes pull requests in.
        path = f"{self._issues}?{query}&sort=created&direction=asc&per_page=100"
        return (item for item in self._github.items(path, "listing the issues") if "pull_request" not in item)

    def _open(self, writer: IssueWriter, body: str) -> Issue | None:
        content = {"title": writer.title, "body": body, "labels": [LABEL]}
        made = self._post_once(
            self._issues, "opening an issue", content, lambda: _starting_as(body, self._listed("state=open"))
        )
        if not _has_label(made):
            self.warnings.append(
                f"GitHub dropped the label {LABEL}, so once such an issue is closed it can't be found again; "
                "give the token write access to the repository"
            )
        self._check_mentions(writer, made)
        return _as_issue(made)

    def _comment(self, issue_path: str, name: str, writer: IssueWriter, text: str) -> bool:
        """Says whether it commented. An earlier run may have done so, and stopped before its edit."""
        path = f"{issue_path}/comments"

        def find() -> Json | None:
            return _starting_as(text, self._github.items(f"{path}?per_page=100", f"listing the comments of {name}"))

        if find():
            return False
        self._check_mentions(writer, self._post_once(path, f"commenting on {name}", {"body": text}, find))
        return True

    def _post_once(self, path: str, what: str, content: Json, find: Callable[[], Json | None]) -> Json:
        """Creates something. After an unclear reply, it tries once more only if `find` keeps finding nothing."""
        try:
            return dict(self._github.json("POST", path, what, content))
        except UnclearError:
            for seconds in _SECONDS_BEFORE_EACH_LOOK:
                self._github.clock.sleep(seconds)
                if found := find():
                    return found
        return dict(self._github.json("POST", path, what, content))

    def _check_mentions(self, writer: IssueWriter, made: Json) -> None:
        """GitHub makes a link of each mention that notifies someone."""
        rendered = (made.get("body_html") or "").lower()
        for mention in writer.mentions if rendered else ():
            if f"{mention.lower()}</a>" not in rendered:
                self.warnings.append(
                    f"GitHub told nobody for {mention}. Check the name under `mentions`. For a team, the token must "
                    "be able to see it, which a workflow's own can't: set the secret BANKBOOK_NOTIFY_TOKEN"
                )


def _body_of(item: Json) -> str:
    """An issue's or a comment's text. An edit in a browser changes its line ends."""
    return str(item.get("body") or "").replace("\r\n", "\n").strip()


def _starting_as(text: str, items: Iterable[Json]) -> Json | None:
    """The first item that has the same hidden line as a text."""
    hidden_line, _, _ = text.partition("\n")
    return next((item for item in items if _body_of(item).startswith(hidden_line)), None)


def _has_label(item: Json) -> bool:
    return any(label["name"].lower() == LABEL for label in item.get("labels") or ())


def _as_issue(item: Json) -> Issue | None:
    body = _body_of(item)
    mark = mark_in(body)
    if mark is None:
        return None
    is_open = item["state"] == "open"
    # One that a person closed as a duplicate still lists things, and counts as dismissed like any other.
    is_duplicate = not is_open and not mark.keys and item.get("state_reason") == "duplicate"
    return Issue(item["number"], is_open, is_duplicate, _has_label(item), body, mark)
