from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

import salgui
from salgui.scene.image import pixels
from salgui.scene.scene import Scene
from salgui.scene.verdict import verdict
from salgui.stimuli.generate import item_table
from salgui.stimuli.measure import orientation_of, shape_of, survey_known
from salgui.stimuli.recipes import DISPLAYS, LAYOUTS, SHAPES, DisplayParameters
from salgui.stimuli.render import coverage
from salgui.stimuli.stimulus import Display


def items_of(*arguments, **options):
    return item_table(Display(DisplayParameters(*arguments, **options))).items


@given(
    st.sampled_from(list(DISPLAYS)),
    st.sampled_from(list(LAYOUTS)),
    st.integers(1, 300),
    st.integers(0, 2**32),
    st.booleans(),
    st.sampled_from([(1024, 768), (300, 900), (500, 500)]),
    st.floats(0, 1),
)
def test_items_are_all_there_inside_the_image_and_apart(
    kind, layout, count, seed, cross, size, contrast
):
    options = {"seed": seed, "fixation_cross": cross, "width": size[0], "height": size[1]}
    items = items_of(kind, layout, set_size=count, contrast=contrast, **options)
    centres, radii = np.column_stack([items["x"], items["y"]]), items["size"] / 2
    assert len(items) == count + cross
    assert (centres - radii[:, None] > -0.5).all()
    assert (centres + radii[:, None] < np.subtract(size, 0.5)).all()
    assert (pdist(centres) > pdist(radii[:, None], lambda a, b: a[0] + b[0])).all()
    assert_array_equal(items, items_of(kind, layout, set_size=count, contrast=contrast, **options))
    assert verdict(
        Scene(Display(DisplayParameters(kind, layout, set_size=count, **options)))
    ).sentence


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_seed_moves_the_target_but_changes_no_size(layout):
    sets = [items_of("orientation", layout, seed=seed) for seed in range(10)]
    assert len({each["figure"].argmax() for each in sets}) > 5
    assert len({size for each in sets for size in each["size"]}) == 1


def test_spacing_and_size_are_exact_or_refused():
    items = items_of("absent", "lattice", set_size=12, spacing=70, item_size=31)
    assert pdist(np.column_stack([items["x"], items["y"]])).min() == pytest.approx(70)
    assert set(items["size"]) == {31}
    with pytest.raises(ValueError, match="do not fit"):
        items_of(set_size=400, spacing=70, width=1024)
    grown = Display(DisplayParameters(set_size=400, spacing=70))
    assert grown.shape == pixels(grown).shape[:2]
    assert 1024 < item_table(grown).items["x"].max() < grown.shape[1]


def test_a_conjunction_target_shares_each_feature_with_half_the_distractors():
    items = items_of("conjunction", set_size=21)
    (target,), rest = items[items["figure"]], items[~items["figure"]]
    colour, tilt = (
        (rest["colour"] == target["colour"]).all(axis=1),
        rest["orientation"] == target["orientation"],
    )
    assert colour.sum() == 10
    assert_array_equal(colour, ~tilt)


@pytest.mark.parametrize("kind", ["colour", "luminance", "orientation", "size", "shape"])
def test_the_margin_grows_with_the_contrast_from_nothing(kind):
    verdicts = [
        verdict(Scene(Display(DisplayParameters(kind, contrast=c)))) for c in (0, 0.15, 0.6, 1)
    ]
    margins = [each.findings[0].margin for each in verdicts]
    assert margins[0] < 0.1 < margins[1] < margins[2] < margins[3]
    assert (verdicts[0].pops_out, verdicts[-1].pops_out) == (False, True)
    assert verdicts[-1].findings[0].feature == kind.replace("luminance", "colour")


def test_a_bar_is_drawn_clockwise_from_upright_with_its_true_area():
    bar = items_of("absent", set_size=1, item_size=100, width=200, height=200).copy()
    bar["x"], bar["y"], bar["orientation"] = 100, 100, 30
    cover = coverage((200, 200), bar) / 255
    assert (cover[100 - 39, 100 + 22], cover[100 - 39, 100 - 22]) == (1, 0)
    assert cover.sum() == pytest.approx(100 * 18, rel=0.005)


@pytest.mark.parametrize("shape", SHAPES)
def test_known_items_measure_as_detected_ones_do(shape):
    display = Display(
        DisplayParameters("orientation", "ring", shape, set_size=5, item_size=90, spacing=200)
    )
    known, seen = (
        survey_known(item_table(display), False).items,
        salgui.find_popout(pixels(display)).items,
    )
    seen = seen[[np.hypot(seen["x"] - each["x"], seen["y"] - each["y"]).argmin() for each in known]]
    assert_allclose(shape_of(seen), shape_of(known), atol=0.03)
    assert_allclose(seen["gyration"], known["gyration"], rtol=0.02)
    assert_allclose(seen["lab"], known["lab"], atol=0.5)
    if shape == "bar":
        assert_allclose(orientation_of(seen), item_table(display).items["orientation"], atol=0.3)
    if shape == "disc":
        assert_allclose(known["gyration"], 45 / np.sqrt(2), rtol=0.002)


def test_edits_outlive_a_slider_but_not_new_items():
    scene = (
        Scene(Display(DisplayParameters("absent")))
        .pointing_at(0, 0, 3)
        .edited("item", orientation=40)
    )
    scene = (
        scene.pointing_at(0, 0, 4)
        .without_selected()
        .with_item_at(20, 30)
        .edited("item", colour="#ff0000")
    )
    items = item_table(scene.edited("display", item_size=20).stimulus).items
    assert (len(items), set(items["size"]), items[3]["orientation"]) == (48, {20}, 40)
    assert 4 not in items["id"]
    assert (items[-1]["x"], items[-1]["y"], *items[-1]["colour"]) == (20, 30, 255, 0, 0)
    assert scene.edited("display", seed=1).stimulus == Display(replace(scene.display, seed=1))
