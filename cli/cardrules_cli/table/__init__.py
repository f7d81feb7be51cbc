"""The table at which people play: what they are shown, what they type, and their saved games.

`scene`, `account` and `menu` turn one seat's knowledge into a `View`, and a `Screen` shows it.
Nothing that draws is ever handed a match, so nothing drawn can give a hidden card away.
"""
