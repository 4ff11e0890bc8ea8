"""A probe fires when its site runs, and the code does what it did."""

import ast

import pytest

from guard.scan.model import Site
from guard.wire import exchange, probes


def run(source, argument):
    """Call `f` with a probe on the text between « and ». Give its result, and what each hit raised."""
    before, _, rest = source.partition("«")
    inside, _, after = rest.partition("»")
    start, end = before.split("\n"), (before + inside).split("\n")
    site = Site("a.py", len(start), len(start[-1]) + 1, len(end), len(end[-1]) + 1, "f", "E", "reasoned", "kind")
    tree = ast.parse(before + inside + after)
    probes.add_probes(tree, (before + inside + after).encode(), {0: site})
    names = {probes.GLOBAL_NAME: probes}
    exec(compile(tree, "a.py", "exec"), names)
    with exchange.serving("GET /") as served:
        try:
            result = names["f"](argument)
        except Exception as error:
            result = repr(error)
    return result, [type(hit.raised).__name__ for hit in served.hits]


@pytest.mark.parametrize(
    ("body", "result", "raised"),
    [
        ("if x: raise «KeyError(1)»", "KeyError(1)", "KeyError"),
        ("if x: raise «KeyError»", "KeyError()", "KeyError"),
        ("«assert not x»", "AssertionError()", "AssertionError"),
        ("return «dict(é=1)» if x else None", {"é": 1}, "NoneType"),
        ("if x: é = 'é'; return «é, 400»", ("é", 400), "NoneType"),
        ("if x: «f.status = 400»", None, "NoneType"),
        ("return x and (lambda: «[]»)() or None", None, "NoneType"),
        ("return [«{}» for _ in range(x)] or None", [{}], "NoneType"),
        ("match x:\n        case 1: raise «KeyError(\n1)»", "KeyError(1)", "KeyError"),
        ("if x and «bool(x)»: return 1", 1, "NoneType"),
    ],
)
def test_a_probe_fires_only_when_its_site_runs(body, result, raised):
    source = f"def f(x):\n    {body}\n"
    assert run(source, 0) == (None, [])
    assert run(source, 1) == (result, [raised])


def test_an_annotation_keeps_its_text():
    source = "from __future__ import annotations\ndef f(x):\n    def g(y: «int(1)»): ...\n    return g.__annotations__"
    assert run(source, 0) == ({"y": "int(1)"}, [])
