"""Report on long work now and then."""

import time
from collections.abc import Iterable, Iterator


def paced(steps: Iterable[object], total: int, every: float) -> Iterator[int]:
    """Take all the steps. Every so many seconds before the last, yield how many are done."""
    reported = time.perf_counter()
    for done, _ in enumerate(steps, 1):
        if time.perf_counter() - reported > every and done < total:
            yield done
            reported = time.perf_counter()
