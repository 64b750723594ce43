import base64
import errno
import io
import os
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from driving import click, control, looks, type_into
from numpy.testing import assert_array_equal
from PIL import Image, ImageSequence
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from salgui.cli import main
from salgui.files.images import read_picture
from salgui.files.scenes import write_scene
from salgui.gui.figures.dialog import FigureDialog
from salgui.gui.figures.studio import Slide
from salgui.gui.layouts import layout_of
from salgui.models.parameters import FeasibilityParameters
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture

SVG = "{http://www.w3.org/2000/svg}"


def shown(window, kind):
    return next(each for each in window.findChildren(kind) if each.isVisible())


def name_file(window, path, wait=True):
    dialog = shown(window, QFileDialog)
    dialog.setDirectory(str(path.parent))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.accept()
    if wait:
        window.wait_until_idle()


def export(window, path, what="", command="export_figure", wait=True, **entries):
    window.commands[command].trigger()
    dialog = shown(window, FigureDialog)
    dialog.what.setCurrentText(what)
    for name, value in entries.items():
        dialog.entries[name].selectAll()
        QTest.keyClicks(dialog.entries[name], str(value))
        QTest.keyClick(dialog.entries[name], Qt.Key.Key_Return)  # which accepts the dialog too
    if not entries:
        dialog.accept()
    name_file(window, path, wait)
    return path


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter(f"{SVG}text")]


def svg_pictures(path):
    links = (
        each.get("{http://www.w3.org/1999/xlink}href")
        for each in ElementTree.parse(path).iter(f"{SVG}image")
    )
    return [np.array(Image.open(io.BytesIO(base64.b64decode(e.split(",")[1])))) for e in links]


def pdf_pictures(path):
    """Read through the last cross-reference table, as a viewer does."""
    data, pictures = path.read_bytes(), []
    table = data[int(data.split()[-2]) :]
    for number, place in re.findall(rb"(\d+) 1\n(\d{10}) 00000 n", table):
        head, _, rest = data[int(place) :].partition(b"stream\n")
        assert head.startswith(number + b" 0 obj")
        height, width, length = (
            int(re.search(key + rb" (\d+)", head)[1]) for key in (b"Height", b"Width", b"Length")
        )
        steps = np.frombuffer(zlib.decompress(rest[:length]), np.uint8)
        pictures.append(steps.reshape(height, width, -1).cumsum(axis=1, dtype=np.uint8))
    return pictures


def test_a_dark_window_gives_a_white_figure_with_text_and_is_left_as_it_was(show, tmp_path):
    window = show("one-bar", "popout")
    window.choose_theme("dark")
    before = looks(window)
    path = export(window, tmp_path / "a.svg")
    assert ElementTree.parse(path).getroot().get("width") == "180mm"
    found = texts(path)
    assert {"Stimulus and cut", "Mexican hat, δ = 0.25", "weight", "−0.5"} <= set(found)
    assert not [each for each in found if "controls" in each or "Click" in each]
    with Image.open(export(window, tmp_path / "a.png", "Spectrum", width=127)) as image:
        assert (image.width, round(image.info["dpi"][0])) == (1500, 300)
        assert max(image.getcolors(10**6))[1] == (255, 255, 255)
    window.notice.hide()
    assert looks(window) == before


@pytest.mark.parametrize(("name", "pictures"), [("a.svg", svg_pictures), ("a.pdf", pdf_pictures)])
def test_a_photograph_keeps_its_pixels_and_a_zoom_keeps_them_sharp(
    show, tmp_path, rng, name, pictures
):
    pixels = rng.integers(0, 256, (600, 900, 3), np.uint8)
    window = show(Scene(Picture("", pixels)))
    assert_array_equal(pictures(export(window, tmp_path / name, "Stimulus and map"))[0], pixels)
    window.state.viewport.look(50, QPointF(200, 100))
    seen = window.docks.panels["overlay"].view.seen()
    left, top, right, bottom = (round(each) for each in seen.getCoords())
    part = pixels[top : bottom + 1, left : right + 1]
    drawn = pictures(export(window, tmp_path / name, "Stimulus and map"))[0]
    down, across = np.floor_divide(drawn.shape[:2], part.shape[:2])
    assert min(down, across) > 30
    assert_array_equal(drawn, part.repeat(down, 0).repeat(across, 1))


def test_a_pdf_has_the_width_asked_for_and_embeds_its_font(show, tmp_path):
    data = export(show("one-bar", "popout"), tmp_path / "a.pdf", "Interaction").read_bytes()
    width = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", data)[1])
    assert width / 72 * 25.4 == pytest.approx(85, abs=0.2)
    assert b"/FontFile2" in data
    assert b"/Subtype /Image" not in data


def test_locked_limits_and_a_users_text_reach_the_figure(show, tmp_path, noise):
    name = '<b>R&D "é"\x07'
    scene = Scene(Picture(name, noise)).edited("evaluation", clicks=[(5, 5)])
    assert name.replace("\x07", "\ufffd") in texts(
        export(show(scene, "evaluate"), tmp_path / "a.svg")
    )
    window = show(workspace="asymmetry")
    type_into(window.docks.panels["saliency"].bar.high, "400")
    assert "300" in texts(export(window, tmp_path / "b.svg", "Saliency map"))


