"""A game on paper: sheets of cards and the rulebook, as a web page, a PDF or pictures."""
