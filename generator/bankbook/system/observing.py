"""Notes all that a piece of work learns from files, git and pandoc, so that a later run can tell if any of it differs.

The work is watched, and doesn't declare its inputs, because one forgotten input would give a stale answer: a dead rule
shown as binding. A new reader is covered as it is written. Python's audit hooks report what is opened, listed and run.
They don't report a look at whether a path exists, so those functions are wrapped for as long as the work lasts.
"""

# A large Bank has thousands of paths to look at in every run, so they stay plain strings.
# ruff: noqa: PTH115, PTH116, PTH123

import hashlib
import os
import stat
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial, wraps
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from bankbook.model import limits
from bankbook.system import git, pandoc
from bankbook.system.installation import PACKAGE

# Hashing a larger file on every run could cost more than the cache saves.
_LARGEST_FILE = 100 * limits.MEGABYTE
# Audit events after which the work may know something that no Question covers.
_UNFOLLOWED_EVENTS = {"subprocess.Popen", "os.system", "sqlite3.connect", "socket.connect"}
# On Windows, those in os.path don't call os.stat.
_LOOKS = {os: ("stat", "lstat", "readlink"), os.path: ("exists", "lexists", "isfile", "isdir", "islink")}


def _presence(path: str) -> object:
    """What is at a path. A size matters only against the limits on files, so a small one is left out."""
    status, link = os.lstat(path), None
    if stat.S_ISLNK(status.st_mode):
        link = os.readlink(path)
        with suppress(OSError):  # a broken link still differs from nothing
            status = os.stat(path)
    return link, stat.S_IFMT(status.st_mode), max(status.st_size, limits.FILE_BYTES)


def _content(path: str) -> object:
    presence, status = _presence(path), os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        return presence
    if status.st_size > _LARGEST_FILE:
        return os.urandom(16)  # which no later look will match
    with open(path, "rb", buffering=0) as stream:
        return presence, hashlib.sha256(stream.read()).hexdigest()


def _listing(path: str) -> object:
    with os.scandir(path) as entries:
        return sorted((entry.name, entry.is_symlink(), entry.is_dir(), entry.is_file()) for entry in entries)


# How to ask each kind of Question about a path. A stored Question can only choose among these, so it can run nothing.
_ASKERS: dict[str, Callable[[str], object]] = {
    "presence": _presence,
    "content": _content,
    "listing": _listing,
    "real path": lambda path: os.path.realpath(path),
    "origin": lambda path: git.origin(Path(path)),
    "commit": lambda path: git.commit(Path(path)),
    "pandoc": lambda _: pandoc.installed_version(),
}
# The functions that are Questions as they stand. The work's own answer is noted, since a program may fail just once.
_ASKED_AS_THEY_ARE = (
    (os.path, "realpath", "real path"),
    (git, "origin", "origin"),
    (git, "commit", "commit"),
    (pandoc, "installed_version", "pandoc"),
)

Question = tuple[str, str]  # its kind, and the path that it is about


class Evidence(NamedTuple):
    """What some work asked, and a hash of the answers."""

    questions: list[Question]
    digest: str

    def holds(self) -> bool:
        """Whether every Question has the same answer now. No modification time is trusted."""
        return all(kind in _ASKERS for kind, _ in self.questions) and self.digest == _digest(
            (question, _answer(question)) for question in self.questions
        )


def _answer(question: Question) -> object:
    kind, path = question
    try:
        return _ASKERS[kind](path)
    except OSError as failure:
        return failure.errno
    except ValueError:  # no file can have such a name
        return None


def _digest(answers: Iterable[tuple[Question, object]]) -> str:
    return hashlib.sha256(ascii(list(answers)).encode()).hexdigest()


