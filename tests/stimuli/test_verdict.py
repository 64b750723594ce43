import displays
import numpy as np
import pytest
from PIL import Image, ImageDraw

from salgui import find_popout, read_image
from salgui.files.samples import PHOTOGRAPHS, load_sample
from salgui.scene import cache
from salgui.scene.image import pixels, table
from salgui.stimuli.recipes import DisplayParameters
from salgui.stimuli.stimulus import Display

# The detector was developed on seeds below 1,000.
UNSEEN = 100_000


def test_clear_singletons_are_found_exactly():
    cases = [
        (kind, UNSEEN + 100 * k + n)
        for k, kind in enumerate(displays.SINGLETONS)
        for n in range(60)
    ]
    assert np.mean([displays.found_exactly(*displays.generated(*case)) for case in cases]) >= 0.97


def test_false_alarms_are_rare():
    cases = [
        (kind, 2 * UNSEEN + 100 * k + n)
        for k, kind in enumerate(displays.NO_POPOUT)
        for n in range(70)
    ]
    assert np.mean([find_popout(displays.generated(*case)[0]).pops_out for case in cases]) <= 0.02


@pytest.mark.parametrize("style", displays.STYLES)
@pytest.mark.parametrize("seed", range(UNSEEN, UNSEEN + 3))
def test_other_peoples_displays(style, seed):
    assert displays.found_exactly(*displays.drawn(style, seed))
    absent = find_popout(displays.drawn(style, seed, present=False)[0])
    assert not absent.pops_out
    assert "fixation mark" in absent.sentence


def test_the_p3_array_is_a_hit(data):
    name = "image_circle_90_20_36_16.png"
    found, mask = (
        find_popout(read_image(data / "p3o3/images" / name)),
        read_image(data / "p3o3/targ_images" / name),
    )
    (target,) = found.items[found.figure]
    assert (len(found.items), found.findings[0].feature) == (49, "colour")
    assert mask[round(target["y"]), round(target["x"]), 0] > 0.5


def discs(special=None, pitch=60, radius=14, count=5):
    """Green discs on white. `special` gives some of them another radius, colour or place."""
    image = Image.new("RGB", (pitch * count,) * 2, "white")
    for cell in np.ndindex(count, count):
        own = {"radius": radius, "fill": "green", "shift": 0, **(special or {}).get(cell, {})}
        centre = (cell[0] + 0.5) * pitch + own["shift"], (cell[1] + 0.5) * pitch
        ImageDraw.Draw(image).circle(centre, own["radius"], own["fill"])
    return np.array(image)


def test_the_margin_is_the_difference_over_the_hats_zero_crossing():
    from skimage.color import rgb2lab

    found = find_popout(discs({(1, 3): {"fill": "red"}}), sigma1=20)
    difference = np.linalg.norm(
        np.subtract(*rgb2lab(np.array([(255, 0, 0), (0, 128, 0)], np.uint8)))
    )
    d = np.linspace(0, 100, 100_001)
    crossing = d[np.argmax(np.exp(-(d**2) / 800) < np.exp(-(d**2) / 7200) / 3)]
    assert found.findings[0].margin == pytest.approx(difference / crossing, rel=0.001)
    assert found.sentence.startswith("The item at (90, 210) pops out by colour")


def test_a_near_miss_is_named():
    found = find_popout(discs({(1, 3): {"fill": (0, 145, 0)}}))
    assert not found.pops_out
    assert "Closest came the item at (90, 210)" in found.sentence
    assert 0.4 < found.findings[0].margin < 1


def test_two_singletons_in_two_features_are_both_named():
    found = find_popout(discs({(1, 3): {"fill": "red"}, (3, 0): {"radius": 23}}))
    assert "(90, 210) pops out by colour" in found.sentence
    assert "(210, 30) pops out by size" in found.sentence
    assert found.figure.sum() == 2


def test_two_regions_are_a_grouping_and_no_popout():
    found = find_popout(discs({cell: {"fill": "red"} for cell in np.ndindex(2, 5)}))
    assert not found.pops_out
    assert "grouping by colour: 10 of the 25" in found.sentence


