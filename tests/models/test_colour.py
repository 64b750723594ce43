import numpy as np
from numpy.testing import assert_allclose
from skimage.color import rgb2lab

from salgui.models.colour import distance_from, from_lch, to_lab


def test_lab_agrees_with_scikit_image(noise):
    lab = rgb2lab(noise)
    assert_allclose(to_lab(noise / 255), lab, atol=0.01)
    assert_allclose(
        distance_from(noise, noise[3, 4]), np.linalg.norm(lab - lab[3, 4], axis=-1), atol=0.02
    )


def test_the_generators_hues_are_all_inside_srgb():
    hue = np.arange(360.0)
    lab = rgb2lab(from_lch(np.full(360, 69), np.full(360, 38), hue))
    expected = np.column_stack(
        [69 + 0 * hue, 38 * np.cos(np.radians(hue)), 38 * np.sin(np.radians(hue))]
    )
    assert_allclose(lab, expected, atol=0.6)
