"""The `cardrules` command: one module for each subcommand."""
