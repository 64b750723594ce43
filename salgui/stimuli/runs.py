"""The connected parts of a mask and of its gaps, found from the runs along its rows.

A display has a hundred times fewer runs than pixels, and so needs no image of labels.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from salgui.models.compute import kernel


@kernel
def _links(starts: np.ndarray, masked: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The runs of its own kind that each run touches in the row above, as a sparse pattern."""
    # Between two rows there are fewer links than runs.
    ends, others = np.zeros(starts.size, np.int32), np.empty(2 * masked.size, np.int32)
    above = count = 0
    for run in range(masked.size):
        row = starts[run] - starts[run] % width
        if row:
            left = max(starts[run] - masked[run], row) - width
            right = min(starts[run + 1] + masked[run], row + width) - width
            while starts[above + 1] <= left:
                above += 1
            other = above
            while starts[other] < right:
                if masked[other] == masked[run]:
                    others[count], count = other, count + 1
                other += 1
        ends[run + 1] = count
    return others[:count], ends


class Runs:
    """The mask's parts join at corners too, and its gaps only along edges.

    Run k covers the flat indices from `starts[k]` to `starts[k + 1]`. It is `masked` or a gap, and
    belongs to `parts[k]`. Parts are numbered in reading order, and begin with the runs `firsts`.
    """

    def __init__(self, mask: np.ndarray) -> None:
        self._width = mask.shape[1]
        begins = np.ones(mask.size + 1, bool)
        np.not_equal(mask[:, 1:], mask[:, :-1], out=begins[:-1].reshape(mask.shape)[:, 1:])
        self.starts = np.flatnonzero(begins)
        self.masked, self.lengths = mask.take(self.starts[:-1]), np.diff(self.starts)
        others, ends = _links(self.starts, self.masked, self._width)
        links = csr_array((np.ones(others.size), others, ends), shape=(self.masked.size,) * 2)
        self.parts = connected_components(links, directed=False)[1]
        self.firsts = np.flatnonzero(np.diff(np.maximum.accumulate(self.parts), prepend=-1))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Each part's sum of a value per run."""
        return np.bincount(self.parts, values)

    def clipped(self) -> np.ndarray:
        """Whether each part touches the border."""
        starts, width = self.starts, self._width
        at_side = starts % width == 0
        outer_row = (starts[:-1] < width) | (starts[:-1] >= starts[-1] - width)
        return self.totals(outer_row | at_side[:-1] | at_side[1:]) > 0

    def surrounding(self) -> np.ndarray:
        """The part above each part's first pixel, or itself in the top row."""
        places = self.starts[self.firsts]
        above = np.where(places < self._width, places, places - self._width)
        return self.parts[self.starts.searchsorted(above, "right") - 1]
