"""Serving the page with waitress."""

import errno
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from craftwise.errors import Refused
from craftwise.web.guards import MAX_REQUEST_BYTES

THREADS = 16


@contextmanager
def serving(app: Flask, port: int = 0, address: str = "127.0.0.1") -> Iterator[int]:
    """Serve `app` from other threads until the block ends. It is given the port; 0 picks a free one."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        hint = "; give another with --port" * (error.errno == errno.EADDRINUSE)
        raise Refused(f"cannot listen on {address}:{port} ({os.strerror(error.errno or 0)}){hint}") from None
    channels: dict[int, Any] = {}
    server: Any = create_server(  # Its stubs mistype `trigger`.
        app, channels, sockets=[listener], threads=THREADS, max_request_body_size=4 * MAX_REQUEST_BYTES
    )
    loop = Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield listener.getsockname()[1]
    finally:
        # Requests end first, as one that is under way may yet leave a long solve behind.
        server.task_dispatcher.shutdown(timeout=2)
        app.extensions["jobs"].stop(2)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join(2)
