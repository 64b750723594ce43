"""What the stages do to be quick changes no result."""

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from skimage.measure import find_contours

import salgui
from salgui.files.samples import load_sample
from salgui.scene import cache, feasibility, popout
from salgui.scene.image import reductions
from salgui.scene.scene import Scene
from salgui.scene.verdict import verdict
from salgui.stimuli.stimulus import Picture


@pytest.mark.parametrize("z", [1, -1])
@pytest.mark.parametrize(
    ("criterion", "delta"),
    [
        ("min", 0),
        ("average", 0),
        *(("normalized", d) for d in [0, *np.geomspace(1e-3, 100, 16), np.inf]),
    ],
)
def test_the_planes_are_what_every_point_gives(criterion, delta, z):
    along = ((np.arange(feasibility.SAMPLES) + 0.5) / feasibility.SAMPLES * 2 - 1) * 4
    scene = Scene(load_sample("uniform")).edited("feasibility", criterion=criterion, delta=delta)
    shown = np.isin(feasibility.planes(scene)[z].regions, [1, 2, 3])
    assert np.array_equal(shown, salgui.is_feasible(along, along[:, None], z, delta, criterion))


def test_the_contour_has_the_segments_of_scikit_images(rng):
    def as_set(segments):
        return {frozenset(map(tuple, each)) for each in np.round(segments, 6).tolist()}

    field = gaussian_filter(rng.standard_normal((40, 60)), 4)
    lines = [np.stack([each[:-1], each[1:]], axis=1) for each in find_contours(field, 0.02)]
    assert len(lines) > 2
    assert as_set(popout.contour(field, 0.02)) == as_set(np.concatenate(lines))


def test_reductions_are_means_of_four_pixels(rng):
    pixels = rng.integers(0, 256, (301, 515, 3), np.uint8)
    levels = reductions(Picture("", pixels))
    assert [each.shape[1] for each in levels] == [515, 258, 129, 65]
    assert np.array_equal(levels[1], Image.fromarray(pixels).reduce(2))


def test_a_stage_keeps_many_small_results_but_only_its_last_large_ones():
    made = []

    @cache.stage
    def zeros(size, number):
        made.append((size, number))
        return np.zeros(size, np.uint8)

    for size in (10, 2**23):
        for number in [*range(20), 19, 16, 0]:
            zeros(size, number)
    assert made[20:] == [(2**23, number) for number in [*range(20), 0]]


@pytest.mark.parametrize("name", ["orientation", "size", "regions", "conjunction", "absent"])
@pytest.mark.parametrize("contrast", [0.05, 0.7])
def test_the_automatic_feature_is_the_one_that_the_verdict_puts_first(name, contrast):
    scene = Scene(load_sample(f"search-{name}")).edited("display", contrast=contrast)
    assert popout.setting(scene).nodes.feature == verdict(scene).findings[0].feature
