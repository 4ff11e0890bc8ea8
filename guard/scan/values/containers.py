"""Lists, sets and dicts, as they are written out."""

import libcst as cst

from guard.scan.values import removals, strings
from guard.scan.values.model import Collection, Values, union
from guard.scan.values.project import Place


def sequence(place: Place, node: cst.List | cst.Tuple | cst.Set) -> Values:
    """`[first, *others]`"""
    items, spread = [], []
    for element in node.elements:
        if type(element) is cst.Element:
            items.append(place.value_of(element.value))
        else:
            spread.append(place.value_of(element.value))
    return (Collection(union(items), spread=union(spread)),)


def dictionary(place: Place, node: cst.Dict) -> Values:
    """`{"key": value, computed: value, **others}`"""
    items = []
    spread: Values = ()
    keyed: dict[str, Values] = {}
    for element in node.elements:
        if type(element) is cst.DictElement:
            one = entry(place, element.key, element.value)
            items.append(one.items)
            keyed |= one.keyed
            spread = removals.overridden(spread, one.keyed)
        else:
            spread = union([spread, place.value_of(element.value)])
    return (Collection(union(items), keyed, spread),)


def entry(place: Place, key: cst.BaseExpression | None, value: cst.BaseExpression) -> Collection:
    """A dict of one entry."""
    values = place.value_of(value)
    if type(key) is cst.SimpleString:
        return Collection(keyed={strings.text_of(key).value or "": values})
    return Collection(values)


def of_arguments(place: Place, call: cst.Call) -> Collection:
    """What `dict(...)` would make of a call's arguments."""
    keyed, spread = {}, []
    for argument in call.args:
        if argument.keyword:
            keyed[argument.keyword.value] = place.value_of(argument.value)
        else:
            spread.append(place.value_of(argument.value))
    return Collection(keyed=keyed, spread=removals.overridden(union(spread), keyed))
