"""Runs the Checks of the Records that bind a repo, and gives the verdict."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from bankbook.checks.excuses import hit_test
from bankbook.checks.outcomes import CheckHit, CheckOutcome, Found, RepoVerdict, Result
from bankbook.checks.repo_files import PathTest, RepoFiles, path_test
from bankbook.checks.scans import Scan
from bankbook.checks.text_search import TextSearch
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import in_scope
from bankbook.model.standing import Standing, in_force, standing
from bankbook.outputs.rules.audience import Audience
from bankbook.text.checks import Check, CheckKind, parse_check
from bankbook.text.globs import matcher, unusable_globs
from bankbook.text.words import first_few

_RANK = {result: rank for rank, result in enumerate(Result)}


def judge(audience: Audience, files: RepoFiles, scans: Mapping[str, Scan], *, allows_unchecked: bool) -> RepoVerdict:
    """Runs each Check that binds a repo, or soon will, and counts what was not judged."""
    catalog, day = audience.index.catalog, audience.day
    verdict = RepoVerdict(audience.name, day, allows_unchecked, base=files.base)
    # An Exception's `checks` only say what it excuses.
    rules = [one for one in catalog.records if one.type is not RecordType.EXCEPTION]
    binding = [one for one in audience.binding if one.type is not RecordType.EXCEPTION]
    verdict.binding = len(binding)
    verdict.without_checks = sum(not one.limits_findings for one in binding)
    verdict.left_out = sum(one.checks_left_out for one in binding)
    if catalog.listed_name(audience.name) is None:
        verdict.is_scope_unknown = any(one.checks and one.applies_to and in_force(one, day) for one in rules)
    runnable = (one for one in rules if one.checks and not one.checks_left_out and in_scope(one, audience.facets))
    checked = [one for one in runnable if standing(one, day) in (Standing.IN_FORCE, Standing.UPCOMING)]
    runner = _Runner(audience, files, scans, checked)
    for record in checked:
        for check in map(parse_check, record.checks):
            found = runner.run(record, check)
            if found is not None:
                verdict.outcomes += _outcomes(audience, verdict, record, check, found)
            elif in_force(record, day):
                verdict.not_applying += 1
    verdict.outcomes.sort(key=lambda one: _RANK[one.result])
    verdict.unclaimed, verdict.untouched = runner.left_alone()
    return verdict


def _outcomes(
    audience: Audience, verdict: RepoVerdict, record: Record, check: Check, found: Found
) -> Iterator[CheckOutcome]:
    """Sorts what one Check found by its result. A hit goes to the longest-lasting Exception that covers it."""
    hits = sorted(found.hits, key=lambda hit: (hit.file or "", hit.line or 0, hit.rule, hit.message))
    if not in_force(record, audience.day):
        if hits or found.gaps:
            yield CheckOutcome(record, check, Result.UPCOMING, [*hits, *found.gaps])
        return
    if found.gaps:
        yield CheckOutcome(record, check, Result.NOT_CHECKED, found.gaps)
    elif not hits:
        where = "" if verdict.base is None else " in what this branch touches"
        yield CheckOutcome(record, check, Result.PASSED, [CheckHit(f"no breach was found{where}")])
    for exception in audience.exceptions_to(record) if hits else ():
        covers = hit_test(exception, check, verdict.repo)
        if relieved := list(filter(covers, hits)):
            yield CheckOutcome(record, check, Result.RELIEVED, relieved, exception)
            hits = [hit for hit in hits if not covers(hit)]
    if hits:
        yield CheckOutcome(record, check, Result.BREACH, hits)


class _Runner:
    """Runs Checks on one repo, and keeps count of the scanners' findings that they claim."""

    def __init__(
        self, audience: Audience, files: RepoFiles, scans: Mapping[str, Scan], records: Sequence[Record]
    ) -> None:
        self._index, self._repo = audience.index, audience.name
        self._files, self._scans, self._records = files, scans, records
        self._claimed: set[tuple[str, CheckHit]] = set()
        self._governed = cache(self._touched_under)

    def _touched_under(self, paths: tuple[str, ...]) -> list[str]:
        covers = path_test(paths, self._repo)
        return [file for file in self._files.touched if covers(file)]

    def run(self, record: Record, check: Check) -> Found | None:
        """What a Check finds. None if it doesn't apply to this repo, or to what the branch touches."""
        if unusable := unusable_globs(record.paths):
            glob = unusable[0]
            return Found(gaps=[CheckHit(f"the Record's owners must mend its `paths`: {glob.written} {glob.flaw}")])
        covers = path_test(record.paths, self._repo)
        if check.kind is CheckKind.FILE and not check.flaw:
            return self._required_file(record, check, covers)
        governed = self._governed(record.paths)
        if not governed and (record.paths or self._files.changed is not None):
            return None
        if check.flaw:
            return Found(gaps=[CheckHit(f"the Record's owners must mend this Check, which {check.flaw}")])
        if check.kind is CheckKind.NO_FILE:
            is_forbidden = matcher(check.glob)
            return Found(
                [CheckHit("this file must not be in the repo", file) for file in governed if is_forbidden(file)]
            )
        if check.kind is CheckKind.NO_TEXT:
            own = self._files_naming_its_checks(record)
            return self._text_search.search(check.pattern, [file for file in governed if file not in own])
        return self._findings(check, covers if record.paths else None)

    def _required_file(self, record: Record, check: Check, covers: PathTest) -> Found | None:
        """Runs a `file` Check. `paths` say which repos need the file, and not where it may be.

        Under --changed, it applies only if the branch touches such a file, or adds the first that `paths` cover.
        """
        files, is_required = self._files, matcher(check.glob)
        if files.changed is not None:
            touches_it = any(map(is_required, files.changed))
            in_need = (file for file in files.all if covers(file))
            brings_the_need = self._governed(record.paths) and all(file in files.added for file in in_need)
            if not (touches_it or brings_the_need):
                return None
        if record.paths and not any(map(covers, files.all)):
            return None
        return Found([] if any(map(is_required, files.all)) else [CheckHit(f"the repo has no file {check.pattern}")])

    def _files_naming_its_checks(self, record: Record) -> set[str]:
        """The files of a Record and its Exceptions, if they are in this repo. A pattern would match itself there."""
        catalog, files = self._index.catalog, set()
        # A Source whose repo has no name is this one if it was read here, and not from a built site.
        unnamed = "" if self._index.build else self._repo
        for one in (record, *catalog.exceptions_to(record.id)):
            source = catalog.sources[one.source]
            if (source.repo or unnamed).casefold() == self._repo.casefold():
                files.add(source.repo_path(one.path))
        return files

    @cached_property
    def _text_search(self) -> TextSearch:
        checks = (parse_check(written) for record in self._records for written in record.checks)
        patterns = (one.pattern for one in checks if one.kind is CheckKind.NO_TEXT and not one.flaw)
        return TextSearch(self._files, patterns)

    def _findings(self, check: Check, covers: PathTest | None) -> Found:
        """Runs a scanner's Check: takes from the reports the findings that it names, in the files that it judges."""
        tools = [tool for tool in self._scans if check.names_tool(tool)]
        if not tools:
            names = first_few((one.name for one in self._scans.values()), 5)
            others = f", only from {names}" if names else ""
            return Found(gaps=[CheckHit(f"there is no report from {check.tool}{others}; give one with --sarif")])

        def is_judged(hit: CheckHit) -> bool:
            is_governed = not (covers and hit.file) or covers(hit.file)  # with no file, it may be about any
            return bool(is_governed) and self._files.is_touched(hit.file)

        hits: list[CheckHit] = []
        gaps: list[CheckHit] = []
        for tool in tools:
            scan = self._scans[tool]
            named = (hit for rule, its_hits in scan.hits.items() if check.names_rule(rule) for hit in its_hits)
            claimed = list(filter(is_judged, named))
            self._claimed.update((tool, hit) for hit in claimed)
            hits += claimed
            gaps += (gap for gap in scan.gaps if not gap.file or is_judged(gap))
        return Found(hits, gaps)

    def left_alone(self) -> tuple[Counter[str], int]:
        """The findings that no Check has claimed, by their rules, and how many the branch doesn't touch."""
        unclaimed: Counter[str] = Counter()
        untouched = 0
        for tool, scan in self._scans.items():
            for hit in (hit for hits in scan.hits.values() for hit in hits):
                if not self._files.is_touched(hit.file):
                    untouched += 1
                elif (tool, hit) not in self._claimed:
                    unclaimed[f"{scan.name}:{hit.rule}"] += 1
        return unclaimed, untouched
