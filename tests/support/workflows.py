"""Runs a GitHub workflow's job on this machine."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from support.banks import write


def run_job(workflow, job, environment, expressions):
    """Its shell steps, as the runner would. The install step is only recorded, since tests reach no network."""
    config = yaml.safe_load(Path(".github/workflows", workflow).read_text())
    recorder = write("../bin/python", '#!/bin/sh\necho "$@" > ../installed\n')
    recorder.chmod(0o755)
    path = os.pathsep.join([str(recorder.parent.resolve()), str(Path(sys.executable).parent), os.environ["PATH"]])
    outputs, printed = write("../outputs", "").resolve(), ""
    for step in (step for step in config["jobs"][job]["steps"] if "run" in step):
        assert "${{" not in step["run"]
        known = expressions | {
            f"steps.pages.outputs.{key}": value for key, value in re.findall("(.+?)=(.*)", outputs.read_text())
        }
        own = {}
        for name, value in (config["env"] | step.get("env", {})).items():
            expression, _, default = value.strip("${} ").partition(" || ")
            own[name] = known.get(expression, default.strip("'")) if "${{" in value else value
        env = os.environ | environment | own | {"PATH": path, "GITHUB_OUTPUT": str(outputs)}
        done = subprocess.run(["bash", "-e", "-c", step["run"]], env=env, capture_output=True, text=True)
        printed += done.stdout + done.stderr
        if done.returncode:
            return done.returncode, printed
    return 0, printed
