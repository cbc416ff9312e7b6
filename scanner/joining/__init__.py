"""Joining the annotated sentences that scans rebuilt with datasets, whichever of the two came first."""

from .joining import JoiningWriter, join_datasets, joining_writer

__all__ = ["JoiningWriter", "join_datasets", "joining_writer"]
