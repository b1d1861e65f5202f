"""Record gRPC calls, and keep their schema beside the cassettes."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from harness.model.errors import HarnessError
from harness.model.http import Request
from harness.proxy.grpc_front import GrpcFront, is_reflection
from harness.proxy.record.recorder import Recorder
from harness.proxy.relay import Relay
from harness.storage.files import write_whole
from harness.storage.settings import FILE
from harness.storage.settings_writer import set_setting
from harness.transports.grpc import stand_in
from harness.transports.http2.server import Http2Client

_SCHEMA = "schema.protoset"


class GrpcRecording:
    def __init__(
        self,
        recorder: Recorder,
        relay: Relay,
        proto: tuple[str, ...],
        out: Path,
        warn: Callable[[str], object],
    ) -> None:
        self._recorder, self._proto, self._out, self._warn = recorder, proto, out, warn
        self._front = GrpcFront(relay, proto, self._keep_schema)

    def _keep_schema(self, schema: bytes) -> None:
        write_whole(self._out / _SCHEMA, schema)
        given = (os.path.relpath(path, self._out) for path in self._proto)
        set_setting(self._out / FILE, "proto", list(dict.fromkeys([_SCHEMA, *given])))

    def serve(self, head: Request, client: Http2Client) -> None:
        try:
            call = self._front.call(head, client)
        except HarnessError as error:
            stand_in.refuse(client, stand_in.UNAVAILABLE, f"pytest-oracle: {error}")
            return
        try:
            with contextlib.suppress(ConnectionAbortedError):  # the recording has ended
                (type(call).run if is_reflection(head) else self._recorder.relay)(call)
        except HarnessError as error:
            self._warn(f"Not recorded (gRPC): {error}")
            call.fail(str(error))
        else:
            call.finish()
            if call.error:
                self._recorder.end_at_hole(f"the oracle {call.error}", call.request)
