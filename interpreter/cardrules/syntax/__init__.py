"""Text to tree. `parse` accepts anything of the right shape, and leaves meaning to `check`."""
