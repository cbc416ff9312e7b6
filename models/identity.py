"""What identifies a model's results: its name, the exact weights, and the dtype."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..core.errors import SettingsError, TagleakError, needs_extra
from ..core.progress import waiting_for
from ..core.wording import listed
from .devices import choose_dtype
from .spec import ModelSpec

MODEL_FILES = {".safetensors", ".bin", ".json", ".model", ".txt", ".py"}


@dataclass(frozen=True)
class ModelIdentity:
    """`revision` is a hub commit, or a digest of a local folder's files."""

    name: str
    revision: str
    dtype: str


def identify(spec: ModelSpec) -> ModelIdentity:
    """The identity of a model, without loading its weights."""
    config = read_config(spec)
    return ModelIdentity(spec.name.rstrip("/"), _revision(spec), choose_dtype(spec, config))


def read_config(spec: ModelSpec) -> Any:
    with needs_extra("models"), waiting_for("Loading torch"):
        import torch  # noqa: F401  (transformers imports without it, and fails later with a long message)
        from transformers import AutoConfig

    folder = Path(spec.name)
    if folder.is_dir() and not (folder / "config.json").is_file():
        raise TagleakError(f"{folder} holds no config.json. Give the folder that save_pretrained wrote.")
    if folder.is_dir() and spec.revision:
        raise SettingsError(f"{folder} is a local folder, which has no revisions. Leave out --revision.")
    with loading_errors(spec):
        return AutoConfig.from_pretrained(spec.name, revision=spec.revision, trust_remote_code=spec.trust_remote_code)


@contextmanager
def loading_errors(spec: ModelSpec) -> Iterator[None]:
    """Turn the many ways in which transformers fails to load into one short message."""
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        if "trust_remote_code" in str(error):
            raise TagleakError(
                f"{spec.name} needs its own Python code. Read that code, then pass --trust-remote-code."
            ) from error
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        at = f" at revision {spec.revision}" if spec.revision else ""
        raise TagleakError(
            f"Cannot load the model {spec.name}{at}: {cause}\n"
            f"Give a Hugging Face name or a local folder.{_downloaded_models()}"
        ) from error


def _downloaded_models() -> str:
    from huggingface_hub import constants

    folders = sorted(Path(constants.HF_HUB_CACHE).glob("models--*/snapshots/*/config.json"))
    names = dict.fromkeys(path.parents[2].name.removeprefix("models--").replace("--", "/") for path in folders)
    return f" Already downloaded: {listed(list(names), 12)}." if names else ""


def _revision(spec: ModelSpec) -> str:
    folder = Path(spec.name)
    if not folder.is_dir():
        from transformers.utils import cached_file

        with loading_errors(spec):
            # The hub's cache keeps each file under snapshots/<commit>/.
            return Path(str(cached_file(spec.name, "config.json", revision=spec.revision))).parent.name
    files = sorted(path for path in folder.iterdir() if path.suffix in MODEL_FILES and path.is_file())
    hashes = [f"{path.name} {_file_hash(path.resolve(), path.stat().st_mtime_ns)}" for path in files]
    return "folder-" + hashlib.sha256("\n".join(hashes).encode()).hexdigest()[:16]


@cache
def _file_hash(path: Path, modified: int) -> str:
    """`modified` is part of the cache key, so that a grid of experiments reads the weights once."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
