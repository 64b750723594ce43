import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter

from salgui import asymmetry_saliency

SCALES = (1, 2, 4, 8, 16)


def image(height, width, seed=0):
    # Squared, so that many pixels fall below the opponent channels' threshold.
    return np.random.default_rng(seed).random((height, width, 3)) ** 2


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (300, 7), (19, 21), (41, 83), (97, 131)])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 7, 20, 53, 128])
def test_every_map_matches_the_oracle_at_awkward_sizes(shape, size):
    rgb = image(*shape)
    result = asymmetry_saliency(rgb, size, SCALES)
    values, _ = oracles.block_values(rgb, size, SCALES)
    maps = oracles.feature_maps(rgb, size, SCALES)
    for (channel, scale, element), expected in maps.items():
        blocks = values[scale, element][oracles.CHANNELS.index(channel)]
        assert_allclose(result.blocks(channel, scale, element), blocks, atol=1e-5)
        assert_allclose(result.feature_map(channel, scale, element), expected, atol=1e-5)
    assert result.saliency.dtype == np.float32
    assert_allclose(result.saliency, np.mean(list(maps.values()), axis=0), atol=1e-5)


@pytest.mark.parametrize("size", [13, 55])
def test_an_image_of_many_strips_matches_the_oracle(size):
    rgb = image(701, 903)
    maps = oracles.feature_maps(rgb, size, offset=(5, -3))
    result = asymmetry_saliency(rgb, size, offset_y=5, offset_x=-3)
    assert_allclose(result.saliency, np.mean(list(maps.values()), axis=0), atol=1e-5)


@given(
    st.tuples(st.integers(1, 40), st.integers(1, 40)),
    st.integers(2, 24),
    st.tuples(st.integers(-30, 30), st.integers(-30, 30)),
    st.sets(st.sampled_from(SCALES), min_size=1),
    st.sets(st.sampled_from(list(oracles.ELEMENTS)), min_size=1),
    st.sets(st.sampled_from(oracles.CHANNELS), min_size=1),
)
def test_any_selection_and_offset_matches_the_oracle(
    shape, size, offset, scales, elements, channels
):
    rgb = image(*shape)
    maps = oracles.feature_maps(rgb, size, scales, offset)
    chosen = [each for (c, _, e), each in maps.items() if c in channels and e in elements]
    result = asymmetry_saliency(
        rgb, size, scales, elements, channels, offset_y=offset[0], offset_x=offset[1]
    )
    assert_allclose(result.saliency, np.mean(chosen, axis=0), atol=1e-5)


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 12))
def test_mirroring_an_image_mirrors_its_map_where_the_padding_is_even(rows, columns, half_block):
    rgb = image(8 * rows, 8 * columns)
    saliency = asymmetry_saliency(rgb, 2 * half_block).saliency
    for mirror in (np.fliplr, np.flipud, lambda a: a.swapaxes(0, 1)):
        assert_allclose(
            asymmetry_saliency(mirror(rgb), 2 * half_block).saliency, mirror(saliency), atol=1e-6
        )


def test_an_offset_moves_the_grid_with_the_image():
    rgb = np.zeros((80, 80, 3))
    rgb[30:45, 30:45] = image(15, 15)
    still = asymmetry_saliency(rgb, 10, [1]).saliency
    moved = asymmetry_saliency(
        np.roll(rgb, (2, 3), (0, 1)), 10, [1], offset_y=2, offset_x=3
    ).saliency
    assert_allclose(moved, np.roll(still, (2, 3), (0, 1)), atol=1e-6)


def test_the_papers_image_has_52_by_39_blocks():
    assert asymmetry_saliency(np.zeros((768, 1024))).blocks("luminance", 1, "rot90").shape == (
        39,
        52,
    )


def test_a_blank_image_gives_zeros_and_a_grey_one_no_colour(noise):
    blank = np.broadcast_to([0.3, 0.7, 0.1], (33, 47, 3))
    assert not asymmetry_saliency(blank, blur=3, centre_prior=True).saliency.any()
    assert not asymmetry_saliency(
        noise[..., 0], channels=["red_green", "blue_yellow"]
    ).saliency.any()


def test_every_dtype_gives_one_map_and_leaves_the_image_alone(noise):
    expected = asymmetry_saliency(noise).saliency
    deep = noise.astype(np.uint16) * 257
    for same in (deep, deep.astype(">u2"), noise / 255, np.asfortranarray(noise / np.float32(255))):
        assert_allclose(asymmetry_saliency(same).saliency, expected, atol=1e-6)
    assert noise.flags.writeable


@pytest.mark.parametrize("sigma", [0.1, 0.4, 1, 3.7, 24, 200])
def test_blur_is_a_gaussian_with_reflected_borders(noise, sigma):
    expected = gaussian_filter(asymmetry_saliency(noise, 3).saliency, sigma, truncate=6)
    assert_allclose(asymmetry_saliency(noise, 3, blur=sigma).saliency, expected, atol=1e-6)


def test_border_fade_and_centre_prior_multiply_the_map(noise):
    plain = asymmetry_saliency(noise).saliency
    y, x = np.mgrid[:45, :70] + 0.5
    prior = np.exp(-(((x - 35) / (0.22 * 70)) ** 2 + ((y - 22.5) / (0.22 * 45)) ** 2) / 2)
    ramps = np.interp(x, [0, 7, 63, 70], [0, 1, 1, 0]) * np.interp(y, [0, 7, 38, 45], [0, 1, 1, 0])
    assert_allclose(asymmetry_saliency(noise, centre_prior=True).saliency, plain * prior, atol=1e-6)
    assert_allclose(asymmetry_saliency(noise, border_fade=0.1).saliency, plain * ramps, atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"image": np.zeros(5)}, "grey"),
        ({"image": np.zeros((0, 5))}, "grey"),
        ({"image": np.zeros((5, 5, 4))}, "RGB"),
        ({"image": np.full((5, 5), np.nan)}, "NaN"),
        ({"image": np.full((5, 5), 255.0)}, r"\[0, 1\]"),
        ({"image": np.zeros((5, 5), np.int64)}, "int64"),
        ({"image": np.broadcast_to(0.0, (20_000, 20_000))}, "200 megapixels"),
        ({"block_size": 1}, "block_size"),
        ({"block_size": 2.5}, "whole"),
        ({"block_size": "20"}, "number"),
        ({"scales": (3,)}, "scales"),
        ({"scales": ()}, "no scales"),
        ({"elements": ["rot45"]}, "rot45"),
        ({"channels": []}, "no channels"),
        ({"blur": float("nan")}, "blur"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        asymmetry_saliency(**{"image": np.zeros((5, 5)), **arguments})


@pytest.mark.parametrize(
    "key", [("green", 1, "rot90"), ("luminance", 8, "rot90"), ("luminance", 1, "x")]
)
def test_an_unknown_feature_map_is_refused(noise, key):
    with pytest.raises(ValueError, match="must be among"):
        asymmetry_saliency(noise).feature_map(*key)
