"""The Checks that a Record names, read from their text. A Check is data, and nothing in one is ever run."""

import re
import string
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from bankbook.model import limits
from bankbook.text.globs import Glob, parse_glob
from bankbook.text.printable import one_line
from bankbook.text.words import within_edits

CHECKS = "checks"
_TOOL = re.compile(r"\w[\w .+/-]*")
_BETWEEN_CHECKS = re.compile(r"[,;] +(?=\w[\w .-]*:\S)")
_SPACE_THAT_WOULD_BE_LOST = re.compile(r"(?<=\S ) +|(?<=\S)\\? +$")
_FORMS = "write TOOL:RULE as in ruff:S324, or file:GLOB, no-file:GLOB or no-text:REGEX"


class CheckKind(StrEnum):
    """What a Check tests. The value of each that is built in is its prefix."""

    FILE = "file"
    NO_FILE = "no-file"
    NO_TEXT = "no-text"
    SCANNER = "scanner"


_BUILT_IN = {kind.value: kind for kind in (CheckKind.FILE, CheckKind.NO_FILE, CheckKind.NO_TEXT)}


class Check(NamedTuple):
    """One entry of `checks`."""

    written: str
    kind: CheckKind
    tool: str  # a scanner's name, without case
    pattern: str  # a scanner's rule, a glob or a regular expression
    flaw: str = ""  # why it can't be used, as words that follow it, with the fix

    @property
    def glob(self) -> Glob:
        """The glob of a `file` or a `no-file`. As in .gitignore, a `no-file` with no slash matches in any folder."""
        glob = parse_glob(self.pattern)
        if self.kind is CheckKind.NO_FILE and not re.search(r"[/\\].", self.pattern):
            return glob._replace(patterns=tuple(f"**/{pattern}" for pattern in glob.patterns))
        return glob

    def names_tool(self, name: str) -> bool:
        """Whether it names a scanner, in full or by the first word, as `semgrep` does Semgrep OSS."""
        return self.tool in (name.casefold(), name.casefold().partition(" ")[0])

    def has_tool_of(self, other: "Check") -> bool:
        """Whether the two name the same scanner."""
        return self.names_tool(other.tool) or other.names_tool(self.tool)

    def names_rule(self, rule: str) -> bool:
        """Whether it names a scanner's rule. Each way in which the scanner's own users name it counts.

        A report lists only the rules that fired, so a name that missed would pass without a word.
        """
        rule, pattern = rule.casefold(), self.pattern.casefold()
        if fnmatchcase(rule, pattern) or fnmatchcase(rule.removeprefix(f"{self.tool}/"), pattern):
            return True
        # semgrep puts the folder of a rule's file before its id, and ruff's S stands for S101, S324 and the rest.
        return pattern[:1].isalpha() and (rule.endswith(f".{pattern}") or rule.rstrip(string.digits) == pattern)

    def may_overlap(self, other: "Check") -> bool:
        """Whether the two could find the same thing."""
        if self.kind is not other.kind or self.kind is CheckKind.NO_FILE:
            return self.kind is other.kind
        if self.kind is not CheckKind.SCANNER:
            return self.pattern == other.pattern
        return self.has_tool_of(other) and (self.names_rule(other.pattern) or other.names_rule(self.pattern))

    @property
    def meaning(self) -> str:
        """What it asks of a repo, as words that its pattern can follow."""
        match self.kind:
            case CheckKind.FILE:
                return "There must be a file that matches"
            case CheckKind.NO_FILE:
                return "No file may match"
            case CheckKind.NO_TEXT:
                return "No line may match"
            case CheckKind.SCANNER:
                return f"{self.written.partition(':')[0].strip()} must find nothing under its rule"


@lru_cache(maxsize=5_000)
def parse_check(written: str) -> Check:
    """Reads one entry of `checks`."""
    prefix, _, pattern = written.partition(":")
    kind = _kind_of(prefix)
    tool = prefix.strip().casefold() if kind is CheckKind.SCANNER else ""
    check = Check(written, kind, tool, pattern.strip())
    return check._replace(flaw=_flaw_of(check))


def _kind_of(prefix: str) -> CheckKind:
    return _BUILT_IN.get(re.sub(r"[ _]", "-", prefix.strip().casefold()), CheckKind.SCANNER)


def _flaw_of(check: Check) -> str:
    if check.written.startswith("["):
        return "is a list that YAML can't read; put each Check in single quotes, in which a backslash stays as it is"
    if not check.pattern or (check.kind is CheckKind.SCANNER and not _TOOL.fullmatch(check.tool)):
        return f"is not a Check; {_FORMS}"
    if len(check.written) > limits.CHECK_CHARACTERS:
        return f"is over {limits.CHECK_CHARACTERS:,} characters; write several shorter Checks"
    if check.kind is CheckKind.NO_TEXT:
        return _flaw_of_expression(check.pattern)
    if check.kind is CheckKind.SCANNER:
        if meant := [prefix for prefix in _BUILT_IN if within_edits(check.tool, prefix, 1)]:
            return f"looks like a slip; start it with {meant[0]}:"
        is_several = re.search(r"[\s,;|{]", check.pattern)
        return "must name one rule; list each by itself, or use * and ? as in ruff:S3*" if is_several else ""
    glob = parse_glob(check.pattern)
    if glob.is_negated or glob.repo:
        return "can't have a ! or a repo's name; put those under `paths`"
    return "" if glob.patterns else glob.flaw


def _flaw_of_expression(pattern: str) -> str:
    import re2  # only a Record with such a Check pays for the import

    try:
        line_pattern(pattern)
    except re2.error as cause:
        reason = one_line(cause.args[0].decode(errors="replace"))
        return f"is not a pattern that RE2 can use ({reason}); mend it. RE2 has no look-arounds or back-references"
    if re.search(r"(?<!\\)(?:\\\\)*\\[nrAz]", re.sub(r"\[\^?\]?[^\]]*\]", "", pattern)):
        return r"looks past one line; write ^ and $ for a line's ends, in place of \n, \r, \A and \z"
    return ""


def line_options() -> Any:
    """RE2's options for a pattern that matches within one line."""
    import re2

    options = re2.Options()
    options.never_nl = True
    options.never_capture = True
    options.log_errors = False
    return options


def line_pattern(pattern: str) -> Any:
    """Compiles a `no-text` pattern, to search UTF-8 bytes in linear time. Raises re2.error."""
    import re2

    return re2.compile(f"(?m){pattern}".encode(), line_options())


def on_one_line(text: str) -> str:
    """Tidies the text of some Checks without changing a pattern. Each further line follows a comma."""
    return ", ".join(filter(None, (one_line(_escaped(line)) for line in re.split(r"[\r\n]", text))))


def _escaped(line: str) -> str:
    r"""A line with escapes for what tidying would drop from a pattern. In double quotes, \b is a backspace."""
    prefix, colon, pattern = line.partition(":")
    if _kind_of(prefix) is not CheckKind.NO_TEXT:
        return line
    pattern = pattern.replace("\b", r"\b").replace("\t", r"\t")
    return prefix + colon + _SPACE_THAT_WOULD_BE_LOST.sub(lambda found: r"\x20" * found[0].count(" "), pattern)


def split_checks(text: str) -> list[str]:
    """Cuts one text, such as `ruff:S324, bandit:B324`, into its Checks."""
    return [check for check in _BETWEEN_CHECKS.split(text) if check]
