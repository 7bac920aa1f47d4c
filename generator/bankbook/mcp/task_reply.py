"""The reply of `applies` to a task or to paths: the Clauses that matter, by Record, and the names of other rules."""

import json
import re
from collections.abc import Sequence
from functools import cache

from bankbook.mcp import shapes
from bankbook.mcp.sizes import fitting_notes, size_as_json, trimmed, trimmed_shape
from bankbook.model.record import Record
from bankbook.model.scope import binds
from bankbook.outputs.rules.audience import Audience, limit_of
from bankbook.outputs.rules.fitting import most_that_fits, shares_that_fit, size_of
from bankbook.outputs.rules.judging import Judging, governing
from bankbook.outputs.rules.picking import LONGEST_REASON, Picks, Task, pick
from bankbook.outputs.rules.quoting import Quoter
from bankbook.text.words import shorten

TASK_REPLY_CHARACTERS = 8_000  # past 8 KB, Copilot in VS Code puts a reply in a file
_ESCAPED = re.compile("[\u2010-\u203a¶]")  # signs that a client may write out as six characters
_MOST_RECORDS = 8  # with more, their names and links would take more room than their words
_MOST_EXCEPTIONS = 10
_ONE_PICK_ROOM, _NOTES_ROOM, _FACETS_ROOM = 2_500, 1_400, 600
_NAMES_ROOM = 600  # that is kept for other_rules. They get more only if the Clauses leave it
_CHECKS_ROOM, _MOST_CHECKS = 1_000, 25
_LONGEST_TITLE, _LONGEST_SUMMARY, _LONGEST_CHECK = 150, 250, 200
_HOW_TO_READ = "These are the Clauses that match best. Each Record's whole text binds, and so do other_rules."
_NOTHING_PICKED = "No Record matched, which is not permission. Check other_rules, or ask without a task or paths."
_TRIED = "already_tried lists what was rejected or replaced. It does not bind, and gives no relief."


