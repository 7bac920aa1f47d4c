"""Accepts a pull request's Proposals when it gets the label, and voids that when it changes.

An acceptance is a commit to which the workflow has given its own status. Only that says which commits are Bankbook's:
anyone can copy an author or a message, and a personal token makes Bankbook's pushes look like a person's.
"""

import re

from bankbook.authoring import transitions
from bankbook.authoring.change_set import ChangeSet, RefusedError
from bankbook.bot.context import BRANCH_PREFIX, EventContext, inert
from bankbook.bot.pull_records import PullRecords
from bankbook.model.finding import BankbookError
from bankbook.model.record import REQUESTED_BY, Record, derive_id
from bankbook.model.standing import Standing, standing
from bankbook.services.github.api import Json
from bankbook.system.files import relative_name
from bankbook.system.workers import Workers
from bankbook.text.words import as_markdown, first_few, shorten

_ACCEPTED = "Accepted by "  # starts the status of an acceptance, and of nothing else
_REQUEST_BRANCH = re.compile(rf"^{BRANCH_PREFIX}(\d{{1,9}})$")


class LabelRefusedError(BankbookError):
    """The label accepts nothing. The message says why, and may be shown in a comment."""


def on_pull_request(context: EventContext) -> str:
    """Acts on an event of a pull request, and says what it did. A run can be late, so it asks how things stand now."""
    event, repository = context.event, context.repository
    action, then = event["action"], event["pull_request"]
    pull = repository.get(f"pulls/{then['number']}")
    is_other_label = "label" in event and event["label"]["name"].lower() != context.label
    if is_other_label or pull["state"] != "open" or pull["base"]["ref"] != event["repository"]["default_branch"]:
        return "There is nothing to do."
    head = head_of(context, pull)
    if context.has_label(pull) and repository.status_of(head).startswith(_ACCEPTED):
        return "The acceptance stands."
    # Anyone with write access can put the label back, and run an earlier approver's event again.
    is_applied = action == "labeled" and context.has_label(pull)
    if is_applied and repository.labeller(pull["number"], context.label) == event["sender"]["login"]:
        return _on_label(context, pull, head)
    if action == "unlabeled":
        return void(context, pull, "the label was taken off")
    # A label that came after this event has a run of its own.
    if action != "labeled" and context.has_label(then):
        return void(context, pull, "the pull request has changed since it was labelled")
    return set_status(context, head)


def void(context: EventContext, pull: Json, reason: str) -> str:
    """Makes Proposals again of what a pull request accepts, and takes its label off."""
    head = head_of(context, pull)
    files = {} if _is_from_fork(context, pull) else PullRecords(context, head).unaccepted()
    if files:
        # First, so that nothing can merge if the rest fails.
        context.repository.set_status(head, "failure", "The acceptance is void")
        commit = context.clone.commit(head, files, "Void the acceptance")
        context.clone.push(commit, pull["head"]["ref"], only_from=head)
        head = commit
    status = set_status(context, head)
    if not (files or context.has_label(pull)):
        return status
    text = f"The acceptance is void, since {reason}. Review the Proposals, and apply `{context.label}` again."
    return _take_label_off(context, pull, text)


def set_status(context: EventContext, head: str) -> str:
    """Gives its status to a commit that is not an acceptance."""
    changed = PullRecords(context, head)
    if changed.accepted:
        state, words = "failure", "A Record is set to accepted, but not by the label"
    elif changed.moves_folders:
        state, words = "failure", "It changes a Bank's folders, so its Records can't be judged"
    elif changed.proposed:
        state, words = "pending", f"Its Proposals wait for the label {context.label}"
    else:
        state, words = "success", "It has no Proposal to accept"
    context.repository.set_status(head, state, words)
    return f"{words}."


def _on_label(context: EventContext, pull: Json, head: str) -> str:
    approver = context.event["sender"]["login"]
    try:
        changed = PullRecords(context, head)
        _check_pull(context, pull, head, changed)
        _check_approver(context, pull, changed)
        _check_request(context, pull)
        files, ids, notes = _accept(context, changed, approver)
        commit = context.clone.commit(head, files, f"Accept {ids}\n\nApproved by {approver}, who labelled {head}.")
        context.clone.push(commit, pull["head"]["ref"], only_from=head)
    except LabelRefusedError as refusal:
        set_status(context, head)
        reason = inert(as_markdown(shorten(str(refusal), 5_000)))
        return _take_label_off(context, pull, f"Nothing was accepted: {reason}")
    except BankbookError:
        # Its message may quote any Record, so only the log gets it.
        _take_label_off(context, pull, "Nothing was accepted: the run failed, or a push overtook it. Its log says why.")
        raise
    context.repository.set_status(commit, "success", _ACCEPTED + approver)
    text = f"`{approver}` accepted {as_markdown(ids)} in {commit}. Nothing binds before the merge. A push voids it."
    text = "\n\n".join([text, *(inert(as_markdown(shorten(note.strip(), 1_000))) for note in notes[:25])])
    context.repository.comment(pull["number"], text)
    return text


