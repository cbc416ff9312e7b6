"""Finding the copies of benchmarks' items in text, with no database. `docs/matching.md` explains the decision."""

from .matcher import Leak, Matcher

__all__ = ["Leak", "Matcher"]
