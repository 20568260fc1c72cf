import signal
import socket
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import ifaddr
import pytest

from craftwise.errors import Refused
from craftwise.web.network import table_address


@pytest.fixture
def serve():
    started = []

    def start(*options):
        server = subprocess.Popen(
            [sys.executable, "-m", "craftwise", "serve", "--port", "0", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A test run in the background would hand down its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(server)
        return server, server.stdout.readline().split()[-1]

    yield start
    for server in started:
        with server:
            server.kill()


def get(address):
    with build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())).open(address) as reply:
        return reply.url, reply.read().decode()


def interrupt(server):
    server.send_signal(signal.SIGINT)
    out, err = server.stdout.read(), server.stderr.read()
    assert server.wait(30) == 0
    return out, err


def test_it_prints_its_address_and_stops_cleanly(serve):
    server, address = serve()
    assert address.startswith("http://127.0.0.1:")
    assert "Craftwise" in get(address + "bags")[1]
    assert "Traceback" not in interrupt(server)[1]
    assert not list(Path().iterdir())


def test_sharing_prints_a_link_and_a_qr_code_and_the_token_goes_no_further(serve):
    server, link = serve("--share", "--address", "127.0.0.1")
    address, token = link.split("join?token=")
    with pytest.raises(HTTPError, match="403"):
        get(address)
    landed, page = get(link)
    out, err = interrupt(server)
    assert "▀" in out
    assert token not in landed + page + out + err


def test_a_port_in_use_is_refused(craftwise):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = craftwise("serve", "--port", taken.getsockname()[1])
    assert ran.code == 1
    assert "--port" in ran.err


def test_a_file_that_is_no_campaign_is_refused_at_the_start(craftwise):
    Path("notes.txt").write_text("not a campaign, though long enough to be taken for one")
    assert craftwise("serve", "--campaign", "notes.txt").code == 2


def adapters(monkeypatch, **addresses):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


def test_the_tables_address_is_the_wifis(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", virbr0="192.168.122.1", eth0=("fe80::1", 0, 2), wlan0="10.0.0.7")
    assert table_address() == "10.0.0.7"


def test_a_public_address_is_never_picked(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", eth0="203.0.113.5")
    with pytest.raises(Refused, match="no private network"):
        table_address()
