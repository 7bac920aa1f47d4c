"""Decides what to write to GitHub, from what is due and the issues that are there. It calls nothing."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.outputs.notices.due import DueItem, matter_of
from bankbook.services.github.issue_text import MOST_ITEMS, IssueMarker, IssueWriter, emptied, owner_key


class Issue(NamedTuple):
    """One of Bankbook's issues, as GitHub has it."""

    number: int
    is_open: bool
    is_duplicate: bool
    has_label: bool
    body: str
    mark: IssueMarker


class IssueAction(Enum):
    """What is done to an issue, in words for before and after."""

    OPEN = "open", "opened"
    REOPEN = "reopen", "reopened"
    EDIT = "edit", "edited"
    CLOSE = "close", "closed"
    CLOSE_AS_DUPLICATE = "close the duplicate", "closed the duplicate"


class Step(NamedTuple):
    """All that is to be written to one issue."""

    action: IssueAction
    issue: Issue | None  # None if it is yet to be opened
    body: str
    writer: IssueWriter | None = None  # None for an issue that is closed
    comment: str = ""


def steps(due: Mapping[IssueWriter, Sequence[DueItem]], issues: Sequence[Issue]) -> Iterator[Step]:
    """The steps for every owner that has something due, and for every other that still has an open issue."""
    by_key = grouped(sorted(issues), lambda issue: [issue.mark.owner_key])
    for writer, items in due.items():
        yield from _steps_for(writer, items, by_key.pop(owner_key(writer.owner), []))
    for same in by_key.values():
        yield from _closing([issue for issue in same if issue.is_open])


def _steps_for(writer: IssueWriter, items: Sequence[DueItem], issues: Sequence[Issue]) -> Iterator[Step]:
    still_open = [issue for issue in issues if issue.is_open]
    # Bankbook empties an issue that it closes, so what a closed one still lists was dismissed by a person.
    closed = [issue for issue in issues if not (issue.is_open or issue.is_duplicate)]
    dismissed = {matter_of(key) for issue in closed for key in issue.mark.keys}
    items = [item for item in items if item.matter not in dismissed][:MOST_ITEMS]
    if not items:
        yield from _closing(still_open)
        return

    def rewriting(action: IssueAction, issue: Issue, news: Sequence[DueItem]) -> Step:
        comments = issue.mark.comments + bool(news)
        return Step(action, issue, writer.body(items, comments), writer, writer.comment(news, comments) if news else "")

    if still_open:
        kept, *others = still_open
        told = {key for issue in still_open for key in issue.mark.keys}
        edit = rewriting(IssueAction.EDIT, kept, [item for item in items if item.key not in told])
        if edit.body != kept.body or not kept.has_label:
            yield edit
        for other in others:
            yield Step(IssueAction.CLOSE_AS_DUPLICATE, other, emptied(other.mark, f"See #{kept.number}."))
    elif closed and not closed[-1].mark.keys:
        yield rewriting(IssueAction.REOPEN, closed[-1], items)
    else:
        yield Step(IssueAction.OPEN, None, writer.body(items), writer)


def _closing(still_open: Sequence[Issue]) -> Iterator[Step]:
    # One that is open and empty was reopened by a person.
    for issue in (issue for issue in still_open if issue.mark.keys):
        yield Step(IssueAction.CLOSE, issue, emptied(issue.mark, "Nothing is left here."))
