import os
import sys
import time

import pytest

from bankbook.model import limits
from bankbook.system.guarded import map_guarded
from bankbook.system.processes import available_cores


def test_a_crash_costs_only_its_own_item():
    assert map_guarded(os._exit, [1], str) == ["reading it crashed or ran out of memory; export it again, or split it"]
    assert map_guarded(abs, [-1, -2, -3, -4, -5], str) == [1, 2, 3, 4, 5]


def process_id(item):
    return os.getpid() if item else os._exit(1)


def test_a_process_goes_on_to_the_next_item_and_is_replaced_after_a_crash():
    before, crashed, *after = map_guarded(process_id, [1, 0, *[1] * 20], lambda reason: None)
    assert crashed is None and all(after) and len({before, *after}) <= available_cores() + 1


def test_a_hang_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)
    assert map_guarded(time.sleep, [600], str) == ["reading it took over 0 seconds; split or simplify it"]


@pytest.mark.skipif(sys.platform != "linux", reason="no other system enforces the limit")
def test_memory_is_limited():
    results = map_guarded(bytes, [2, 2 * limits.CONVERSION_MEMORY_BYTES, 1], lambda reason: "stopped")
    assert results == [b"\0\0", "stopped", b"\0"]
