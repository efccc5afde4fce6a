"""Finds the addresses at which a class can reach this computer."""

import ipaddress
import socket

import psutil

EVERY_NETWORK = ("0.0.0.0", "::", "")


def reachable_hosts(host: str) -> list[str]:
    """The addresses to hand out for a server that listens on `host`, the likeliest first."""
    if host not in EVERY_NETWORK:
        return [host]
    family = socket.AF_INET6 if host == "::" else socket.AF_INET
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in working and each.family == family
    ]
    # Docker and WSL make networks of their own, nearly always in 172.x.
    hosts = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    return sorted(hosts, key=lambda address: address.startswith("172.")) or ["localhost"]
