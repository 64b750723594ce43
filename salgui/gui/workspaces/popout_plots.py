"""The popout plots: the interaction, the sorted eigenvector and the spectrum."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import number
from salgui.gui.widgets.layers import Strokes, segments_of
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
        self.bars = plot.add(pg.BarGraphItem(x0=[0], x1=[1], height=[0], pen=pg.mkPen(None)))
        self.zero, self.attracting, self.repelling = (
            plot.add(Strokes("k", w)) for w in (1, 2.5, 2.5)
        )
        self.edges = plot.add(pg.ScatterPlotItem(size=9))
        self._about_all = self._about_node = ""
        self.arrange(plot, caption_lines=2)
        self.restyle()
        self.need(lambda scene: stages.popout.profile(scene), self._draw)
        self.need(lambda scene: stages.popout.star(scene), self._draw_star)

    def restyle(self) -> None:
        colours = theme.current()
        self.bars.setOpts(brush=colours.border)
        self.edges.setPen(colours.base)
        self.edges.setBrush(colours.text)
        self.zero.set_colour(colours.muted)
        self.attracting.set_colour(colours.attraction)
        self.repelling.set_colour(colours.repulsion)

    def _draw(self, profile: Profile) -> None:
        top, peak = profile.bin_edges[-1], profile.weights.max()
        # Logarithmic, because the few large differences are the ones that make a figure.
        heights = np.log1p(profile.counts) / np.log1p(max(profile.counts.max(), 1)) * 0.85 * peak
        self.bars.setOpts(x0=profile.bin_edges[:-1], x1=profile.bin_edges[1:], height=heights)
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
        self.edges.setData(*((star.differences, star.weights) if star else ([], [])))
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
        self.threshold = plot.add(pg.InfiniteLine(angle=0))
        self.low, self.high = (
            plot.add(pg.ScatterPlotItem(pen=None, brush=colour, size=5))
            for colour in (theme.current().ground, theme.current().figure)
        )
        self.arrange(plot, caption_lines=2)
        self.restyle()
        self.need(lambda scene: stages.popout.solution(scene), self._draw)

    def restyle(self) -> None:
        self.threshold.setPen(theme.current().text, style=Qt.PenStyle.DashLine)

    def _draw(self, solution: Solution) -> None:
        cut, ordered = solution.cut, solution.ordered
        # Evenly spaced in rank and in value, so that neither the bulk nor an outlier is lost.
        by_rank = np.linspace(0, ordered.size - 1, _MOST_DOTS).round().astype(int)
        by_value = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _MOST_DOTS // 2))
        ranks = np.union1d(by_rank, by_value)
        above = ordered[ranks] > cut.threshold
        for dots, side in ((self.low, ranks[~above]), (self.high, ranks[above])):
            dots.setData(side + 1, ordered[side])
        self.threshold.setValue(cut.threshold)
        self.plot.show_range((1, max(ordered.size, 2)), (ordered[0] - 1e-4, ordered[-1] + 1e-4))
        verdict = "well separated" if cut.well_separated else "ambiguous"
        self.caption.setText(
            f"Separation {cut.separation:.2f}: {verdict}. Nassoc {cut.nassoc:.3f}. "
            "Dashed: the threshold."
        )


class SpectrumPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = plot = Plot("eigenvector", "λ", "0.00000")
        self.dots = plot.add(pg.ScatterPlotItem(pen=None, size=9))
        self.ring = plot.add(pg.ScatterPlotItem(brush=None, size=17))
        plot.axes[0].setTicks([[(k, str(k)) for k in range(1, SPECTRUM_SIZE + 1)]])
        plot.setCursor(Qt.CursorShape.PointingHandCursor)
        plot.held.connect(state.hold)
        plot.pressed.connect(lambda x, _: self._choose(round(x)))
        plot.nudged.connect(lambda right, _: self._choose(state.scene.popout.eigenvector + right))
        self.arrange(plot, caption_lines=2)
        self.restyle()
        self.need(lambda scene: stages.popout.spectrum(scene), self._draw, follows=True)

    def restyle(self) -> None:
        self.dots.setBrush(theme.current().muted)
        self.ring.setPen(theme.current().accent, width=2)

    def _choose(self, eigenvector: int) -> None:
        self.state.edit("popout", eigenvector=max(1, min(eigenvector, len(self.dots.data))))

    def _draw(self, spectrum: Spectrum) -> None:
        values, places = spectrum.values, np.arange(1, len(spectrum.values) + 1)
        shown = slice(spectrum.index, spectrum.index + 1)
        self.dots.setData(places, values)
        self.ring.setData(places[shown], values[shown])
        if values.size:
            self.plot.show_range((1, SPECTRUM_SIZE), (values[-1] - 1e-4, values[0] + 1e-4), 0.1)
        gap = f"Eigengap {number(spectrum.gap, 2)}." if spectrum.distinct else "No gap: ambiguous."
        self.caption.setText(f"{gap} Click an eigenvalue to see its vector.")
