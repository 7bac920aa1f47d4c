"""The Sources as they were at another commit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.model.finding import BankbookError, blocks
from bankbook.settings.config_file import read_config
from bankbook.settings.project import Catalogue, Project
from bankbook.settings.schema import SourceSettings
from bankbook.settings.source_specs import SourceSpec, configured_specs
from bankbook.sources.backstage.patterns import files_of, patterns_of
from bankbook.system import git
from bankbook.system.files import write_tree
from bankbook.system.scratch import scratch_folder
from bankbook.system.workers import Workers


@contextmanager
def load_base(project: Project, revision: str, notes: list[str], workers: Workers) -> Iterator[tuple[Project, Corpus]]:
    """Gives the project as it was at a commit, where its history ends. What a comparison will miss goes in `notes`."""
    root = git.repository_root(project.root.resolve())
    commit = root and git.commit_named(root, revision)
    if not root or not commit:
        raise BankbookError(f"{revision} is not a commit of a git repository here; in a shallow clone, fetch it first")
    with _checkout(root, commit) as copy:
        folder = copy / project.root.resolve().relative_to(root)
        settings = project.settings if project.borrowed and not project.config_file else read_config(folder).settings
        if settings.sources and any(spec.configured for spec in project.specs) and not project.unread:
            own = list(configured_specs(settings, folder))
        else:
            own = [
                replace(spec, path=copy / spec.path.relative_to(root)) for spec in project.specs if _is_in(root, spec)
            ]
        present = [spec for spec in own if spec.path.is_relative_to(copy) and spec.path.exists()]
        others = [spec for spec in project.specs if not _is_in(root, spec)]
        if others:
            notes.append("Sources in other repositories are taken as they are now, on both sides.")
        listed = {(source.git, source.path) for source in project.settings.sources}
        branches = {(source.git, source.branch) for source in project.settings.sources}
        moved = (
            one.git
            for one in settings.sources
            if (one.git, one.path) in listed and (one.git, one.branch) not in branches
        )
        notes += [f"The Source {name} is on another branch now; what that changes is not listed." for name in moved]
        gone = [one.git or one.path for one in settings.sources if one.git and (one.git, one.path) not in listed]
        notes += [f"The Source {name} is removed, so all of its Records stop binding." for name in gone]
        specs = (*present, *_as_configured_then(others, settings.sources))
        borrowed = tuple(portal for portal in project.portals if portal.file in project.borrowed)
        catalogues = tuple(_catalogue_then(one, root, copy, notes) for one in project.catalogues)
        then = Project(specs, settings, borrowed=project.borrowed, portals=borrowed, catalogues=catalogues)
        corpus = open_corpus(then, workers)
        if blocks(corpus.findings):
            notes.append(f"{revision} has errors of its own, so its side may be incomplete.")
        yield replace(then, config_file=read_config(folder).file if project.config_file else None), corpus


def _is_in(root: Path, spec: SourceSpec) -> bool:
    return git.repository_root(spec.path) == root


def _catalogue_then(catalogue: Catalogue, root: Path, copy: Path, notes: list[str]) -> Catalogue:
    """The Backstage files of a commit's `copy`, and those that git doesn't keep in this repository as they are now."""
    file = catalogue.settings_file
    if git.repository_root(file) == root:
        catalogue = Catalogue(file, read_config(copy / file.parent.relative_to(root)).settings.backstage)
    if not catalogue.patterns:
        return catalogue
    ours = {root / name for name in git.files(root)}
    patterns = patterns_of([catalogue])
    others = [one for one in files_of(patterns) if one not in ours]
    if others:
        notes.append("Backstage files that this repository doesn't keep are taken as they are now, on both sides.")
    then = files_of(moved for pattern in patterns for moved in pattern.moved(root, copy))
    return Catalogue(file, tuple(map(str, [*then, *others])))


def _as_configured_then(specs: list[SourceSpec], sources: Sequence[SourceSettings]) -> Iterator[SourceSpec]:
    """Gives Sources in other repositories their settings of that commit, and drops those it didn't list."""
    then = {(source.git, source.path): source for source in sources}
    for spec in specs:
        if not spec.configured:
            yield spec
        elif (key := (spec.settings.git, spec.settings.path)) in then:
            yield replace(spec, settings=then[key])


@contextmanager
def _checkout(root: Path, commit: str) -> Iterator[Path]:
    """Checks a commit out in a temporary folder, with an index of its own so that the repository is untouched."""
    with scratch_folder() as scratch:
        # With the same name and origin, since ids and Facets are derived from those.
        copy = scratch / "tree" / root.name
        copy.mkdir(parents=True)
        environment = git.environment() | {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_LFS_SKIP_SMUDGE": "1"}
        try:
            git.run_with(environment, root, "read-tree", commit)
            git.run_with(environment, root, "checkout-index", "--all", f"--prefix={copy}/")
        except git.GitError as cause:
            raise BankbookError(f"git can't read {commit}: {cause}") from cause
        # As for a linked work tree: the repository's own objects and settings, with this commit as HEAD.
        common = root / str(git.ask(root, "rev-parse", "--git-common-dir"))
        links = {"git/HEAD": commit, "git/commondir": common, f"tree/{root.name}/.git": f"gitdir: {scratch / 'git'}"}
        write_tree(scratch, {name: f"{text}\n".encode() for name, text in links.items()})
        yield copy
