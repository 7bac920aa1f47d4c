"""How long `bankbook check` takes, as a whole process: python benchmarks/checks.py

The repo's files are pieces of Python's standard library, so that patterns meet real code. It needs Linux or macOS.
"""

import json
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from measuring import BANKBOOK, RUNS, bank, git, in_scratch_folder, site_of

FILES, FINDINGS = 20_000, 25_000
PATTERNS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----",
    r"\b(AKIA|ASIA)[0-9A-Z]{16}\b",
    r"\bgh[pousr]_[A-Za-z0-9]{36}\b",
    r"xox[abprs]-[0-9A-Za-z-]{10,}",
    r'(?i)(password|passwd|secret)\s*[:=]\s*"[^"]{8,}"',
    r"[a-z]+://[^/\s:]+:[^/\s@]+@",
    r"\b(mysql|mongodb)(\+\w+)?://",
    r"\bhashlib\.(md5|sha1)\(",
    r"\bverify\s*=\s*False\b",
    r"\bshell\s*=\s*True\b",
    r"\bpickle\.loads?\(",
    r"\byaml\.load\(",
    r"\bdatetime\.utcnow\(",
    r"^\s*(import|from) (telnetlib|ftplib)\b",
    r"\b(breakpoint|pdb\.set_trace)\(\)",
    r"(?i)\bselect\s+\*\s+from\b",
    r"(?i)\bdrop\s+(table|column)\b",
    r"\bconsole\.log\(",
    r"dangerouslySetInnerHTML",
    r"^FROM \S+:latest\b",
    r"\b0\.0\.0\.0/0\b",
    r"\b10\.\d{1,3}\.\d{1,3}\.\d{1,3}\b",
    r"\bTLSv1(_1)?\b",
    r"^(<{7}|>{7}) ",
)
BUILT_IN = (
    *(f"no-text:{pattern}" for pattern in PATTERNS),
    *("no-file:**/.env", "no-file:**/*.{pem,p12}", "no-file:**/node_modules/**"),
    *("file:README.md", "file:**/CODEOWNERS", "file:uv.lock"),
)
RUFF_RULES = {
    "S324": "Probable use of insecure hash functions in `hashlib`: `md5`",
    "S105": 'Possible hardcoded password assigned to: "token_{}"',
    "T201": "`print` found",
    "F841": "Local variable `value_{}` is assigned to but never used",
    "DTZ005": "`datetime.datetime.now()` called without a `tz` argument",
}


def make_repo(repo, chance):
    """Gives its files. Their sizes are log-normal, with a median of 4 KB and a mean of about 8."""
    library = Path(sysconfig.get_path("stdlib"))
    code = "".join(file.read_text(encoding="utf-8") for file in sorted(library.glob("*.py")))
    files = []
    for number in range(FILES):
        top = chance.choice(("src", "src", "src", "tests", "legacy"))
        suffix = chance.choice(("py", "py", "py", "ts", "md", "yaml"))
        file = repo / top / f"package{number % 40}" / f"part{number % 13}" / f"module{number}.{suffix}"
        size, start = int(chance.lognormvariate(8.3, 1.2)), chance.randrange(len(code))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(code[start : start + size], encoding="utf-8")
        files.append(file)
    git("init", "--quiet", folder=repo)
    git("remote", "add", "origin", "https://git.example/org/s1.git", folder=repo)
    git("add", "--all", folder=repo)
    git("commit", "--message", "Start", folder=repo)
    return files


def site_with(checks, name):
    """A site of 1,000 Records, and a rule for each Check. Every fifth rule has an Exception for one folder."""
    folder = Path(shutil.copytree(bank(1000, False), name)).resolve()
    for number, check in enumerate(checks):
        rule = f"rule{number:06}"
        add_record(folder / "_memory/policy-rules", rule, "PolicyRule", f"checks: ['{check}']")
        if number % 5 == 0:
            keys = f"related: [constrained_by::{rule}]\napplies_to: [service:s1]\npaths: [legacy]"
            add_record(
                folder / "_memory/exceptions", f"free{number:06}", "Exception", f"{keys}\neffective_to: 2099-01-01"
            )
    return site_of(folder)


def add_record(folder, name, kind, keys):
    header = f"schema: 1\nid: {name}\nmemory_type: {kind}\ntitle: {name}\nstatus: accepted\ndate: 2026-01-01\n{keys}"
    (folder / f"{name}.md").write_text(f"---\n{header}\n---\n\nIt must be so.\n")


def make_report(report, files, chance):
    """As ruff writes one: indented, with absolute addresses, and with names in some of its messages."""
    python_files = [file for file in files if file.suffix == ".py"]
    results = []
    for number in range(FINDINGS):
        rule, line = chance.choice(list(RUFF_RULES)), chance.randint(1, 200)
        region = {"endColumn": 24, "endLine": line, "startColumn": 5, "startLine": line}
        place = {"artifactLocation": {"uri": chance.choice(python_files).as_uri()}, "region": region}
        message = {"text": RUFF_RULES[rule].format(number)}
        results.append(
            {"level": "error", "locations": [{"physicalLocation": place}], "message": message, "ruleId": rule}
        )
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RUFF_RULES.items()]
    run = {"results": results, "tool": {"driver": {"name": "ruff", "rules": rules}}}
    report.write_text(json.dumps({"runs": [run], "version": "2.1.0"}, indent=2))


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name, repo, *arguments):
    """Prints the medians and the verdict, which shows that the work was done."""
    seconds, cpu = [], []
    for _ in range(RUNS):
        start, cpu_before = time.perf_counter(), cpu_of_children()
        done = subprocess.run([*BANKBOOK, "check", *arguments], cwd=repo, capture_output=True)
        seconds.append(time.perf_counter() - start)
        cpu.append(cpu_of_children() - cpu_before)
    verdict = re.search(r"(?m)^org/s1 (passes|fails) on .*", (done.stdout + done.stderr).decode())
    if not verdict:
        sys.exit(f"{name} gave no verdict: {done.stderr.decode()}")
    print(f"{name}: {statistics.median(seconds):.2f} s, {statistics.median(cpu):.2f} s of CPU. {verdict[0]}")


def main():
    chance = random.Random(1)
    repo, report = Path("repo").resolve(), Path("ruff.sarif").resolve()
    files = make_repo(repo, chance)
    make_report(report, files, chance)
    built_in = site_with(BUILT_IN, "built-in")
    scanner = site_with([f"ruff:{rule}" for rule in RUFF_RULES], "scanner")
    os.sync()  # or the first command would pay for what was written

    megabytes = sum(file.stat().st_size for file in files) / 1e6
    measure(f"{FILES:,} files of {megabytes:.0f} MB, {len(BUILT_IN)} Checks", repo, "--site", built_in)
    for output in ("text", "json", "sarif"):
        measure(f"{FINDINGS:,} findings, as {output}", repo, "--site", scanner, "--sarif", report, "--format", output)
    for file in chance.sample(files, 5):
        file.write_bytes(file.read_bytes() + b"\nbreakpoint()\n")
    git("add", "--all", folder=repo)
    measure("A commit of five files", repo, "--site", built_in, "--changed", "HEAD", "--allow-unchecked")


if __name__ == "__main__":
    with in_scratch_folder():
        main()
