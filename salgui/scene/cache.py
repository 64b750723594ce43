"""Reuse of stages whose inputs have not changed, within a budget of bytes."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import is_dataclass
from functools import partial
from threading import Lock
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached

F = TypeVar("F", bound=Callable[..., object])

BUDGET = 768 * 2**20
_ENTRY = 2**16  # charged per entry, which also bounds their number


def footprint(value: object) -> int:
    """The bytes in a result's arrays. One that two results share counts in both."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sum(map(footprint, value)) if isinstance(value, list | tuple) else 0


def _key(function: object, *arguments: Hashable) -> Hashable:
    # A stimulus stands in by its digest, so that keys keep no image alive.
    return function, *(getattr(each, "digest", each) for each in arguments)


results: LRUCache[Hashable, object] = LRUCache(BUDGET, lambda value: _ENTRY + footprint(value))
_lock = Lock()


def stage(function: F) -> F:
    """Remember a pure function of stimuli, parameters and other hashable values."""
    return cast(F, cached(results, key=partial(_key, function), lock=_lock)(function))
