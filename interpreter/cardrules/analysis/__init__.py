"""Learns about a game by playing it: its examples, playout checks and simulations."""
