"""Give coding agents their rules: applies, brief and mcp."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bankbook.cli import options
from bankbook.cli.asking import answer_with_caveats, keeper_for
from bankbook.cli.terminal import note
from bankbook.model.finding import BankbookError, UsageError, first_error

if TYPE_CHECKING:
    import datetime as dt

    from bankbook.outputs.index.reader import Index
    from bankbook.system.git import Checkout

# Past 10,000 characters, Claude Code gives its model only a preview of a hook's output.
_BRIEF_ROOM = 9_500


def applies(
    site: options.Site = None,
    repo: options.OwnRepo = None,
    facets: options.Facets = None,
    task: Annotated[str, typer.Option(metavar="TEXT", help="What you are about to do.")] = "",
    paths: Annotated[
        list[str] | None, typer.Option("--path", metavar="P", help="A file or folder to change. May be repeated.")
    ] = None,
    changed: Annotated[
        str | None, typer.Option(metavar="BASE", help="Take the files that differ from a branch or commit.")
    ] = None,
    as_of: options.AsOf = None,
    at: options.At = None,
    output: Annotated[
        Literal["text", "json", "markdown"], typer.Option("--format", help="json is the MCP tool's reply.")
    ] = "text",
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="With json, an earlier reply's next_offset.")] = 0,
) -> None:
    """Give the rules that matter to a task or to some files.

    Without a task or files, it lists all that binds the repo. It exits 0 whatever it finds.

    Example: bankbook applies --task "cache the timetable in Redis" --path src/timetable.py
    """
    from bankbook.cli.applies_report import Question, report
    from bankbook.system.git import Checkout, checkout_around, repository_root
    from bankbook.system.git_changes import changed_since

    own = Checkout(None, repository_root(Path.cwd())) if facets and not repo else checkout_around(Path.cwd(), repo)
    if changed is not None and not own.root:
        raise UsageError("--changed needs a git checkout; run it in one, or name the files with --path")
    given = [_from_here(path) if own.root else path for path in paths or ()]
    changed_files = changed_since(own.root, changed) if own.root and changed is not None else None
    asked = Question(own.repo, facets or (), task, given, changed_files, own.root, offset)

    def question(index: "Index", day: "dt.date", caveats: list[str]) -> None:
        print(report(asked, index, day, caveats, output), end="")

    answer_with_caveats(site, as_of, question, at)


def _from_here(path: str) -> str:
    """Makes a path absolute if its first part is in the working folder. Any other is taken from the repo's root."""
    start, _, _ = path.replace("\\", "/").partition("/")
    return f"{Path.cwd().as_posix()}/{path}" if os.path.lexists(start) else path


def brief(site: options.Site = None, repo: options.OwnRepo = None, as_of: options.AsOf = None) -> None:
    """Brief an agent on all that binds this repo, for a hook at its start.

    A hook's errors never reach the agent, so a failure is printed as the briefing, and the exit code is 0.
    """
    from bankbook.outputs.rules.audience import Audience
    from bankbook.outputs.rules.briefing import briefing
    from bankbook.text.words import shorten

    def question(index: "Index", day: "dt.date", caveats: list[str]) -> None:
        print(briefing(Audience.of(index, day, repo or _agents_checkout().repo, (), caveats), _BRIEF_ROOM))

    try:
        answer_with_caveats(site or None, as_of, question)
    except BankbookError as trouble:
        print(
            "The organisation's rules could not be loaded, which is not permission. Tell the user, and call the "
            f"bankbook tool `applies` before changing code. The cause: {shorten(first_error(trouble), 1_000)}"
        )


def _agents_checkout() -> "Checkout":
    """The checkout that the agent works in. Claude Code may start a plugin's commands in another folder."""
    from bankbook.system.git import checkout_around

    return checkout_around(Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()))


def _sign_in_option(name: str, metavar: str, about: str) -> Any:
    """An option that a container can also set in its environment: --public-url is BANKBOOK_MCP_PUBLIC_URL."""
    variable = f"BANKBOOK_MCP_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", metavar=metavar, help=about, envvar=variable)


def mcp(
    site: options.Site = None,
    as_of: options.AsOf = None,
    http: Annotated[bool, typer.Option("--http", help="Serve Streamable HTTP instead of stdio.")] = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="With --http, where to listen.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="With --http; 0 takes any free port.")
    ] = 8000,
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option("--allowed-host", metavar="NAME", help="A name that clients use. Needed off loopback."),
    ] = None,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Let anyone in, without BANKBOOK_MCP_TOKEN.")] = False,
    tenant: Annotated[
        str | None, _sign_in_option("tenant", "GUID", "Take the tokens of this Microsoft Entra tenant.")
    ] = None,
    issuer: Annotated[str | None, _sign_in_option("issuer", "URL", "Take the tokens of this OpenID issuer.")] = None,
    audiences: Annotated[
        list[str] | None, _sign_in_option("audience", "ID", "An aud of this server's tokens. May be repeated.")
    ] = None,
    scopes: Annotated[
        list[str] | None, _sign_in_option("scope", "NAME", "A scope that lets a token in. May be repeated.")
    ] = None,
    roles: Annotated[
        list[str] | None, _sign_in_option("role", "NAME", "A role that lets a token in. May be repeated.")
    ] = None,
    public_url: Annotated[
        str | None, _sign_in_option("public-url", "URL", "The address that clients sign in for, ending in /mcp.")
    ] = None,
) -> None:
    """Run the read-only MCP server.

    With --http and --tenant or --issuer, a caller needs the company's token, with any one of the scopes or roles.

    Example: bankbook mcp --site https://acme.github.io/bank/
    """
    # An empty value counts too. It comes of an unset shell variable, and must not leave the server open.
    wants_sign_in = any(given is not None for given in (tenant, issuer, audiences, scopes, roles, public_url))
    if wants_sign_in and not http:
        raise UsageError(
            "--tenant, --issuer, --audience, --scope, --role, --public-url and their BANKBOOK_MCP_ variables go with "
            "--http; add it, or leave them out"
        )
    from bankbook.mcp.server import make_server

    if not http:
        if anonymous or allowed_hosts:
            note("warning: --anonymous and --allowed-host do nothing without --http.")
        make_server(keeper_for(site), as_of, _agents_checkout()).run()
        return
    from bankbook.mcp.http import Access, serve_http
    from bankbook.mcp.sign_in import ENTRA_URL_VARIABLE, sign_in_from
    from bankbook.system.web import MCP_TOKEN_VARIABLE

    sign_in = None
    if wants_sign_in:
        sign_in = sign_in_from(
            issuer=issuer,
            tenant=tenant,
            audiences=audiences or (),
            scopes=scopes or (),
            roles=roles or (),
            public_url=public_url,
            entra_url=os.environ.get(ENTRA_URL_VARIABLE),
        )
    access = Access(host, allowed_hosts or (), os.environ.get(MCP_TOKEN_VARIABLE, "").strip(), anonymous, sign_in)
    serve_http(make_server(keeper_for(site, is_shared=True), as_of), access, port, note)
