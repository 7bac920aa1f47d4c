"""The tools, resources and prompt, on the official SDK."""

import datetime as dt
import threading
from collections.abc import Callable
from typing import Annotated, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError, ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from bankbook.mcp import resources, shapes
from bankbook.mcp.answers import Answers
from bankbook.model.finding import BankbookError, first_error
from bankbook.model.standing import NOT_HISTORY
from bankbook.outputs.index.local import IndexKeeper
from bankbook.outputs.index.past import index_at
from bankbook.outputs.index.queries import Query, from_one_build
from bankbook.outputs.index.reader import Index
from bankbook.system import clock
from bankbook.version import __version__

Result = TypeVar("Result")
_INSTRUCTIONS = (
    "The organisation's decisions, policies and exceptions. Call applies at the start of work in a repo. Only a Record "
    "whose standing is in_force binds, and an Exception relieves only its own Facets. Memories never bind. Search or "
    "query first, then fetch or read the few that matter. Cite ids. Finding nothing is not permission."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)

Id = Annotated[str, Field(description="A Record's or a Memory's id.")]
Words = Annotated[str, Field(description="Words, an id or an ADR's number. No operators.")]
Type = Annotated[
    str | None, Field(description="PolicyRule, Exception, Decision, Context or Memory. Default: any Record.")
]
Repo = Annotated[str | None, Field(description="A Consumer repo, as org/repo.")]
Facets = Annotated[list[str] | None, Field(description="Facets such as service:orders. Org-wide Records match too.")]
Everything = Annotated[bool, Field(description="Also give Records that are not in force.")]
Day = Annotated[dt.date | None, Field(description="The day to judge by, as YYYY-MM-DD. Default: today.")]
At = Annotated[
    dt.date | None, Field(description="A past day, as YYYY-MM-DD: answer from the Records as they stood then, in git.")
]
Limit = Annotated[int, Field(description="The most to give.", ge=1, le=1000)]
Offset = Annotated[int, Field(description="Where to go on from: an earlier reply's next_offset.", ge=0)]


class _Desk:
    """Works out standing at each call, so an old index never serves an expired Record as in force."""

    def __init__(self, keeper: IndexKeeper, fixed_day: dt.date | None) -> None:
        self._keeper, self._fixed_day = keeper, fixed_day
        self._lock = threading.Lock()

    def ask(
        self,
        question: Callable[[Answers], Result],
        day: dt.date | None = None,
        at: dt.date | None = None,
        failure: type[Exception] = ToolError,
    ) -> Result:
        """Answers from the current index, or from its Records on the day `at`. Raises `failure` if it can't."""
        today = clock.today()
        judged = at or day or self._fixed_day or today
        if at and day:
            raise failure("give at for a past day's Records, or as_of to judge today's on another day, but not both")

        def answer(index: Index) -> Result:
            index = index_at(index, at, today) if at else index
            caveats = index.past_notes or [NOT_HISTORY if judged < today else ""]
            return question(
                Answers(index, judged, [_for_tools(note) for note in (self._keeper.warning, *caveats) if note])
            )

        try:
            with self._lock:
                return from_one_build(self._keeper, answer)
        except BankbookError as trouble:
            raise failure(_for_tools(first_error(trouble))) from trouble


def _for_tools(message: str) -> str:
    """A message with the tools' names for the command's options."""
    return message.replace("use --at", "use the argument at").replace("--as-of", "as_of")


