"""The `tagleak` command: one thin module for each subcommand."""

import atexit
import gc

# Modules and sentences are millions of small objects with no cycles to look for, neither at the start nor at the end.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

__all__: list[str] = []
