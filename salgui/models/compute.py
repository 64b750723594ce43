"""How the models run: compiled kernels, shared cores, and stopping early."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from functools import cache
from threading import get_ident
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")
R = TypeVar("R")

# A container or `taskset` may allow fewer cores than the machine has.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Once it has seen a block this large freed, glibc keeps smaller ones for reuse. Otherwise it hands
# every map back to the system, and fetching the pages anew takes a third of a model's time.
bytes(31 * 2**20)

should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=lambda: False)
_streaming: set[int] = set()  # the threads that are at a part of a `stream`


class Stopped(Exception):
    """The caller no longer wants the result."""


def checkpoint() -> None:
    """Leave a long computation here if its caller has set `should_stop` and it says so."""
    if should_stop.get()():
        raise Stopped


def kernel(function: F) -> F:
    """Compile a loop that releases the GIL. It may reorder sums, so its input must be finite."""
    from salgui.models.compiling import compiled

    return compiled(function, _nrt=True)  # or it would take that from its first caller


def in_place(function: F) -> F:
    """A kernel that neither makes nor returns an array, so its slices need no reference counts."""
    from salgui.models.compiling import compiled

    return compiled(function, _nrt=False)


def inlined(function: F) -> F:
    """A part of a kernel, which is compiled into each caller with the constants that it passes."""
    from salgui.models.compiling import compiled

    return compiled(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@cache
def _pool(name: str, size: int) -> ThreadPoolExecutor:
    # Numba's own parallel=True aborts the process when two threads use it without OpenMP.
    return ThreadPoolExecutor(size, thread_name_prefix=f"salgui-{name}")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits no threads


def share(work: Callable[[T], object], parts: Sequence[T]) -> None:
    """Run `work` on every part, on this thread and on whichever other cores are free."""
    checkpoint()
    remaining = iter(parts)

    def drain() -> None:
        for part in remaining:
            work(part)

    # More threads than cores would gain nothing, and get the one that holds the GIL put aside.
    free = CORES - len(_streaming - {get_ident()})
    helpers = [_pool("kernel", CORES).submit(drain) for _ in range(min(free, len(parts)) - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def stream(
    work: Callable[[T], R], parts: Iterable[T], threads: int = CORES
) -> Generator[R, None, None]:
    """Yield the results in order, computing on every core but only a few parts ahead."""
    pending: deque[Future[R]] = deque()

    def attend(part: T) -> R:
        _streaming.add(get_ident())
        try:
            return work(part)
        finally:
            _streaming.discard(get_ident())

    try:
        for part in parts:
            checkpoint()
            pending.append(_pool("batch", threads).submit(copy_context().run, attend, part))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        wait([each for each in pending if not each.cancel()])


def threads_for(shape: tuple[int, int]) -> int:
    """How many pictures to `stream` at once. Large ones share the cores within, in less memory."""
    return min(max(8_000_000 // (shape[0] * shape[1]), 1), CORES)


def strips(rows: int, cells_per_row: int, cells: int = 100_000) -> list[slice]:
    """Split rows into strips of about `cells` cells, small enough to stay in a core's cache."""
    count = -(-rows * cells_per_row // cells)
    count = min(count + count % 2 if count > 1 else 1, rows)  # even, so that two cores end together
    return [slice(rows * n // count, rows * (n + 1) // count) for n in range(count)]
