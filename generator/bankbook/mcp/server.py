"""The tools, resources and prompt, on the official SDK."""

import datetime as dt
import threading
from collections.abc import Callable
from typing import Annotated, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError, ToolError
from mcp.types import ToolAnnotations
from pydantic import BeforeValidator, Field

from bankbook.mcp import resources, shapes
from bankbook.mcp.answers import Answers, for_tools
from bankbook.mcp.for_clients import ServerForClients, argument_notes
from bankbook.mcp.sizes import ITEMS_ROOM
from bankbook.mcp.task_reply import task_reply
from bankbook.model.finding import BankbookError, UsageError, first_error
from bankbook.model.standing import NOT_HISTORY
from bankbook.outputs.index.past import index_at
from bankbook.outputs.index.queries import Query, from_one_build
from bankbook.outputs.index.reader import Index, IndexProvider
from bankbook.outputs.rules.briefing import briefing
from bankbook.outputs.rules.picking import Task
from bankbook.outputs.rules.repo_paths import from_the_root
from bankbook.system import clock
from bankbook.system.git import Checkout
from bankbook.text.words import shorten
from bankbook.version import __version__

Result = TypeVar("Result")
_INSTRUCTIONS = (
    "The organisation's decisions, policies and exceptions. Before changing code, call applies with your task, its "
    "topics and the files' paths. Only a Record whose standing is in_force binds, and an Exception relieves only its "
    "own Facets, and only the Clauses that it names, if any. "
    "Memories never bind. Search or query first, then fetch or read the few that matter. Cite ids. Finding nothing is "
    "not permission."
)
_LONGEST_REFUSAL = 5_000  # it may quote an argument of any length
_READ_ONLY = ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)

_ONE_OR_MORE = BeforeValidator(lambda given: _listed(given) if isinstance(given, str) else given)
Filters = dict[str, str | list[str]]

# A model reads the tools' descriptions and input schemas at every turn, so they stay under 8,000 characters in all.
Id = Annotated[str, Field(description="An id or an alias.")]
Words = Annotated[str, Field(description="Words, an id or an ADR's number. No operators.")]
Type = Annotated[str | None, Field(description="PolicyRule, Exception, Decision, Context or Memory.")]
Repo = Annotated[str | None, Field(description="A repo, as org/repo.")]
Facets = Annotated[
    list[str] | None, _ONE_OR_MORE, Field(description="Such as service:orders. Org-wide Records match too.")
]
Everything = Annotated[bool, Field(description="Also give Records not in force.")]
Day = Annotated[dt.date | None, Field(description="The day to judge by. Default: today.")]
At = Annotated[dt.date | None, Field(description="A past day: use the Records as they were then.")]
Limit = Annotated[int, Field(description="The most to give.", ge=1, le=1000)]
Offset = Annotated[int, Field(description="An earlier reply's next_offset.", ge=0)]


class _Answerer:
    """Answers each call from the current index and today's date, so that an expired Record is never in force."""

    def __init__(self, provider: IndexProvider, fixed_day: dt.date | None) -> None:
        self._provider, self._fixed_day = provider, fixed_day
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
            notes = [for_tools(note) for note in (self._provider.warning, *caveats) if note]
            return question(Answers(index, judged, [*argument_notes.get(), *notes]))

        try:
            with self._lock:
                return from_one_build(self._provider, answer)
        except BankbookError as cause:
            raise failure(shorten(for_tools(first_error(cause)), _LONGEST_REFUSAL)) from cause


