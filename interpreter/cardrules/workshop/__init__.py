"""Making a game in the browser, with no transport of its own. Start at `requests.py`."""