def test_a_panels_context_menu_copies_it(show):
    window = show()
    view = window.docks.panels["saliency"].view
    place = view.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.mapToGlobal(place))
    QApplication.sendEvent(view, event)
    menu = shown(window, QMenu)
    click(menu, menu.actionGeometry(menu.actions()[0]).center())
    window.wait_until_idle()
    assert QApplication.clipboard().image().width() == round(85 / 25.4 * 300)
    QApplication.clipboard().clear()


@pytest.mark.parametrize("answer", ["Yes", "Cancel"])
def test_the_user_is_asked_when_the_added_suffix_names_an_existing_file(show, tmp_path, answer):
    (path := tmp_path / "v1.2.pdf").write_bytes(b"old")
    window = show()
    export(window, tmp_path / "v1.2", "Saliency map")
    assert path.read_bytes() == b"old"
    click(shown(window, QMessageBox).button(QMessageBox.StandardButton[answer]))
    window.wait_until_idle()
    assert path.read_bytes().startswith(b"%PDF" if answer == "Yes" else b"old")


def test_the_stimulus_is_never_replaced_and_a_full_disk_leaves_the_old_file(show, png, monkeypatch):
    window, before = show(Scene(read_picture(png))), png.read_bytes()
    export(window, png)
    assert "is the image" in window.notice.text.text()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    (old := png.with_name("old.mat")).write_bytes(before)
    window.commands["export_maps"].trigger()
    name_file(window, old)
    assert window.notice.text.text() == f"Could not export: {old}: No space left on device"
    assert (png.read_bytes(), old.read_bytes()) == (before, before)
    assert not list(png.parent.glob(".*"))


def test_an_animation_holds_its_colour_bar_still_and_restores_the_window(show, tmp_path):
    window = show()
    type_into(control(window, "finish.blur").entry, "2")
    window.setFocus()
    before, scene, past = looks(window), window.state.scene, window.state.past[:]
    path = export(window, tmp_path / "a.png", "Saliency map", "export_animation", steps=3)
    with Image.open(path) as image:
        frames = np.array([np.array(each) for each in ImageSequence.Iterator(image)])
    assert len(frames) == 3
    moving = (frames != frames[0]).any(axis=(0, 3))
    assert moving[:30, :150].any()  # the value
    assert moving[100:, :400].mean() > 0.5
    assert not moving[50:, -70:].any()
    window.notice.hide()
    assert (window.state.scene, window.state.past) == (scene, past)
    assert looks(window) == before


def test_shutting_down_ends_an_export_that_waits_for_the_window(show, tmp_path):
    window = show()
    export(window, tmp_path / "a.pdf", wait=False)
    window.shutdown()
    assert not list(tmp_path.glob("*.pdf"))


def test_a_stopped_animation_writes_nothing_and_restores_the_scene(show, tmp_path, qtbot):
    window = show()
    scene = window.state.scene
    export(window, tmp_path / "a.gif", command="export_animation", wait=False)
    qtbot.waitUntil(lambda: window.state.scene != scene)
    window.commands["stop"].trigger()
    window.wait_until_idle()
    assert (window.state.scene, window.state.past) == (scene, [])
    assert not list(tmp_path.glob("*.gif"))


def test_a_slide_follows_a_logarithmic_slider_to_its_end_stops():
    spec = FeasibilityParameters.specs()["delta"]
    assert Slide("feasibility", "delta", spec, 10, 0.1, 3).values() == [10, 1, 0.1]
    first, *middle, last = Slide("feasibility", "delta", spec, 0, np.inf, 6).values()
    assert (first, last) == (0, np.inf)
    assert np.diff(np.log10(middle)) == pytest.approx(1, abs=0.15)


def test_render_shows_a_scene_file_with_its_zoom_and_its_docks(show, tmp_path):
    window, saved = show(), tmp_path / "a.salgui"
    window.docks.docks["wall"].close()
    window.state.viewport.look(20, QPointF(200, 100))
    write_scene(saved, window.state.scene, layout_of(window))
    assert main(["render", str(saved), "-o", str(path := tmp_path / "a.svg")]) == 0
    assert {"Feature maps", "Saliency map"} & set(texts(path)) == {"Saliency map"}
    assert len(np.unique(svg_pictures(path)[0].reshape(-1, 3), axis=0)) < 1000


def test_render_animates_named_panels_as_a_gif(qapp, png):
    path = png.with_name("a.gif")
    flags = "--panel saliency --panel cut --animate blur=0:9:4 --fps 5 --dpi 50"
    assert main(["render", str(png), "-o", str(path), *flags.split()]) == 0
    with Image.open(path) as image:
        assert (image.n_frames, image.info["duration"], image.width) == (4, 200, 354)
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o a.pdf --panel nothing", "--panel must be among"),
        ("-o a.pdf --width 5", "--width must be from"),
        ("-o a.pdf --size 1000x600", "--size is for a still PNG"),
        ("-o a.png --width 1200 --dpi 2400", "pixels are too many"),
        ("-o a.gif", "needs --animate"),
        ("-o a.pdf --animate blur", "must end in .gif"),
        ("-o a.gif --animate scales", "must name a slider"),
        ("-o a.gif --animate blur=3:3", "two different ends"),
        ("-o a.gif --animate block-size=0:9", "must be from 2"),
        ("-o absent/a.pdf", "No such file"),
    ],
)
def test_render_explains_bad_flags(qapp, png, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(png.parent)
    assert main(["render", png.name, *flags.split()]) == 2
    assert cause in capsys.readouterr().err
    assert list(png.parent.iterdir()) == [png]
