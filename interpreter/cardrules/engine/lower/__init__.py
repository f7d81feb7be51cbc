"""Lowers a checked program, once for each number of players, to Python code objects.

Names become slots, cards small integers, and fixed card fields columns. The code is put together
from `ast` nodes, and nothing that a designer wrote ever becomes an identifier.
"""
