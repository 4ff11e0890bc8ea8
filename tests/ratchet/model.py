"""A project as a list of functions, which knows for certain what each edit to it means."""

from dataclasses import dataclass, field, replace

_CODES = ("required", "too_long", "mismatch", "duplicate")
_FILES = ("app/forms.py", "app/models.py", "app/api/forms.py")


@dataclass(frozen=True)
class Check:
    text: str
    """Empty where the source does not show the message."""
    error: str = "ValidationError"
    code: str = ""
    """The source of its Reason."""
    exempt: bool = False

    @property
    def item(self):
        return f"{self.error}: {self.text}" if self.text else self.error

    def source(self, style):
        message = (repr(self.text) if style % 2 else f'"{self.text}"') if self.text else "value.payload"
        arguments = message + f", code={self.code}" * bool(self.code)
        return f"raise {self.error}({arguments})" if style < 2 else f"raise {self.error}(\n  {arguments},  # why\n)"


@dataclass(frozen=True)
class Function:
    path: str
    owner: str
    name: str
    checks: dict[int, Check]
    calls: tuple[int, ...] = ()

    @property
    def mark(self):
        return frozenset(check.code or check.item for check in self.checks.values()) - {"self.code"}

    @property
    def key(self):
        return f"{self.path}::{self.owner}{'.' * bool(self.owner)}{self.name}"


@dataclass
class Model:
    random: object
    functions: dict[int, Function] = field(default_factory=dict)
    styles: dict[str, int] = field(default_factory=dict)

    def copy(self):
        return Model(self.random, dict(self.functions), dict(self.styles))

    def files(self):
        files = {}
        owners = {}
        for function in sorted(self.functions.values(), key=lambda function: function.owner):
            style = self.styles.get(function.path, 0)
            lines = files.setdefault(function.path, [*[""] * style, "from django.forms import ValidationError"])
            if function.owner != owners.get(function.path, ""):
                owners[function.path] = function.owner
                lines.append(f"class {function.owner}:")
            body = [f"if value == {n}: {check.source(style)}" for n, check in enumerate(function.checks.values())]
            body += [
                f"{self.functions[n].key.partition('::')[2]}(value)" for n in function.calls if n in self.functions
            ]
            indent = "    " * bool(function.owner)
            lines += [f"{indent}def {function.name}(self, value):"]
            lines += [f"{indent}    {line}" for line in [*body, "return value"]]
        ends = {path: "\r\n" if self.styles.get(path) == 3 else "\n" for path in files}
        return {path: "\n".join([*lines, ""]).replace("\n", ends[path]) for path, lines in files.items()}

    def checks(self):
        return {(n, m): check for n, function in self.functions.items() for m, check in function.checks.items()}

    def word(self):
        return "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz", k=7))

    def number(self):
        return self.random.getrandbits(48)

    def pick(self, wanted):
        """The numbers of a function and of one of its checks. IndexError if none is as wanted."""
        return self.random.choice([place for place, check in self.checks().items() if wanted(check)])

    def pick_function(self):
        return self.pick(lambda check: True)[0]

    def change(self, n, **fields):
        self.functions[n] = replace(self.functions[n], **fields)

    def put(self, n, m, check):
        checks = self.functions[n].checks | {m: check}
        self.change(n, checks={m: check for m, check in checks.items() if check})

    def edit(self, n, m, **fields):
        self.put(n, m, replace(self.functions[n].checks[m], **fields))

    def new_code(self):
        return self.random.choice([*map(repr, _CODES), "self.code"])

    def new_check(self, *, bare):
        text = f"{self.word()} {self.word()} {self.word()}" if self.random.random() < 0.8 else ""
        if not bare:
            return Check(text, code=self.new_code())
        return Check(text, self.random.choice(["ValidationError", "ValueError"]) if text else "ValueError")

    def new_function(self, checks):
        path = self.random.choice(_FILES)
        owner = self.random.choice(["", "", "Form", "Policy"])
        name = self.random.choice(["clean", "parse", self.word()])
        function = Function(path, owner, name, {self.number(): check for check in checks})
        return self.place(self.number(), function)

    def place(self, n, function):
        taken = {other.key for m, other in self.functions.items() if m != n}
        self.functions[n] = replace(function, name=self.word()) if function.key in taken else function
        return n


def start(random):
    model = Model(random)
    for _ in range(random.randint(3, 5)):
        more = [model.new_check(bare=random.random() < 0.5) for _ in range(random.randint(0, 2))]
        first = Check(f"{model.word()} {model.word()} {model.word()}", code=random.choice(["", model.new_code()]))
        model.new_function([first, *more])
    return model


