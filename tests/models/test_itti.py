import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage, signal

from salgui import itti_saliency
from salgui.files.samples import load_sample
from salgui.models.attention import attention_order
from salgui.models.itti import normalise
from salgui.scene.image import pixels, table
from salgui.stimuli.recipes import DisplayParameters
from salgui.stimuli.stimulus import Display


def literal(rgb):
    """The model in SciPy calls, in float64."""

    def reduce(plane, times=1):
        for _ in range(times):
            for axis in (0, 1):
                plane = ndimage.correlate1d(
                    plane, np.array([1, 5, 10, 10, 5, 1]) / 32, axis, origin=-1
                )
            plane = plane[::2, ::2]
        return plane

    def expand(plane, factor, shape):
        return ndimage.map_coordinates(
            plane, (np.indices(shape) + 0.5) / factor - 0.5, order=1, mode="nearest"
        )

    def n(values):
        if np.ptp(values) < 1e-6:
            return 0 * values
        values = (values - values.min()) / np.ptp(values)
        # Strictly above the neighbours that come before it, so that a plateau counts once.
        before = np.arange(9).reshape(3, 3) < 4
        earlier = ndimage.maximum_filter(values, footprint=before, mode="constant", cval=0.1)
        peak = (values == ndimage.maximum_filter(values, 3)) & (values > np.maximum(earlier, 0.1))
        peaks = np.sort(values[peak])[:-1]
        return values * (1 - peaks.mean()) ** 2 if peaks.size else values

    def gabor(plane, degrees):
        y, x = np.mgrid[-5:6, -5:6]
        envelope = np.exp(-(x**2 + y**2) / 8) / np.exp(-(x**2 + y**2) / 8).sum()
        phase = 2 * np.pi / 6 * (x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees)))
        even = envelope * (np.cos(phase) - (envelope * np.cos(phase)).sum())
        padded = np.pad(plane, 5, "symmetric")
        return abs(signal.correlate(padded, even + 1j * envelope * np.sin(phase), "valid"))

    def contrast(levels):
        pairs = [(c, c + step) for c in (2, 3, 4) for step in (3, 4)]
        return sum(
            reduce(n(abs(levels[c] - expand(levels[s], 2 ** (s - c), levels[c].shape))), 4 - c)
            for c, s in pairs
        )

    intensity = rgb.mean(axis=-1)
    r, g, b = np.moveaxis(rgb, -1, 0) * (intensity > intensity.max() / 10) / intensity.clip(1e-9)
    red, green, blue, yellow = np.maximum(
        [r - (g + b) / 2, g - (r + b) / 2, b - (r + g) / 2, (r + g) / 2 - abs(r - g) / 2 - b], 0
    )
    grey, *colours = (
        [reduce(each, k) for k in range(9)] for each in (intensity, red - green, blue - yellow)
    )
    oriented = sum(
        n(contrast([gabor(each, d) if k > 1 else None for k, each in enumerate(grey)]))
        for d in (0, 45, 90, 135)
    )
    return expand(
        (n(contrast(grey)) + n(sum(map(contrast, colours))) + n(oriented)) / 3, 16, intensity.shape
    )


def test_it_matches_the_literal_model_at_an_odd_size():
    rgb = load_sample("coffee").pixels[:397, :555] / 255
    assert_allclose(itti_saliency(rgb).saliency, literal(rgb), atol=1e-5)


def test_normalisation_promotes_one_peak_and_suppresses_equal_ones():
    values = np.zeros((9, 9), np.float32)
    values[2, 2] = 4
    assert normalise(values).max() == 1
    values[6, 6] = 2
    assert normalise(values).max() == 0.25
    values[6, 6] = 4
    assert not normalise(values).any()


@pytest.mark.parametrize("kind", ["colour", "luminance", "orientation"])
def test_a_singleton_is_attended_first(kind):
    display = Display(DisplayParameters(kind, contrast=1, hue=210))
    (target,) = table(display).items[table(display).items["figure"]]
    ((x, y),) = attention_order(itti_saliency(pixels(display)).saliency, 1)
    assert np.hypot(x - target["x"], y - target["y"]) < target["size"]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (7, 3000), (17, 17), (48, 64), (257, 129)])
def test_any_size_works_and_a_blank_gives_zeros(rng, shape):
    result = itti_saliency(rng.random((*shape, 3)))
    assert (result.saliency.shape, result.saliency.dtype) == (shape, np.float32)
    assert 0 <= result.saliency.min() <= result.saliency.max() <= 1
    parts = [result.conspicuity(name) for name in ("intensity", "colour", "orientation")]
    assert_allclose(np.mean(parts, axis=0), result.saliency, atol=1e-6)
    assert not itti_saliency(np.broadcast_to([0.9, 0.3, 0.1], (*shape, 3))).saliency.any()


def test_attention_inhibits_a_disc_and_ends_with_the_peaks():
    values = np.zeros((60, 90), np.float32)
    values[[10, 14, 50, 10], [10, 16, 80, 21]] = 4, 3, 2, 1
    assert attention_order(values, 9).tolist() == [[10, 10], [80, 50], [21, 10]]
