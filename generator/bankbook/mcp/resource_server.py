"""Puts the SDK's OAuth guard and its RFC 9728 metadata in front of the MCP endpoint."""

from collections.abc import Callable

from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.routes import build_resource_metadata_url, create_protected_resource_routes
from mcp.server.auth.settings import AuthSettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bankbook.mcp.issuer_keys import PAUSE_SECONDS, IssuerError
from bankbook.mcp.sign_in import SignIn
from bankbook.mcp.tokens import CompanyTokens

# For clients that ignore the address in the challenge, and for a proxy that strips the start of each path.
_OTHER_METADATA_PATHS = ("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource")


def requiring_sign_in(app: Starlette, sign_in: SignIn, url: str, log: Callable[[str], None]) -> Starlette:
    """Wraps `app`, which clients know as `url`. Raises IssuerError if the issuer's keys can't be had."""
    tokens = CompanyTokens(sign_in, log)
    tokens.check_issuer()
    resource, scopes = AnyHttpUrl(url), sign_in.scopes_to_request(url)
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
