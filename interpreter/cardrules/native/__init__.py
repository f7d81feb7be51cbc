"""The second engine: a game's step form as WebAssembly, for playouts. See docs/engines.md."""


class Unsupported(Exception):
    """Something that only Python can run. The message says what."""
