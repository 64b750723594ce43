import math

import pytest
from driving import changed, click, control, looks, operate, type_into
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from salgui.files.samples import load_sample
from salgui.gui.widgets.entry import slider_stops
from salgui.models.fields import Number
from salgui.scene.image import pixels
from salgui.scene.parameters import GROUPS
from salgui.scene.scene import Scene
from salgui.stimuli.recipes import DisplayParameters, ItemParameters
from salgui.stimuli.stimulus import Display, Picture

STUDY = {"evaluation", "importing", "sweep", "audit", "viewing"}  # each has its own tests
MAPS = {"overlay", "saliency"}
PARTS = MAPS | {"wall", "breakdown"}
SOLUTION = {"vector", "sorted", "spectrum"}
WEIGHTS = SOLUTION | {"hat"}
ALL_POPOUT = WEIGHTS | {"cut", "comparison"}

# For each control, the views that it must change. In Asymmetry and Feasibility, no others may.
EFFECTS = {
    "asymmetry": {
        "asymmetry.block_size": PARTS | {"inspector"},
        "asymmetry.scales": PARTS,
        "asymmetry.elements": PARTS,
        "asymmetry.channels": PARTS,
        "asymmetry.offset_x": PARTS | {"inspector"},
        "asymmetry.offset_y": PARTS | {"inspector"},
        "finish.blur": MAPS,
        "finish.border_fade": MAPS,
        "finish.centre_prior": MAPS,
        "view.opacity": {"overlay"},
        "view.grid": {"overlay"},
        "view.inspect_channel": {"inspector"},
        "view.inspect_scale": MAPS | {"inspector"},
    },
    "popout": {
        "graph.graph": ALL_POPOUT,
        "graph.feature": ALL_POPOUT,
        "graph.superpixels": ALL_POPOUT,
        "graph.resolution": ALL_POPOUT,
        "graph.neighbours": WEIGHTS,
        "popout.interaction": WEIGHTS | {"cut"},
        "popout.sigma1": ALL_POPOUT,
        "popout.sigma2": ALL_POPOUT,
        "popout.radius": WEIGHTS,
        "popout.delta": SOLUTION | {"comparison"},
        "popout.saturate": WEIGHTS,
        "popout.uniform_delta": SOLUTION,
        "popout.balanced": SOLUTION,
        "popout.eigenvector": SOLUTION | {"cut"},
    },
    "feasibility": {
        f"feasibility.{name}": {"planes", "four_nodes"}
        for name in ("criterion", "delta", "x", "y", "z")
    },
    "lab": {
        **{f"display.{name}": {"editor", "saliency"} for name in DisplayParameters.specs()},
        **{f"item.{name}": {"editor", "saliency"} for name in ItemParameters.specs()},
        "graph.threshold": {"editor"},
        "graph.keep_centre": {"editor", "margins", "hat"},
    },
    "itti": {
        "view.attention": {"asymmetry_order", "itti_order"},
        "finish.blur": {"asymmetry_order", "itti_order", "difference"},
        "asymmetry.scales": {"asymmetry_order", "difference"},
    },
}


def scene_for(name):
    """A scene in which the control has a part."""
    display = Display(DisplayParameters("conjunction", set_size=12, width=400, height=300))
    if name in ("graph.threshold", "graph.keep_centre"):
        faint = Display(DisplayParameters("luminance", background=0.47, fixation_cross=True))
        return Scene(Picture("", pixels(faint))).edited("graph", threshold=16)
    if name == "graph.neighbours":
        return Scene(load_sample("search-size"))
    if name.startswith(("display", "item")):
        return Scene(display).pointing_at(0, 0, 5)
    scene = Scene(load_sample("cat")).edited("graph", superpixels=400, resolution=30)
    return scene.edited("graph", graph="pixels") if name == "graph.resolution" else scene


def test_every_parameter_of_the_models_is_listed_here():
    declared = {
        f"{group}.{name}"
        for group in GROUPS.keys() - STUDY - {"view"}
        for name in GROUPS[group].specs()
    }
    assert declared - {"graph.remove"} <= {name for effects in EFFECTS.values() for name in effects}


@pytest.mark.parametrize(("workspace", "name"), [(w, name) for w in EFFECTS for name in EFFECTS[w]])
def test_each_control_changes_its_views_and_can_be_reset_and_undone(show, workspace, name):
    scene, (group, field) = scene_for(name), name.split(".")
    window = show(scene, workspace)
    widget, before = control(window, name), looks(window)
    operate(widget)
    views, expected = changed(before, looks(window)), EFFECTS[workspace][name]
    assert views >= expected if workspace in ("popout", "lab") else views == expected
    assert widget.toolTip()
    assert not any(panel.stale or panel.problem for panel in window.docks.visible_panels())
    if widget.reset.isVisible() and getattr(scene.group(group), field) == getattr(
        type(scene.group(group)), field
    ):
        click(widget.reset)
        assert window.state.scene.group(group) == scene.group(group)
        window.commands["undo"].trigger()
    window.commands["undo"].trigger()
    assert window.state.scene == scene
    assert not changed(before, looks(window))


def test_every_slider_stop_is_a_valid_value():
    groups = [*GROUPS.values(), DisplayParameters, ItemParameters]
    for spec in (each for group in groups for each in group.specs().values()):
        if isinstance(spec, Number) and math.isfinite(spec.span[1]):
            assert [spec.check(each) for each in slider_stops(spec)] == slider_stops(spec)


def test_element_presets(show):
    window = show()
    elements = control(window, "asymmetry.elements")
    for preset, count in {"Rotations": 3, "Reflections": 4, "All": 7}.items():
        click(elements.presets[preset])
        window.wait_until_idle()
        assert sum(each.isChecked() for each in elements.toggles.values()) == count
        assert len(window.docks.panels["wall"].mosaic.tiles()) == 9 * count


def test_an_empty_selection_is_explained_in_the_panel_until_it_is_mended(show):
    window = show()
    panel, toggles = window.docks.panels["saliency"], control(window, "asymmetry.channels").toggles
    for toggle in toggles.values():
        click(toggle)
    window.wait_until_idle()
    assert panel.message.isVisible()
    assert panel.childAt(panel.rect().center()) is panel.message
    assert panel.message.text() == "No channels are selected: choose at least one."
    click(toggles["luminance"])
    window.wait_until_idle()
    assert not panel.message.isVisible()


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.123", 0.123), ("2,5", 2.5), ("inf", math.inf), ("0", 0), ("-1", 1), ("abc", 1)],
)
def test_typed_values_are_exact_and_bad_ones_change_nothing(show, text, value):
    window = show("one-bar", "feasibility")
    entry = control(window, "feasibility.delta").entry
    type_into(entry, text)
    assert window.state.scene.feasibility.delta == value
    assert float(entry.text().replace("∞", "inf")) == value


def test_the_delta_slider_reaches_zero_and_infinity(show):
    window = show("one-bar", "feasibility")
    for key, value in {Qt.Key.Key_Home: 0, Qt.Key.Key_End: math.inf}.items():
        QTest.keyClick(control(window, "feasibility.delta").slider, key)
        window.wait_until_idle()
        assert window.state.scene.feasibility.delta == value


def test_sigma1_can_be_dragged_past_sigma2(show):
    window = show("one-bar", "popout")
    type_into(control(window, "popout.sigma2").entry, "20")
    QTest.keyClick(control(window, "popout.sigma1").slider, Qt.Key.Key_End)
    window.wait_until_idle()
    assert float(control(window, "popout.sigma2").entry.text()) > 300
    assert not window.docks.panels["cut"].problem
