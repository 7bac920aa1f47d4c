"""Compares the working files with a commit, and reports the effects as JSON, text or Markdown."""

import datetime as dt
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.effects import Effect, EffectKind, effects
from bankbook.corpus.history.history_filter import history_of
from bankbook.corpus.history.reading import past_of
from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.past_commit import load_base
from bankbook.model.body import Block, Span
from bankbook.model.history import ALL_HISTORY, History
from bankbook.model.scope import extent_of
from bankbook.outputs.grants import Grant, grant_lines, grants
from bankbook.outputs.index.queries import facets_of_repos, repo_named
from bankbook.outputs.rewording import with_words
from bankbook.settings.project import Project
from bankbook.system.workers import Workers
from bankbook.text.comparison import is_comparison, marked, tagged
from bankbook.text.words import as_markdown, first_few

_HEADINGS = {
    EffectKind.STOPS: "Stops binding",
    EffectKind.STARTS: "Starts binding",
    EffectKind.LOSES_RULE: "Exceptions that lose their rule",
    EffectKind.CHANGES_RELIEF: "Exceptions that now cover other words",
    EffectKind.REWORDED: "Binding, and reworded",
}
_NOTHING = "No Record starts or stops binding."
_MOST_REPOS = 15
_MOST_PASSAGES = 20
_WORDS_AROUND = 10
# GitHub drops a summary of over 1 MiB.
_MOST_IN_SUMMARY = 500
_MOST_SUMMARY_BYTES = 900_000


class DiffReport(NamedTuple):
    """What a change does, from a day onwards."""

    effects: list[Effect]
    grants: list[Grant]
    notes: list[str]
    day: dt.date


def compare(
    project: Project, base: str, day: dt.date, repos: Sequence[str] = (), caveats: Sequence[str] = ()
) -> DiffReport:
    """Compares the working files with a commit: for everyone, or for some repos."""
    notes, names = list(caveats), list(map(repo_named, repos))
    workers = Workers(parallel=True)  # one for both sides, since most of their files are the same
    with load_base(project, base, notes, workers) as (then, before):
        after = open_corpus(project, workers).checked()
        # For its note on each repo that neither side lists.
        facets_of_repos(after.catalog, (name for name in names if before.catalog.facets_of(name) is None), notes)
        found = with_words(effects(before, after, day, names), before, after, day)
        starting = {one.record.id for one in found if one.kind is EffectKind.STARTS}
        granted = grants(before, after, starting, day, partial(_history, then, before, day, notes, workers))
    asked = set(map(after.catalog.listed_name, names))
    granted = [one for one in granted if not names or one.org_wide or asked.intersection(one.repos)]
    return DiffReport(found, granted, notes, day)


def _history(project: Project, corpus: Corpus, day: dt.date, notes: list[str], workers: Workers) -> History:
    past = past_of(project, corpus, ALL_HISTORY, workers)
    notes += (f"Earlier Terms may be missing. {gap.words}" for gap in past.gaps if gap.is_fatal)
    return history_of(past, project, corpus, edition_of(corpus, day), workers)


def as_json(report: DiffReport) -> str:
    """Gives a report as the JSON that `bankbook diff` prints."""
    changes, granted = list(map(_json_of, report.effects)), list(map(asdict, report.grants))
    whole = {"as_of": report.day, "changes": changes, "exceptions": granted, "notes": report.notes}
    return json.dumps(whole, ensure_ascii=False, indent=2, default=str)


def _json_of(effect: Effect) -> dict[str, object]:
    return {
        "change": effect.kind,
        "id": effect.record.id,
        "type": effect.record.type,
        "title": effect.record.title,
        "from": str(effect.period.first),
        "through": None if effect.period.last == dt.date.max else str(effect.period.last),
        "facets": effect.facets,
        "except_facets": effect.except_facets,
        "repos": effect.repos,
        "policy_rules": effect.record.rule_ids,
        "extent": _extent_of(effect),
        "words": [marked(block) for block in effect.words if is_comparison(block)],
    }


