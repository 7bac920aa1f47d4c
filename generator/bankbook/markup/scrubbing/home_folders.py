"""Finds paths that give away a person's user name."""

import re
from collections.abc import Iterator

from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import ascii_lower

_NAME = r"[^\s/\\:*?\"'`<>|,;()\[\]{}$%]+"
# A name may hold spaces where a separator shows where it ends.
_SPACED_NAME = rf"{_NAME}(?: {_NAME}){{1,2}}(?=\\)|{_NAME}(?: (?-i:[A-Z]){_NAME}){{1,2}}(?=/)|{_NAME}(?<!\.)"
_DRIVE = r"/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/export|/usr|/System/Volumes/Data|/Volumes/[\w -]{1,40}"
# Not after a word, as in /api/Users/7 or example.org/home/news, unless that word is a compiler's flag.
_PATH_START = r"file://|\\\\wsl[$.\w]*\\[\w.-]+|(?<![^\W_])(?<![~)}%-])(?<!\w[._])|(?<=\s-[IL])"
_HOME = lazy_pattern(
    r"(?:(?P<windows>(?<![a-z])[a-z]:[\\/]+(?:Users|Documents and Settings)[\\/]+)"
    rf"|(?:{_PATH_START})(?:{_DRIVE})?(?-i:/(?:Users|home)/|\\home\\))(?P<name>{_SPACED_NAME})"
    r"|(?<![^\W_])%2F(?-i:Users|home)%2F(?P<encoded_name>[\w.-]+)"
    # Claude Code names a project's folder after its path, with dashes for separators.
    r"|(?<=[/\\])(?:[a-z]-)?-(?:Users|home)-(?P<dashed_name>[^\s/\\]+)",
    re.IGNORECASE,
)
# Apart, since a pattern that starts with fixed letters is found many times faster.
_HINTS = tuple(lazy_pattern(rf"{letters}[/\\%-].*") for letters in ("users", "home", "settings"))

# Accounts that belong to a system, a service or a role; stand-ins for a name; and the usual steps of a /Users/ route.
_NOBODY = frozenset(
    re.findall(
        r"\w+",
        """admin administrator agent airflow all api app application azureuser bot build builder cd ci circleci coder
        codespace containeradministrator containeruser daemon dashboard data default deploy deployer dev developer
        docker git gitlab gitpod gradle guest jenkins jovyan linuxbrew node nonroot operator postgres public root
        runner runneradmin service sftp shared site svc system test travis ubuntu vagrant vscode vsts web worker www
        example me name user username you your yourname
        active bulk count create current delete details edit export id import index invite list login logout new
        profile register roles search self settings update""",
    )
)
_PERSONAL_FOLDER = lazy_pattern(
    r"(?:[/\\]+|%2F)(?:code|desktop|dev|development|documents|downloads|dropbox|git|github|library|notes|onedrive"
    r"|pictures|projects?|repos?|src|work|workspace|\.aws|\.claude|\.cursor|\.vscode|\.ssh/id)(?![^\W_])",
    re.IGNORECASE,
)
_FULL_NAME = lazy_pattern(r"[^\W\d_]+[. ][^\W\d_]{2,}")
_SUBFOLDER = lazy_pattern(r"/\.?[^\W\d]")
_REQUEST_OR_IMAGE = lazy_pattern(
    r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|mountPath)\W{1,4}$|\b(?:WORKDIR|VOLUME|COPY|ADD|RUN) .*$"
)


def home_folders_in(text: str, *, only_plain: bool) -> Iterator[tuple[int, int]]:
    """Finds each home folder's start and end. `only_plain` skips any that may be a service's folder or a route."""
    lowered = ascii_lower(text)
    line_ends = {found.end() for hint in _HINTS for found in hint.finditer(lowered)}
    for end in sorted(line_ends):
        for found in _HOME.finditer(text, text.rfind("\n", 0, end) + 1, end):
            if not only_plain or _is_plainly_a_persons(found):
                yield found.span()


def _is_plainly_a_persons(found: re.Match[str]) -> bool:
    text, name = found.string, found["name"] or found["encoded_name"] or found["dashed_name"].partition("-")[0]
    if not name[:1].isalpha() or not _NOBODY.isdisjoint(re.findall("[a-z]+", name.lower())):
        return False
    if _REQUEST_OR_IMAGE.search(text[max(0, found.start() - 100) : found.start()]):
        return False
    if found["windows"] or _PERSONAL_FOLDER.match(text, found.end()):
        return True
    # macOS keeps only people under /Users, mostly in lower case. On Linux, /home holds services' folders too.
    if "Users" in found[0]:
        return name.islower() or bool(_FULL_NAME.fullmatch(name) or _SUBFOLDER.match(text, found.end()))
    return bool(_FULL_NAME.fullmatch(name)) and text.startswith("/", found.end())
