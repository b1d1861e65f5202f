"""Use the order service in every kind of call: `python client.py HOST:PORT`."""

import queue
import random
import sys

import grpc

types, services = grpc.protos_and_services("orders.proto")
stub = services.OrdersStub(grpc.insecure_channel(sys.argv[1], compression=grpc.Compression.Gzip))
stub.Reset(types.Nothing())
session = stub.Login(types.Credentials(name="ann", password="dummy-Pass-4471"))
for number, item in enumerate(("figs", "plums", "pears"), 1):
    order = types.Order(item=item, quantity=number, extras={"box": 2}, sizes=[-1, 3], price=1.5)
    made = stub.CreateOrder(order, metadata=[("token", session.token)])
    assert stub.GetOrder(types.Order(id=made.id)).item == item
assert stub.GetOrder.future(types.Order(id="none")).code() == grpc.StatusCode.NOT_FOUND
assert len(list(stub.ListOrders(types.Nothing()))) == 3
assert stub.Total(types.Order(quantity=n) for n in (1, 2)).quantity == 3
asked = queue.Queue()
answers = stub.Double(iter(asked.get, None))
for photo in (b"", random.Random(1).randbytes(int(sys.argv[2]))):
    asked.put(types.Order(quantity=4, photo=photo))
    assert next(answers).photo == photo
asked.put(None)
assert list(answers) == []
