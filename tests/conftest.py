import datetime as dt
import gc
import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from bankbook.system import clock
from bankbook.system.pandoc import can_read, installed_version
from support.banks import DAY, Bank
from support.running import missing

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# As the command's `main` does, which tests in this process go around.
gc.set_threshold(200_000, 20, 50)


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """For the fixtures that several tests share, which run before `_own_folder`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANKBOOK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _always_the_same_day():
    """In this process it is always DAY, so that no test starts to fail when its dates go by."""
    noon = dt.datetime.combine(DAY, dt.time(12), dt.UTC)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "dt", SimpleNamespace(UTC=dt.UTC, datetime=SimpleNamespace(now=noon.astimezone)))
        yield


@pytest.fixture(scope="session")
def pandoc():
    if not can_read(installed_version(), "asciidoc"):
        missing("pandoc 3.9 or later")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, without the machine's tokens, proxies or git settings."""
    for name in list(os.environ):
        if name.startswith(("BANKBOOK_", "AZURE_", "ACTIONS_", "GITHUB_", "GIT_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BANKBOOK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("BASIC_MEMORY_CONFIG_DIR", str(tmp_path / "basic-memory"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")  # on Windows it turns on autocrlf
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def bank():
    return Bank(".")
