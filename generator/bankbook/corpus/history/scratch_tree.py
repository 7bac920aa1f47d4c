"""A scratch copy of the files as they were at a commit, for the readers that take today's files from disk."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bankbook.system import git


class ScratchTree:
    """Holds each file at its real path below a scratch folder."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()

    def path_of(self, real: Path) -> Path:
        """Where a real file or folder is in the copy. Its folders keep their names, since ids come from them."""
        return self._scratch.joinpath("".join(filter(str.isalnum, real.anchor)), *real.parts[1:])

    def add_repository(self, root: Path) -> Path:
        """Makes the copy of a repository's root, in which git gives the same origin, and returns it."""
        (copy := self.path_of(root)).mkdir(parents=True, exist_ok=True)
        (copy / ".git").write_text(f"gitdir: {git.ask(root, 'rev-parse', '--absolute-git-dir')}\n", encoding="utf-8")
        return copy

    def update(self, files: Mapping[Path, bytes | None]) -> None:
        """Writes files, and deletes those given as None. Deletions go first, since a folder may take a file's place."""
        for file, data in files.items():
            if data is None:
                with suppress(OSError):  # it was never written; or, in the end, a folder is not empty
                    file.unlink()
                    for folder in file.parents:
                        folder.rmdir()
        for file, data in files.items():
            if data is not None:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)  # ext4 writes a file to the disk at once if it is overwritten
                file.write_bytes(data)


def is_safe(path: str) -> bool:
    """Whether git would check out a file of this name. A forged commit can hold one that leads out of its folder."""
    steps = path.lower().replace("\\", "/").split("/")
    return ":" not in steps[0][1:2] and {"", ".", "..", ".git"}.isdisjoint(steps)
