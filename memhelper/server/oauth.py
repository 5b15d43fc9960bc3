"""Accepts the access tokens of an OAuth issuer, as MCP's authorization specification asks of a resource server."""

import re
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx2
import jwt
from mcp.client.auth.utils import build_oauth_authorization_server_metadata_discovery_urls

from memhelper.config import OAuth, is_secure_url
from memhelper.errors import AccessError, MemhelperError, StoreError
from memhelper.log import Log
from memhelper.model.entry import is_board
from memhelper.server.access import Access, Limits, MissingRightError, Right
from memhelper.text import normalize

METADATA_PATH = "/.well-known/oauth-protected-resource"

# None of these has a shared secret, so whoever can read the issuer's keys still cannot sign.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_CLAIM = re.compile(r"\{([^{}]+)\}")
_CLOCK_SKEW_SECONDS = 30
_TIMEOUT_SECONDS = 5
_KEYS_SECONDS = 300  # a key that the issuer has withdrawn works for this long at most
_REFETCH_SECONDS = 3  # a token with an unknown key makes the server fetch the keys again, but not more often


class InvalidTokenError(MemhelperError):
    """The token is not one that the issuer made for this server, or it has expired."""


def oauth_scope(right: Right) -> str:
    return f"memory:{right}"


class Issuer:
    """The one authorization server whose tokens are accepted. It is first contacted when a token comes."""

    def __init__(self, settings: OAuth, allow_propose: bool, log: Log) -> None:
        self._settings = settings
        self._log = log
        self._usual_scopes = [oauth_scope("read")]
        if allow_propose:
            self._usual_scopes.append(oauth_scope("write"))
        self._discovering = threading.Lock()
        self._keys: jwt.PyJWKClient | None = None
        self._complaint: str | None = None

    @property
    def metadata_path(self) -> str:
        return METADATA_PATH + urlsplit(self._settings.resource).path.rstrip("/")

    def metadata(self) -> dict[str, Any]:
        """Tell a client where to get a token, as RFC 9728 describes."""
        return {
            "resource": self._settings.resource,
            "resource_name": "memhelper",
            "authorization_servers": [self._settings.issuer],
            "scopes_supported": self._usual_scopes,
            "bearer_methods_supported": ["header"],
        }

    def challenge(self, error: str | None = None, right: Right | None = None) -> str:
        """Spell the WWW-Authenticate header of a refusal. `right` is the one that the token lacked."""
        resource = urlsplit(self._settings.resource)
        scopes = self._usual_scopes
        if right:
            scopes = list(dict.fromkeys([oauth_scope("read"), oauth_scope(right)]))
        fields = {
            "error": error,
            "resource_metadata": f"{resource.scheme}://{resource.netloc}{self.metadata_path}",
            "scope": " ".join(scopes),
        }
        return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in fields.items() if value)

    def access(self, token: str) -> Access:
        """Find what a token's bearer may do. Raises InvalidTokenError, AccessError, or StoreError without keys."""
        claims = self._verified(token)
        granted = _granted_scopes(claims)
        if oauth_scope("read") not in granted:
            raise MissingRightError("read", "This token may not read.")
        scopes: list[str | None] = [scope for pattern in self._settings.scopes for scope in _filled(pattern, claims)]
        if self._settings.global_store:
            scopes.append(None)
        if not scopes:
            raise AccessError("This token reaches no scope. It lacks the claims that the server's oauth.scopes names.")
        return Access(
            name=f"oauth:{claims['sub']}",  # no token of ours has a colon in its name
            may_propose=oauth_scope("write") in granted,
            may_erase=oauth_scope("erase") in granted,
            limits=Limits(tuple(dict.fromkeys(scopes)), boards=()),
        )

    def _verified(self, token: str) -> dict[str, Any]:
        resource = self._settings.resource.rstrip("/")
        try:
            key = self._key_named(jwt.get_unverified_header(token).get("kid", ""))
            return jwt.decode(
                token,
                key,
                algorithms=_ALGORITHMS,
                issuer=[self._settings.issuer],
                audience=[resource, f"{resource}/"],
                leeway=_CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "sub"]},
            )
        except jwt.PyJWTError as error:
            raise InvalidTokenError(f"The token is not valid: {str(error)[:200].rstrip('.')}.") from None

    def _key_named(self, key_id: str) -> jwt.PyJWK:
        try:
            keys = self._discovered_keys()
            keys.get_signing_keys()  # so that a failure to fetch them is not taken for an unknown key
        except (httpx2.HTTPError, jwt.PyJWTError, OSError, ValueError) as error:
            raise self._unavailable(error) from None
        self._complaint = None
        try:
            return keys.get_signing_key(key_id)
        except (jwt.PyJWKClientConnectionError, OSError, ValueError) as error:
            raise self._unavailable(error) from None

    def _unavailable(self, error: Exception) -> StoreError:
        """Log each new cause once, and return what the caller is told."""
        if str(error) != self._complaint:
            self._complaint = str(error)
            self._log.warning(f"Cannot get the keys of {self._settings.issuer}, so its tokens are refused: {error}")
        return StoreError("The server cannot get the keys of its OAuth issuer. Its log has the cause.")

    def _discovered_keys(self) -> jwt.PyJWKClient:
        with self._discovering:
            if self._keys is None:
                self._keys = jwt.PyJWKClient(
                    _discover_keys_url(self._settings),
                    lifespan=_KEYS_SECONDS,
                    timeout=_TIMEOUT_SECONDS,
                    cooldown_duration=_REFETCH_SECONDS,
                    headers={"User-Agent": "memhelper"},
                )
            return self._keys


def _discover_keys_url(settings: OAuth) -> str:
    """Read the issuer's metadata, by RFC 8414 or OpenID Connect. Raises ValueError if that is unusable."""
    for url in build_oauth_authorization_server_metadata_discovery_urls(settings.issuer, settings.resource):
        response = httpx2.get(url, timeout=_TIMEOUT_SECONDS)
        if response.status_code != 200 or "json" not in response.headers.get("Content-Type", ""):
            continue
        metadata = response.json()
        if not isinstance(metadata, dict) or "jwks_uri" not in metadata:
            continue
        if metadata.get("issuer") != settings.issuer:
            raise ValueError(f"{url} names the issuer {metadata.get('issuer')!r}. Spell oauth.issuer exactly so.")
        keys_url = str(metadata["jwks_uri"])
        if not is_secure_url(keys_url):
            raise ValueError(f"{url} has a jwks_uri without https.")
        return keys_url
    raise ValueError("it publishes no metadata with a jwks_uri under /.well-known/. Check oauth.issuer.")


def _granted_scopes(claims: dict[str, Any]) -> list[Any]:
    """RFC 9068 calls the claim `scope`. Okta and Microsoft Entra call it `scp`."""
    granted = claims.get("scope", claims.get("scp"))
    if isinstance(granted, str):
        return granted.split()
    if isinstance(granted, list):
        return granted
    return []


def _filled(pattern: str, claims: dict[str, Any]) -> Iterator[str]:
    """Give the memory scopes that a pattern such as 'user:{sub}' stands for: one for each value of its claim."""
    found = _CLAIM.search(pattern)
    if not found:
        yield normalize(pattern)
        return
    values = claims.get(found[1])
    if not isinstance(values, list):
        values = [values]
    for value in values:
        if type(value) not in (str, int) or value == "":
            continue
        if normalize(str(value)) != str(value):  # it would share a scope with whoever has the normal spelling
            continue
        scope = normalize(pattern.replace(found[0], str(value)))
        if is_board(scope) == is_board(pattern):  # a claim alone does not open a board
            yield scope
