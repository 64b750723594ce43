"""The popout plots: the interaction, the sorted eigenvector and the spectrum."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt

import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.basics import number
from salgui.gui.widgets.layers import Bars, Dots, Strokes, segments_of
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.plot import Plot
from salgui.models.parameters import SPECTRUM_SIZE

if TYPE_CHECKING:
    from salgui.scene.popout import Profile, Solution, Spectrum, Star

_MOST_DOTS = 400


class HatPanel(Panel):
    """The weight for each difference, over a histogram of the differences between neighbours."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = plot = Plot("difference", "weight")
        self.bars, self.zero = plot.add(Bars("border")), plot.add(Strokes("muted", smooth=False))
        self.attracting = plot.add(Strokes("attraction", 2.5))
        self.repelling = plot.add(Strokes("repulsion", 2.5))
        self.edges = plot.add(Dots(9, "text", "base"))
        self._about_all = self._about_node = ""
        self.arrange(plot, caption_lines=2)
        self.need(lambda scene: stages.popout.profile(scene), self._draw)
        self.need(lambda scene: stages.popout.star(scene), self._draw_star)

    def _draw(self, profile: Profile) -> None:
        top, peak = profile.bin_edges[-1], profile.weights.max()
        # Logarithmic, because the few large differences are the ones that make a figure.
        heights = np.log1p(profile.counts) / np.log1p(max(profile.counts.max(), 1)) * 0.85 * peak
        self.bars.set_bars(profile.bin_edges, heights)
        curve = segments_of(np.column_stack([profile.differences, profile.weights]))
        repels = curve[:, :, 1].sum(axis=1) < 0
        self.attracting.set_segments(curve[~repels])
        self.repelling.set_segments(curve[repels])
        self.zero.set_segments([(0, 0), (top, 0)])
        self.plot.show_range(
            (0, top), (min(profile.weights.min(), -0.1 * peak), peak), padding=0.03
        )
        nodes = profile.setting.nodes
        self.plot.label_x(f"difference in {nodes.feature} ({nodes.unit})")
        self._about_all = f"{profile.repelling:,} of {profile.counts.sum():,} edges repel. "
        self._explain()

    def _draw_star(self, star: Star | None) -> None:
        self.edges.set_points(np.column_stack([star.differences, star.weights]) if star else [])
        self._about_node = (
            f"Dots: the chosen node's edges, of which {star.attracting:,} attract "
            f"and {star.repelling:,} repel."
            if star
            else ""
        )
        self._explain()

    def _explain(self) -> None:
        histogram = "Grey: how many have each difference, on a log scale."
        self.caption.setText(self._about_node or self._about_all + histogram)


class SortedPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = plot = Plot("nodes in order", "y")
        self.threshold = plot.add(Strokes("text", smooth=False, dashed=True))
        self.low, self.high = plot.add(Dots(5, "ground")), plot.add(Dots(5, "figure"))
        self.arrange(plot, caption_lines=2)
        self.need(lambda scene: stages.popout.solution(scene), self._draw)

    def _draw(self, solution: Solution) -> None:
        cut, ordered = solution.cut, solution.ordered
        # Evenly spaced in rank and in value, so that neither the bulk nor an outlier is lost.
        by_rank = np.linspace(0, ordered.size - 1, _MOST_DOTS).round().astype(int)
        by_value = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _MOST_DOTS // 2))
        ranks = np.union1d(by_rank, by_value)
        above = ordered[ranks] > cut.threshold
        for dots, side in ((self.low, ranks[~above]), (self.high, ranks[above])):
            dots.set_points(np.column_stack([side + 1, ordered[side]]))
        self.threshold.set_segments([(x, cut.threshold) for x in (0, 1.05 * ordered.size + 1)])
        self.plot.show_range((1, max(ordered.size, 2)), (ordered[0] - 1e-4, ordered[-1] + 1e-4))
        verdict = "well separated" if cut.well_separated else "ambiguous"
        self.caption.setText(
            f"Separation {cut.separation:.2f}: {verdict}. Nassoc {cut.nassoc:.3f}. "
            "Dashed: the threshold."
        )


class SpectrumPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = plot = Plot("eigenvector", "λ", "0.000")
        self.dots, self.ring = plot.add(Dots(9, "muted")), plot.add(Dots(17, "", "accent", width=2))
        plot.x_ticks = {k: str(k) for k in range(1, SPECTRUM_SIZE + 1)}
        plot.setCursor(Qt.CursorShape.PointingHandCursor)
        plot.held.connect(state.hold)
        plot.pressed.connect(lambda x, _: self._choose(round(x)))
        plot.nudged.connect(lambda right, _: self._choose(state.scene.popout.eigenvector + right))
        self.arrange(plot, caption_lines=2)
        self.need(lambda scene: stages.popout.spectrum(scene), self._draw, follows=True)

    def _choose(self, eigenvector: int) -> None:
        self.state.edit("popout", eigenvector=max(1, min(eigenvector, len(self.dots.points))))

    def _draw(self, spectrum: Spectrum) -> None:
        values = spectrum.values
        self.dots.set_points(np.column_stack([np.arange(1, len(values) + 1), values]))
        self.ring.set_points(self.dots.points[spectrum.index : spectrum.index + 1])
        if values.size:
            self.plot.show_range((1, SPECTRUM_SIZE), (values[-1] - 1e-4, values[0] + 1e-4), 0.1)
        gap = f"Eigengap {number(spectrum.gap, 2)}." if spectrum.distinct else "No gap: ambiguous."
        self.caption.setText(f"{gap} Click an eigenvalue to see its vector.")
