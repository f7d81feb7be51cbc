"""What every stage shares: problems, limits, exact numbers, languages and the bundled files."""
