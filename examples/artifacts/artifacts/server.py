"""REST and MCP over one store, on one port."""

import socket

import uvicorn
from fastapi import FastAPI
from mcp.server import MCPServer

import guard.errors.fastapi
import guard.errors.mcp

from .catalog import catalog
from .rest import create_api
from .rules import Member
from .store import Artifact, Store


def create_tools(store: Store) -> MCPServer:
    server = MCPServer("artifacts")
    guard.errors.mcp.install(server)

    @server.tool()
    def create_bundle(name: str, members: list[Member], tags: list[str] | None = None) -> Artifact:
        """Store several text files under one name."""
        return store.add_bundle(name, members, tags or [])

    return server


def create_app() -> FastAPI:
    store = Store()
    api = create_api(store)
    guard.errors.fastapi.install(api, catalog=catalog)
    tools = create_tools(store).streamable_http_app()
    api.router.routes += tools.routes
    api.router.lifespan_context = tools.router.lifespan_context
    return api


def serve(port: int) -> None:
    with socket.create_server(("127.0.0.1", port)) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(uvicorn.Config(create_app(), access_log=False)).run([listener])
