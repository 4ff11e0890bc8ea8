from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf import any_pb2
from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc_status import rpc_status

from tests.frameworks.client import Reply


def refuses_by_aborting(request, context):
    context.abort(grpc.StatusCode.INVALID_ARGUMENT, "It is too long.")


def refuses_by_setting_the_code(request, context):
    context.set_code(grpc.StatusCode.OUT_OF_RANGE)
    context.set_details("It is too long.")
    return b""


def refuses_with_a_status(request, context):
    status = status_pb2.Status(code=code_pb2.INVALID_ARGUMENT, message="It is too long.")
    context.abort_with_status(rpc_status.to_status(status))


def hides_its_code_in_packed_details(request, context):
    detail = any_pb2.Any()
    detail.Pack(error_details_pb2.ErrorInfo(reason="TOO_LONG"))
    status = status_pb2.Status(code=code_pb2.INVALID_ARGUMENT, message="It is too long.", details=[detail])
    context.abort_with_status(rpc_status.to_status(status))


def lookalike_not_found(request, context):
    context.abort(grpc.StatusCode.NOT_FOUND, "No such note.")


def lookalike_unavailable(request, context):
    context.set_code(grpc.StatusCode.UNAVAILABLE)
    context.set_details("The disk is full.")
    return b""


def send(case):
    methods = {"Add": grpc.unary_unary_rpc_method_handler(case)}
    server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("Notes", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        failure = channel.unary_unary("/Notes/Add").future(b"").exception()
    server.stop(None)
    body = [failure.details()]
    if status := rpc_status.from_call(failure):
        body += [error_details_pb2.ErrorInfo.FromString(detail.value).reason for detail in status.details]
    return Reply(failure.code().name, body)
