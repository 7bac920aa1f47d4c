import subprocess
import sys

from support.running import REPO


def test_every_command_and_tool_is_timed_and_a_missing_one_is_named():
    script = "from interfaces import ROWS, without_a_row; del ROWS['renew'], ROWS['MCP read']; print(without_a_row())"
    said = subprocess.check_output([sys.executable, "-c", script], cwd=REPO / "benchmarks", text=True)
    assert said.strip() == "['renew', 'MCP read']"
