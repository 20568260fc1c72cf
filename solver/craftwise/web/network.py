"""This machine's address on the table's network, read from its adapters: nothing is sent or looked up."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

from craftwise.errors import Refused

_PRIVATE = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "hyper-v",
    "virtualbox",
    "vmware",
)


def table_address() -> str:
    """A private address, as home Wi-Fi gives, ahead of a container's or a tunnel's. Never a public one."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), place, each.ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        for place, network in enumerate(_PRIVATE)
        if isinstance(each.ip, str) and IPv4Address(each.ip) in network
    ]
    if not found:
        raise Refused("this machine is on no private network; join the table's Wi-Fi, or give --address")
    return min(found)[2]
