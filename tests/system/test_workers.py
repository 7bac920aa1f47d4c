import multiprocessing
import os
import time
from functools import partial
from pathlib import Path

import pytest

from bankbook.model.finding import BankbookError
from bankbook.system import memo
from bankbook.system.workers import WORTH_SHARING, Workers
from support.banks import write
from support.caching import entry_count


@pytest.fixture
def alongside(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    return partial(Workers(parallel=True).alongside, size=100 * WORTH_SHARING)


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


def process_id(item):
    return item, os.getpid()


@pytest.mark.parametrize(("size", "is_shared"), [(WORTH_SHARING - 1, False), (100 * WORTH_SHARING, True)])
def test_work_is_shared_by_its_size_and_keeps_its_order(size, is_shared, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    items, processes = zip(*Workers(parallel=True).map(process_id, range(5), size), strict=True)
    assert items == (0, 1, 2, 3, 4) and (set(processes) != {os.getpid()}) == is_shared


SEEN = []


def doubled(number) -> tuple[int, Path]:
    SEEN.append(number)
    return 2 * number, Path(str(number))


@pytest.fixture
def seen():
    SEEN.clear()
    return SEEN


def test_only_new_items_are_worked_on_again_in_this_run_or_the_next(seen):
    assert Workers().cached_map(doubled, [1, 2, 1]) == [(2, Path("1")), (4, Path("2")), (2, Path("1"))]
    assert Workers().cached_map(doubled, [2, 3]) == [(4, Path("2")), (6, Path("3"))]
    assert seen == [1, 2, 3]


def test_a_result_that_may_not_be_stored_lasts_while_it_is_in_use(seen):
    workers = Workers()
    for numbers in ([1, 2], [1], [1, 2]):
        workers.cached_map(doubled, numbers, may_store=lambda result: False)
        workers.forget_unused()
    assert seen == [1, 2, 2] and entry_count() == 0


def test_what_is_not_text_is_worked_on_and_not_stored():
    def halves(text) -> list[str]:
        return text.split()

    assert Workers().cached_map(halves, ["a \ud800"]) == [["a", "\ud800"]] and entry_count() == 0


def test_another_installation_works_it_out_again(seen, monkeypatch):
    Workers().cached_map(doubled, [1])
    monkeypatch.setattr(memo, "installation_digest", lambda: "another")
    Workers().cached_map(doubled, [1])
    assert seen == [1, 1]


def test_an_installation_is_known_by_its_code_and_its_libraries(monkeypatch):
    digest = memo.installation_digest.__wrapped__
    monkeypatch.setattr(memo, "PACKAGE", write("package/words/en.toml", "old").parents[1])
    monkeypatch.syspath_prepend(write("libraries/nh3-1.0.dist-info/METADATA", "").parents[1])
    found = [digest(), digest()]
    write("package/words/en.toml", "new")
    found.append(digest())
    Path("libraries/nh3-1.0.dist-info").rename("libraries/nh3-1.1.dist-info")
    assert found[0] == found[1] and len({*found, digest()}) == 3
