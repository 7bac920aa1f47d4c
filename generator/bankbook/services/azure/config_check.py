"""Finds each way in which a site's staticwebapp.config.json could let a stranger in.

A build writes the file, but a plugin or a step of the workflow may change it, so it is judged by what it says.
"""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from bankbook.outputs.azure_config import NOT_FOUND_PAGE, SIGN_IN_PATH, issuer_of
from bankbook.settings.azure import SIGNED_IN, closed_role, private_headers
from bankbook.settings.schema import complaints

MOST_CONFIG_BYTES = 20_000
_EVERY_PATH = "/*"
_ENTRA = "azureActiveDirectory"
_Headers = Annotated[dict[str, str], AfterValidator(private_headers)]
_Name = Annotated[str, Field(min_length=1)]


class _Known(BaseModel):
    """Any other key is refused, even these in another case, since Azure may act on it."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel)


class _Registration(_Known):
    open_id_issuer: str
    client_id_setting_name: _Name
    client_secret_setting_name: _Name


class _Entra(_Known):
    registration: _Registration | None = None
    user_details_claim: str | None = None


class _Providers(_Known):
    model_config = ConfigDict(extra="allow")  # so that each other provider can be named as one
    azure_active_directory: _Entra = _Entra()


class _Auth(_Known):
    identity_providers: _Providers = _Providers()


class _Response(_Known):
    status_code: int | None = None
    redirect: str | None = None
    rewrite: str | None = None


class _Route(_Response):
    route: str
    methods: list[str] | None = None
    allowed_roles: list[Annotated[str, AfterValidator(closed_role)]] = []
    headers: _Headers = {}


class _Config(_Known):
    auth: _Auth = _Auth()
    routes: list[_Route] = []
    response_overrides: dict[str, _Response] = {}
    navigation_fallback: Any = None
    global_headers: _Headers = {}
    # These can't let anyone in.
    schema_address: Any = Field(None, alias="$schema")
    mime_types: Any = None
    trailing_slash: Any = None
    networking: Any = None
    forwarding_gateway: Any = None


def config_problems(file: Path, tenant: str) -> list[str]:
    """Says what keeps a configuration from admitting only one tenant's accounts, and how to fix each thing."""
    try:
        if file.stat().st_size > MOST_CONFIG_BYTES:
            return [f"it is over Azure's limit of {MOST_CONFIG_BYTES // 1000} KB; take out some headers or routes"]
        config = _Config.model_validate(json.loads(file.read_text("utf-8-sig"), object_pairs_hook=_without_repeats))
    except FileNotFoundError:
        return ["it is missing, so anyone could open the site; run `bankbook build` with these settings"]
    except OSError as cause:
        return [f"it can't be read ({cause.strerror}); build the site again"]
    except ValidationError as invalid:
        return [message for _, message in complaints(invalid, set())]
    except (ValueError, RecursionError) as cause:
        return [f"it is not JSON with one clear meaning ({cause}); build the site again"]
    return [*_sign_in(config, tenant), *_routes(config), *_error_pages(config), *_caching(config)]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key.lower() for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{key} is given twice")
    return dict(pairs)


def _sign_in(config: _Config, tenant: str) -> Iterator[str]:
    providers = config.auth.identity_providers
    for name in providers.model_extra or ():
        yield f"the identity provider {name} would admit accounts from outside the tenant; keep only {_ENTRA}"
    registration = providers.azure_active_directory.registration
    if not registration:
        yield (
            "it relies on the built-in provider, which admits any Microsoft account; "
            f"give it auth.identityProviders.{_ENTRA}.registration"
        )
    elif registration.open_id_issuer != issuer_of(tenant):
        yield f"the issuer {registration.open_id_issuer!r} is not this tenant's alone; make it {issuer_of(tenant)}"


def _routes(config: _Config) -> Iterator[str]:
    """Azure applies only the first rule that matches, so each must be closed, and one must match all that is left."""
    for rule in config.routes:
        if not rule.allowed_roles:
            yield f'the route {rule.route!r} is open to everyone; give it "allowedRoles": ["{SIGNED_IN}"]'
    if not any(rule.route == _EVERY_PATH and rule.methods is None for rule in config.routes):
        yield (
            f"a request that no route matches is open to everyone; end `routes` with a rule for {_EVERY_PATH} that "
            "has `allowedRoles` and no `methods`"
        )


def _error_pages(config: _Config) -> Iterator[str]:
    """Checks the pages that Azure serves for an error or a missing file, since the routes don't guard those."""
    if config.navigation_fallback is not None:
        yield "navigationFallback serves a page that the routes don't guard, and hides the 404 page; take it out"
    for status, response in config.response_overrides.items():
        if status == "401":
            is_to_sign_in = (response.redirect or "").partition("?")[0] == SIGN_IN_PATH
            if response.rewrite or response.status_code != 302 or not is_to_sign_in:
                yield f"the override for 401 may serve a page with no sign-in; make it a 302 to {SIGN_IN_PATH}"
        elif response.rewrite and (status, response.rewrite) != ("404", NOT_FOUND_PAGE):
            yield f"the override for {status} serves {response.rewrite!r} whatever the routes say; take it out"


def _caching(config: _Config) -> Iterator[str]:
    if "cache-control" not in map(str.lower, config.global_headers):
        yield 'a shared cache may keep the pages; add "cache-control": "private, no-cache" to globalHeaders'
