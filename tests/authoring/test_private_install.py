"""The workflows' install step, with the real pip and git, against a git server that demands a token."""

import base64
import os
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from bankbook.authoring.workflows import consumer_workflow, workflows
from support.banks import write
from support.running import commit, files_holding, git, needs_bash, run
from support.web import like_pages, serving
from support.workflows import run_step

TOKEN = "s3cret$(x)-token"
ENCODED = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """import zipfile

def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(f"{folder}/tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("bankbook/__init__.py", "")
        wheel.writestr("bankbook/constraints.txt", "library==1")
        wheel.writestr(
            "tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\nRequires-Dist: library\\n"
        )
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    return "tiny-1-py3-none-any.whl"
"""
# It stands in for pip where only git's part matters, and also clones what a dependency might name.
CLONING = '#!/bin/sh\ngit clone -q "${6#git+}" one; git clone -q "$OTHER" two; exit 1\n'


def install_steps():
    texts = [*workflows("", "main").values(), consumer_workflow("", "main", "https://a.example", None, ())]
    configs = list(map(yaml.safe_load, texts))
    steps = [step for config in configs for job in config["jobs"].values() for step in job["steps"]]
    return configs[0], [step for step in steps if "pip install" in step.get("run", "")]


def install(requirement, token, **environment):
    config, steps = install_steps()
    path = os.pathsep.join([str(Path("../bin").resolve()), str(Path(sys.executable).parent), os.environ["PATH"]])
    expressions = {"vars.BANKBOOK_REQUIREMENT": requirement, "secrets.BANKBOOK_INSTALL_TOKEN": token}
    return run_step(config, steps[0], {"PATH": path, **environment}, expressions)


def demanding(answer):
    def guarded(request):
        if request.headers["Authorization"] != f"Basic {ENCODED}":
            return 401, b"", {"WWW-Authenticate": 'Basic realm="git"'}
        return answer(request)

    return guarded


def library(version):
    with zipfile.ZipFile(write(f"../wheels/library-{version}-py3-none-any.whl", b""), "w") as wheel:
        folder = f"library-{version}.dist-info"
        wheel.writestr(f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: library\nVersion: {version}\n")
        wheel.writestr(f"{folder}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{folder}/RECORD", "")


def test_every_job_installs_with_the_same_step():
    _, steps = install_steps()
    assert len(steps) >= 5 and all(step == steps[0] for step in steps)


@needs_bash
def test_a_private_repository_is_installed_with_its_tested_libraries_and_the_token_is_left_nowhere(tmp_path):
    write("../source/pyproject.toml", PYPROJECT)
    write("../source/backend.py", BACKEND)
    head = commit("../source")
    git("update-server-info", folder="../source")
    storing = write("../gitconfig", f"[credential]\nhelper = store --file {tmp_path}/stored\n").resolve()
    runner = {"PIP_TARGET": "installed", "PIP_NO_INDEX": "1", "PIP_CACHE_DIR": str(tmp_path / "pip")}
    library(1)
    library(2)
    runner |= {"PIP_FIND_LINKS": "../wheels", "PYTHONPATH": "installed"}
    runner |= {"GIT_CONFIG_GLOBAL": str(storing), "GIT_TRACE": str(tmp_path / "every-command")}
    with serving(demanding(like_pages("../source/.git", "/acme/bankbook/"))) as server:
        done = install(f"git+{server.url}/acme/bankbook@{head}", TOKEN, **runner)
    assert done.returncode == 0, done.stdout
    assert head in Path("installed/tiny-1.dist-info/direct_url.json").read_text()
    assert [one.name for one in Path("installed").glob("library-*")] == ["library-1.dist-info"]
    assert "git clone" in (tmp_path / "every-command").read_text()
    for secret in ("s3cret", ENCODED):
        assert secret not in done.stdout and files_holding(secret, tmp_path) == []


@needs_bash
def test_the_token_goes_to_no_other_host():
    write("../bin/python", CLONING).chmod(0o755)
    with serving(demanding(lambda request: (404, b""))) as other:
        moved = {"Location": f"{other.url}/moved/info/refs?service=git-upload-pack"}
        with serving(demanding(lambda request: (302, b"", moved))) as home:
            install(f"git+{home.url}/acme/bankbook", TOKEN, OTHER=f"{other.url}/dependency")
    assert home.requests[-1].headers["Authorization"] == f"Basic {ENCODED}"
    assert [(one.path, one.headers["Authorization"]) for one in other.requests] == [("/dependency/info/refs", None)]


@needs_bash
@pytest.mark.parametrize(
    ("requirement", "token", "key"),
    [
        ("git+https://git.example:8443/acme/bankbook@v1", TOKEN, "credential.https://git.example:8443.helper"),
        ("bankbook[zensical] @ git+https://git.example/a/b@v1", TOKEN, "credential.https://git.example.helper"),
        ("git+https://git.example/acme/bankbook@v1", "", ""),
        ("git+http://git.example/acme/bankbook@v1", TOKEN, ""),
        ("git+https://git.example@other.example/acme/bankbook@v1", TOKEN, ""),
    ],
)
def test_the_token_is_offered_only_over_https_and_a_failure_names_the_secret(requirement, token, key):
    write("../bin/python", '#!/bin/sh\necho "$GIT_CONFIG_KEY_2"; exit 1\n').chmod(0o755)
    done = install(requirement, token)
    offered_to, error = done.stdout.splitlines()
    assert (done.returncode, offered_to) == (1, key) and "BANKBOOK_INSTALL_TOKEN" in error


def test_init_says_that_a_runner_cannot_use_ssh():
    assert "no SSH key" in run("init", "--install-from", "git@git.example:acme/bankbook@v1").stderr
