"""Random projects that mix sites with all that could mislead a scanner that does not parse whole files."""

IMPORTS = [
    "from django.core.exceptions import ValidationError",
    "from rest_framework.exceptions import (\n  ParseError,  # a ) b\n  ValidationError\n)",
    "from django.forms import ValidationError as Refused",
    "from django import forms",
    "import flask; from fastapi import HTTPException",
    "from flask import abort, jsonify",
    "from django.http import JsonResponse",
    "from pydantic import field_validator",
    "from other import *",
    "from other import Sub, make, reply, BAD",
    "import other",
]
CALLEES = [
    *["ValidationError"] * 3, "Refused", "forms.ValidationError", "forms . ValidationError", "(ValidationError)",
    "ValueError", "Sub", "other.Sub", "make", "other.make", "Alias", "self.refusal", "form.add_error", "abort",
    "HTTPException", "JsonResponse", "print", "cls", "super().make", "super().__init__",
    "reply", "reply", "other.reply", "api.abort", "jsonify",
]  # fmt: skip
ATOMS = [
    "x", "text", "errors", "e", "code", "None", "400", "404", "BAD", "status", "form.errors", "e.message", "self.code", "self.errors", '"late"',
    "'a # b'", '"it\'s ("', '"""two\n  raise ValidationError("lines")\n"""', "r'\\'['", 'f"{x} }} {{"', "b'\\\\'",
    'f"{x["a"]!r:>{x}} )"', "f'{\n  x  # it's\n}'", "f\"{f'{f\"{x}\"}'}\"", "rf'\\{x}'", '"é\u2028"', "1.e5", "...",
    '"a\\\n b"', "f'{x:#x}{x!=1}'",
]  # fmt: skip
HEADERS = [
    "if x", "if (y := {})", "while x[1:2]", "for text in {}", "with x as e", "if lambda: {}", "def make(text, code=None)",
    "def f(self, form, x: int = 1, status=400, **options) -> ValidationError", "async def g[T](errors)",
    "def __init__(self, code=None)", "class Sub(ValidationError)", "class Odd(ValueError)", "class Signup(forms.Form)",
    "def reply(text, status=200)", "def reply(status)",
    "@field_validator('a')\n\0def check(cls, x)",
]  # fmt: skip
SIMPLE = [
    "raise {}", "raise {} from e", "return {}", "return {}, {}", "{}", "text = {}", "code: str = {}", "errors = []",
    "errors = {{}}", "errors.append({})", "errors [x] = {}", "errors += [{}]", "status = {}", "BAD = 400", "e.code = {}",
    "Alias = ValidationError", "Alias, x = Sub, 1", "return ({}, 400) if x else 1", "self.errors.append({})", "refusal = Alias", "self.refusal = Sub", "x, text = {}, {}", "ValidationError = {}",
    "raise ValidationError", "raise Sub", "pass", "global code", "match = {}", "type X = int", "assert {}, {}",
    "return JsonResponse({}, status=status)", "x = jsonify({})", "x.status_code = {}", "x.status_code = BAD",
]  # fmt: skip


GAPS = [" ", "", "", "\n", "  # a ' (\n      ", " \\\n"]
MARKS = ["", "", "", "code=", "status=", "**"]
FORMS = [
    '{{"error": {}, x: {}}}',
    "[{}, {}]",
    "({} if x else {})",
    "[{} for text in ({})]",
    "({} or {})",
    "{{'a': {}}}",
]
DAMAGE = ["", "\n", " ", "\f", "\r", "\\\n", "\\", *"\"'#(){}[]:;=,.@f\0é$"]


def expression(random, depth=0):
    roll = random.random()
    if depth == 3 or roll < 0.25 * (depth + 1):
        return random.choice(ATOMS)
    if roll > 0.85:
        return random.choice(FORMS).format(expression(random, depth + 1), expression(random, depth + 1))
    marks = sorted(random.sample(range(len(MARKS)), random.randint(0, 3)))
    arguments = (random.choice(GAPS) + MARKS[n] + expression(random, depth + 1) for n in marks)
    return f"{random.choice(CALLEES)}({','.join(arguments)})"


def filled(random, templates):
    return random.choice(templates).format(expression(random), expression(random, 2))


def line(random):
    count = random.choice([1, 1, 1, 2])
    return "; ".join(filled(random, SIMPLE if random.random() < 0.9 else IMPORTS[:8]) for _ in range(count))


def block(random, indent="", depth=0):
    text = ""
    for _ in range(random.randint(1, 4)):
        text += random.choice(["", "", "", "\n", '# """\n', "\t  # raise ValueError(\n"])
        if depth == 3 or random.random() < 0.3 + 0.2 * depth:
            text += f"{indent}{line(random)}\n"
            continue
        inner = indent + random.choice(["    ", " ", "\t"])
        handler = random.choice(["except ValidationError as e", "except ValueError, KeyError", "finally"])
        for header in random.choice(
            [["try", handler], ["if x", "elif {x: 1}", "else"], *[[filled(random, HEADERS)]] * 6]
        ):
            body = f" {line(random)}\n" if random.random() < 0.2 else "\n" + block(random, inner, depth + 1)
            text += f"{indent}{header}:{body}".replace("\0", indent)
    return text


def project(random):
    imports = {"app.py": IMPORTS, "other.py": IMPORTS[:8]}
    return {
        path: "\n".join([*random.sample(heads, random.randint(1, 6)), block(random)]) for path, heads in imports.items()
    }


def damaged(random):
    """A project with a few characters of one file cut, doubled or put in."""
    files = project(random)
    text = files["app.py"]
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text))
        text = text[:at] + random.choice([text[at : at + 8], *DAMAGE]) + text[at + random.randint(0, 4) :]
    return files | {"app.py": text}


def edited(random, files):
    """The same project with one top-level line or function put into one file."""
    path = random.choice(sorted(files))
    lines = files[path].split("\n")
    starts = [n for n, text in enumerate(lines) if text.startswith(("def ", "class ", "from ", "import "))]
    new = random.choice(
        [line(random), "def other(x):\n  return x", "x = 1", "# note", f"def make(text):\n  {line(random)}"]
    )
    lines.insert(random.choice([*starts, len(lines)]), new)
    return files | {path: "\n".join(lines)}
