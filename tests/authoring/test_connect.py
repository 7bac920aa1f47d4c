import json
import re
from pathlib import Path

from support.banks import write
from support.running import commit, run

THEIRS = b"# Agents\r\n\r\n<!-- ltm:connect:begin -->\r\nCaf\xe9\r\n<!-- ltm:connect:end -->"


def test_it_prints_the_section_and_each_clients_settings():
    commit(origin="git@github.com:acme/orders.git")
    printed = run("connect", "--site", "https://acme.example/bank").stdout
    assert "`applies` with the repo `acme/orders`" in printed
    server = {
        "bankbook": {"type": "stdio", "command": "bankbook", "args": ["mcp", "--site", "https://acme.example/bank/"]}
    }
    assert list(map(json.loads, re.findall(r"(?ms)^\{.*?^\}", printed))) == [
        {"mcpServers": server},
        {"servers": server},
        {"mcpServers": server},
    ]
    assert not Path("AGENTS.md").exists()


def test_it_writes_only_between_its_own_markers():
    file = write("AGENTS.md", THEIRS)
    run("connect", "--site", "https://old.example", "--write")
    write(file, file.read_bytes() + b"After")
    run("connect", "--site", "https://new.example", "--write")
    data = file.read_bytes()
    assert data.startswith(THEIRS) and data.endswith(b"<!-- bankbook:connect:end -->\r\nAfter")
    assert (data.count(b"bankbook:connect:begin"), b"old.example" in data) == (1, False)


def test_a_lone_marker_is_left_for_a_person():
    file = write("AGENTS.md", "<!-- bankbook:connect:begin -->\nMine")
    run("connect", "--site", "https://a.example", "--write", code=1)
    assert file.read_text().endswith("Mine")


def test_an_address_as_people_copy_it():
    assert "index.html" not in run("connect", "--site", "https://acme.example/bank/index.html").stdout
    assert "write https://acme.example/bank" in run("connect", "--site", "acme.example/bank", code=2).stderr
