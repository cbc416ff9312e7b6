"""Which model to load, and how."""

from dataclasses import dataclass
from pathlib import Path

from ..core.errors import SettingsError

DTYPES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


@dataclass(frozen=True)
class ModelSpec:
    """A model, and how to load it.

    Args:
        name: A Hugging Face name, or a local folder.
        revision: A branch, tag or commit on the hub.
        device: `cpu`, `mps`, `cuda`, `cuda:N`, or `auto` to spread over every GPU. By default the fastest.
        dtype: `fp32`, `bf16` or `fp16`. By default fp32 on a CPU, and else the checkpoint's own.
        trust_remote_code: Run the Python code that comes with the model.
    """

    name: str
    revision: str | None = None
    device: str | None = None
    dtype: str | None = None
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        if self.dtype is not None and self.dtype not in {*DTYPES, *DTYPES.values()}:
            raise SettingsError(f"Unknown dtype {self.dtype!r}. Choose from: {', '.join(DTYPES)}.")


def as_spec(model: ModelSpec | str | Path) -> ModelSpec:
    """A name or a folder alone stands for that model with the default settings."""
    return model if isinstance(model, ModelSpec) else ModelSpec(str(model))