def make_server(provider: IndexProvider, day: dt.date | None = None, own: Checkout | None = None) -> MCPServer:
    """Makes the MCP server; `own` is the checkout that the client works in, where there is one."""
    server = ServerForClients("bankbook", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    answerer = _Answerer(provider, day)
    own = own or Checkout()
    _add_tools(server, answerer, own)
    _add_resources(server, answerer)

    @server.prompt()
    def brief(repo: Repo = None) -> str:
        """Brief an agent, at the start of its work, on all that binds a repo."""
        return answerer.ask(lambda answers: briefing(answers.audience(repo or own.repo), ITEMS_ROOM))

    return server


def _add_tools(server: MCPServer, answerer: _Answerer, own: Checkout) -> None:
    tool = server.tool(annotations=_READ_ONLY)

    @tool
    def applies(
        task: Annotated[str, Field(description="What you are about to do, in a sentence or two.")] = "",
        topics: Annotated[
            list[str] | None,
            _ONE_OR_MORE,
            Field(
                description="Always give 5 to 8: words that a company policy about this work would use. Think of the "
                "risks and duties that the task touches, not of its own words."
            ),
        ] = None,
        paths: Annotated[
            list[str] | None, _ONE_OR_MORE, Field(description="Files or folders that you will change.")
        ] = None,
        repo: Repo = None,
        facets: Facets = None,
        as_of: Day = None,
        offset: Offset = 0,
        at: At = None,
    ) -> shapes.AppliesReply:
        """Call this before changing code, with task, topics and paths. It gives the Clauses that matter, by Record,
        with your Exceptions. With none of those: all that binds. The repo defaults to the server's own."""

        def question(answers: Answers) -> shapes.AppliesReply:
            audience = answers.audience(repo or (None if facets else own.repo), facets or ())
            asked = Task(task, topics or (), from_the_root(paths or (), own.root, audience.repo, answers.notes))
            return (
                task_reply(audience, asked, offset) if asked.has_words or paths else answers.applies(audience, offset)
            )

        return answerer.ask(question, as_of, at)

    @tool
    def search(
        query: Words,
        type: Type = None,
        repo: Repo = None,
        facets: Facets = None,
        all: Everything = False,
        as_of: Day = None,
        limit: Limit = 10,
        offset: Offset = 0,
        at: At = None,
    ) -> shapes.SearchReply:
        """Search the Records in force, best first. repo and facets narrow it to their scope. With type=Memory, search
        agents' notes; an empty query gives the most recent."""

        def question(answers: Answers) -> shapes.SearchReply:
            asked = Query(answers.day, query, _listed(type), facets or (), _listed(repo), every_standing=all)
            return answers.search(asked, offset, limit, repo or own.repo)

        return answerer.ask(question, as_of, at)

    @tool
    def fetch(id: Id, offset: Offset = 0, at: At = None) -> shapes.Fetched:
        """The full text of one Record, Clause or Memory. If it doesn't bind, the text says so first."""
        return answerer.ask(lambda answers: answers.fetch(id, offset), at=at)

    @tool
    def query(
        text: Words = "",
        type: Type = None,
        repo: Repo = None,
        facets: Facets = None,
        status: Annotated[
            list[str] | str | None, Field(description="Statuses or standings. Admits Records not in force.")
        ] = None,
        where: Annotated[
            Filters | None,
            Field(description="Values for keys: tags, owners, source, controls; for Memories, project, kind, files."),
        ] = None,
        filters: Annotated[Filters | None, Field(description="The same as where.")] = None,
        min_importance: Annotated[float, Field(description="For Memories, from 0 to 1.")] = 0,
        all: Everything = False,
        as_of: Day = None,
        limit: Limit = 25,
        offset: Offset = 0,
        at: At = None,
    ) -> shapes.HeadersReply:
        """The headers of the Records in force, or of Memories, that match every filter given."""

        def question(answers: Answers) -> shapes.HeadersReply:
            types, repos, statuses = map(_listed, (type, repo, status))
            keys = {key: _listed(value) or [""] for key, value in _joined(where or {}, filters or {}).items()}
            asked = Query(answers.day, text, types, facets or (), repos, statuses, keys, all, min_importance)
            return answers.query(asked, offset, limit)

        return answerer.ask(question, as_of, at)

    @tool
    def read(
        ids: Annotated[list[str] | None, Field(description="Ids or aliases.", max_length=200)] = None,
        id: Annotated[str | None, Field(description="Just one, instead of ids.")] = None,
        at: At = None,
    ) -> shapes.ReadReply:
        """The full text of several Records or Memories in one call."""
        if ids is None and not id:
            raise ToolError(" ".join(["Give ids, or one id.", *argument_notes.get()]))
        return answerer.ask(lambda answers: answers.read([*_listed(id), *(ids or ())]), at=at)

    @tool
    def timeline(
        id: Id,
        depth: Annotated[int, Field(description="How many on each side.", ge=1, le=40)] = 10,
        offset: Offset = 0,
        at: At = None,
    ) -> shapes.TimelineReply:
        """A Record's chain of supersession, or the Memories of the same project just before and after one."""
        return answerer.ask(lambda answers: answers.timeline(id, depth, offset), at=at)

    @tool
    def facets(offset: Offset = 0, at: At = None) -> shapes.FacetsReply:
        """Every Facet, with how many Records are in force for it and the repos that fall under it."""
        return answerer.ask(lambda answers: answers.facets(offset), at=at)


def _listed(given: list[str] | str | None) -> list[str]:
    if isinstance(given, list):
        return given
    return [given] if given else []


def _joined(where: Filters, filters: Filters) -> Filters:
    """One set of filters from both spellings: ours, and ltm's."""
    if differing := [key for key in where if filters.get(key, where[key]) != where[key]]:
        raise UsageError(f"where and filters give different values for {differing[0]}; give one")
    return where | filters


def _add_resources(server: MCPServer, answerer: _Answerer) -> None:
    @server.resource("bankbook://records/{id}", mime_type="text/plain")
    def record(id: str) -> str:
        """One Record's text."""
        return answerer.ask(
            lambda answers: "\n".join([answers.fetch(id).text, *answers.notes]), failure=ResourceNotFoundError
        )

    @server.resource("bankbook://digest", mime_type="text/plain")
    def digest() -> str:
        """Every Record in force today."""
        return answerer.ask(resources.digest, failure=ResourceError)

    @server.resource("bankbook://digest/{page}", mime_type="text/plain")
    def digest_page(page: int) -> str:
        """A later page of a long Digest, from 2 on."""
        return answerer.ask(lambda answers: resources.digest(answers, page), failure=ResourceError)

    @server.resource("bankbook://status", mime_type="application/json")
    def status() -> str:
        """What this server reads, and how fresh that is."""
        return answerer.ask(resources.status, failure=ResourceError)

    @server.resource("bankbook://memories/recent", mime_type="application/json")
    def recent_memories() -> str:
        """The newest Memories. They never bind."""
        return answerer.ask(resources.memories, failure=ResourceError)

    @server.resource("bankbook://memories/important", mime_type="application/json")
    def important_memories() -> str:
        """The most important Memories. They never bind."""
        return answerer.ask(lambda answers: resources.memories(answers, by_importance=True), failure=ResourceError)

    @server.resource("bankbook://memories/tag/{tag}", mime_type="application/json")
    def tagged_memories(tag: str) -> str:
        """The newest Memories with a tag. They never bind."""
        return answerer.ask(lambda answers: resources.memories(answers, tag=tag), failure=ResourceError)
