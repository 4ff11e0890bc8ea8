"""Does the ratchet hold on released applications? Usage: python -m benchmarks.mutations [NAME==VERSION ...]

For each application it writes a ledger, makes one mutation at a time, and expects the guard to fail:

- A reasoned site loses its Reason, or has its code replaced by `invalid`. A plain `check` must see it.
- Two sites of one file swap their codes. `check --base HEAD` must see it, even after `guard update`.

Then it reformats the whole tree with ruff, and expects `check --locked --base HEAD` to pass.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import libcst as cst

import guard
from benchmarks import history, wheels
from guard.commands import updating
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
MOST = 20
"""Mutations of each kind in one application."""
KEYWORDS = {"code", "translation_key", "reason", "error", "type", "error_type", "message_code"}
HTTP = ("starlette", "response")
BODIES = {"detail", "content", "data"}
POSITIONS = {"django": 1, "drf": 1, "drf-fail": 0, "pydantic": 0}


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutation:
    site: guard.Site
    edits: tuple[Edit, ...]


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


def source_of(folder: Path, site: guard.Site) -> tuple[str, int, int]:
    """The text of a site's file, and the offsets at which the site starts and ends."""
    text = (folder / site.path).read_bytes().decode()
    lines = text.split("\n")
    start = len("\n".join([*lines[: site.line - 1], ""])) + site.column - 1
    end = len("\n".join([*lines[: site.end_line - 1], ""])) + site.end_column - 1
    return text, start, end


def without_reason(folder: Path, site: guard.Site) -> Edit:
    text, start, end = source_of(folder, site)
    return Edit(start, end, stripped(text[start:end], site))


def with_code(folder: Path, site: guard.Site, code: str) -> Edit | None:
    """None unless the site spells out its one code, and does so once."""
    if site.reason is None:
        return None
    text, start, end = source_of(folder, site)
    found = list(re.compile(rf"(?<=['\"]){re.escape(site.reason)}(?=['\"])").finditer(text, start, end))
    return Edit(*found[0].span(), code) if len(found) == 1 else None


def mutations(folder: Path, reasoned: list[guard.Site]) -> dict[str, list[Mutation]]:
    found: dict[str, list[Mutation]] = {"stripped": [], "generic": [], "swapped": []}
    for site in reasoned:
        found["stripped"].append(Mutation(site, (without_reason(folder, site),)))
        if edit := with_code(folder, site, "invalid"):
            found["generic"].append(Mutation(site, (edit,)))
    for one, other in pairwise(reasoned):
        if one.path == other.path and one.reason and other.reason and one.reason != other.reason:
            first, second = with_code(folder, one, other.reason), with_code(folder, other, one.reason)
            if first and second:
                found["swapped"].append(Mutation(one, (first, second)))
    return {kind: random.Random(1).sample(each, min(len(each), MOST)) for kind, each in found.items()}


def is_caught(folder: Path, mutation: Mutation, *, needs_base: bool) -> bool:
    file, ledger = folder / mutation.site.path, folder / "sites.toml"
    originals = {path: path.read_bytes() for path in (file, ledger)}
    text = originals[file].decode()
    for edit in sorted(mutation.edits, key=lambda edit: edit.start, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    file.write_bytes(text.encode())
    try:
        if not needs_base:
            return guard.check(folder).exit_code == 1
        updating.update(folder)
        return guard.check(folder, base="HEAD").exit_code == 1
    finally:
        for path, data in originals.items():
            path.write_bytes(data)


def measure(pin: str, work: Path) -> Counter[str]:
    folder = shutil.copytree(wheels.unpacked(pin), work / "tree")
    history.git(folder, "init", "--quiet")
    history.guard(folder, "init").check_returncode()
    history.commit(folder)
    sites = guard.audit(folder).sites
    totals = Counter(sites=len(sites), unknown=sum(site.verdict == "unknown" for site in sites))
    faults: list[object] = []
    for kind, sample in mutations(folder, [site for site in sites if site.verdict == "reasoned"]).items():
        missed = [each for each in sample if not is_caught(folder, each, needs_base=kind == "swapped")]
        totals.update({kind: len(sample), f"{kind} caught": len(sample) - len(missed)})
        faults += missed

    alarms: list[object] = list(guard.check(folder, locked=True).errors)
    style = ["--line-length=60", "--target-version=py314", "--config=format.quote-style='single'"]
    subprocess.run(["ruff", "format", "--isolated", "--no-cache", "--quiet", *style, folder], check=False)
    after = guard.check(folder, locked=True, base="HEAD")
    alarms += [*after.errors, *after.problems]
    totals.update(alarms=len(alarms), faults=len(faults) + len(alarms))
    print(row(pin, totals), *faults, *alarms, sep="\n    ", flush=True)
    return totals


def row(name: str, totals: Counter[str]) -> str:
    caught = [f"{totals[f'{kind} caught']} of {totals[kind]}" for kind in ("stripped", "generic", "swapped")]
    return f"| {name} | {totals['sites']} | {totals['unknown']} | {' | '.join(caught)} | {totals['alarms']} |"


if __name__ == "__main__":
    print("| Application | Sites | Unknown | Stripped | Made generic | Swapped | False alarms |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    overall: Counter[str] = Counter()
    for pin in sys.argv[1:] or APPLICATIONS:
        with tempfile.TemporaryDirectory() as work:
            os.environ["GUARD_CACHE_DIR"] = f"{work}/cache"
            overall += measure(pin, Path(work))
    print(row("All", overall))
    sys.exit(overall["faults"] > 0)
