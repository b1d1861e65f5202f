"""Turn protobuf messages into JSON and back, so that rules, secrets and people can read them."""

from harness.formats.json import Json


class Protobuf(Json):
    """Reads the messages of a gRPC call, as a cassette holds them."""

    name, media_types = "protobuf", ("application/grpc",)

    def claims(self, text: str, declared: object) -> float:
        return 0