@pytest.mark.parametrize("change", [{"fill": "red"}, {"radius": 9}, {"radius": 22}])
def test_a_singleton_at_the_centre_is_no_fixation_mark(change):
    assert displays.found_exactly(discs({(2, 2): change}), [(150, 150, 2)])


def test_a_fixation_mark_is_left_out_unless_the_user_says_otherwise():
    image = discs({(2, 2): {"radius": 5, "fill": "black"}})
    assert (len(find_popout(image).items), find_popout(image).pops_out) == (24, False)
    assert find_popout(image, keep_centre=True).pops_out


def test_the_threshold_and_removal_change_the_items():
    image = discs({(0, 0): {"fill": (240, 240, 240)}})
    assert [len(find_popout(image, threshold=each).items) for each in (8, 3)] == [24, 25]
    assert len(find_popout(image, remove=[(95, 85), (0, 150)]).items) == 23


@pytest.mark.parametrize(("shape", "degrees"), [("square", 45), ("cross", 45), ("triangle", 60)])
def test_a_turned_symmetric_shape_pops_out_by_its_true_angle(shape, degrees):
    display = Display(DisplayParameters("orientation", shape=shape, contrast=degrees / 90))
    (finding, *_) = find_popout(pixels(display)).findings
    assert (finding.feature, finding.pops_out, finding.members.sum()) == ("orientation", True, 1)
    assert finding.difference == pytest.approx(degrees, abs=1)


@pytest.mark.parametrize(("usual", "odd"), [(10, 45), (40, 7)])
def test_a_very_large_or_very_small_target_is_found(usual, odd):
    image = discs({(0, 1): {"radius": odd}}, pitch=120, radius=usual, count=2)
    assert displays.found_exactly(image, [(60, 180, 2)])


def test_the_fill_of_an_outlined_item_is_its_colour():
    image = Image.new("RGB", (400, 300), "white")
    for cell in np.ndindex(4, 3):
        fill = "pink" if cell == (1, 2) else "lightgreen"
        ImageDraw.Draw(image).circle(np.multiply(cell, 100) + 50, 25, fill, "black", 2)
    found = find_popout(np.array(image))
    assert [(each.feature, each.members.sum()) for each in found.findings if each.pops_out] == [
        ("colour", 1)
    ]


def test_a_frame_a_clipped_row_and_crowding_do_not_mislead():
    odd = {(1, 1): {"fill": "red"}}
    framed = np.pad(discs(odd), [(30, 30), (30, 30), (0, 0)])
    assert displays.found_exactly(framed, [(120, 120, 2)])
    assert len(find_popout(framed, remove=[(120, 120)]).items) == 24
    assert displays.found_exactly(discs(odd)[:270], [(90, 90, 2)])
    assert not find_popout(discs()[:270]).pops_out
    assert displays.found_exactly(discs(odd, radius=27), [(90, 90, 2)])


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (np.ones((200, 300)), "there are no items"),
        (np.ones((1, 1)), "there are no items"),
        (np.zeros((3000, 7)), "there are no items"),
        (discs(count=1, pitch=200), "only one item"),
        (np.pad(discs(radius=31), [(200, 200), (200, 200), (0, 0)], constant_values=255), "touch"),
        (discs({(1, 1): {"shift": 35}}), "several items that touch"),
    ],
)
def test_odd_displays_get_a_clear_answer(image, words):
    assert words in find_popout(image).sentence


def test_one_in_five_thousand_is_found_and_nothing_stays_in_the_cache():
    display = Display(
        DisplayParameters("orientation", set_size=5000, noise=0.08, width=2000, height=1500)
    )
    image, items = pixels(display), table(display).items
    cache.results.clear()
    found = find_popout(image)
    assert len(found.items) == 5000
    assert found.items["x"][found.figure] == pytest.approx(items["x"][items["figure"]], abs=0.5)
    assert not cache.results


@pytest.mark.parametrize("name", PHOTOGRAPHS)
def test_nothing_pops_out_of_a_photograph(name):
    assert not find_popout(load_sample(name).pixels).pops_out


def test_an_unknown_option_is_refused():
    with pytest.raises(ValueError, match="sigma"):
        find_popout(discs(), sigma=3)
