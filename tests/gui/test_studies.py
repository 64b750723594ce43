import csv

import numpy as np
import pytest
from datasets import make_table_set
from driving import changed, choose, click, control, looks, operate, spot, type_into
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import salgui
from salgui.files.samples import load_sample
from salgui.gui import exporting
from salgui.gui.widgets.presets import PresetChooser
from salgui.scene.scene import Scene
from salgui.scene.study import SweepParameters


def pick(widget, option):
    widget.list.setCurrentIndex(index := widget._options.index(option))
    widget.list.activated.emit(index)


@pytest.fixture
def study(show, tmp_path):
    window = show()
    window.fixations = make_table_set(tmp_path / "set")
    choose(window, "open_data", tmp_path / "set")
    return window


def test_a_data_set_opens_scored_on_its_first_image(study):
    panels = study.docks.panels
    assert study.docks.current == "evaluate"
    assert panels["data_controls"].report.text().startswith("Images: 3. Fixations: 24")
    assert len(panels["scores"].sheet.rows) == 6
    assert [*panels["gallery"].tiles.maps] == [
        "Density",
        "Top 20%",
        "Asymmetry",
        "Itti–Koch",
        "Centre",
    ]
    assert np.array_equal(panels["fixations"].dots.points, study.fixations["=c"])


def test_the_preview_and_the_scores_follow_the_import_settings(study):
    before = looks(study)
    pick(control(study, "importing.origin"), "bottom-left")
    assert changed(before, looks(study)) >= {"fixations", "gallery", "scores", "roc", "browser"}
    assert np.array_equal(
        study.docks.panels["fixations"].dots.points[:, 1], 99 - study.fixations["=c"][:, 1]
    )
    pick(control(study, "importing.placement"), "centred")
    study.wait_until_idle()
    type_into(control(study, "importing.screen_width").entry, "110")
    study.wait_until_idle()
    assert study.docks.panels["fixations"].dots.points[0, 0] == study.fixations["=c"][0, 0] - 5
    pick(control(study, "importing.x_column"), "image")
    study.wait_until_idle()
    assert "is not a number" in study.docks.panels["scores"].message.text()


@pytest.mark.parametrize("name", ["evaluation.models", "evaluation.density_sigma"])
def test_the_scores_follow_their_controls(study, name):
    before = looks(study)
    operate(control(study, name))
    assert changed(before, looks(study)) >= {"gallery", "scores", "roc"}


def test_the_browser_sorts_by_score_and_opens_an_image(study):
    browser = study.docks.panels["browser"]
    for order, falling in (
        (Qt.SortOrder.AscendingOrder, False),
        (Qt.SortOrder.DescendingOrder, True),
    ):
        browser.table.sortByColumn(3, order)
        scores = [float(browser.model.index(row, 3).data()) for row in range(3)]
        assert scores == sorted(scores, reverse=falling)
    result = study.jobs["evaluation"].result
    for row in range(3):
        click(
            browser.table.viewport(), browser.table.visualRect(browser.model.index(row, 0)).center()
        )
        study.wait_until_idle()
        assert study.state.scene.stimulus.name == browser.model.index(row, 0).data()
    assert study.jobs["evaluation"].result is result


def test_one_model_can_predict_another(study):
    roc = study.docks.panels["roc"]
    QTest.keyClicks(roc.truth, "I")
    labels = [text.split()[0] for text, _ in roc.key.entries]
    assert (roc.truth.currentText(), labels) == ("Itti–Koch", ["Asymmetry", "Centre"])


def test_maps_from_a_folder_join_the_table_and_the_exports(study, tmp_path):
    (tmp_path / "<i>mine").mkdir()
    np.save(tmp_path / "<i>mine/a.npy", np.eye(9))
    choose(study, "add_maps", tmp_path / "<i>mine")
    assert "<i>mine (n = 1)" in study.docks.panels["scores"].sheet.rows
    assert study.docks.panels["scores"].caption.text().startswith("Skipped 2")
    choose(study, "export_scores", tmp_path / "each.csv", "Each image")
    choose(study, "export_scores", tmp_path / "summary.tex", "LaTeX")
    assert len((tmp_path / "each.csv").read_text("utf-8").splitlines()) == 1 + 3 * 4
    assert r"\textless{}i\textgreater{}mine" in (tmp_path / "summary.tex").read_text("utf-8")


def test_an_export_never_replaces_the_fixation_table(study, tmp_path, monkeypatch):
    table = tmp_path / "set/fixations.csv"
    before = table.read_bytes()
    monkeypatch.setattr(exporting, "ask_to_save", lambda *asked: asked[3](table, "Summary"))
    study.commands["export_scores"].trigger()
    study.wait_until_idle()
    assert "is the fixation table" in study.notice.text.text()
    assert table.read_bytes() == before


