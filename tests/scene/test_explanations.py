import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose

import salgui
from salgui.files.displays import seeded_set, write_displays
from salgui.files.samples import load_sample
from salgui.models.compute import Stopped
from salgui.scene import breakdown, feasibility, popout
from salgui.scene.scene import Scene
from salgui.stimuli.bars import BARS
from salgui.stimuli.stimulus import Picture


def test_the_parts_of_a_value_are_its_feature_maps(noise):
    parts = breakdown.breakdown(Scene(Picture("", noise)).pointing_at(31, 12)).parts
    maps = oracles.feature_maps(noise / 255)
    expected = [
        [[maps[c, s, e][12, 31] for e in oracles.ELEMENTS] for s in (1, 2, 4)]
        for c in oracles.CHANNELS
    ]
    assert_allclose(parts * 63, expected, atol=1e-6)


def test_the_grid_shift_is_the_mean_and_spread_over_offsets(noise):
    shifted = breakdown.grid_shift(
        Scene(Picture("", noise)).edited("asymmetry", block_size=8, offset_x=1)
    )
    maps = [
        salgui.asymmetry_saliency(noise, 8, offset_x=2 * x, offset_y=2 * y).saliency
        for x, y in np.ndindex(4, 4)
    ]
    assert_allclose(shifted.mean.values, np.mean(maps, axis=0), atol=1e-6)
    assert_allclose(shifted.spread.values, np.std(maps, axis=0), atol=1e-6)


def test_a_nodes_edges_are_its_row_of_the_weight_matrix():
    star = popout.star(Scene(load_sample("one-bar")).pointing_at(6.5 * 48, 4.5 * 48))
    w, near = oracles.weights(BARS["one-bar"].orientations(), 10, 30, 2.5, period=180)
    columns, rows = (star.segments[:, 1] // 48).astype(int).T
    assert (star.attracting, star.repelling) == (near[4 * 12 + 6].sum() - 1, 1)
    assert_allclose(star.weights, w[4 * 12 + 6, rows * 12 + columns], atol=1e-9)


def test_d4_values_find_a_texture_that_has_the_colour_of_its_ground():
    y, x = np.mgrid[:200, :300]
    patch = (y // 60 == 1) & (x // 80 == 1)
    image = np.where(patch, y // 2 % 2, x // 2 % 2).astype(float)
    solution = popout.solution(Scene(Picture("", image)).edited("graph", graph="blocks"))
    assert oracles.overlap(solution.mask, patch) == 1


def test_a_detected_display_takes_its_place_on_the_plane():
    from salgui.scene.image import pixels

    display = load_sample("search-orientation")
    known, seen = (
        feasibility.marks(Scene(each)) for each in (display, Picture("", pixels(display)))
    )
    assert (known.known_figure, seen.known_figure) == (True, False)
    assert seen.points["hat"] == pytest.approx(known.points["hat"], abs=0.01)
    assert salgui.is_feasible(*seen.points["hat"])


def test_a_stopped_export_leaves_nothing_behind(tmp_path):
    def stop(done):
        raise Stopped

    with pytest.raises(Stopped):
        write_displays(tmp_path / "set", seeded_set(load_sample("search-size"), 3), stop)
    assert not list(tmp_path.iterdir())
