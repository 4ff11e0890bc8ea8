import asyncio

from google.protobuf.empty_pb2 import Empty
from google.rpc.error_details_pb2 import ErrorInfo
from grpclib import GRPCError, Status, client, const, testing
from grpclib.encoding.proto import ProtoStatusDetailsCodec

from tests.frameworks.client import Reply


async def refuses_in_words(stream):
    raise GRPCError(Status.INVALID_ARGUMENT, "It is too long.")


async def refuses_with_error_info(stream):
    raise GRPCError(Status.INVALID_ARGUMENT, "It is too long.", [ErrorInfo(reason="TOO_LONG")])


async def lookalike_not_found(stream):
    raise GRPCError(Status.NOT_FOUND, "No such note.")


def send(case):
    class Notes:
        def __mapping__(self):
            return {"/Notes/Add": const.Handler(case, const.Cardinality.UNARY_UNARY, Empty, Empty)}

    async def ask():
        details = ProtoStatusDetailsCodec()
        async with testing.ChannelFor([Notes()], status_details_codec=details) as channel:
            try:
                await client.UnaryUnaryMethod(channel, "/Notes/Add", Empty, Empty)(Empty())
            except GRPCError as error:
                return Reply(error.status.name, [error.message, *(info.reason for info in error.details or ())])

    return asyncio.run(ask())
