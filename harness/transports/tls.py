"""Wrap connections in TLS, and explain each way in which that fails."""

import socket
import ssl
import threading
from pathlib import Path

from harness.model.errors import InputError, ServiceError
from harness.model.settings import Tls
from harness.storage.files import display
from harness.transports.endpoint import ONLY_HTTP2

_NOT_TLS = "it does not speak TLS on that port. Try http://"
_WANTS_CERTIFICATE = "it asks for a client certificate. Set `client_cert` and `client_key`"
_REFUSES_CERTIFICATE = "it refuses our client certificate. Check `client_cert`"
_NO_COMMON_VERSION = "it offers no TLS version or cipher that this Python's OpenSSL accepts"
_OTHER_NAME = "its certificate is for another name. Use that name in the address"
_OUT_OF_DATE = "its certificate has expired or is not valid yet. Renew it, or check the clock"
_UNKNOWN_ISSUER = "its certificate's issuer is not trusted. Set `ca_file`, or SSL_CERT_FILE"
# By OpenSSL's numbers for why a certificate was refused, and by a word of its other reasons.
_BY_CODE = {9: _OUT_OF_DATE, 10: _OUT_OF_DATE, 62: _OTHER_NAME, 64: _OTHER_NAME}
_BY_REASON = {
    "WRONG_VERSION": _NOT_TLS,
    "RECORD_LAYER": _NOT_TLS,
    "CERTIFICATE_REQUIRED": _WANTS_CERTIFICATE,
    "UNKNOWN_CA": _REFUSES_CERTIFICATE,
    "_CERTIFICATE": _REFUSES_CERTIFICATE,
    "PROTOCOL": _NO_COMMON_VERSION,
    "HANDSHAKE_FAILURE": f"{_NO_COMMON_VERSION}, or {_WANTS_CERTIFICATE}",
}


def _no_password() -> str:
    raise InputError("`client_key` is encrypted. Give a key with no password.")


class TlsWrapper:
    NOT_YET = (ssl.SSLWantReadError, ssl.SSLWantWriteError)

    def __init__(self, tls: Tls, hostname: str, origin: str) -> None:
        self._hostname, self._origin = hostname, origin
        self._context, self._lock = ssl.create_default_context(), threading.Lock()
        setting, path = "ca_file", tls.ca_file
        try:
            if tls.ca_file:
                self._context.load_verify_locations(tls.ca_file)
            setting, path = "client_cert", tls.client_cert
            if tls.client_cert:
                self._context.load_cert_chain(path, tls.client_key or None, _no_password)
        except OSError as error:
            why = "not PEM, or its key does not fit" if isinstance(error, ssl.SSLError) else None
            raise InputError(
                f"{display(Path(path))}: {why or error.strerror}. Check `{setting}`"
                + " and `client_key`" * (setting == "client_cert")
                + "."
            ) from None

    def wrap(self, sock: socket.socket, *, http2: bool = False) -> socket.socket:
        try:
            with self._lock:
                self._context.set_alpn_protocols(["h2" if http2 else "http/1.1"])
                wrapped = self._context.wrap_socket(
                    sock, server_hostname=self._hostname, do_handshake_on_connect=False
                )
            wrapped.do_handshake()
            return wrapped
        except OSError as error:
            if "no application protocol" in str(error).lower().replace("_", " ") and not http2:
                raise ServiceError(ONLY_HTTP2, "speaks only HTTP/2") from None
            raise self.refusal(error) or ServiceError(
                "unreachable", f"broke off the TLS handshake at {self._origin} ({error})"
            ) from None

    def refusal(self, error: OSError) -> ServiceError | None:
        """Explain a refused client certificate, which TLS 1.3 reports in place of an answer."""
        reason = str(getattr(error, "reason", ""))
        why = next((text for word, text in _BY_REASON.items() if word in reason), None)
        if isinstance(error, ssl.SSLCertVerificationError):
            why = f"{_BY_CODE.get(error.verify_code, _UNKNOWN_ISSUER)} ({error.verify_message})"
        return ServiceError("untrusted", f"failed TLS at {self._origin}: {why}") if why else None
