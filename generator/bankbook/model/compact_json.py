"""JSON as every file of the index has it."""

import json
from typing import Any


def to_json(value: Any) -> bytes:
    """Encodes a value as compact JSON in UTF-8."""
    return json.dumps(value, ensure_ascii=False, check_circular=False, separators=(",", ":")).encode()
