"""A request that is not answered, and why."""

from starlette.responses import PlainTextResponse, Response

MAX_CHARACTERS = 500_000  # of text in one request


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def response(self) -> Response:
        """As LanguageTool words it."""
        headers = {"Retry-After": "1"} if self.status == 503 else None
        return PlainTextResponse(f"Error: {self}".encode(errors="replace"), self.status, headers)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Refusal(413, f"A request has at most {MAX_CHARACTERS} characters of text.")
