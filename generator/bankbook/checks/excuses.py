"""Which findings an Exception's own limits cover. Whether it is in force here is for `model/scope.py` to say."""

from collections.abc import Callable
from functools import cache

from bankbook.checks.outcomes import CheckHit
from bankbook.checks.repo_files import path_test
from bankbook.model.record import Record
from bankbook.text.checks import Check, CheckKind, parse_check
from bankbook.text.globs import matcher, unusable_globs


def hit_test(exception: Record, check: Check, repo: str) -> Callable[[CheckHit], bool]:
    """Makes the function that says whether an Exception covers a hit of its rule's Check. In doubt, it covers none."""
    is_unclear = exception.checks_left_out or any(glob.is_negated for glob in unusable_globs(exception.paths))
    # Nothing says which Clause a Check stands for.
    if is_unclear or (exception.clauses and not exception.checks):
        return lambda hit: False
    covers_file = path_test(exception.paths, repo)
    listed = [one for one in map(parse_check, exception.checks) if not one.flaw]

    @cache
    def covers(file: str | None, rule: str) -> bool:
        if exception.paths and not (file and covers_file(file)):
            return False
        return not exception.checks or any(_includes(one, check, file, rule) for one in listed)

    if check.kind is CheckKind.FILE:
        return lambda hit: covers(check.pattern, "")  # what is missing is the file that it is about
    return lambda hit: covers(hit.file, hit.rule)


def _includes(listed: Check, check: Check, file: str | None, rule: str) -> bool:
    """Whether a Check that an Exception lists would have found the same, as ruff:S324 may under ruff:S*."""
    if listed.kind is not check.kind:
        return False
    if listed.kind is CheckKind.SCANNER:
        return listed.has_tool_of(check) and listed.names_rule(rule)
    if listed.kind is CheckKind.NO_FILE:
        return bool(matcher(listed.glob)(file or ""))
    return listed.pattern == check.pattern
