"""The decorators that compile kernels, and where numba keeps the result."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from ...core.files import cache_home
from ...core.identity import digest

config: Any = numba.config  # it makes its settings as it loads
rtsys.initialize(cpu_target.target_context)  # all of the compiler that a cached kernel needs


@cache
def cache_folder() -> Path | None:
    """The first folder that can be written, if any can.

    numba notices an edit only in a kernel's own file, and not in what the kernel calls. So the folder is named after
    all the files here.
    """
    here = Path(__file__).parent
    name = "kernels-" + digest([path.read_text(encoding="utf-8") for path in sorted(here.glob("*.py"))])
    for parent in filter(None, (config.CACHE_DIR, here / "__pycache__", cache_home())):
        try:
            Path(parent, name).mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=Path(parent, name)).close()
        except OSError:
            continue
        return Path(parent, name)
    return None


class _Code(CompileResultCacheImpl):
    def reduce(self, cres: Any) -> Any:
        """Leave out the globals of the functions that a kernel calls. Only code that handles objects reads them."""
        *kept, _environments = super().reduce(cres)
        return (*kept, ())


class _Cache(FunctionCache):
    """numba's own cache imports all of its compiler and SciPy to load a kernel, which takes a quarter of a second."""

    _impl_class: Any = _Code

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        return self._load_overload(sig, target_context)


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    """With nowhere to write, as on some clusters, every scan compiles the kernels anew."""
    compiled: Any = njit(nogil=True, **options)(function)
    if folder := cache_folder():
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _Cache(function)
        finally:
            config.CACHE_DIR = usual
    return compiled


allocating_kernel: Any = _compiled
# Without numba's runtime a function cannot allocate, but neither does it count references to its arrays in its loops.
kernel: Any = partial(_compiled, _nrt=False)
inlined: Any = njit(forceinline=True, _nrt=False)  # type: ignore[call-overload]
