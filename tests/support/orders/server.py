"""The old order service, on grpcio: `python server.py PORT`. With PRICES, it calls that one."""

import os
import secrets
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_reflection.v1alpha import reflection

types, services = grpc.protos_and_services("orders.proto")
orders, tokens = {}, set()


class Orders(services.OrdersServicer):
    def Reset(self, request, context):  # noqa: N802
        orders.clear()
        return request

    def Login(self, request, context):  # noqa: N802
        tokens.add(token := secrets.token_hex(16))
        return types.Session(token=token)

    def CreateOrder(self, order, context):  # noqa: N802
        if dict(context.invocation_metadata()).get("token") not in tokens:
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "log in")
        if prices := os.environ.get("PRICES"):
            with grpc.insecure_channel(prices.removeprefix("http://")) as channel:
                asked = types.Order(quantity=order.quantity + len(os.environ.get("FAULT", "")))
                order.price = services.OrdersStub(channel).Total(iter([asked])).quantity
        order.id = str(uuid.uuid4())
        order.created.GetCurrentTime()
        orders[order.id] = order
        context.set_trailing_metadata([("cost", "1")])
        return order

    def GetOrder(self, order, context):  # noqa: N802
        if order.id == "slow":
            time.sleep(0.5)
            return order
        return orders.get(order.id) or context.abort(grpc.StatusCode.NOT_FOUND, "no such order: é")

    def ListOrders(self, request, context):  # noqa: N802
        return iter(list(orders.values()))

    def Total(self, stream, context):  # noqa: N802
        return types.Order(quantity=sum(order.quantity for order in stream))

    def Double(self, stream, context):  # noqa: N802
        return (types.Order(quantity=2 * x.quantity, photo=x.photo) for x in stream)


if __name__ == "__main__":
    server = grpc.server(ThreadPoolExecutor(8), compression=grpc.Compression.Gzip)
    services.add_OrdersServicer_to_server(Orders(), server)
    if os.environ.get("REFLECTION"):
        reflection.enable_server_reflection(["shop.v1.Orders"], server)
    server.add_insecure_port(f"127.0.0.1:{sys.argv[1]}")
    server.start()
    server.wait_for_termination()
