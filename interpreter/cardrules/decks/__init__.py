"""Reads deck files. Start at `reading.py`."""
