"""Serving the page with waitress."""

import errno
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server
from waitress.trigger import trigger

from craftwise.errors import Refused
from craftwise.web.guards import MAX_REQUEST_BYTES

THREADS = 24


def listen(port: int = 0, address: str = "127.0.0.1", *others: str) -> list[socket.socket]:
    """Port 0 picks a free one. Any of the `others` whose adapter turns out to be down is left out."""
    try:
        listeners = [socket.create_server((address, port))]
    except OSError as error:
        tip = "give another with --port" if error.errno == errno.EADDRINUSE else None
        raise Refused(
            f"cannot listen on {address}:{port} ({os.strerror(error.errno or 0)})", tip=tip
        ) from None
    for other in others:
        with suppress(OSError):
            listeners.append(socket.create_server((other, listeners[0].getsockname()[1])))
    return listeners


@contextmanager
def serving(app: Flask, listeners: list[socket.socket] | None = None) -> Iterator[int]:
    """Serve `app` from other threads until the block ends, which is given the port."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listeners = listeners or listen()
    channels: dict[int, Any] = {}
    server = create_server(
        app, channels, sockets=listeners, threads=THREADS, max_request_body_size=4 * MAX_REQUEST_BYTES
    )
    loop = Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield listeners[0].getsockname()[1]
    finally:
        # Requests end first, as one that is under way may yet leave a long solve behind.
        server.task_dispatcher.shutdown(timeout=2)
        app.extensions["jobs"].stop(2)
        waker: Any = next(each for each in channels.values() if isinstance(each, trigger))  # Mistyped stubs.
        waker.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join(2)
