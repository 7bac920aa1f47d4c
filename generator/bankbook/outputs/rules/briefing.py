"""What an agent is told as it starts work in a repo. It needs only headers, and the terms of its Exceptions."""

from collections.abc import Iterator

from bankbook.model.record import Record, RecordType
from bankbook.model.scope import why_no_relief
from bankbook.outputs.rules.audience import Audience, limit_of
from bankbook.outputs.rules.fitting import most_that_fits, size_of
from bankbook.text.exception_terms import meant_for
from bankbook.text.words import counted, shorten

_ADVICE = (
    "Before changing code, call the bankbook tool `applies` with your `task`, the files' `paths` and 5 to 8 `topics`: "
    "words that a policy about this work would use, for the risks and duties that it touches. Fetch a Record before "
    "relying on its details, and cite its id. If your work would break one, say so first."
)
_LONGEST_TITLE, _LONGEST_SUMMARY, _LONGEST_NOTE = 150, 400, 400
_SHORTEST_LINE = 25
_MOST_EXCEPTIONS, _MOST_NOTES = 5, 4


def briefing(audience: Audience, room: int) -> str:
    """Names what binds within `room` bytes, PolicyRules first. Summaries are given as far as room is left."""
    with_its_rule = {one.id for rule in audience.for_agents for one in audience.exceptions_to(rule)}
    records = [record for record in audience.for_agents if record.id not in with_its_rule]
    whom = shorten(audience.name, _LONGEST_TITLE)
    opening = [
        f"On {audience.day}, {whom} is bound by {counted(len(audience.binding), 'Record')}.",
        *filter(None, [audience.left_out_note]),
        *(shorten(note, _LONGEST_NOTE) for note in audience.notes[:_MOST_NOTES]),
    ]

    def entry(record: Record, has_summary: bool) -> Iterator[str]:
        summary = f" {shorten(record.summary, _LONGEST_SUMMARY)}" if has_summary and record.summary else ""
        why_idle = why_no_relief(audience.index.catalog, record, "its PolicyRule does not bind here")
        idle = f" It relieves nothing: {why_idle}." if audience.relieves_nothing(record) else ""
        yield f"- {_named(record)}.{summary}{_ending(record)}{idle}"
        granted = audience.exceptions_to(record)
        for one in granted[:_MOST_EXCEPTIONS]:
            line = f"  - Relieved here by {_named(one)}{meant_for(one)}.{_ending(one)} {limit_of(one, record)}".rstrip()
            terms = audience.terms_of(one)
            yield f"{line} Terms: {terms}" if terms else line
        if more := len(granted[_MOST_EXCEPTIONS:]):
            yield f"  - And by {counted(more, 'more Exception')}."

    def text(count: int, with_summaries: int) -> str:
        lines = [line for place, one in enumerate(records[:count]) for line in entry(one, place < with_summaries)]
        if rest := records[count:]:
            rules = counted(sum(one.type is RecordType.POLICY_RULE for one in rest), "PolicyRule")
            lines.append(
                f"- No room here for {counted(len(rest), 'more Record')}, with {rules} among them. They bind too."
            )
        return "\n".join([*opening, "", *lines, "", _ADVICE])

    count = most_that_fits(min(len(records), room // _SHORTEST_LINE), lambda count: size_of(text(count, 0)) <= room)
    return text(count, most_that_fits(count, lambda with_summaries: size_of(text(count, with_summaries)) <= room))


def _named(record: Record) -> str:
    return f"{record.type} {record.id}: {shorten(record.title, _LONGEST_TITLE)}"


def _ending(record: Record) -> str:
    return f" Last day {record.effective_to}." if record.effective_to else ""
