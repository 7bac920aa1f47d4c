"""Prints a verdict as text, or as GitHub's annotations and summary."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bankbook.checks.outcomes import RepoVerdict, Result
from bankbook.checks.wording import Advice, Explained, closing_lines, headline
from bankbook.model.finding import without_log_commands
from bankbook.system.github_actions import add_to_summary, annotation
from bankbook.text.printable import printable
from bankbook.text.words import as_markdown

_MOST_IN_SUMMARY = 20  # under one heading, so that every heading fits


def level_of(verdict: RepoVerdict, result: Result) -> str:
    """How grave a result is: error, warning or note."""
    if verdict.is_fatal(result):
        return "error"
    return "note" if result is Result.RELIEVED else "warning"


def as_text(verdict: RepoVerdict, sections: Sequence[Explained]) -> str:
    """Each outcome's findings under its heading, and then the verdict."""
    lines = []
    for outcome, heading, advice in sections:
        lines += [heading, *(f"  {line}" for line in (*outcome.hits, *advice)), ""]
    lines += [headline(verdict), *closing_lines(verdict)]
    return without_log_commands(printable("\n".join(lines)))


def for_github(verdict: RepoVerdict, sections: Sequence[Explained]) -> str:
    """The annotations, and then the text for the log, which shows no annotation's place. It adds to the summary too."""
    add_to_summary(f"Bankbook: {as_markdown(headline(verdict))}", _summary(verdict, sections))
    return "\n".join([*_annotations(verdict, sections), as_text(verdict, sections)])


def _annotations(verdict: RepoVerdict, sections: Sequence[Explained]) -> Iterator[str]:
    for outcome, heading, advice in sections:
        level = level_of(verdict, outcome.result).replace("note", "notice")
        below = "\n".join(map(str, advice))
        for hit in outcome.hits:
            yield annotation(level, f"{hit.message}\n{below}", hit.file, hit.line, heading)


def _summary(verdict: RepoVerdict, sections: Sequence[Explained]) -> Iterator[str]:
    # These come first, since a long summary is cut short.
    yield from (f"{as_markdown(line)}\n" for line in closing_lines(verdict))
    for outcome, heading, advice in sections:
        yield f"### {as_markdown(heading)}\n"
        yield from (f"- {as_markdown(str(hit))}" for hit in outcome.hits[:_MOST_IN_SUMMARY])
        if len(outcome.hits) > _MOST_IN_SUMMARY:
            yield f"- And {len(outcome.hits) - _MOST_IN_SUMMARY:,} more, which are in the log."
        yield f"\n{' · '.join(map(_as_link, advice))}\n"


def _as_link(advice: Advice) -> str:
    if ":" not in advice.link:  # a site with no address has only paths
        return as_markdown(str(advice))
    return f"[{as_markdown(advice.words)}]({quote(advice.link, safe=':/?#@&=%+,;')})"
