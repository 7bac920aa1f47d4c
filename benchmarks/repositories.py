"""Real folders in git, against MkDocs Material: python benchmarks/repositories.py [REPOSITORY:FOLDER...]

The default is three folders from ../shared/corpora. Each repository is cloned first, so yours is not changed.
"""

import os
import shutil
import statistics
import sys
from pathlib import Path

from measuring import BANKBOOK, RUNS, git, in_scratch_folder, run, run_cold
from peers import MATERIAL, material_folder
from prose import CORPORA

QUESTIONS = {
    "query": ("query", "--text", "results"),
    "applies": ("applies", "--repo", "org/app", "--task", "store the results of a run"),
}


def with_a_commit_for_each_file(folder):
    """A repository for files that came without their history."""
    repository = shutil.copytree(folder, Path(f"{folder.name}-origin").resolve())
    git("init", folder=repository)
    for file in sorted(repository.rglob("*.md")):
        git("add", str(file), folder=repository)
        git("commit", "-m", "Add a file", folder=repository)
    git("add", ".", folder=repository)
    git("commit", "-m", "Add the rest", folder=repository)
    return repository


def shared_folders():
    return [
        (CORPORA / "histories/teps.bundle", "teps"),
        (with_a_commit_for_each_file(CORPORA / "adr/semantic-kernel"), "docs/decisions"),
        (CORPORA / "histories/wagov.bundle", "."),
    ]


def commit_an_edit(repository, file):
    with file.open("a", encoding="utf-8") as stream:
        stream.write("\nOne more paragraph.\n")
    git("commit", "-m", "Edit a file", str(file), folder=repository)


def one_round(repository, file, days, peer):
    """The seconds that each kind of work takes."""
    site = ["--out", f"{repository}-site"]
    # On the day of the last commit, the 90 days that are read in detail have commits in them.
    build = [*BANKBOOK, "build", *site, "--as-of", days[0]]
    git("reset", "--hard", "origin/HEAD", folder=repository)
    shutil.rmtree(site[1], ignore_errors=True)
    seconds = {"Material": run_cold(MATERIAL, peer)[0]}
    seconds["query --at, cold"] = run_cold([*BANKBOOK, "query", "--at", days[len(days) // 2]], repository)[0]
    seconds["cold build"] = run_cold(build, repository)[0]
    commit_an_edit(repository, file)
    seconds["build after a commit"] = run(build, repository)[0]
    for name, question in QUESTIONS.items():
        commit_an_edit(repository, file)
        seconds[name] = run([*BANKBOOK, *question], repository)[0]
        seconds[f"{name} from the site"] = run([*BANKBOOK, *question, "--site", site[1]], repository)[0]
    return seconds


def measure(origin, folder, repository):
    git("clone", str(origin), str(repository))
    git("update-ref", "refs/remotes/origin/HEAD", "HEAD", folder=repository)
    settings = f"site_name: Benchmark\ndocs_dir: no-pages\nplugins: [{{bankbook: {{sources: ['{folder}']}}}}]\n"
    (repository / "mkdocs.yml").write_text(settings)
    (repository / "no-pages").mkdir()  # or all of docs/ would be published too
    files = sorted((repository / folder).rglob("*.md"), key=os.path.getsize)
    days = git("log", "--first-parent", "--format=%cs", "--", folder, folder=repository).split()
    peer = material_folder(repository / folder, f"{repository}-material")
    rounds = [one_round(repository, files[len(files) // 2], days, peer) for _ in range(RUNS)]
    medians = {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
    print(f"{origin.name}:{folder}: {len(files)} files, {len(days)} commits; Material {medians['Material']:.2f} s")
    for name in ("cold build", "build after a commit", "query --at, cold"):
        print(f"  {name}: {medians[name]:.2f} s, {medians[name] / medians['Material']:.2f} of Material")
    for name in QUESTIONS:
        ratio = medians[name] / medians[f"{name} from the site"]
        print(f"  {name} after a commit: {medians[name]:.2f} s, {ratio:.1f} times as long as from the site")


if __name__ == "__main__":
    named = [argument.rpartition(":") for argument in sys.argv[1:]]
    folders = [(Path(repository).resolve(), folder) for repository, _, folder in named]
    with in_scratch_folder():
        for number, (origin, folder) in enumerate(folders or shared_folders()):
            measure(origin, folder, Path(f"clone-{number}").resolve())
