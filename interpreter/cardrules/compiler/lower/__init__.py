"""Lowers a checked program, for one layout, to the step form. Start at `compiler.py`.

Names become slots, cards small integers, and fixed card fields columns. Each test for `nothing`
and each charge of fuel is written out, so that an engine has nothing to decide.
"""