def _move_all(model, which, **fields):
    for n, function in model.functions.items():
        if which(function):
            model.change(n, **fields)


# Refactors that keep each function whole


def rename_function(model):
    model.change(model.pick_function(), name=model.word())


def rename_class(model):
    some = model.random.choice([function for function in model.functions.values() if function.owner])
    _move_all(model, lambda f: (f.path, f.owner) == (some.path, some.owner), owner=model.word().title())


def rename_file(model):
    path = model.functions[model.pick_function()].path
    _move_all(model, lambda function: function.path == path, path=f"app/{model.word()}.py")


def split_module(model):
    path = model.functions[model.pick_function()].path
    for n, function in model.functions.items():
        if function.path == path:
            model.change(n, path=f"{path.removesuffix('.py')}/{model.random.choice('ab')}.py")


def move_function(model):
    n = model.pick_function()
    model.change(n, path=f"app/{model.word()}.py")


def reformat(model):
    model.styles[model.functions[model.pick_function()].path] = model.random.randrange(4)


# Refactors of a single check


def extract(model):
    n, m = model.pick(lambda check: check.code or check.text)
    origin = model.functions[n]
    path = model.random.choice([origin.path, "app/helpers.py"])
    helper = model.place(model.number(), Function(path, "", model.word(), {m: origin.checks[m]}))
    model.put(n, m, None)
    model.change(n, calls=(*origin.calls, helper))


def reword(model):
    n, m = model.pick(lambda check: check.text)
    text = model.functions[n].checks[m].text
    model.edit(n, m, text=text.rstrip("!") if text.endswith("!") else f"{text.capitalize()}!")


# Progress, which `update` records


def migrate(model):
    model.edit(*model.pick(lambda check: not check.code), error="ValidationError", code=model.new_code(), exempt=False)


def delete_bare(model):
    model.put(*model.pick(lambda check: not check.code), None)


def add_reasoned(model):
    if model.random.random() < 0.5:
        model.new_function([model.new_check(bare=False)])
    else:
        model.put(model.pick_function(), model.number(), model.new_check(bare=False))


# Regressions. Each says whether it leaves a bare site that no scope has to be listed for.


def strip(model):
    n, m = model.pick(lambda check: check.code)
    model.edit(n, m, code="")
    return bool(model.functions[n].checks[m].text)


def to_value_error(model):
    model.edit(*model.pick(lambda check: check.code), error="ValueError", code="")


def to_runtime_error(model):
    model.edit(*model.pick(lambda check: check.code), error="RuntimeError", code="")


def add_bare(model):
    model.put(model.pick_function(), model.number(), Check(f"{model.word()} {model.word()}"))
    return True


def swap(model):
    n, m = model.pick(lambda check: not check.code)
    model.edit(n, m, error="ValidationError", code=model.new_code())
    model.put(n, model.number(), Check(f"{model.word()} {model.word()}"))
    return True


def copy_function(model):
    n, _ = model.pick(lambda check: not check.code and check.error == "ValidationError")
    model.place(model.number(), replace(model.functions[n], path=model.random.choice(_FILES)))
    return True


WHOLE = (rename_function, rename_class, rename_file, split_module, move_function, reformat)
SINGLE = (extract, reword)
PROGRESS = (migrate, delete_bare, add_reasoned)
REGRESSIONS = (strip, to_value_error, to_runtime_error, add_bare, swap, copy_function)


def crossed(base, ours, theirs):
    """Whether one side moved a function that the other changed."""
    versions = ((was, ours.functions[n], theirs.functions[n]) for n, was in base.functions.items())
    return any(was not in both and {function.key for function in both} != {was.key} for was, *both in versions)


def merged(base, ours, theirs):
    """The three-way merge of two models, or None where both changed one thing and a person would have to choose."""
    clashes = []

    def merge(was, mine, other):
        if was in (mine, other) or mine == other:
            return other if mine == was else mine
        if isinstance(mine, dict):
            both = {key: merge(was.get(key), mine.get(key), other.get(key)) for key in mine | other}
            return {key: value for key, value in both.items() if value is not None}
        if isinstance(was, Function) and mine and other:
            fields = merge(vars(was), vars(mine), vars(other))
            return None if clashes else Function(**fields)
        return clashes.append(was)

    model = Model(base.random, merge(base.functions, ours.functions, theirs.functions), ours.styles)
    if clashes:
        return None
    places = [m for _, m in model.checks()]
    keys = {function.key for function in model.functions.values()}
    return model if len(places) == len(set(places)) and len(keys) == len(model.functions) else None
