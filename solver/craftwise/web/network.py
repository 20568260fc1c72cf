"""This machine's addresses on the table's network, read from its adapters: nothing is sent or looked up."""

import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from craftwise.errors import Refused

_PRIVATE = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""The likeliest for a home network first."""
# Linux and macOS name an adapter by its kind and a number. Windows describes it in words.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge\d|veth|virbr|lx[cd]br|cni|vmnet|vmenet|vnic|vbox|feth|awdl|llw|ap\d"
    r"|tun|utun|tap|ppp|ipsec|wg|zt|ham\d|nordlynx)"
    r"|virtual|vethernet|hyper-v|vmware|loopback|bluetooth|tunnel|vpn|wireguard|wintun|\btap-|tailscale"
    r"|zerotier|hamachi|anyconnect|pangp|fortinet",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|802\.11", re.IGNORECASE)


def table_addresses() -> dict[str, str]:
    """Each private address with its adapter's name, the likeliest to be the table's first. No public one."""
    ranked = sorted(
        (
            bool(_VIRTUAL.search(adapter.nice_name)),
            not _WIRELESS.search(adapter.nice_name),
            each.ip.endswith(".1"),  # A network's first address is its router's, or a virtual one's host's.
            place,
            each.ip,
            adapter.nice_name,
        )
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        for place, network in enumerate(_PRIVATE)
        if isinstance(each.ip, str) and IPv4Address(each.ip) in network
    )
    if not ranked:
        raise Refused("this machine is on no private network; join the table's Wi-Fi, or give --address")
    return {address: name for *_, address, name in ranked}