def as_text(report: DiffReport) -> str:
    """Gives a report as plain text, under a heading for each kind."""
    return "\n\n".join([*_sections(report, "{}:", str, marked), *report.notes])


def as_summary(report: DiffReport, most_bytes: int = _MOST_SUMMARY_BYTES, most: int = _MOST_IN_SUMMARY) -> str:
    """Gives a report as Markdown that fits in so many bytes, and says what it leaves out."""
    shown = report._replace(effects=report.effects[:most], grants=report.grants[:most])
    sections = _sections(shown, "### {}\n", as_markdown, partial(tagged, escaped=as_markdown))
    for items, noun in ((report.grants, " Exceptions to review"), (report.effects, "")):
        if len(items) > most:
            sections.append(f"{len(items) - most:,} more{noun} are left out; `bankbook diff` lists them.")
    text = "\n\n".join(["## What this change does", *sections, *map(as_markdown, report.notes)])
    if len(text.encode()) <= most_bytes or most == 1:
        return text
    if not any(one.words for one in report.effects):
        return as_summary(report, most_bytes, most * 2 // 3)
    notes = [*report.notes, "The changed words are too many to show here; `bankbook diff` lists them."]
    bare = [replace(effect, words=[]) for effect in report.effects]
    return as_summary(report._replace(effects=bare, notes=notes), most_bytes)


def _sections(
    report: DiffReport, heading: str, escaped: Callable[[str], str], shown: Callable[[Block], str]
) -> list[str]:
    def lines(effect: Effect) -> Iterator[str]:
        yield f"- {escaped(_sentence(effect, report.day))}"
        passages = list(filter(is_comparison, effect.words))
        yield from (f"  - {' '.join(shown(_in_brief(block)).split())}" for block in passages[:_MOST_PASSAGES])
        if effect.words and not passages:
            yield f"  - {escaped(effect.words[0].text)}"
        if len(passages) > _MOST_PASSAGES:
            yield f"  - and {len(passages) - _MOST_PASSAGES:,} more passages, which `--format json` gives"

    sections = [
        "\n".join([heading.format(_HEADINGS[kind]), *(line for effect in same for line in lines(effect))])
        for kind, same in groupby(report.effects, lambda effect: effect.kind)
    ] or [_NOTHING]
    granted = [line for grant in report.grants for line in grant_lines(grant, escaped)]
    return ["\n".join([heading.format("Exceptions to review"), *granted]), *sections] if granted else sections


def _in_brief(block: Block) -> Block:
    """A passage with the middle of each long run of words left out."""

    def cut(span: Span) -> Span:
        words = span.text.split(" ")
        most = _WORDS_AROUND if type(span) is Span else 4 * _WORDS_AROUND
        return span._replace(text=" ".join([*words[:most], "…", *words[-most:]])) if len(words) > 2 * most + 1 else span

    return replace(block, spans=tuple(map(cut, block.spans)))


def _sentence(effect: Effect, day: dt.date) -> str:
    record, (first, last) = effect.record, effect.period
    when = ("now" if first == day else f"from {first}") + (f" through {last}" if last != dt.date.max else "")
    whom = ", ".join(effect.facets)
    if effect.except_facets:
        whom += f" except {', '.join(effect.except_facets)}"
    facts = (
        f"{record.title[:300]} ({record.type} {record.id}): {when}",
        whom and f"for {whom}",
        effect.repos and f"repos {first_few(effect.repos, _MOST_REPOS)}",
        effect.kind is EffectKind.LOSES_RULE and f"it then gives no relief from {', '.join(record.rule_ids)}",
        _extent_of(effect),
    )
    return "; ".join(str(fact) for fact in facts if fact)


def _extent_of(effect: Effect) -> str:
    """What a limited Exception covers after the change. Its earlier words may have been made private since."""
    record = effect.record
    if not record.clauses:
        return "it covers the whole rule" if effect.kind is EffectKind.CHANGES_RELIEF else ""
    if not any(named.rule_id for named in record.clauses):
        return "no one Clause fits what it names, so it relieves nothing"
    return "" if effect.kind in (EffectKind.STOPS, EffectKind.LOSES_RULE) else f"only for {extent_of(record)}"
