"""The artifact service, end to end on loopback."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from mcp import Client

EXAMPLE = Path(__file__).parents[2] / "examples" / "artifacts"
TYPESCRIPT = Path(__file__).parent / "typescript"
COMMAND = [sys.executable, "-m", "artifacts"]
WRITER = {"Authorization": "Bearer demo-writer"}
BAD_TAGS = {"members": [], "tags": ["ok", "size:M", "no spaces"]}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="module")
def url(log):
    command = [*COMMAND, "serve", "--port", "0"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=EXAMPLE, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
    ):
        try:
            address = server.stdout.readline().strip()  # it is listening by the time it prints this
            assert address, log.read_text()
            yield address
        finally:
            server.kill()


@pytest.fixture
def rest(url):
    with httpx.Client(base_url=url, headers=WRITER, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def cli(url, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    env = os.environ | {"ARTIFACTS_URL": url, "PYTHONPATH": str(EXAMPLE)}
    return lambda *args: subprocess.run([*COMMAND, *args], cwd=tmp_path, env=env, capture_output=True, text=True)


def test_a_ttl_over_the_cap(rest, cli):
    response = rest.put("/artifacts/a", headers={"X-Ttl-Seconds": str(60 * 86400)})
    (found,) = response.json()["violations"]
    assert (response.status_code, found["reason"], found["limit"], found["unit"]) == (
        *(400, "exceeds_max", 2592000, "seconds"),
    )
    result = cli("upload", "notes.txt", "--ttl", "60d")
    assert (result.returncode, result.stderr) == (2, "artifacts: --ttl 60d exceeds the server's maximum of 30d\n")


def test_two_bad_tags_are_the_same_over_rest_and_mcp(rest, url, brief):
    async def call():
        async with Client(f"{url}/mcp") as client:
            return await client.call_tool("create_bundle", {"name": "b"} | BAD_TAGS)

    body, result = rest.put("/bundles/b", json=BAD_TAGS).json(), asyncio.run(call())
    assert brief(body) == [("tags[1]", "uppercase"), ("tags[2]", "invalid_charset")]
    assert (result.is_error, result.content[0].text) == (True, body.pop("message"))
    assert result.structured_content == body


@pytest.mark.parametrize("package", ["sdk", "client"], ids=["version 1", "version 2"])
def test_the_typescript_client_gets_them_too(rest, url, package):
    if not (shutil.which("node") and (TYPESCRIPT / "node_modules" / "@modelcontextprotocol" / package).is_dir()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Node, and `npm install` in {TYPESCRIPT}")

    def call(arguments):
        command = ["node", TYPESCRIPT / "call.js", package, f"{url}/mcp", "create_bundle", json.dumps(arguments)]
        return json.loads(subprocess.check_output(command, timeout=60))

    result = call({"name": "b"} | BAD_TAGS)
    assert result["isError"]
    assert result["structuredContent"]["violations"] == rest.put("/bundles/b", json=BAD_TAGS).json()["violations"]
    assert call({"name": package, "members": []})["structuredContent"]["name"] == package


def test_the_cli_folds_case_and_the_server_stays_strict(rest, cli, brief):
    result = cli("upload", "notes.txt", "--tag", "size:M", "--json")
    assert (result.returncode, result.stderr) == (0, 'artifacts: warning: tag "size:M" sent as "size:m"\n')
    assert json.loads(result.stdout)["tags"] == ["size:m"]
    assert brief(rest.put("/artifacts/c", params={"tags": "size:M"}).json()) == [("tags[0]", "uppercase")]


def test_an_oversize_body(rest, brief):
    response = rest.put("/artifacts/d", content=b"hunter2 " * 140_000)
    assert (response.status_code, brief(response.json())) == (413, [("body", "too_large", 1048576)])
    assert "hunter2" not in response.text


def test_a_bad_member_is_reported_under_its_files_name(cli, tmp_path):
    (tmp_path / "deploy.pem").write_text("the end of a PRIVATE KEY-----")
    result = cli("bundle", "e", "notes.txt", "deploy.pem")
    assert (result.returncode, result.stderr) == (2, "artifacts: deploy.pem appears to contain a secret\n")


def test_an_unmigrated_validator_still_renders(rest, log, brief):
    response = rest.put("/artifacts/f", params={"channel": "canary"})
    assert (response.status_code, brief(response.json())) == (400, [("request", "invalid")])
    assert "bucket" not in response.text
    assert "channel 'canary' has no bucket" in log.read_text()


def test_a_guided_error_reaches_the_cli(cli):
    assert cli("bundle", "twice", "notes.txt").returncode == 0
    result = cli("bundle", "twice", "notes.txt")
    assert (result.returncode, result.stderr.split(": ")[1]) == (1, "name_taken")


@pytest.fixture
def without_adapter(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    from artifacts.rest import create_api
    from artifacts.store import Store

    return TestClient(create_api(Store()), headers=WRITER)


@pytest.mark.parametrize(
    ("status", "method", "path", "token"),
    [
        (401, "GET", "/artifacts", "unknown"),
        (403, "PUT", "/artifacts/g", "demo-reader"),
        (404, "GET", "/artifacts/absent", "demo-reader"),
        (404, "GET", "/absent", "demo-reader"),
    ],
)
def test_other_errors_are_byte_identical(rest, without_adapter, status, method, path, token):
    before, after = (
        client.request(method, path, headers={"Authorization": f"Bearer {token}"}) for client in (without_adapter, rest)
    )
    assert (before.status_code, after.status_code, after.content) == (status, status, before.content)
    assert {key: text for key, text in after.headers.items() if key not in ("date", "server")} == dict(before.headers)


def test_a_client_from_before_the_change_still_decodes(rest, without_adapter):
    def old_client(client):
        response = client.put("/bundles/h", json={"members": [{"name": 1}]})
        return response.status_code, [(item["loc"], item["type"], item["msg"]) for item in response.json()["detail"]]

    assert old_client(rest) == old_client(without_adapter)


def test_the_readme_session(cli, tmp_path):
    shutil.copy(EXAMPLE / "README.md", tmp_path)
    session = re.search(r"```console\n(.*?)```", (tmp_path / "README.md").read_text(), re.DOTALL)[1]
    steps = [step.split("\n", 1) for step in session.split("$ python -m artifacts ")[1:]]
    results = [cli(*shlex.split(command)) for command, _ in steps]
    assert [result.stderr + result.stdout for result in results] == [shown for _, shown in steps] != []
