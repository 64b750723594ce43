"""Numba, set up to load compiled kernels from disk without preparing its compiler first."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# All of fast maths but approximate division, which rounds a row's last pixels unlike the others.
_LIBERTIES = {"nnan", "ninf", "nsz", "contract", "reassoc"}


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


def compiled(function: Callable[..., object]) -> Any:
    dispatcher = numba.njit(nogil=True, fastmath=_LIBERTIES, error_model="numpy")(function)
    with suppress(RuntimeError):  # where no folder is writable, each process compiles for itself
        dispatcher._cache = _QuickCache(function)
    return dispatcher
