"""The checked program, its types, and the table of operations. Start at `program.py`."""