class Observer:
    """Notes the Questions that one thread asks. Work that it hands to Workers is pure, and so asks none."""

    def __init__(self) -> None:
        self._answers: dict[Question, object] = {}
        self._is_complete = True
        self._watched: tuple[int, int] | None = _this_thread()
        # What libraries read of their own is covered by their versions.
        folders = {*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), str(PACKAGE)}
        self._installed = tuple(f"{folder}{os.sep}" for folder in folders)

    def evidence(self) -> Evidence | None:
        """What the finished work depends on, or None if that is not all known or has changed since the work began."""
        answers = {
            (kind, path): answer
            for (kind, path), answer in sorted(self._answers.items())
            if kind != "presence" or not self._is_implied_by_content(path, answer)
        }
        evidence = Evidence(list(answers), _digest(answers.items()))
        return evidence if self._is_complete and evidence.holds() else None

    def _is_implied_by_content(self, path: str, presence: object) -> bool:
        content = self._answers.get(("content", path))
        return isinstance(content, tuple) and content[0] == presence

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Takes one of Python's audit events."""
        if event in ("open", "os.scandir", "os.listdir"):
            # The caller of the audit hook. Python reads modules on its own behalf, and not on the work's.
            if not sys._getframe(2).f_code.co_filename.startswith("<frozen importlib"):
                self._note("content" if event == "open" else "listing", arguments[0] or ".")
        elif event in _UNFOLLOWED_EVENTS and self._watched == _this_thread():
            self._is_complete = False

    def wrap_functions(self, undo: ExitStack) -> None:
        """Has the functions that raise no audit event report here, until `undo` ends."""
        for module, names in _LOOKS.items():
            for name in names:
                _wrap(module, name, self._look, undo)
        for module, name, kind in _ASKED_AS_THEY_ARE:
            _wrap(module, name, partial(self._ask, kind), undo)
        _wrap(pandoc, "run", self._convert, undo)

    def _look(self, function: Callable[..., Any], path: Any, *rest: Any, **options: Any) -> Any:
        self._note("presence", path)
        return function(path, *rest, **options)

    def _ask(self, kind: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        if self._watched != _this_thread():
            return function(*arguments, **options)
        with self._looking_away():
            answer = function(*arguments, **options)
        question = kind, os.fsdecode(arguments[0]) if arguments else ""
        if self._answers.setdefault(question, answer) != answer:
            self._is_complete = False
        return answer

    def _convert(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except pandoc.PandocError:  # it may have lacked time or memory, and succeed the next time
            self._is_complete = False
            raise

    def _note(self, kind: str, path: Any) -> None:
        """Answers a Question just before the work does, so that an edit between the two can't be missed."""
        if self._watched != _this_thread() or not isinstance(path, str | bytes | os.PathLike):  # or else a descriptor
            return
        question = kind, os.fsdecode(path)
        if question not in self._answers and not question[1].startswith(self._installed):
            with self._looking_away():
                self._answers[question] = _answer(question)

    @contextmanager
    def _looking_away(self) -> Iterator[None]:
        watched, self._watched = self._watched, None
        try:
            yield
        finally:
            self._watched = watched


_one_at_a_time = threading.Lock()
_listening: list[Observer] = []


@contextmanager
def observing() -> Iterator[Observer]:
    """Watches what this thread does within the block. Ask the Observer for its evidence afterwards."""
    _add_audit_hook()
    with _one_at_a_time, ExitStack() as undo:
        observer = Observer()
        observer.wrap_functions(undo)
        _listening.append(observer)
        undo.callback(_listening.clear)
        yield observer


@cache  # a hook can't be removed, so one serves every Observer
def _add_audit_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        for observer in _listening:
            observer.hear(event, arguments)

    sys.addaudithook(hook)


def _wrap(module: ModuleType, name: str, around: Callable[..., Any], undo: ExitStack) -> None:
    function = getattr(module, name)
    setattr(module, name, wraps(function)(partial(around, function)))
    undo.callback(setattr, module, name, function)


def _this_thread() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()  # a forked worker has its parent's thread number
