"""From a harness's logs and a model's corpora to its model card, by the steps that the other packages offer."""

from .auditing import Audit, audit
from .settings import AuditSettings

__all__ = ["Audit", "AuditSettings", "audit"]
