import json

from twisted.internet.testing import StringTransport
from twisted.web import http, pages, resource, server

from tests.frameworks.client import Reply, parsed


def refuses_in_what_it_writes(request):
    request.setResponseCode(400)
    request.write(json.dumps({"code": "too_long"}).encode())
    return b""


def refuses_in_what_it_returns(request):
    request.setResponseCode(http.BAD_REQUEST)
    return json.dumps({"code": "too_long"}).encode()


def refuses_in_words(request):
    request.setResponseCode(400)
    return b"It is too long."


def refuses_with_a_page(request):
    return pages.errorPage(400, "Bad name", "It is too long.").render(request)


def lookalike_not_found(request):
    request.setResponseCode(404)
    return b"No such note."


def send(case):
    root = resource.Resource()
    root.isLeaf, root.render_GET = True, case
    connection = StringTransport()
    channel = server.Site(root).buildProtocol(None)
    channel.makeConnection(connection)
    channel.dataReceived(b"GET / HTTP/1.0\r\n\r\n")
    head, _, body = connection.value().decode().partition("\r\n\r\n")
    return Reply(int(head.split()[1]), parsed(body))
