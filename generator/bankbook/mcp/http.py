"""Stateless Streamable HTTP, and who may reach it."""

import hmac
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import uvicorn
from mcp.server import MCPServer
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.routes import build_resource_metadata_url, create_protected_resource_routes
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from bankbook.mcp.issuer_keys import PAUSE_SECONDS, IssuerError
from bankbook.mcp.sign_in import SignIn
from bankbook.mcp.tokens import CompanyTokens
from bankbook.model.finding import BankbookError, UsageError
from bankbook.system.web import MCP_TOKEN_VARIABLE, is_loopback

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
# For clients that ignore the address in the challenge, and for a proxy that strips the start of each path.
_OTHER_METADATA_PATHS = ("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource")


@dataclass(frozen=True)
class Access:
    """Where the server listens, and who may call it."""

    host: str
    allowed_hosts: Sequence[str] = ()
    token: str = ""
    is_anonymous: bool = False
    sign_in: SignIn | None = None

    def check(self) -> None:
        """Refuses a set-up that would open the server to others by accident."""
        if self.sign_in:
            self._check_sign_in(self.sign_in)
        elif not is_loopback(self.host) and not self.allowed_hosts:
            raise UsageError(f"on {self.host}, name each host that clients will use, with --allowed-host")
        # A proxy in front of loopback makes it public too.
        elif self.allowed_hosts and not (self.token or self.is_anonymous):
            raise UsageError(
                "others can reach this server: take the company's tokens with --tenant or --issuer, "
                f"set {MCP_TOKEN_VARIABLE} to a secret, or choose --anonymous"
            )

    def _check_sign_in(self, sign_in: SignIn) -> None:
        if self.is_anonymous:
            raise UsageError("--anonymous would let anyone in without signing in; give it or an issuer, but not both")
        if self.token:
            raise UsageError(f"{MCP_TOKEN_VARIABLE} would be a way around signing in; unset it, or give no issuer")
        if not sign_in.public_url and (self.allowed_hosts or not is_loopback(self.host)):
            raise UsageError("clients sign in for one address; give it, as in --public-url https://rules.example/mcp")


def make_app(server: MCPServer, access: Access, local_url: str, log: Callable[[str], None]) -> ASGIApp:
    """Makes the web application, which checks each request's host, origin and token."""
    access.check()
    names = [*access.allowed_hosts, *((access.host, *_LOOPBACK_NAMES) if is_loopback(access.host) else ())]
    if access.sign_in and access.sign_in.public_url:
        names.append(urlsplit(access.sign_in.public_url).netloc.removesuffix(":443"))
    hosts = [spelling for name in names for spelling in (name, f"{name}:*")]
    origins = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
    app = server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=security, host=access.host
    )
    if access.sign_in:
        return _requiring_sign_in(app, access.sign_in, access.sign_in.public_url or local_url, log)
    return _requiring_token(access.token, app) if access.token else app


def _requiring_token(token: str, app: ASGIApp) -> ASGIApp:
    """Wraps `app` in a bearer token check; the SDK's own would advertise an OAuth server that doesn't exist."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
                refusal = JSONResponse({"error": "a bearer token is required"}, 401, {"WWW-Authenticate": "Bearer"})
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    return guarded


def _requiring_sign_in(app: Starlette, sign_in: SignIn, url: str, log: Callable[[str], None]) -> Starlette:
    """Wraps `app`, which clients know as `url`. Raises IssuerError if the issuer's keys can't be loaded."""
    tokens = CompanyTokens(sign_in, log)
    tokens.check_issuer()
    resource = AnyHttpUrl(url)
    scopes = sign_in.scopes_to_request(url)
    guard = RequireAuthMiddleware(
        app, [tokens.required_scope], build_resource_metadata_url(resource), scopes_supported=scopes
    )
    (metadata,) = create_protected_resource_routes(resource, [_exactly(sign_in.issuers[0].name)], scopes or None)
    routes = [
        Route("/mcp", AuthenticationMiddleware(guard, BearerAuthBackend(tokens))),
        metadata,
        *(Route(path, metadata.endpoint, methods=["GET", "OPTIONS"]) for path in _OTHER_METADATA_PATHS),
    ]
    outer = Starlette(routes=routes, exception_handlers={IssuerError: _try_later}, lifespan=app.router.lifespan_context)
    # Behind a proxy that ends TLS, the redirect from /mcp/ would send the client, and perhaps its token, to http://.
    outer.router.redirect_slashes = False
    return outer


def _exactly(issuer: str) -> AnyHttpUrl:
    """The issuer as a URL, unchanged. Clients compare it exactly, and a plain AnyHttpUrl may add a slash."""
    return AuthSettings.model_validate({"issuer_url": issuer, "resource_server_url": None}).issuer_url


async def _try_later(_request: Request, _trouble: Exception) -> JSONResponse:
    """Answers 503. A 401 would have the client drop a token that may be good."""
    refusal = {"error": "temporarily_unavailable", "error_description": "The issuer's keys can't be fetched"}
    return JSONResponse(refusal, 503, {"Retry-After": str(PAUSE_SECONDS)})


def serve_http(server: MCPServer, access: Access, port: int, log: Callable[[str], None]) -> None:
    """Serves until interrupted. `log` is told the address once the port is open, and why each token is refused."""
    access.check()
    is_v6 = ":" in access.host
    try:
        listener = socket.create_server((access.host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as cause:
        raise BankbookError(
            f"can't listen on {access.host}:{port} ({cause.strerror}); choose another --port"
        ) from cause
    with listener:
        _, bound_port, *_ = listener.getsockname()
        url = f"http://{f'[{access.host}]' if is_v6 else access.host}:{bound_port}/mcp"
        app = make_app(server, access, url, log)
        log(f"Serving MCP at {url}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
