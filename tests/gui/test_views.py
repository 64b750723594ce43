import numpy as np
import pytest
from driving import changed, click, control, drag, looks, operate, spot
from numpy.testing import assert_array_equal
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

import salgui
from salgui.files.samples import load_sample
from salgui.gui import theme
from salgui.gui.widgets.colours import Ramp
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(spot(view, x, y))


def test_the_stimulus_is_drawn_the_right_way_round(show):
    image = np.zeros((3000, 4000, 3), np.uint8)
    image[:1000, 3000:] = 255, 0, 0
    view = show(Scene(Picture("", image)).edited("view", opacity=0)).docks.panels["overlay"].view
    places = [(3500, 500), (500, 500), (3500, 2500)]
    assert [colour_at(view, *each).name() for each in places] == ["#ff0000", "#000000", "#000000"]


def test_a_click_on_the_wall_enlarges_that_map(show):
    window = show()
    wall, key = window.docks.panels["wall"], ("red_green", 2, "flip_ud")
    assert len(wall.mosaic.tiles()) == 63
    click(wall.mosaic, wall.mosaic.tiles()[key].center().toPoint())
    window.wait_until_idle()
    assert wall.view.isVisible()
    assert wall.title.text() == "Red–green, scale 1/2, flip_ud"
    expected = salgui.asymmetry_saliency(window.state.scene.stimulus.pixels).feature_map(*key)
    assert_array_equal(wall.view.map.levels[0], expected)
    click(wall.back)
    window.wait_until_idle()
    assert wall.mosaic.isVisible()


def test_a_click_or_an_arrow_key_picks_the_inspected_block(show):
    window = show()
    view, inspector = window.docks.panels["overlay"].view, window.docks.panels["inspector"]
    click(view, spot(view, 105, 50))
    window.wait_until_idle()
    assert (inspector.sheet.block.row, inspector.sheet.block.column) == (2, 5)
    QTest.keyClick(view, Qt.Key.Key_Down)
    window.wait_until_idle()
    assert "row 3, column 5" in inspector.caption.text()


def test_views_share_a_zoom_that_survives_a_change(show):
    window = show()
    first, second = (window.docks.panels[name].view for name in ("overlay", "saliency"))
    place = first.mapTo(window, spot(first, 100, 100))
    QTest.wheelEvent(window.windowHandle(), place, QPoint(0, 600))
    zoomed = second.seen()
    assert zoomed.height() < 150
    assert zoomed.center().toTuple() == pytest.approx(first.seen().center().toTuple())
    operate(control(window, "asymmetry.block_size"))
    window.wait_until_idle()
    assert second.seen() == zoomed
    window.commands["fit"].trigger()
    assert second.seen().height() >= 300


def test_the_status_bar_reads_out_the_map_under_the_cursor(show):
    window = show()
    window.state.viewport.pointed.emit(QPointF(120, 80))
    value = salgui.asymmetry_saliency(window.state.scene.stimulus.pixels).saliency[80, 120]
    assert f"saliency {value:.4g}" in window.status.reading.text()
    assert window.status.timing.text().endswith("ms")
    operate(control(window, "finish.blur"))
    window.wait_until_idle()
    assert f"saliency {value:.4g}" not in window.status.reading.text()


def test_locked_colour_limits_stay(show):
    window = show()
    bar = window.docks.panels["saliency"].bar
    limit = bar.high.text()
    click(bar.lock)
    operate(control(window, "finish.blur"))
    window.wait_until_idle()
    assert bar.high.text() == limit
    click(bar.lock)
    assert float(bar.high.text()) < float(limit)


def test_the_comparison_shows_which_model_finds_the_bar(show):
    comparison = show("one-bar", "popout").docks.panels["comparison"]
    assert [each.text() for each in comparison.titles] == [
        "Attraction, δ = 0",
        "Mexican hat, δ = 0",
        "Attraction, δ = 0.25",
        "Mexican hat, δ = 0.25",
    ]
    assert [bool(view.figure.at(360, 216)) for view in comparison.views] == [
        False,
        True,
        True,
        True,
    ]


