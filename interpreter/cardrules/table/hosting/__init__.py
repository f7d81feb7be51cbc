"""Tables for a page to draw: see `host.py`, and static/wire.d.ts for the messages."""
