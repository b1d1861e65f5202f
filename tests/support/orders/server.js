// The rewrite of the order service: `node server.js PORT`. FAULT plants a mistake.
const crypto = require("crypto");
const grpc = require("@grpc/grpc-js");
const definition = require("@grpc/proto-loader").loadSync("orders.proto");
const fault = process.env.FAULT;
const orders = new Map();
const server = new grpc.Server();

server.addService(grpc.loadPackageDefinition(definition).shop.v1.Orders.service, {
  Reset: (call, done) => done(orders.clear(), {}),
  Login: (call, done) => done(null, { token: crypto.randomBytes(16).toString("hex") }),
  CreateOrder({ request }, done) {
    const now = Date.now() + (fault === "clock" ? 86400000 : 0);
    const created = { seconds: Math.floor(now / 1000), nanos: (now % 1000) * 1e6 + 1 };
    const order = { ...request, id: crypto.randomUUID(), created };
    orders.set(order.id, order);
    const trailers = new grpc.Metadata();
    trailers.set("cost", "1");
    done(null, order, trailers);
  },
  GetOrder({ request }, done) {
    const code = fault === "status" ? grpc.status.INVALID_ARGUMENT : grpc.status.NOT_FOUND;
    done(orders.has(request.id) ? null : { code, details: "no such order: é" }, orders.get(request.id));
  },
  ListOrders(call) {
    [...orders.values()].slice(0, fault === "short" ? 2 : 9).forEach((order) => call.write(order));
    call.end();
  },
  Total(call, done) {
    let quantity = fault === "value" ? 1 : 0;
    call.on("data", (order) => (quantity += order.quantity));
    call.on("end", () => done(null, { quantity }));
  },
  Double(call) {
    call.on("data", (order) => call.write({ ...order, quantity: 2 * order.quantity }));
    call.on("end", () => call.end());
  },
});
server.bindAsync(`127.0.0.1:${process.argv[2]}`, grpc.ServerCredentials.createInsecure(), () => {});