def test_a_click_on_the_spectrum_shows_that_eigenvector(show):
    window = show("scattered-bars", "popout")
    plot, before = window.docks.panels["spectrum"].plot, looks(window)
    click(plot, spot(plot, 3, plot.seen.center().y()))
    assert changed(before, looks(window)) >= {"vector", "sorted", "spectrum"}
    assert window.docks.panels["vector"].caption.text().startswith("Eigenvector 3")


def test_dragging_the_point_updates_the_four_nodes(show):
    window = show("coherent-figure", "feasibility")
    planes, nodes = window.docks.panels["planes"].planes, window.docks.panels["four_nodes"]
    assert nodes.caption.text().startswith("Feasible")
    assert [len(each.points) for each in planes[1].marks.values()] == [1, 1]
    drag(planes[-1], (0, 0), (-1, 1), (-2, 3))
    window.wait_until_idle()
    point = nodes.drawing.nodes.point
    assert (point.x, point.y, point.z) == pytest.approx((-2, 3, -1), abs=0.06)
    assert nodes.caption.text().startswith("Not feasible")


def test_the_plane_is_coloured_where_its_axes_say(show):
    plane = show("uniform", "feasibility").docks.panels["planes"].planes[1]
    colours = [colour_at(plane, *each).name() for each in [(3, 0.5), (3, -3), (-3, 3)]]
    assert colours == [
        theme.current().attraction,
        theme.current().repulsion,
        theme.current().window,
    ]


def test_a_drag_pans_a_zoomed_view_without_picking_and_a_double_click_fits_it(show):
    window = show()
    view = window.docks.panels["saliency"].view
    window.state.viewport.look(4)
    centre = view.seen().center()
    drag(view, centre.toTuple(), (centre.x() - 10, centre.y() + 5))
    assert (view.seen().center() - centre).toTuple() == pytest.approx((10, -5), abs=0.5)
    assert window.state.scene.view.inspect_x is None
    QTest.mouseDClick(view, Qt.MouseButton.LeftButton)
    assert view.seen().contains(view.extent.adjusted(1, 1, -1, -1))


@pytest.mark.parametrize("built_first", [True, False])
def test_type_lines_and_captions_grow_when_magnified_and_shrink_back(show, built_first):
    def measure(window):
        window.wait_until_idle()
        panels = window.docks.panels
        plot, ramp = panels["hat"].plot, panels["vector"].findChild(Ramp)
        image, x = plot.grab().toImage(), spot(plot, 50, 0).x()
        column = [image.pixelColor(x, y) for y in range(int(plot.frame().area.bottom()))]
        thickness = sum(each.blue() - each.red() for each in column if each.saturation() > 90)
        room = panels["hat"].caption.minimumHeight()
        return np.array([plot.frame().area.left(), ramp.line, ramp.width(), room, thickness])

    usual = measure(window := show("one-bar", "popout"))
    later = window if built_first else show("one-bar", "asymmetry")
    try:
        theme.magnify(2)
        for name, dock in later.docks.docks.items():
            dock.setVisible(name in ("hat", "vector"))
        large = measure(later)
    finally:
        theme.magnify(1)
    assert large / usual == pytest.approx(2, abs=0.35)
    assert measure(window)[1:4].tolist() == usual[1:4].tolist()


def test_a_view_keeps_its_size_until_its_caption_needs_more_than_the_reserved_lines(show):
    window = show(Scene(load_sample("scattered-bars")), "popout")
    panel, heights = window.docks.panels["spectrum"], []
    for text in "one", "one\ntwo", "one\ntwo\nthree\nfour", "one":
        panel.caption.setText(text)
        window.wait_until_idle()
        assert panel.caption.height() >= panel.caption.heightForWidth(panel.caption.width())
        heights.append(panel.plot.height())
    assert heights[0] == heights[1] == heights[3] > heights[2]
