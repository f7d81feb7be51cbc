"""Writes a static site on which games are played with no server. `site.py` is the way in."""
