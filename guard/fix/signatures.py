"""Where a project's own class or function takes its Reason, by its real signature."""

from __future__ import annotations

from dataclasses import replace

from guard.conventions import Slot
from guard.fix.model import Unfixable
from guard.scan.face import Call, Parameter, Signature, Symbol

_USUAL_NAMES = ("code", "error_code", "errcode", "reason", "translation_key", "error_type")


def signatures_of(call: Call) -> list[Signature]:
    """The signature that is called, and those of the base classes that it may hand `**kwargs` on to."""
    found = []
    for symbol in call.callee.lineage() if call.callee else []:
        if signature := symbol.signature():
            if _passes_a_reason_itself(call, symbol, signature):
                signature = replace(signature, takes_any_keyword=False)
            found.append(signature)
            if not signature.takes_any_keyword:
                break
    return found


def _passes_a_reason_itself(call: Call, symbol: Symbol, signature: Signature) -> bool:
    """`super().__init__(code="invalid", **kwargs)` would fail on a second `code`."""
    keywords = (call.convention.reason or Slot()).keywords
    is_fixed = call.site.verdict == "generic" and not symbol.is_class
    return signature.takes_any_keyword and (is_fixed or any(map(symbol.mentions, keywords)))


def reason_parameter(call: Call) -> Parameter | None:
    slot = call.convention.reason or Slot()
    status = call.convention.status or Slot()
    names = list(slot.keywords)
    if call.site.indirect:
        names += [name for name in _USUAL_NAMES if name not in status.keywords]
    for depth, signature in enumerate(signatures_of(call)):
        for name in names:
            if parameter := signature.parameters.get(name):
                return parameter.by_keyword_only() if depth else parameter
        for parameter in signature.parameters.values():
            if not call.site.indirect and not slot.keywords and parameter.position == slot.position is not None:
                return parameter
    return None


def reason_slot(call: Call) -> Slot:
    """Where this call can take a Reason without a `TypeError`. Raises `Unfixable`, saying what to add."""
    slot = call.convention.reason or Slot()
    if parameter := reason_parameter(call):
        return Slot((parameter.name,) if parameter.takes_keyword else (), parameter.position)
    if slot.is_argument and _reaches_a_library(call):
        return Slot(slot.keywords) if call.site.indirect else slot
    raise Unfixable(what_to_add(call))


def _reaches_a_library(call: Call) -> bool:
    """Whether keywords get through to code that is out of sight, and that the convention describes."""
    if call.callee is None or call.callee.path is None:
        return True
    signatures = signatures_of(call)
    if signatures and not signatures[-1].takes_any_keyword:
        return False
    if not call.callee.is_class:
        return True
    return any(base.path is None and not base.is_builtin for base in call.callee.lineage())


def what_to_add(call: Call) -> str:
    """The change that gives a project's class or function a place for a Reason."""
    convention = call.convention
    slot = convention.reason or Slot()
    if slot.class_name:
        return f"clients get the name of its class; raise a subclass of {call.site.error} that is named for the Reason"
    if slot.attributes and not slot.is_argument:
        return (
            f"its Reason belongs to its class; raise a subclass of {call.site.error} that sets `{slot.attributes[0]}`"
        )
    signatures = signatures_of(call)
    taken = {name for signature in signatures for name in signature.parameters}
    taken.update((convention.status or Slot()).keywords, (convention.status or Slot()).attributes)
    name = next((name for name in (*slot.keywords, "code", "reason") if name not in taken), "reason_code")
    function = signatures[0].function if signatures else f"{call.site.error}.__init__"
    if call.callee and not call.callee.is_class:
        use = 'put it in the body under "code"' if convention.reason_in_body else "pass it on to the error"
    elif convention.framework or (call.site.indirect and convention.can_carry):
        use = "pass it on to `super().__init__`"
    else:
        use = f"keep it with `self.{name} = {name}`"
    steps = f"{function} takes no Reason; add a parameter `{name}=None` and {use}"
    if convention.can_carry:
        return steps
    return (
        f'{steps}, have the error handler send it under "{name}", '
        f'and run `guard update`, or else put `keyword = "{name}"` under [errors."{convention.name}"] in sites.toml'
    )
