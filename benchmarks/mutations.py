"""Does the ratchet hold on released applications? Usage: python -m benchmarks.mutations [NAME==VERSION ...]

For each: write a ledger, strip the Reason from one reasoned site at a time and expect `check` to fail, then reformat
the whole tree with ruff and expect `check --locked` to pass.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import libcst as cst

import guard
from benchmarks import wheels
from guard.scan.syntax.nodes import name_of

APPLICATIONS = (
    "pretix==2026.10.1", "weblate==2026.10.1", "django-oscar==4.2.1", "kiwitcms==12.4", "mlflow==3.19.0",
    "prefect==3.10.0", "litellm==1.115.1", "apache-superset==6.1.0", "ckan==2.12.0",
    "nautobot==3.3.0", "pulpcore==3.123.1", "wagtail==8.1.1", "apache-airflow-core==3.4.1", "langflow-base==1.13.0",
    "invenio-rdm-records==36.0.0", "flask-security==5.9.2", "celery==5.7.0",
    "pretalx==2026.2.1", "label-studio==1.23.2", "django-allauth==65.24.0", "openwisp-controller==1.3.2",
    "open-webui==0.12.4", "zenml==0.98.0", "indico==3.3.14", "octoprint==1.11.8", "udata==17.18.0",
    "aws-sam-cli==1.170.0", "galaxy-ng==4.9.2", "django-cms==5.1.3", "mayan-edms==4.12.2", "tiled==0.2.23",
    "argilla-server==2.8.0", "alerta-server==9.1.0", "flask-appbuilder==5.3.1", "meltano==4.4.1",
    "snowflake-cli==3.31.0",
    wheels.DJANGO, wheels.DRF, wheels.HOME_ASSISTANT,
)  # fmt: skip
MOST = 200
KEYWORDS = {"code", "translation_key", "reason", "error", "type", "error_type", "message_code"}
HTTP = ("starlette", "response")
BODIES = {"detail", "content", "data"}
POSITIONS = {"django": 1, "drf": 1, "drf-fail": 0, "pydantic": 0}


class Stripper(cst.CSTTransformer):
    """Takes out every argument and dict key that could be a Reason, without asking the guard which is."""

    def leave_Arg(self, original: cst.Arg, updated: cst.Arg) -> cst.Arg | cst.RemovalSentinel:
        return cst.RemoveFromParent() if updated.keyword and updated.keyword.value in KEYWORDS else updated

    def leave_DictElement(self, original: cst.DictElement, updated: cst.DictElement) -> object:
        named = isinstance(updated.key, cst.SimpleString) and updated.key.raw_value in KEYWORDS
        return cst.RemoveFromParent() if named else updated


def stripped(code: str, site: guard.Site) -> str:
    if site.kind == "returned-tuple":
        return '{"message": "no"}, 400'
    if "(" not in code:  # `raise Subclass`, or the target of `error.code = ...`
        return "ValueError"
    call = cst.parse_expression(f"({code})")
    mutant = call.visit(Stripper())
    position = None if site.indirect else POSITIONS.get(site.kind)
    if position is not None and position < len(mutant.args) and not mutant.args[position].keyword:
        empty = mutant.args[position].with_changes(value=cst.SimpleString('""'))
        mutant = mutant.with_changes(args=[*mutant.args[:position], empty, *mutant.args[position + 1 :]])
    if mutant.deep_equals(call) and site.kind.endswith(HTTP) and not site.indirect:  # a variable holds the body
        bodies = [n for n, argument in enumerate(call.args) if name_of(argument.keyword) in BODIES]
        if bodies:
            text = call.args[bodies[0]].with_changes(value=cst.SimpleString('"no good"'))
            mutant = call.with_changes(args=[*call.args[: bodies[0]], text, *call.args[bodies[0] + 1 :]])
    if mutant.deep_equals(call):  # a subclass, a default or a variable gives it, so the whole error goes
        return 'ValueError("no")'
    return cst.Module([]).code_for_node(mutant)[1:-1]


def survives(folder: Path, site: guard.Site) -> bool:
    file = folder / site.path
    original = file.read_bytes()
    lines = original.decode().split("\n")
    start = len("\n".join([*lines[: site.line - 1], ""])) + site.column - 1
    end = len("\n".join([*lines[: site.end_line - 1], ""])) + site.end_column - 1
    text = "\n".join(lines)
    file.write_bytes((text[:start] + stripped(text[start:end], site) + text[end:]).encode())
    try:
        return guard.check(folder).exit_code != 1
    finally:
        file.write_bytes(original)


def measure(pin: str, work: Path) -> int:
    folder = shutil.copytree(wheels.unpacked(pin), work / "tree")
    subprocess.run(["guard", "init", "--root", folder], check=True, stdout=subprocess.DEVNULL)
    audit = guard.audit(folder)
    reasoned = [site for site in audit.sites if site.verdict == "reasoned"]
    sample = random.Random(1).sample(reasoned, min(len(reasoned), MOST))
    alarms = list(guard.check(folder, locked=True).errors)
    missed = [site for site in sample if survives(folder, site)]
    style = ["--line-length=60", "--target-version=py314", "--config=format.quote-style='single'"]
    subprocess.run(["ruff", "format", "--isolated", "--no-cache", "--quiet", *style, folder], check=False)
    after = guard.check(folder, locked=True)
    alarms += [*after.errors, *after.problems]
    unknown = sum(site.verdict == "unknown" for site in audit.sites)
    print(f"| {pin} | {len(audit.sites)} | {unknown} | {len(sample) - len(missed)} of {len(sample)} | {len(alarms)} |")
    for fault in (*missed, *alarms):
        print("   ", fault)
    return len(missed) + len(alarms)


if __name__ == "__main__":
    print("| Application | Sites | Unknown | Mutations caught | False alarms |\n|---|--:|--:|--:|--:|")
    faults = 0
    for pin in sys.argv[1:] or APPLICATIONS:
        with tempfile.TemporaryDirectory() as work:
            os.environ["GUARD_CACHE_DIR"] = f"{work}/cache"
            faults += measure(pin, Path(work))
    sys.exit(faults > 0)
