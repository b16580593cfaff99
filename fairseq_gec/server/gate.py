"""What every request passes first: the Host header, the key and the limits on size."""

import hmac
import re
import sys
import traceback
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fairseq_gec.errors import InputError
from fairseq_gec.server.refusal import Refusal

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
MAX_BODY, MAX_FILE = 8_000_000, 32_000_000  # bytes
_HELD_BYTES = 256_000_000  # of all the bodies at one time
_MOST_FIELDS = 1000
_RAW_AMPERSAND = re.compile(r"(?a)&(?!\w{1,40}=|&|$)")  # LibreOffice 7.4 encodes nothing
_KEYED = ("/v1/", "/v2/check")
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


@dataclass
class Access:
    hosts: Collection[str] | None = LOOPBACK_NAMES  # None: any
    origins: Collection[str] = ()  # of other pages that may call us
    key: str | None = None


def form_of(request: Request, body: bytes) -> dict[str, str]:
    """LanguageTool reads the query too."""
    fields = b"&".join((request.scope["query_string"], body)).decode(errors="replace")
    try:
        return dict(
            parse_qsl(
                _RAW_AMPERSAND.sub("%26", fields),
                keep_blank_values=True,
                max_num_fields=_MOST_FIELDS,
            )
        )
    except ValueError as error:
        raise Refusal(400, "The form has too many fields.") from error


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._held = app, access, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        async def receive_body() -> Message:
            return unread.pop() if unread else await receive()

        request, body = Request(scope, receive), bytearray()
        try:
            self._check_sender(request)
            await self._read(request, body)
            self._check_key(request, body)
            unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]
            await self._app(scope, receive_body, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            await _as_refusal(error).response()(scope, receive, send_guarded)
        finally:
            self._held -= len(body)

    def _check_sender(self, request: Request) -> None:
        """Or any site could reach a local server through the visitor's browser."""
        host, hosts = request.headers.get("host", "").lower(), self._access.hosts
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if hosts is not None and name not in hosts:
            raise Refusal(403, "This Host is not allowed: start the server with --allow-host.")
        origin, origins = request.headers.get("origin", ""), self._access.origins
        is_site = origin.startswith("http") or origin == "null"
        is_own = origin.partition("://")[2].lower() == host
        if is_site and not (is_own or origin in origins or "*" in origins):
            raise Refusal(403, "This Origin is not allowed: start the server with --allow-origin.")

    async def _read(self, request: Request, body: bytearray) -> None:
        limit = MAX_FILE if request.scope["path"] == "/v1/file" else MAX_BODY
        too_large = Refusal(413, f"This request may have at most {limit // 10**6} MB.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        async for chunk in request.stream():
            body += chunk
            self._held += len(chunk)
            if len(body) > limit:
                raise too_large
            if self._held > _HELD_BYTES and len(body) > len(chunk):
                raise Refusal(503, "The server is busy: try again in a moment.")

    def _check_key(self, request: Request, body: bytearray) -> None:
        key, path = self._access.key, request.scope["path"]
        if key and path.startswith(_KEYED):
            given = request.headers.get("authorization", "").removeprefix("Bearer ")
            if path.startswith("/v2/"):
                given = form_of(request, bytes(body)).get("apiKey", given)
            if not hmac.compare_digest(given.encode(), key.encode()):
                raise Refusal(
                    401 if path.startswith("/v1/") else 403, "The key is wrong or missing."
                )


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(400, str(error))
    # The error's own message may quote the text.
    print(*traceback.format_tb(error.__traceback__), type(error).__name__, sep="", file=sys.stderr)
    return Refusal(500, "The request failed.")