def test_a_table_goes_with_its_own_images_or_else_the_open_ones(study, tmp_path):
    make_table_set(tmp_path / "other")
    (tmp_path / "apart").mkdir()
    (tmp_path / "apart/t.csv").write_text("image,x,y\na.png,1,2\n")
    for table, images in {"apart/t.csv": "set", "other/fixations.csv": "other"}.items():
        choose(study, "open_table", tmp_path / table)
        assert (study.state.scene.data.table, study.state.scene.data.folder) == (
            tmp_path / table,
            tmp_path / images,
        )


def test_a_stopped_evaluation_is_marked_cannot_be_exported_and_resumes(study):
    operate(control(study, "evaluation.density_sigma"))
    study.commands["stop"].trigger()
    study.wait_until_idle()
    assert study.docks.panels["scores"].badge.text().startswith("Stopped")
    study.commands["export_scores"].trigger()
    assert "nothing to export" in study.notice.text.text()
    study.commands["resume"].trigger()
    study.wait_until_idle()
    assert not study.docks.panels["scores"].stale


def test_clicked_fixations_are_scored(show):
    window = show(workspace="evaluate")
    view = window.docks.panels["fixations"].view
    for place in [(170, 115), (315, 135)]:
        click(view, spot(view, *place))
    window.wait_until_idle()
    values = salgui.asymmetry_saliency(window.state.scene.stimulus.pixels).saliency
    nss = np.mean(
        [
            (values[int(y), int(x)] - values.mean()) / values.std()
            for x, y in window.state.scene.evaluation.clicks
        ]
    )
    cells = window.docks.panels["scores"].sheet.rows["Asymmetry"]
    assert (cells[3], cells[2]) == ((f"{nss:.3f}", ""), ("", ""))


def test_a_preset_sets_the_controls_and_an_edit_makes_it_custom(show):
    window = show()
    chooser = next(each for each in window.findChildren(PresetChooser) if each.isVisible())
    assert chooser.list.currentText() == "Paper"
    QTest.keyClick(chooser.list, Qt.Key.Key_Down)
    window.wait_until_idle()
    expected = salgui.asymmetry_saliency(
        window.state.scene.stimulus.pixels, **salgui.preset("best-for-gaze")
    )
    assert np.array_equal(window.docks.panels["saliency"].view.map.levels[0], expected.saliency)
    operate(control(window, "finish.blur"))
    assert chooser.list.currentIndex() == -1


def test_a_cell_becomes_the_scene_without_a_new_sweep_and_can_be_pinned(show):
    window = show(workspace="sweep")
    sheet, pinned = window.docks.panels["thumbnails"].sheets[0], window.docks.panels["pinned"]
    sweep = sheet.sweep
    assert len(sweep.thumbnails) == 36
    click(pinned.pin)
    click(sheet, sheet.boxes()[1, 2].center().toPoint())
    window.wait_until_idle()
    assert (window.state.scene.asymmetry.block_size, window.state.scene.finish.blur) == (27, 40)
    assert pinned.maps[1].levels[0].max() == sweep.scores[1, 2] != pinned.maps[0].levels[0].max()
    assert pinned.caption.text() == "Block size 20 → 27; Blur 0 → 40."
    assert sheet.sweep is sweep
    click(pinned.swap)
    assert window.state.scene.asymmetry.block_size == 20


def test_a_curve_of_overlap_over_delta(show, tmp_path):
    window = show(Scene(load_sample("incoherent-figure")), "sweep")
    pick(control(window, "sweep.first"), "delta")
    window.wait_until_idle()
    panel = window.docks.panels["sweep_scores"]
    assert panel.plot.isVisible()
    assert panel.dots.points[[0, -2], 1].tolist() == [0.25, 1]
    click(panel.plot, spot(panel.plot, 0, 0.5))
    assert window.state.scene.popout.delta == 0.001
    choose(window, "export_sweep", tmp_path / "sweep.csv")
    assert next(csv.reader((tmp_path / "sweep.csv").read_text().splitlines())) == [
        "delta",
        "overlap",
        "best",
    ]


@pytest.mark.parametrize("name", SweepParameters.specs())
def test_each_sweep_control_changes_the_scores(study, name):
    study.state.edit("sweep", first_steps=2, second_steps=2)
    study.commands["sweep"].trigger()
    before = looks(study)
    operate(control(study, f"sweep.{name}"))
    assert "sweep_scores" in changed(before, looks(study))
