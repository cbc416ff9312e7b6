"""Joining the annotated sentences that scans rebuilt with datasets, whichever of the two came first."""

from .joining import JoiningWriter, joining_writer

__all__ = ["JoiningWriter", "joining_writer"]
