"""The bundled rule files and decks. This file only makes the folder installable."""
