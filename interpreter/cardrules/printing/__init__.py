"""A game as one web page that prints exactly: sheets of cards, then the rulebook."""
