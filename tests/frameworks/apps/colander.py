import colander

from tests.frameworks.client import Reply


def refuses_in_words(node, value):
    raise colander.Invalid(node, "It is too long.")


def refuses_through_the_node(node, value):
    node.raise_invalid("It is too long.")


def send(case):
    try:
        colander.SchemaNode(colander.String(), name="name", validator=case).deserialize("Ada")
    except colander.Invalid as error:
        return Reply(None, error.asdict())
    return Reply(None, None)
