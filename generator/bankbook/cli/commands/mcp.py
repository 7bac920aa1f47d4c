"""The command `mcp`."""

import os
from typing import Annotated, Any

import typer

from bankbook.cli import options
from bankbook.cli.asking import provider_for
from bankbook.cli.commands.brief import agents_checkout
from bankbook.cli.terminal import note
from bankbook.mcp.server import make_server
from bankbook.model.finding import UsageError
from bankbook.system.web import MCP_TOKEN_VARIABLE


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
    if not http:
        if anonymous or allowed_hosts:
            note("warning: --anonymous and --allowed-host do nothing without --http.")
        make_server(provider_for(site), as_of, agents_checkout()).run()
        return
    # A server on stdio starts sooner without the libraries for HTTP and tokens.
    from bankbook.mcp.http import Access, serve_http
    from bankbook.mcp.sign_in import ENTRA_URL_VARIABLE, sign_in_from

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
    serve_http(make_server(provider_for(site, is_shared=True), as_of), access, port, note)
