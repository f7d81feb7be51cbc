"""Plays a compiled game. A match is plain data that stops at each decision."""
