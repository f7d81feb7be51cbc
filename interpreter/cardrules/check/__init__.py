"""Tree to program: merges variants and libraries, then resolves every name and type.

Each pass collects its problems and walks on. A value that was refused has the type `ANY`, which
fits everywhere, so that one fault gives one message.
"""
