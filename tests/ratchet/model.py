"""A project as a list of functions, which knows for certain what each edit to it means."""

from dataclasses import dataclass, field, replace

_CODES = ("required", "too_long", "mismatch", "duplicate")
GENERIC = "'invalid'"
_FILES = ("app/forms.py", "app/models.py", "app/api/forms.py")


@dataclass(frozen=True)
class Check:
    condition: str
    text: str
    """Empty where the source does not show the message."""
    error: str = "ValidationError"
    code: str = ""
    """The source of its Reason."""
    exempt: bool = False

    @property
    def is_debt(self):
        return self.code in ("", GENERIC)

    @property
    def has_literal_code(self):
        return self.code.startswith("'")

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
            body = [f"if value.{check.condition}: {check.source(style)}" for check in function.checks.values()]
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

    def other_code(self, code):
        return self.random.choice([other for other in map(repr, _CODES) if other != code])

    def sentence(self):
        return f"{self.word()} {self.word()} {self.word()}"

    def new_check(self, *, bare):
        """One in five has a message that the source does not show. Without a code, such a check is `unknown`."""
        text = self.sentence() if self.random.random() < 0.8 else ""
        if not bare:
            return Check(self.word(), text, code=self.new_code())
        error, code = self.random.choice([("ValidationError", ""), ("ValueError", ""), ("ValidationError", GENERIC)])
        return Check(self.word(), text, error, code)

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
        first = Check(model.word(), model.sentence(), code=random.choice(["", model.new_code()]))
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
    n, m = model.pick(lambda check: True)
    origin = model.functions[n]
    path = model.random.choice([origin.path, "app/helpers.py"])
    helper = model.place(model.number(), Function(path, "", model.word(), {m: origin.checks[m]}))
    model.put(n, m, None)
    model.change(n, calls=(*origin.calls, helper))


def mend_typo(model):
    n, m = model.pick(lambda check: check.text)
    text = model.functions[n].checks[m].text
    model.edit(n, m, text=text.rstrip("!") if text.endswith("!") else f"{text.capitalize()}!")


def reword(model):
    model.edit(*model.pick(lambda check: True), text=model.sentence())


def hide_message(model):
    model.edit(*model.pick(lambda check: check.text and not check.exempt), text="")


def change_condition(model):
    model.edit(*model.pick(lambda check: True), condition=model.word())


def change_class(model):
    n, m = model.pick(lambda check: not check.code)
    is_plain = model.functions[n].checks[m].error == "ValueError"
    model.edit(n, m, error="ValidationError" if is_plain else "ValueError")


def give_generic_code(model):
    model.edit(*model.pick(lambda check: not check.code), error="ValidationError", code=GENERIC)


# Progress and deletions


def migrate(model):
    model.edit(*model.pick(lambda check: check.is_debt), error="ValidationError", code=model.new_code(), exempt=False)


def add_reasoned(model):
    if model.random.random() < 0.5:
        model.new_function([model.new_check(bare=False)])
    else:
        model.put(model.pick_function(), model.number(), model.new_check(bare=False))


def delete_check(model):
    if len(model.checks()) > 2:
        model.put(*model.pick(lambda check: True), None)


def delete_function(model):
    if sum(bool(function.checks) for function in model.functions.values()) > 2:
        del model.functions[model.pick_function()]


# Regressions that lose a code. `--retire` lets the first two through.


def change_code(model):
    n, m = model.pick(lambda check: check.has_literal_code and not check.is_debt)
    model.edit(n, m, code=model.other_code(model.functions[n].checks[m].code))


def swap_codes(model):
    n, m = model.pick(lambda check: check.has_literal_code and not check.is_debt)
    mine = model.functions[n].checks[m].code
    other = model.pick(lambda check: check.has_literal_code and not check.is_debt and check.code != mine)
    model.edit(n, m, code=model.checks()[other].code)
    model.edit(*other, code=mine)


def to_runtime_error(model):
    model.edit(*model.pick(lambda check: check.code), error="RuntimeError", code="")


def to_reworded_runtime_error(model):
    model.edit(*model.pick(lambda check: check.code), error="RuntimeError", code="", text=model.sentence())


def to_value_error(model):
    model.edit(*model.pick(lambda check: check.code), error="ValueError", code="")


def strip_generic_code(model):
    model.edit(*model.pick(lambda check: check.code == GENERIC), code="")


# Regressions that add debt, which even a plain check sees


def strip(model):
    model.edit(*model.pick(lambda check: not check.is_debt), code="")


def make_generic(model):
    model.edit(*model.pick(lambda check: not check.is_debt), code=GENERIC)


def add_debt(model):
    check = replace(model.new_check(bare=True), error="ValidationError")
    model.put(model.pick_function(), model.number(), check)


def migrate_one_and_add_another(model):
    n, m = model.pick(lambda check: check.is_debt)
    model.edit(n, m, error="ValidationError", code=model.new_code())
    model.put(n, model.number(), Check(model.word(), model.sentence()))


def replace_debt(model):
    model.edit(
        *model.pick(lambda check: not check.code),
        error="ValidationError",
        condition=model.word(),
        text=model.sentence(),
    )


def copy_function(model):
    n, _ = model.pick(lambda check: check.is_debt and check.error == "ValidationError")
    model.place(model.number(), replace(model.functions[n], path=model.random.choice(_FILES)))


WHOLE = (rename_function, rename_class, rename_file, split_module, move_function, reformat)
SINGLE = (extract, mend_typo, reword, hide_message, change_condition, change_class, give_generic_code)
PROGRESS = (migrate, add_reasoned, delete_check, delete_function)
RECODINGS = (change_code, swap_codes)
LOSSES = (*RECODINGS, to_runtime_error, to_reworded_runtime_error, to_value_error, strip_generic_code)
NEW_DEBT = (strip, make_generic, add_debt, migrate_one_and_add_another, replace_debt, copy_function)


def crossed(base, ours, theirs):
    """Whether one side moved a function that the other changed, or deleted one."""
    if any(not base.functions.keys() <= side.functions.keys() for side in (ours, theirs)):
        return True
    kept = base.functions.keys() & ours.functions.keys() & theirs.functions.keys()
    versions = ((base.functions[n], ours.functions[n], theirs.functions[n]) for n in kept)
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
