"""The command-line client. No command catches an error: the hook on the last line shows them all."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
import httpx

from guard.errors import ApiError, Location, Reason, cli, read_guarded, violate

TTL_HEADER = "X-Ttl-Seconds"
SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def lower_tags(_ctx: click.Context, _param: click.Parameter, tags: tuple[str, ...]) -> list[str]:
    return [cli.fold_case(tag, "tag") for tag in tags]


tag_option = click.option("--tag", "tags", multiple=True, callback=lower_tags)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def duration(text: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,12})([smhd]?)", text)):
        raise violate(TTL_HEADER, Location.HEADER, Reason.INVALID_FORMAT, expect="a duration such as 7d", value=text)
    return int(match[1]) * SECONDS[match[2]]


@click.group()
@click.option("--url", envvar="ARTIFACTS_URL", default="http://127.0.0.1:8000")
@click.option("--token", envvar="ARTIFACTS_TOKEN", default="demo-writer")
@click.pass_context
def app(ctx: click.Context, url: str, token: str) -> None:
    """Store artifacts."""
    client = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False)
    ctx.obj = ctx.with_resource(client)


@app.command()
@click.option("--port", default=8000, help="0 picks a free one.")
def serve(port: int) -> None:
    """Run the REST API, and the MCP server at /mcp."""
    from . import server

    server.serve(port)


@app.command()
@click.argument("file", type=Path)
@click.option("--ttl", type=duration, help="How long to keep it, such as 12h or 7d.")
@click.option("--channel", default="stable")
@tag_option
@json_option
def upload(file: Path, ttl: int | None, channel: str, tags: list[str], as_json: bool) -> None:
    """Store one file under its own name."""
    headers = {}
    if ttl is not None:
        headers[TTL_HEADER] = str(ttl)
    with cli.labels({"body": file.name}):
        put(
            f"/artifacts/{quote(file.name)}",
            as_json,
            content=read_guarded(file, bytes, mode="bytes"),
            params={"tags": tags, "channel": channel},
            headers=headers,
        )


@app.command()
@click.argument("name")
@click.argument("files", type=Path, nargs=-1, required=True)
@tag_option
@json_option
def bundle(name: str, files: tuple[Path, ...], tags: list[str], as_json: bool) -> None:
    """Store several text files under one name."""
    members = [{"name": file.name, "content": read_guarded(file, str)} for file in files]
    with cli.labels({"members[n].*": files}):
        put(f"/bundles/{quote(name, safe='')}", as_json, json={"members": members, "tags": tags})


def put(path: str, as_json: bool, **request: Any) -> None:
    client: httpx.Client = click.get_current_context().obj
    try:
        response = client.put(path, **request)
    except httpx.TransportError as exc:
        raise click.ClickException(f"cannot reach {client.base_url}: {exc}") from exc
    if response.is_error:
        raise ApiError.from_response(response.status_code, response.content)
    click.echo(response.text if as_json else f"stored {response.json()['name']}")


cli.install(app, fields={TTL_HEADER: "--ttl", "tags": "--tag", "tags[n]": "--tag"})
