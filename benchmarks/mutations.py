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

APPLICATIONS = (
    "pretix==2026.10.1", "weblate==2026.10.1", "django-oscar==4.2.1", "kiwitcms==12.4", "mlflow==3.19.0",
    "prefect==3.10.0", "litellm==1.115.1", "apache-superset==6.1.0", "ckan==2.12.0",
    "nautobot==3.3.0", "pulpcore==3.123.1", "wagtail==8.1.1", "apache-airflow-core==3.4.1", "langflow-base==1.13.0",
    "invenio-rdm-records==36.0.0", "flask-security==5.9.2", "celery==5.7.0",
    wheels.DJANGO, wheels.DRF, wheels.HOME_ASSISTANT,
)  # fmt: skip
MOST = 200
KEYWORDS = {"code", "translation_key", "reason", "error", "type", "error_type"}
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
