"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so that later uses don't come here
        return value


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but compiles on first use. Compiling all of the readers' patterns takes a tenth of a second.

    Call the result's own methods. Functions such as `re.search` don't accept it.
    """
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
