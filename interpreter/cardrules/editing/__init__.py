"""What an editor asks of a rule file as it is typed. Start at `draft.py`."""
