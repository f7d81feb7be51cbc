"""What follows from the checked program alone, such as who can tell what."""