def _check_pull(context: EventContext, pull: Json, head: str, changed: PullRecords) -> None:
    if _is_from_fork(context, pull):
        raise LabelRefusedError("this comes from a fork, where Bankbook can't commit. Open it from a branch here.")
    if head != context.event["pull_request"]["head"]["sha"]:
        raise LabelRefusedError("there was a push after the label. Review that, and apply the label again.")
    if changed.accepted:
        raise LabelRefusedError("a Record here is already set to accepted, and not by the label. Set it to proposed.")
    if changed.moves_folders:
        raise LabelRefusedError("this changes a Bank's folders. Do that in a pull request of its own.")
    if not changed.proposed:
        raise LabelRefusedError("this pull request adds or changes no Proposal.")


def _check_approver(context: EventContext, pull: Json, changed: PullRecords) -> None:
    sender, repository = context.event["sender"], context.repository
    if sender["type"] != "User":
        raise LabelRefusedError("a bot applied the label, and the approver must be a person.")
    if not repository.can_write(sender["login"]):
        raise LabelRefusedError(f"{sender['login']} applied the label, and has no write access to this repository.")
    requesters = [pull["user"]["login"]]
    # A push can edit a Record's keys, so they only add to what GitHub knows.
    numbers = _REQUEST_BRANCH.findall(pull["head"]["ref"])
    address = re.escape(context.event["repository"]["html_url"])
    for proposal in changed.proposed:
        requesters += proposal.now.get(REQUESTED_BY, ())
        numbers += re.findall(rf"{address}/issues/(\d{{1,9}})", " ".join(proposal.now.get("source_refs", ())))
    for number in set(numbers):
        requesters += repository.writers_of(int(number))
    if sender["login"].lower() in (name.lower().removeprefix("@") for name in requesters):
        raise LabelRefusedError(
            f"{sender['login']} opened this, or wrote or edited its request, so someone else must apply the label."
        )


def wording_mark(issue: Json) -> str:
    """What a pull request's description holds, unseen, to say which wording of its request it was made from."""
    return f"<!-- bankbook:wording {derive_id(issue['title'], issue['body'] or '', length=20)} -->"


def _check_request(context: EventContext, pull: Json) -> None:
    for number in _REQUEST_BRANCH.findall(pull["head"]["ref"]):
        issue = context.repository.get(f"issues/{number}")
        if issue["state"] != "open" or wording_mark(issue) not in (pull["body"] or ""):
            fix = "If it is still wanted, its author reopens or edits it, which makes this branch anew for review."
            raise LabelRefusedError(f"issue {number} is closed, or no longer says what this was made from. {fix}")


def _accept(context: EventContext, changed: PullRecords, approver: str) -> tuple[dict[str, bytes], str, list[str]]:
    """The files as `accept` leaves them, the ids of what it accepted, and its notes."""
    root = context.clone.root
    with changed.in_work_tree():
        changes = ChangeSet(context.project, Workers(parallel=True))
        paths = {root / one.path for one in changed.proposed}
        records = [entry.record for entry in changes.corpus.entries.values() if entry.file in paths]
        if len(records) < len(paths):
            raise LabelRefusedError("a Proposal here can't be read. `bankbook validate` says why.")
        try:
            for record in records:
                rules = {standing(rule, context.day) for rule in changes.corpus.catalog.rules_of(record)}
                if rules and rules <= {Standing.RETIRED, Standing.EXPIRED}:
                    raise LabelRefusedError(f"the rule of {record.id} has ended. Name one in force, or close this.")
                if rules and record.effective_to and record.effective_to < context.day:
                    raise LabelRefusedError(f"the last day of {record.id} has passed. Give a later one, or close this.")
                transitions.accept(changes, record.id, context.day, [approver])
            changes.check()
        except RefusedError as refusal:
            if _concerns_withheld(changes, records, str(refusal)):
                raise LabelRefusedError("the reason concerns a withheld Record. `bankbook accept` gives it.") from None
            reason = str(refusal).removeprefix("nothing was changed: ")
            raise LabelRefusedError(f"bankbook accept says that {reason}") from None
    notes = changes.notes
    if notes and _concerns_withheld(changes, records, " ".join(notes)):
        notes = ["The notes of `bankbook accept` concern a withheld Record, and are left out. Read the changed files."]
    files = {relative_name(edit.entry.file, root): edit.data for edit in changes.edits}
    return files, first_few((record.id for record in records), 20), notes


def _concerns_withheld(changes: ChangeSet, records: list[Record], text: str) -> bool:
    named = {one for record in records for one in (record.id, *record.supersedes)}
    named |= {link.target for record in records for link in record.related}
    return any(one in named or one in text for one in changes.corpus.restrictions.withheld_ids)


def _take_label_off(context: EventContext, pull: Json, text: str) -> str:
    context.repository.remove_label(pull["number"], context.label)
    context.repository.comment(pull["number"], text)
    return text


def _is_from_fork(context: EventContext, pull: Json) -> bool:
    return (pull["head"]["repo"] or {}).get("full_name") != context.repository.name


def head_of(context: EventContext, pull: Json) -> str:
    """The latest commit, from git. What the API says of a pull request can lag behind a push."""
    if _is_from_fork(context, pull):
        return context.clone.fetch(f"refs/pull/{pull['number']}/head")
    return context.clone.fetch(f"refs/heads/{pull['head']['ref']}")
