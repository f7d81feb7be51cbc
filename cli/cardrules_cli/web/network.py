"""This computer's addresses on its networks, and which of them a phone is likeliest to reach."""

from __future__ import annotations

import ipaddress
import re
import socket

# What systems call the adapters of VPNs, containers and virtual machines. No phone is on those.
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|virtualbox|vmware|hyper-v",
    re.IGNORECASE,
)
# Reserved for documentation, so no network has it, and the way to it is the default route.
_FAR_AWAY = "192.0.2.1", 9


def network_addresses() -> list[str]:
    """The likeliest first: a real adapter before a virtual one, and then the default route's."""
    import ifaddr

    routed, ranks = _routed_from(), {}
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            if not isinstance(each.ip, str):
                continue
            address = ipaddress.IPv4Address(each.ip)
            if not (address.is_loopback or address.is_link_local):
                has_no_neighbours = each.network_prefix > 30
                is_virtual = has_no_neighbours or bool(_VIRTUAL.search(adapter.nice_name))
                ranks[each.ip] = is_virtual, each.ip != routed, not each.ip.startswith("192.168.")
    return sorted(ranks, key=ranks.__getitem__)


def _routed_from() -> str | None:
    """The address that the system would send from. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(_FAR_AWAY)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def own_names() -> list[str]:
    """What this computer may be called on a home or school network. Its mDNS name is first."""
    whole = socket.gethostname().lower()
    short = whole.partition(".")[0]
    # Nobody can register a name under these, so none can be a stranger's.
    domains = ".local", "", ".lan", ".home", ".home.arpa", ".internal", ".localdomain"
    return [*(short + domain for domain in domains), whole]
