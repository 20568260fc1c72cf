"""`craftwise serve`: the page."""

import io
import sys
import time
from contextlib import suppress
from ipaddress import AddressValueError, IPv4Address
from pathlib import Path

from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import CAMPAIGN, flag, option
from craftwise.cli.styles import printable
from craftwise.cli.terminal import note, write
from craftwise.errors import BadInput
from craftwise.model import Frozen
from craftwise.report import Line

PORT = 8456

app = Commands()


class Serving(Frozen):
    address: str
    gm_address: str | None
    other_addresses: dict[str, str]
    """The players' link on each other network, with its adapter's name."""
    shared: bool
    campaign: str


@app.add(
    option("--port N", "The port to listen on; 0 picks a free one.", int, min=0, max=65535),
    flag("--share", "Open it to the table's network, behind a link and a QR code."),
    option("--address IP", "With --share: which of this machine's addresses to use."),
    CAMPAIGN,
    examples=["serve", "serve --share", "serve --port 9000 --campaign tuesday.craftwise"],
)
def serve(
    run: Run, port: int = PORT, share: bool = False, address: str | None = None, campaign: Path | None = None
) -> None:
    """Craftwise in a browser: on this machine, or on every phone at the table."""
    from craftwise.api.resolve import open_campaign
    from craftwise.web.app import create_app
    from craftwise.web.guards import Share
    from craftwise.web.server import listen, serving

    if address and not share:
        raise BadInput("--address goes with --share")
    opened = open_campaign(campaign)
    if opened.path.exists():
        opened.bench()  # Refuses a file that is no campaign now, not at the first visit.
    adapters = _shared_addresses(address) if share else {}
    listeners = listen(port, *adapters)
    first, *others = (each.getsockname()[0] for each in listeners)
    shared = Share(first, tuple(others)) if share else None
    # A page lets go of the GIL at each NumPy or SQLite call, and waits this long to get it back from a plan.
    sys.setswitchinterval(0.0002)
    with suppress(KeyboardInterrupt), serving(create_app(opened, shared), listeners) as bound:
        answer = Serving(
            address=shared.link(bound) if shared else f"http://{first}:{bound}/",
            gm_address=shared.link(bound, gm=True) if shared else None,
            other_addresses={shared.link(bound, each): adapters[each] for each in others} if shared else {},
            shared=share,
            campaign=str(opened.path),
        )
        run.show(answer, lambda answer: [Line(f"Craftwise is at {answer.address}", "good")])
        if share and not run.as_json:
            _invite(answer)
        showing = f"The campaign is {opened.path}" if opened.path.exists() else "Showing the sample party"
        note(f"{showing}. Ctrl-C stops it.")
        while True:
            time.sleep(60)


def _shared_addresses(typed: str | None) -> dict[str, str]:
    if typed is None:
        from craftwise.web.network import table_addresses

        return table_addresses()
    with suppress(AddressValueError):
        if not IPv4Address(typed).is_unspecified:
            return {typed: ""}
    raise BadInput(f'--address is one of this machine\'s IPv4 addresses, such as 192.168.1.20, not "{typed}"')


def _invite(serving: Serving) -> None:
    write(_qr_code(serving.address))
    write("That is the players' link. Whoever has it can play, until Craftwise is stopped.")
    if serving.other_addresses:
        write("If the phones cannot reach it, they are on another of this machine's networks:")
        for link, adapter in serving.other_addresses.items():
            write(f"  {printable(adapter)}: {link}")
    write(f"The GM's link, which shows the secrets: {serving.gm_address}")


def _qr_code(link: str) -> str:
    import segno

    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()
