"""Runs a GitHub workflow's job on this machine."""

import os
import re
import subprocess
import sys
from pathlib import Path
from unittest import mock

import yaml

from support.banks import write
from support.running import run


def read_workflow(name):
    return yaml.safe_load(Path(".github/workflows", name).read_text())


def run_job(workflow, job, environment, expressions, actions=None):
    """Its shell steps, as the runner would. The install step is only recorded, since tests reach no network.

    `actions` has a function for each action that is to be played, which takes its inputs and gives its outputs.
    The steps' outputs are added to `expressions`.
    """
    config = read_workflow(workflow)
    recorder = write("../bin/python", '#!/bin/sh\necho "$@" > ../installed\n')
    recorder.chmod(0o755)
    path = os.pathsep.join([str(recorder.parent.resolve()), str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = ""
    for step in config["jobs"][job]["steps"]:
        if "run" in step:
            file = write("../outputs", "").resolve()
            done = run_step(config, step, environment | {"PATH": path, "GITHUB_OUTPUT": str(file)}, expressions)
            printed += done.stdout
            if done.returncode:
                return done.returncode, printed
            outputs = dict(re.findall("(.+?)=(.*)", file.read_text()))
        else:
            outputs = (actions or {}).get(step["uses"], lambda inputs: {})(step.get("with"))
        expressions.update({f"steps.{step.get('id')}.outputs.{key}": value for key, value in outputs.items()})
    return 0, printed


def run_step(config, step, environment, expressions):
    assert "${{" not in step["run"]
    own = {name: evaluate(value, expressions) for name, value in (config["env"] | step.get("env", {})).items()}
    if re.fullmatch(r"bankbook [^\n<>|&;]*", step["run"]):
        return run_in_this_process(step["run"], environment | own)
    return bash(step["run"], environment | own)


def run_in_this_process(command, environment):
    """A lone `bankbook` command, which spares the start of another Python. bash still expands its words."""
    _, *arguments, _ = bash(f"printf '%s\\0' {command}", environment).stdout.split("\0")
    with mock.patch.dict(os.environ, environment):
        outcome = run(*arguments, code=None)
    return subprocess.CompletedProcess(command, outcome.exit_code, outcome.output)


def bash(script, environment):
    return subprocess.run(
        ["bash", "-e", "-c", script],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def evaluate(value, expressions):
    expression, _, default = value.strip("${} ").partition(" || ")
    return expressions.get(expression, expressions.get(default, default.strip("'"))) if "${{" in value else value
