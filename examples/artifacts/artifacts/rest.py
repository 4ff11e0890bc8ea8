"""The REST API. No route catches a validation error: the adapter renders them."""

from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Query, Request
from pydantic import BaseModel

from . import rules
from .store import Artifact, Store

#: The demonstration's two tokens, and whether each may write.
TOKENS = {"Bearer demo-writer": True, "Bearer demo-reader": False}


class Bundle(BaseModel):
    members: list[rules.Member]
    tags: list[str] = []


def authorize(request: Request, authorization: Annotated[str, Header()] = "") -> None:
    if authorization not in TOKENS:
        raise HTTPException(401, "Not signed in", headers={"WWW-Authenticate": "Bearer"})
    if request.method != "GET" and not TOKENS[authorization]:
        raise HTTPException(403, "This token cannot write")


def create_api(store: Store) -> FastAPI:
    router = APIRouter(dependencies=[Depends(authorize)])

    @router.get("/artifacts")
    def names() -> list[str]:
        return sorted(store.artifacts)

    @router.get("/artifacts/{name}")
    def show(name: str) -> Artifact:
        if name not in store.artifacts:
            raise HTTPException(404, "No such artifact")
        return store.artifacts[name]

    @router.put("/artifacts/{name}", status_code=201)
    async def upload(
        request: Request,
        name: str,
        tags: Annotated[list[str], Query(default_factory=list)],
        channel: str = "stable",
        x_ttl_seconds: Annotated[str | None, Header()] = None,
    ) -> Artifact:
        ttl, size = rules.parse_ttl(x_ttl_seconds), 0
        async for chunk in request.stream():
            size += len(chunk)
            rules.check_size("body", size)
        return store.add_file(name, size, tags, channel, ttl)

    @router.put("/bundles/{name}", status_code=201)
    def bundle(name: str, body: Bundle) -> Artifact:
        return store.add_bundle(name, body.members, body.tags)

    api = FastAPI(title="Artifacts")
    api.include_router(router)
    return api
