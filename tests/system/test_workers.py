import multiprocessing
import os
import time
from functools import partial

import pytest

from bankbook.model.finding import BankbookError
from bankbook.system.workers import WORTH_SHARING, Workers


@pytest.fixture
def alongside(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    return partial(Workers(parallel=True).alongside, size=WORTH_SHARING)


def test_each_job_runs_in_a_process_of_its_own(alongside):
    with alongside(os.getpid) as first, alongside(os.getpid) as second:
        assert len({first(), first(), second(), os.getpid()}) == 3


def test_an_error_in_the_job_reaches_the_caller(alongside):
    with alongside(partial(open, "missing")) as wait, pytest.raises(FileNotFoundError) as raised:
        wait()
    assert raised.value.filename == "missing"


def test_a_job_that_dies(alongside):
    with alongside(partial(os._exit, 9)) as wait, pytest.raises(BankbookError, match="was killed"):
        wait()


def test_an_error_in_the_caller_stops_the_job(alongside):
    with pytest.raises(KeyError), alongside(partial(time.sleep, 3600)):
        raise KeyError
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("parallel", [False, True])
def test_results_keep_the_order_of_their_items(parallel):
    numbers = range(WORTH_SHARING + 7)
    workers = Workers(parallel=parallel)
    assert workers.map(str, numbers) == [str(number) for number in numbers]
    assert workers.map_batches(list, numbers) == list(numbers)


def test_only_new_items_are_worked_on_again():
    seen = []

    def doubled(number):
        seen.append(number)
        return 2 * number

    workers = Workers(remember=True)
    assert (workers.map(doubled, [1, 2]), workers.map(doubled, [2, 3]), seen) == ([2, 4], [4, 6], [1, 2, 3])
