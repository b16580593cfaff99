"""The routes, the page and the gate as one ASGI application."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.staticfiles import StaticFiles

from fairseq_gec import __version__
from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.server import api, languagetool
from fairseq_gec.server.gate import Access, Gate
from fairseq_gec.server.refusal import Refusal
from fairseq_gec.server.service import Service


def create_app(checker: Checker, access: Access) -> FastAPI:
    # FastAPI's own pages of documentation would load scripts from elsewhere.
    app = FastAPI(title="fairseq-gec", version=__version__, docs_url=None, redoc_url=None)
    service = Service(checker)

    @app.get("/health")
    async def health() -> dict[str, object]:
        """It answers once the models are loaded."""
        return {"version": __version__, "languages": [each.code for each in checker.languages]}

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return Refusal(error.status_code, f"{error.detail}.").response()

    @app.exception_handler(RequestValidationError)
    async def refuse_body(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return Refusal(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.").response()

    app.include_router(api.routes(service))
    app.include_router(languagetool.routes(service))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    app.add_middleware(Gate, access=access)
    if access.origins:
        anything = {"allow_methods": ["*"], "allow_headers": ["*"], "expose_headers": ["Changes"]}
        app.add_middleware(CORSMiddleware, allow_origins=list(access.origins), **anything)  # type: ignore[arg-type]
    return app
