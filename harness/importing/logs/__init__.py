"""Reading the logs of lm-evaluation-harness, lighteval and Inspect. A harness is a module, and a line in `finding`."""

from .base import Group, Log, Result, is_missing
from .finding import ADVICE, holds_logs, holds_results, read_logs

__all__ = ["ADVICE", "Group", "Log", "Result", "holds_logs", "holds_results", "is_missing", "read_logs"]
