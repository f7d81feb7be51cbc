"""Turns a checked program into the step form, and that into Python. Start at `compiled.py`."""
