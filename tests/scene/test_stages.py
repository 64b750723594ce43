import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import salgui
from salgui.files.samples import load_sample
from salgui.scene import asymmetry, cache, feasibility, popout
from salgui.scene.image import pixels
from salgui.scene.scene import Scene
from salgui.stimuli.bars import BARS
from salgui.stimuli.stimulus import Picture


@pytest.fixture
def scene(noise):
    return Scene(Picture("noise", noise))


def test_scenes_are_values(scene, noise):
    assert scene == Scene(Picture("noise", noise.copy()))
    assert scene != Scene(Picture("noise", noise[::-1]))
    assert scene.edited("asymmetry", scales=[4, 1, 2, 2]) == scene
    assert not scene.stimulus.pixels.flags.writeable


def test_the_pipeline_gives_the_librarys_map(scene, noise):
    scene = scene.edited("asymmetry", block_size=7, offset_x=2, scales=[1, 8]).edited(
        "finish", blur=2
    )
    expected = salgui.asymmetry_saliency(noise, 7, [1, 8], offset_x=2, blur=2).saliency
    assert_array_equal(asymmetry.saliency(scene).values, expected)


def test_unchanged_stages_are_reused(scene):
    other = scene.edited("view", opacity=0.1).edited("popout", delta=3)
    assert asymmetry.saliency(scene) is asymmetry.saliency(other)
    assert asymmetry.wall(scene) is asymmetry.wall(scene.edited("finish", blur=3))


def test_the_cache_stays_within_its_bytes():
    @cache.stage
    def large(number):
        return {"maps": (np.empty(cache.BUDGET // 5, np.uint8), number)}

    kept = [large(number)["maps"][1] for number in range(12)]
    assert kept == list(range(12))
    assert cache.BUDGET / 2 < sum(map(cache.footprint, cache.results.values())) <= cache.BUDGET
    cache.results.clear()


@pytest.mark.parametrize(("x", "y", "scale"), [(0, 0, 1), (69, 44, 1), (33, 20, 2), (500, 3, 4)])
def test_the_inspector_shows_the_block_under_the_point(scene, noise, x, y, scale):
    scene = scene.edited("asymmetry", block_size=6, offset_x=1)
    scene = scene.edited(
        "view", inspect_x=x, inspect_y=y, inspect_scale=scale, inspect_channel="red_green"
    )
    block, (left, top, right, bottom) = asymmetry.inspection(scene), asymmetry.inspected_box(scene)
    values, _ = oracles.block_values(noise / 255, 6, offset=(0, 1))
    expected = [0, *(values[scale, name][1, block.row, block.column] for name in oracles.ELEMENTS)]
    assert left < min(x, 69) < right == left + 6 * scale
    assert top < y < bottom
    assert_allclose(block.values, expected, atol=1e-6)
    assert block.average.mean() == pytest.approx(sum(expected) / 8, abs=1e-6)
    for shown, transform in zip(block.transformed[1:], oracles.ELEMENTS.values(), strict=True):
        assert_array_equal(shown, transform(block.transformed[0]))


def test_the_wall_holds_each_feature_map_in_its_place(rng):
    image = rng.random((60, asymmetry.THUMBNAIL_SIDE, 3))
    tiles = asymmetry.wall(Scene(Picture("", image))).tiles
    for (channel, scale, element), expected in oracles.feature_maps(image).items():
        place = (
            oracles.CHANNELS.index(channel),
            (1, 2, 4).index(scale),
            [*oracles.ELEMENTS].index(element),
        )
        assert_allclose(tiles[place], expected, atol=1e-6)


@pytest.mark.parametrize("name", BARS)
def test_a_bar_sample_gives_the_librarys_cut(name):
    expected = salgui.solve_popout(BARS[name].orientations(), BARS[name].sigma1, period=180)
    solution = popout.solution(Scene(load_sample(name)))
    assert_allclose(solution.cut.vector, expected.vector.ravel(), atol=1e-5)
    assert_array_equal(solution.mask[24::48, 24::48], expected.figure)


@pytest.mark.parametrize(("side", "kind"), [(48, "pixels"), (400, "superpixels")])
def test_a_patch_in_an_image_is_cut_out_and_outlined(side, kind):
    image = np.full((side, side, 3), 0.5)
    image[side // 4 : side // 2, side // 2 : 3 * side // 4] = 0.9, 0.2, 0.1
    image[::7] += 0.01
    scene = Scene(Picture("", image)).edited("graph", graph=kind).edited("popout", delta=0)
    solution = popout.solution(scene)
    corners = solution.outline.min(axis=(0, 1)), solution.outline.max(axis=(0, 1))
    assert_allclose(np.ravel(corners) + 0.5, np.array([2, 1, 3, 2]) * side / 4, atol=side / 50)


def test_the_graph_is_chosen_from_the_stimulus():
    stimuli = (
        load_sample("one-bar"),
        load_sample("coins"),
        Picture("", np.eye(60)),
        Picture("", pixels(load_sample("search-size"))),
    )
    kinds = [popout.setting(Scene(each)).nodes.kind for each in stimuli]
    assert kinds == ["lattice", "superpixels", "pixels", "items"]


def test_the_horse_is_the_figure():
    horse = load_sample("horse")
    mask = popout.solution(Scene(horse).edited("graph", graph="superpixels")).mask
    rows, columns = (
        np.linspace(0, n - 1, m).astype(int) for n, m in zip(horse.shape, mask.shape, strict=True)
    )
    assert oracles.overlap(mask, horse.pixels[np.ix_(rows, columns)][..., 0] < 0.5) > 0.9


@pytest.mark.parametrize("shape", [(1, 1), (3000, 7), (90, 90)])
@pytest.mark.parametrize("kind", [None, "pixels", "superpixels"])
def test_a_blank_image_of_any_shape_has_no_figure(shape, kind):
    scene = Scene(Picture("", np.full(shape, 0.4))).edited("graph", graph=kind, resolution=24)
    assert not any(each.mask.any() for each in popout.comparison(scene).solutions)
    assert np.isfinite(popout.spectrum(scene).values).all()
    assert not feasibility.marks(scene).points


def test_marks_are_the_mean_weights_scaled_by_the_grounds():
    bars = BARS["coherent-figure"]
    figure, marks = bars.figure.ravel(), feasibility.marks(Scene(load_sample("coherent-figure")))
    for interaction in ("attraction", "hat"):
        w, near = oracles.weights(bars.orientations(), 10, 30, 2.5, interaction, 180)
        pairs = (figure, figure), (figure, ~figure), (~figure, ~figure)
        x, y, z = (w[np.outer(a, b) & near].mean() for a, b in pairs)
        assert marks.points[interaction] == pytest.approx((x / z, y / z, 1))
    assert feasibility.marks(Scene(load_sample("one-bar"))).points["hat"][0] == 0


def test_either_sigma_pushes_the_other(scene):
    scene = scene.edited("popout", sigma1=10).edited("popout", sigma2=30)
    assert scene.edited("popout", sigma1=40).popout.sigma2 > 40
    assert scene.edited("popout", sigma2=5).popout.sigma1 < 5


def test_sigma_is_kept_between_images_but_not_into_other_units(scene):
    scene = scene.edited("popout", sigma1=3, delta=2)
    assert scene.showing(load_sample("cat")).popout.sigma1 == 3
    bars = scene.showing(load_sample("one-bar")).popout
    assert (bars.sigma1, bars.delta) == (None, 2)
