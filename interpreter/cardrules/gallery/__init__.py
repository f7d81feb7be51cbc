"""Finding a game and setting it up, for a page to draw. `requests.py` is the way in."""
