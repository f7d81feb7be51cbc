"""Games, matches, seats and records, as programs use them. Start at `match.py`."""
