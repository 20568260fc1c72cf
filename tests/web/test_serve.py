import re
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

from craftwise.cli import serve as command
from craftwise.errors import Refused
from craftwise.web import network
from craftwise.web.network import table_addresses


@pytest.fixture
def serve():
    if sys.platform == "win32":
        pytest.skip("Ctrl-C is sent here as a POSIX signal")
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
    Path("notes.txt").write_text("not a campaign, though long enough to be taken for one", encoding="utf-8")
    assert craftwise("serve", "--campaign", "notes.txt").code == 2


def adapters(monkeypatch, addresses):
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.mark.parametrize("real", ["wlan0", "en0", "Intel(R) Wi-Fi 6 AX201 160MHz", "Realtek PCIe GbE"])
@pytest.mark.parametrize(
    "virtual",
    [
        *("WireGuard Tunnel", "TAP-Windows Adapter V9", "Microsoft Wi-Fi Direct Virtual Adapter #2"),
        *("Hyper-V Virtual Ethernet Adapter", "ZeroTier One", "bridge100", "utun3", "virbr0", "docker0"),
    ],
)
def test_a_real_adapter_goes_before_a_virtual_one(monkeypatch, real, virtual):
    adapters(
        monkeypatch, {"lo": "127.0.0.1", virtual: "192.168.0.2", "eth9": ("fe80::1", 0, 2), real: "10.0.0.7"}
    )
    assert list(table_addresses().items()) == [("10.0.0.7", real), ("192.168.0.2", virtual)]


def test_of_adapters_that_say_nothing_a_home_networks_goes_first(monkeypatch):
    adapters(monkeypatch, {"en5": "10.8.0.6", "en6": "192.168.56.1", "en0": "192.168.1.20"})
    assert next(iter(table_addresses())) == "192.168.1.20"


def test_a_public_address_is_never_picked(monkeypatch):
    adapters(monkeypatch, {"lo": "127.0.0.1", "eth0": "203.0.113.5"})
    with pytest.raises(Refused, match="no private network"):
        table_addresses()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
def test_the_other_networks_links_are_listed_and_work(craftwise, monkeypatch):
    monkeypatch.setattr(network, "table_addresses", lambda: {"127.0.0.1": "Wi-Fi", "127.0.0.2": "Tunnel"})
    printed, pages = [], []

    def visit_then_stop(_):
        pages.append(get(re.search(r"Tunnel: (\S+)", "\n".join(printed))[1])[1])
        raise KeyboardInterrupt

    monkeypatch.setattr(command, "write", printed.append)
    monkeypatch.setattr(command, "time", SimpleNamespace(sleep=visit_then_stop))
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    assert "at http://127.0.0.1:" in craftwise("serve", "--share", "--port", 0).out
    assert "What can we make?" in pages[0]
