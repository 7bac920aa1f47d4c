"""The command `diff`, which prints a change's effects as JSON, text or Markdown."""

import datetime as dt
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Annotated, Literal

import typer

from bankbook.cli import options
from bankbook.corpus.effects import Effect, EffectKind, effects
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.past_commit import load_base
from bankbook.model.body import Block, Span
from bankbook.model.scope import extent_of
from bankbook.model.standing import caveats
from bankbook.outputs.index.queries import facets_of_repos, repo_named
from bankbook.outputs.rewording import with_words
from bankbook.settings.project import find_project
from bankbook.system.clock import today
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


def diff(
    base: Annotated[
        str, typer.Argument(metavar="BASE", help="The commit or branch to compare the working files with.")
    ],
    paths: options.Paths = None,
    as_of: options.AsOf = None,
    form: Annotated[Literal["text", "json", "markdown"], typer.Option("--format", help="How to print it.")] = "text",
    repos: options.Repos = None,
) -> None:
    """Say which Records start or stop binding, for whom, and which words change.

    Example: bankbook diff origin/main
    """
    now = today()
    project = find_project(paths or ())
    day = as_of or now
    notes = caveats(day, now)
    before = load_base(project, base, notes)
    after = open_corpus(project).checked()
    names = list(map(repo_named, repos or ()))
    # For its note on each repo that neither side lists.
    facets_of_repos(after.catalog, (name for name in names if before.catalog.facets_of(name) is None), notes)
    found = with_words(effects(before, after, day, names), before, after, day)
    print({"text": _as_text, "json": _as_json, "markdown": _as_summary}[form](found, notes, day))


def _as_json(found: list[Effect], notes: list[str], day: dt.date) -> str:
    """Gives the effects as the JSON that `bankbook diff` prints."""
    changes = list(map(_json_of, found))
    return json.dumps({"as_of": str(day), "changes": changes, "notes": notes}, ensure_ascii=False, indent=2)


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


def _as_text(found: list[Effect], notes: list[str], day: dt.date) -> str:
    """Gives the effects as plain text, under a heading for each kind."""
    return "\n\n".join([*_sections(found, day, "{}:", str, marked), *notes])


def _as_summary(found: list[Effect], notes: list[str], day: dt.date) -> str:
    """Gives the effects as Markdown that fits in a GitHub job summary."""
    sections = _sections(found[:_MOST_IN_SUMMARY], day, "### {}\n", as_markdown, partial(tagged, escaped=as_markdown))
    if sum(len(section.encode()) for section in sections) > _MOST_SUMMARY_BYTES and any(one.words for one in found):
        too_many = "The changed words are too many to show here; `bankbook diff` lists them."
        return _as_summary([replace(effect, words=[]) for effect in found], [*notes, too_many], day)
    if len(found) > _MOST_IN_SUMMARY:
        sections.append(f"{len(found) - _MOST_IN_SUMMARY:,} more are left out; `bankbook diff` lists them.")
    return "\n\n".join(["## What this change does", *sections, *map(as_markdown, notes)])


def _sections(
    found: list[Effect], day: dt.date, heading: str, escaped: Callable[[str], str], shown: Callable[[Block], str]
) -> list[str]:
    def lines(effect: Effect) -> Iterator[str]:
        yield f"- {escaped(_sentence(effect, day))}"
        passages = list(filter(is_comparison, effect.words))
        yield from (f"  - {' '.join(shown(_in_brief(block)).split())}" for block in passages[:_MOST_PASSAGES])
        if effect.words and not passages:
            yield f"  - {escaped(effect.words[0].text)}"
        if len(passages) > _MOST_PASSAGES:
            yield f"  - and {len(passages) - _MOST_PASSAGES:,} more passages, which `--format json` gives"

    return [
        "\n".join([heading.format(_HEADINGS[kind]), *(line for effect in same for line in lines(effect))])
        for kind, same in groupby(found, lambda effect: effect.kind)
    ] or [_NOTHING]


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
