"""Computer players. Each is handed a `Seat`, and so only what that seat knows."""
