import pytest

from support.checks import CheckedRepo


@pytest.fixture
def repo():
    return CheckedRepo()
