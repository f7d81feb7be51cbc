"""What `simulate` and `compare` share: running the games, and drawing what they showed."""
