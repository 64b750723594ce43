"""Reuse of stages whose inputs have not changed, within a budget of bytes."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import is_dataclass
from functools import wraps
from operator import itemgetter
from threading import Lock
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache

from salgui.models.fields import Parameters

F = TypeVar("F", bound=Callable[..., object])

BUDGET = 768 * 2**20
# A stage keeps its last few results, and older ones only while they are small. The next result then
# reuses their memory, where fresh pages would cost about as much as computing a map.
_RECENT, _SMALL = 5, 12 * 2**20
_ENTRY = 2**16  # charged per entry, which also bounds their number


def footprint(value: object) -> int:
    """The bytes in a result's arrays and text. One that two results share counts in both."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str):
        return len(value)
    if value is None or isinstance(value, int | float | Parameters):
        return 0
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sum(map(footprint, value)) if isinstance(value, list | tuple) else 0


def key_of(argument: Hashable) -> Hashable:
    """A picture stands in by its digest, so that keys keep no image alive."""
    return getattr(argument, "digest", argument)


def _new_cache(budget: int) -> LRUCache[Hashable, tuple[object, int]]:
    """Of results, each with its size."""
    return LRUCache(budget, itemgetter(1))


results = _new_cache(BUDGET)
_current = ContextVar("cache", default=results)
_lock = Lock()


@contextmanager
def forgetting() -> Iterator[None]:
    """Keep results only until the block ends, for work that will not be asked for again."""
    token = _current.set(_new_cache(BUDGET // 4))
    try:
        yield
    finally:
        _current.reset(token)


def make_room(size: int) -> None:
    """Forget now what a result of `size` bytes will displace, so that both are never held."""
    cache = _current.get()
    with _lock:
        while cache and cache.currsize + size > cache.maxsize:
            cache.popitem()


def stage(function: F) -> F:
    """Remember a pure function of stimuli, parameters and other hashable values."""
    sizes: dict[Hashable, int] = {}  # of what it has put into `results`, the oldest first

    @wraps(function)
    def remembered(*arguments: Hashable) -> object:
        # Unlike a tuple, a frozenset hashes its parameters only once.
        cache, key = _current.get(), frozenset([(function, *map(key_of, arguments))])
        lasting = cache is results
        with _lock:
            with suppress(KeyError):
                found, _ = cache[key]
                if lasting:
                    sizes[key] = sizes.pop(key, 0)
                return found
            while lasting and len(sizes) > _RECENT and sum(sizes.values()) > _SMALL:
                del sizes[oldest := next(iter(sizes))]
                cache.pop(oldest, None)
        result = function(*arguments)
        size = _ENTRY + footprint(result)
        with _lock, suppress(ValueError):  # one that exceeds the whole budget is not kept
            cache[key] = result, size
            if lasting:
                sizes[key] = size
        return result

    return cast(F, remembered)
