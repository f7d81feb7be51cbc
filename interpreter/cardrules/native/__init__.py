"""The second engine: a game as WebAssembly, for playouts. See docs/contributors/engines.md."""


class Unsupported(Exception):
    """Something that only Python can run. The message says what."""
