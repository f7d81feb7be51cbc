"""The link and the QR code that bring another device to a table."""

from __future__ import annotations

from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from cardrules.base.languages import catalogue
from cardrules_cli.web import limits
from cardrules_cli.web.access import Site, is_loopback


def invitation(site: Site, table: str, picked: str, origin: str, language: str) -> dict[str, Any]:
    """`origin` is where the asker found the server. `picked` is their choice of its addresses."""
    _, addresses = catalogue(language).gettext, site.addresses()
    # An address that has worked for one device on the network is the best for the next.
    addresses.sort(key=lambda address: address != origin)
    link = f"{picked if picked in addresses else [*addresses, site.url][0]}/#/table/{table}"
    advice = ""
    if not site.is_shared:
        advice = _("Only this computer can join. For phones, start the server with --share.")
    elif is_loopback(urlsplit(link).hostname or ""):
        advice = _("This computer is on no network, so nobody else can join yet.")
    qr = "" if advice else _qr_code(link)
    return {"addresses": addresses, "link": link, "qr": qr, "advice": advice}


@lru_cache(limits.TABLES)
def _qr_code(link: str) -> str:
    import segno

    return segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True)
