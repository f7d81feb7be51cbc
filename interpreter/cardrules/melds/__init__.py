"""Finds melds among cards. Start at `solver.py`."""
