"""Plays many games and measures them. What comes out depends only on the tables and the seed."""