def task_reply(audience: Audience, task: Task, offset: int) -> shapes.AppliesReply:
    """Gives the relevant Records from `offset` on, within TASK_REPLY_CHARACTERS."""
    picks = pick(audience, task, offset + _MOST_RECORDS)
    draft = _Draft(audience, picks, offset, task.paths)
    most_names = min(len(picks.rules), TASK_REPLY_CHARACTERS // 30)
    least_names = most_that_fits(most_names, lambda count: size_as_json(draft.names(count, ())) <= _NAMES_ROOM)

    def fits(shares: Sequence[int], names: int = least_names) -> bool:
        return _size_of(draft.reply(shares, names)) <= TASK_REPLY_CHARACTERS

    page = picks.relevant[offset : offset + _MOST_RECORDS]
    shares = shares_that_fit(page, TASK_REPLY_CHARACTERS, fits) or [0] * len(page[:1])
    return draft.reply(shares, most_that_fits(most_names, lambda names: fits(shares, names)))


def _size_of(reply: shapes.AppliesReply) -> int:
    text = json.dumps(reply.model_dump(mode="json"), ensure_ascii=False)
    return size_of(_ESCAPED.sub("-" * 6, text))


class _Draft:
    """Writes the reply at any size, so that the fullest that fits can be found."""

    def __init__(self, audience: Audience, picks: Picks, offset: int, files: Sequence[str]) -> None:
        self._audience, self._picks, self._offset = audience, picks, offset
        self._page = picks.relevant[offset:]
        self._judging_the_files = Judging.of(governing(audience, files)) if files else None
        self._bare = cache(self._without_clauses)
        self._quoter = cache(lambda place: Quoter(audience, self._page[place].record, picks.task_terms))
        self._picked = cache(self._with_clauses)

    def reply(self, shares: Sequence[int], names: int) -> shapes.AppliesReply:
        """The reply with so many Clauses from each of the first Records, and `names` other rules."""
        audience, picks = self._audience, self._picks
        records = [self._picked(place, share) for place, share in enumerate(shares)]
        other_rules = self.names(names, [one.id for one in records])
        end = self._offset + len(records)
        judging = self._judging_the_files or Judging.of(offer.record for offer in self._page[: len(records)])
        checks = _checks_that_fit(judging)
        notes = [*audience.notes, judging.note, _TRIED if picks.tried else ""]
        notes.append(_HOW_TO_READ if picks.relevant else _NOTHING_PICKED)
        if unnamed := len(picks.rules) - len(other_rules) - sum(one.type == "PolicyRule" for one in records):
            notes.append(f"{unnamed:,} more PolicyRules bind; applies without a task or paths lists all.")
        return shapes.AppliesReply(
            as_of=str(audience.day),
            notes=fitting_notes(list(filter(None, notes)), _NOTES_ROOM),
            total=len(audience.binding),
            next_offset=end if end < len(picks.relevant) else None,
            records=records,
            already_tried=list(map(self._tried, picks.tried)),
            checks=[shapes.RecordCheck(**one) for one in checks],
            more_checks=len(judging.checks) - len(checks) or None,
            other_rules=[shapes.Named(**one) for one in other_rules],
            others=len(audience.binding) - len(records) - len(other_rules),
            repo=audience.asked_repo and shorten(audience.asked_repo, _LONGEST_TITLE),
            facets=trimmed(sorted(audience.facets), _FACETS_ROOM),
            unknown_status=audience.unknown_count,
        )

    def names(self, count: int, shown: Sequence[str]) -> list[dict[str, str]]:
        """The ids and titles of the likeliest PolicyRules, but for those that are shown."""
        rules = [rule for rule in self._picks.rules[: count + len(shown)] if rule.id not in shown]
        return [{"id": rule.id, "title": _title(rule)} for rule in rules[:count]]

    def _without_clauses(self, place: int) -> shapes.Picked:
        record, _, ranked, why = self._page[place]
        granted = self._audience.exceptions_to(record)
        exceptions = [
            shapes.OwnException(
                id=one.id,
                title=_title(one),
                effective_to=_last_day(one),
                relieves=limit_of(one, record) or None,
                paths=list(one.paths),
                checks=list(one.checks),
                checks_left_out=one.checks_left_out,
                summary=_summary(one),
                terms=self._audience.terms_of(one) or None,
            )
            for one in granted[:_MOST_EXCEPTIONS]
        ]
        picked = shapes.Picked(
            id=record.id,
            type=record.type,
            title=_title(record),
            standing="in_force",
            aliases=list(record.aliases[:2]),
            why=why,
            summary=_summary(record) if self._audience.needs_summary(record, has_clauses=bool(ranked)) else None,
            requirements=[],
            effective_to=_last_day(record),
            exceptions=exceptions,
            url=self._audience.index.site.address(record.url),
        )
        picked = trimmed_shape(picked, _ONE_PICK_ROOM, self._audience.notes)
        return picked.model_copy(update={"more_exceptions": len(granted) - len(picked.exceptions) or None})

    def _with_clauses(self, place: int, count: int) -> shapes.Picked:
        lines, more = self._quoter(place).quote(clause for _, clause in self._page[place].ranked[:count])
        return self._bare(place).model_copy(update={"requirements": lines, "more_requirements": more or None})

    def _tried(self, record: Record) -> shapes.Tried:
        ends = self._audience.index.catalog.chain_ends(record)
        binding = [end.id for end in ends if binds(end, self._audience.facets, self._audience.day)]
        tried = shapes.Tried(
            id=record.id,
            title=_title(record),
            status=str(record.status),
            replaced_by=binding[-1] if binding else None,
            also_replaced_by=binding[:-1],
        )
        reason = shorten(record.rejection_reason, LONGEST_REASON) or None
        return tried.model_copy(update={"reason": reason, "rule": next(iter(record.rule_ids), None)})


def _checks_that_fit(judging: Judging) -> list[dict[str, str]]:
    first = judging.checks[:_MOST_CHECKS]
    checks = [{"record": record.id, "check": shorten(check, _LONGEST_CHECK)} for record, check in first]
    return checks[: most_that_fits(len(checks), lambda count: size_as_json(checks[:count]) <= _CHECKS_ROOM)]


def _title(record: Record) -> str:
    return shorten(record.title, _LONGEST_TITLE)


def _summary(record: Record) -> str | None:
    return shorten(record.summary, _LONGEST_SUMMARY) or None


def _last_day(record: Record) -> str | None:
    return record.effective_to.isoformat() if record.effective_to else None
