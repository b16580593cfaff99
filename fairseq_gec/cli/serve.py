"""`fairseq-gec serve`."""

import argparse
import ipaddress
import os
import socket

from fairseq_gec.cli.documents import read_dictionaries
from fairseq_gec.correction.checking.checker import Checker
from fairseq_gec.correction.threads import tune_interpreter
from fairseq_gec.errors import InputError, require_extra
from fairseq_gec.text.progress import say

_KEY = "FAIRSEQ_GEC_KEY"  # not an option, which other users of the machine could read
_CONNECTIONS = 1000


def main(args: argparse.Namespace) -> None:
    require_extra("server", "`serve`")
    import uvicorn

    from fairseq_gec.server.app import create_app
    from fairseq_gec.server.gate import LOOPBACK_NAMES, Access

    key = os.environ.get(_KEY) or None
    try:
        family, *_, address = socket.getaddrinfo(args.host, args.port, type=socket.SOCK_STREAM)[0]
        is_local = ipaddress.ip_address(address[0]).is_loopback
        if not (is_local or key or args.public):
            raise InputError(f"Others can reach {args.host}: set {_KEY}, or give --public.")
        listener = socket.create_server((address[0], args.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {args.host}, port {args.port}: {error}.") from error
    # Small replies must not wait for an acknowledgement; connections inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    names = [name.lower() for name in (*LOOPBACK_NAMES, args.host, *args.allow_host)]
    access = Access(names if is_local or args.allow_host else None, args.allow_origin, key)
    checker = Checker.load(
        args.model, args.overrides, read_dictionaries(args.dictionary), args.ignore
    )
    app = create_app(checker, access)
    tune_interpreter()
    host = f"[{args.host}]" if ":" in args.host else args.host
    say(f"Serving on http://{host}:{listener.getsockname()[1]}/")
    # The log of requests is off, since a query may hold text.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="error",
        lifespan="off",
        ws="none",
        limit_concurrency=_CONNECTIONS,
        timeout_graceful_shutdown=5,
    )
    uvicorn.Server(config).run([listener])
