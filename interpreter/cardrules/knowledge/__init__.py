"""What each seat knows. None of it is kept in play: `tracker.py` works it out from the moves."""