def make_server(keeper: IndexKeeper, day: dt.date | None = None, own_repo: str | None = None) -> MCPServer:
    """Makes the MCP server; `own_repo` is the repo that the client works in, where that is known."""
    server = MCPServer("bankbook", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    desk = _Desk(keeper, day)
    _add_tools(server, desk, own_repo)
    _add_resources(server, desk)

    @server.prompt()
    def brief(repo: Repo = None) -> str:
        """Brief an agent, at the start of its work, on all that binds a repo."""
        return desk.ask(lambda answers: resources.briefing(answers, repo or own_repo))

    return server


def _add_tools(server: MCPServer, desk: _Desk, own_repo: str | None) -> None:
    tool = server.tool(annotations=_READ_ONLY)

    @tool
    def applies(
        repo: Repo = None, facets: Facets = None, as_of: Day = None, offset: Offset = 0, at: At = None
    ) -> shapes.AppliesReply:
        """All that binds a repo or some Facets: PolicyRules first, each with the Exceptions that relieve this reader.
        With no arguments, the repo is the one that the server was started in."""
        return desk.ask(
            lambda answers: answers.applies(repo or (None if facets else own_repo), facets or (), offset), as_of, at
        )

    @tool
    def search(
        query: Words, type: Type = None, all: Everything = False, limit: Limit = 10, offset: Offset = 0, at: At = None
    ) -> shapes.SearchReply:
        """Search the Records in force, best first. With type=Memory, search agents' notes; an empty query gives the
        most recent."""
        types = [type] if type else []
        return desk.ask(
            lambda answers: answers.search(Query(answers.day, query, types, every_standing=all), offset, limit), at=at
        )

    @tool
    def fetch(id: Id, offset: Offset = 0, at: At = None) -> shapes.Fetched:
        """The full text of one Record or Memory. If it doesn't bind, the text says so first."""
        return desk.ask(lambda answers: answers.fetch(id, offset), at=at)

    @tool
    def query(
        text: Words = "",
        type: Type = None,
        repo: Repo = None,
        facets: Facets = None,
        status: Annotated[
            str | None, Field(description="A status or a standing. It admits Records not in force.")
        ] = None,
        where: Annotated[
            dict[str, str] | None,
            Field(description="Values that keys must hold: tags, owners, source; for Memories, project, kind, files."),
        ] = None,
        min_importance: Annotated[float, Field(description="For Memories, from 0 to 1.")] = 0,
        all: Everything = False,
        as_of: Day = None,
        limit: Limit = 25,
        offset: Offset = 0,
        at: At = None,
    ) -> shapes.HeadersReply:
        """The headers of the Records in force, or of Memories, that match every filter given."""

        def question(answers: Answers) -> shapes.HeadersReply:
            types, repos, statuses = ([value] if value else [] for value in (type, repo, status))
            keys = {key: [value] for key, value in (where or {}).items()}
            asked = Query(answers.day, text, types, facets or (), repos, statuses, keys, all, min_importance)
            return answers.query(asked, offset, limit)

        return desk.ask(question, as_of, at)

    @tool
    def read(
        ids: Annotated[list[str], Field(description="Records' or Memories' ids.", max_length=200)],
        at: At = None,
    ) -> shapes.ReadReply:
        """The full text of several Records or Memories in one call."""
        return desk.ask(lambda answers: answers.read(ids), at=at)

    @tool
    def timeline(
        id: Id, depth: Annotated[int, Field(description="How many on each side.", ge=1, le=40)] = 10, at: At = None
    ) -> shapes.TimelineReply:
        """A Record's chain of supersession, or the Memories of the same project just before and after one."""
        return desk.ask(lambda answers: answers.timeline(id, depth), at=at)

    @tool
    def facets(offset: Offset = 0, at: At = None) -> shapes.FacetsReply:
        """Every Facet, with how many Records are in force for it and the repos that fall under it."""
        return desk.ask(lambda answers: answers.facets(offset), at=at)


def _add_resources(server: MCPServer, desk: _Desk) -> None:
    @server.resource("bankbook://records/{id}", mime_type="text/plain")
    def record(id: str) -> str:
        """One Record's text."""
        return desk.ask(
            lambda answers: "\n".join([answers.fetch(id).text, *answers.notes]), failure=ResourceNotFoundError
        )

    @server.resource("bankbook://digest", mime_type="text/plain")
    def digest() -> str:
        """Every Record in force today."""
        return desk.ask(resources.digest, failure=ResourceError)

    @server.resource("bankbook://status", mime_type="application/json")
    def status() -> str:
        """What this server reads, and how fresh that is."""
        return desk.ask(resources.status, failure=ResourceError)

    @server.resource("bankbook://memories/recent", mime_type="application/json")
    def recent_memories() -> str:
        """The newest Memories. They never bind."""
        return desk.ask(resources.memories, failure=ResourceError)

    @server.resource("bankbook://memories/important", mime_type="application/json")
    def important_memories() -> str:
        """The most important Memories. They never bind."""
        return desk.ask(lambda answers: resources.memories(answers, by_importance=True), failure=ResourceError)

    @server.resource("bankbook://memories/tag/{tag}", mime_type="application/json")
    def tagged_memories(tag: str) -> str:
        """The newest Memories with a tag. They never bind."""
        return desk.ask(lambda answers: resources.memories(answers, tag=tag), failure=ResourceError)
