"""The parts of SARIF 2.1.0 that are read, under the standard's own names."""

import msgspec


class _Shape(msgspec.Struct, rename="camel", gc=False):
    pass


class SarifText(_Shape):
    """A message, a message's template or a snippet."""

    text: str | None = None
    markdown: str | None = None
    id: str | None = None
    arguments: list[str] | None = None


class SarifFile(_Shape):
    """An `artifactLocation`."""

    uri: str | None = None
    uri_base_id: str | None = None
    index: int = -1  # among the run's artifacts


class _Region(_Shape):
    start_line: int | None = None
    snippet: SarifText | None = None


class SarifPlace(_Shape):
    """A `physicalLocation`."""

    artifact_location: SarifFile | None = None
    region: _Region | None = None


class _Location(_Shape):
    physical_location: SarifPlace | None = None


class SarifRule(_Shape):
    """A rule, or a result's reference to one."""

    id: str | None = None
    index: int = -1
    message_strings: dict[str, SarifText] | None = None


class SarifEntry(_Shape):
    """A result, or a notification about the run."""

    message: SarifText | None = None
    locations: list[_Location] | None = None
    rule_id: str | None = None
    rule_index: int = -1
    rule: SarifRule | None = None
    kind: str | None = None
    level: str | None = None
    baseline_state: str | None = None

    @property
    def place(self) -> SarifPlace:
        """Its first location, which may be empty."""
        places = (one.physical_location for one in self.locations or ())
        return next(filter(None, places), _NOWHERE)


class _Driver(_Shape):
    name: str
    rules: list[SarifRule] | None = None
    global_message_strings: dict[str, SarifText] | None = None


class _Tool(_Shape):
    driver: _Driver


class _Invocation(_Shape):
    execution_successful: bool = True
    tool_execution_notifications: list[SarifEntry] | None = None
    tool_configuration_notifications: list[SarifEntry] | None = None


class _Artifact(_Shape):
    location: SarifFile | None = None


class SarifRun(_Shape):
    """One run of one scanner."""

    tool: _Tool
    results: list[SarifEntry] | None = None  # None if the scanner gave up
    invocations: list[_Invocation] | None = None
    artifacts: list[_Artifact] | None = None
    original_uri_base_ids: dict[str, SarifFile] | None = None


class SarifLog(_Shape):
    """A whole report."""

    runs: list[SarifRun] | None


_NOWHERE = SarifPlace()
