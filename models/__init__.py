"""Loading a Hugging Face model and naming exactly which one it is. Importing this package does not import torch."""

from .embedding import Embedder
from .spec import ModelSpec

__all__ = ["Embedder", "ModelSpec"]
