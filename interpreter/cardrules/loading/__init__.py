"""Opens rule files, decks and saved games."""
