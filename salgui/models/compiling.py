"""Numba, set up to load compiled kernels from disk without preparing its compiler first."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# All of fast maths but approximate division, which rounds a row's last pixels unlike the others.
_LIBERTIES = {"nnan", "ninf", "nsz", "contract", "reassoc"}


@cache
def _stamps(module: str) -> frozenset[int]:
    """When the files were changed that a module takes compiled code from, directly or not."""
    parts = (each for each in vars(sys.modules[module]).values() if hasattr(each, "__wrapped__"))
    sources = {each.__module__ for each in parts if type(each).__module__.startswith("numba.")}
    files = (Path(inspect.getfile(sys.modules[each])) for each in sources - {module})
    times = frozenset(each.stat().st_mtime_ns for each in files)
    return times.union(*map(_stamps, sources - {module}))


class _QuickCache(FunctionCache):
    """Numba's own loader imports all it could compile, and SciPy: 0.4 s that a hit does not need.

    After a miss, the compiler does that itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except (AttributeError, TypeError, OSError):  # such as a Numba with other internals
            return super().load_overload(signature, context)

    def _index_key(self, *arguments: Any) -> Any:
        """Numba notices changes to a kernel's own file alone."""
        return super()._index_key(*arguments), _stamps(self._py_func.__module__)


def compiled(function: Callable[..., object], **options: bool) -> Any:
    dispatcher = numba.njit(
        function, nogil=True, fastmath=_LIBERTIES, error_model="numpy", **options
    )
    with suppress(RuntimeError):  # where no folder is writable, each process compiles for itself
        dispatcher._cache = _QuickCache(function)
    return dispatcher
