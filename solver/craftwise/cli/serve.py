"""`craftwise serve`: the page."""

import io
import sys
import time
from contextlib import suppress
from ipaddress import AddressValueError, IPv4Address
from typing import Annotated

import typer

from craftwise.campaign import DEFAULT_FILE
from craftwise.cli.options import Campaign, Json, examples
from craftwise.cli.terminal import note, show, write
from craftwise.errors import BadInput
from craftwise.model import Frozen
from craftwise.report import Line

PORT = 8456

app = typer.Typer()


class Serving(Frozen):
    address: str
    shared: bool
    campaign: str


@app.command(epilog=examples("serve", "serve --share", "serve --port 9000 --campaign tuesday.craftwise"))
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 picks a free one.")
    ] = PORT,
    share: Annotated[
        bool, typer.Option("--share", help="Open it to the table's network, behind a link and a QR code.")
    ] = False,
    address: Annotated[
        str | None, typer.Option(metavar="IP", help="With --share: which of this machine's addresses to use.")
    ] = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Craftwise in a browser: on this machine, or on every phone at the table."""
    from craftwise.api.campaign import Campaign as Opened
    from craftwise.web.app import create_app
    from craftwise.web.guards import Share
    from craftwise.web.server import serving

    if address and not share:
        raise BadInput("--address goes with --share")
    opened = Opened(campaign or DEFAULT_FILE)
    if opened.path.exists():
        opened.bench()  # Refuses a file that is no campaign now, not at the first visit.
    shared = Share(_shared_address(address)) if share else None
    host = shared.address if shared else "127.0.0.1"
    # A page lets go of the GIL at each NumPy or SQLite call, and waits this long to get it back from a plan.
    sys.setswitchinterval(0.0002)
    with suppress(KeyboardInterrupt), serving(create_app(opened, shared), port, host) as bound:
        link = shared.link(bound) if shared else f"http://{host}:{bound}/"
        answer = Serving(address=link, shared=share, campaign=str(opened.path))
        show(answer, lambda: [Line(f"Craftwise is at {link}", "good")], as_json)
        if share and not as_json:
            write(_qr_code(link))
            note("Whoever has this link can change the campaign, until Craftwise is stopped.")
        showing = f"The campaign is {opened.path}" if opened.path.exists() else "Showing the sample party"
        note(f"{showing}. Ctrl-C stops it.")
        while True:
            time.sleep(60)


def _shared_address(typed: str | None) -> str:
    if typed is None:
        from craftwise.web.network import table_address

        return table_address()
    with suppress(AddressValueError):
        if not IPv4Address(typed).is_unspecified:
            return typed
    raise BadInput(f'--address is one of this machine\'s IPv4 addresses, such as 192.168.1.20, not "{typed}"')


def _qr_code(link: str) -> str:
    import segno

    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()
