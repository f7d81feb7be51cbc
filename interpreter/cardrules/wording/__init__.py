"""Puts moves, values and events into words, and reads a move's text."""
