import os
import sys
import time

import pytest

from bankbook.model import limits
from bankbook.system.guarded import map_guarded


def test_a_crash_costs_only_its_own_item():
    assert map_guarded(os._exit, [1], str) == ["reading it crashed or ran out of memory; export it again, or split it"]
    assert map_guarded(abs, [-1, -2, -3, -4, -5], str) == [1, 2, 3, 4, 5]


def test_a_hang_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    assert map_guarded(time.sleep, [600], str) == ["reading it took over 0 seconds; split or simplify it"]


@pytest.mark.skipif(sys.platform != "linux", reason="no other system enforces the limit")
def test_memory_is_limited():
    results = map_guarded(bytes, [2, 2 * limits.CONVERSION_MEMORY_BYTES, 1], lambda reason: "stopped")
    assert results == [b"\0\0", "stopped", b"\0"]
