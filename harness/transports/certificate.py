"""Keep a certificate for our own servers, and tell a service how to trust it.

The key of the authority that signed it is thrown away, so to trust it is to trust loopback alone.
"""

import contextlib
import hashlib
import os
import ssl
import tempfile
from functools import cache
from pathlib import Path

from harness.storage.files import state_folder, write_whole, writing

_SERVER, _AUTHORITY = "server.pem", "authority.pem"
_TRUSTING = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS")


def _folder() -> Path:
    folder = state_folder() / "smtp"
    if not folder.exists():
        import trustme

        authority = trustme.CA(organization_name="pytest-oracle")
        server = authority.issue_cert("localhost", "127.0.0.1")
        with writing(folder), tempfile.TemporaryDirectory(dir=folder.parent) as new:
            server.private_key_and_cert_chain_pem.write_to_path(Path(new, _SERVER))
            authority.cert_pem.write_to_path(Path(new, _AUTHORITY))
            with contextlib.suppress(OSError):  # another process was quicker
                os.rename(new, folder)
    return folder


def authority_file() -> Path:
    return _folder() / _AUTHORITY


@cache
def server_context(protocols: tuple[str, ...] = ()) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(_folder() / _SERVER)
    context.set_alpn_protocols(protocols)
    return context


def trusting_variables() -> dict[str, str]:
    """Return the variables that make a service trust it, beside all that it trusts already."""
    others = ssl.get_default_verify_paths().cafile, os.environ.get(_TRUSTING[1])
    files = [*(Path(x) for x in others if x and os.path.isfile(x)), authority_file()]
    content = b"\n".join(map(Path.read_bytes, files))
    bundle = _folder() / f"trusted-{hashlib.sha256(content).hexdigest()[:12]}.pem"
    if not bundle.exists():
        write_whole(bundle, content)
    return dict.fromkeys(_TRUSTING, str(bundle))
