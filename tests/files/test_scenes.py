import json
import math
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from datasets import make_table_set
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import plant
from strategies import damaged, scenes

import salgui
from salgui.analysis.opened import OpenScene
from salgui.cli import main
from salgui.cli.flags import Parser
from salgui.cli.render import RENDER
from salgui.cli.windows import read_scene
from salgui.files.images import read_picture
from salgui.files.recipes import as_command, as_python
from salgui.files.review import Remark, read_review
from salgui.files.samples import load_sample
from salgui.files.scenes import Layout, read_saved, write_scene
from salgui.scene.cache import forgetting
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource
from salgui.stimuli.stimulus import Picture

SAVED = Path(__file__).with_name("saved")


def results(scene):
    found, shown = [], OpenScene(scene)
    for compute in (lambda: shown.image, shown.saliency, lambda: shown.cut().vector):
        try:
            with forgetting():
                found.append(compute().tobytes())
        except ValueError as error:
            found.append(str(error))
    return found


@settings(max_examples=30)
@given(scenes())
def test_any_scene_reopens_equal_and_gives_identical_results(tmp_path_factory, scene):
    write_scene(path := tmp_path_factory.getbasetemp() / "any.salgui", scene)
    again = read_saved(path).scene
    assert again == scene
    assert results(again) == results(scene)


def test_files_of_format_1_open_whole():
    saved, lesson = (
        read_saved(SAVED / "scene-1.salgui"),
        read_saved(SAVED / "lesson-1.salgui").lesson,
    )
    scene, (first, second) = saved.scene, lesson.steps
    assert (saved.layout, scene.audited.table) == (
        Layout("lab", 2, 50, 60, [("saliency 1", 0, 0.5)]),
        SAVED / "set" / "t.csv",
    )
    assert (scene.popout.sigma1, scene.popout.radius, scene.asymmetry.scales) == (
        12,
        math.inf,
        (1, 2),
    )
    assert (scene.audit.intended, scene.audit.ignore) == ((("a", ("area",)),), ((1, 2, 3, 4),))
    # A generated display is saved as its recipe, so the generator must go on drawing the same.
    assert 255 * OpenScene(scene).image.mean(axis=(0, 1)) == pytest.approx(
        [123.499, 122.601, 122.601], abs=0.005
    )
    assert OpenScene(scene).saliency().mean() == pytest.approx(0.009017, rel=1e-3)
    assert scene.pinned.stimulus == first.scene.stimulus
    assert first.scene.stimulus.pixels[11, 15].tolist() == [60000, 55000, 49500]
    assert (first.words.try_this, first.words.question, first.controls) == (
        "Blur it.",
        "Where?",
        ("finish.blur",),
    )
    assert (second.panels, second.scene.stimulus.source) == ((("cut",), ("hat",)), "one-bar")
    assert read_review(SAVED) == {"a.png": Remark("reject", "too dim", "0" * 64)}


@settings(max_examples=200)
@given(st.data(), st.sampled_from(["scene-1.salgui", "lesson-1.salgui"]))
def test_a_damaged_file_opens_or_is_refused_by_name(tmp_path_factory, data, name):
    path = tmp_path_factory.getbasetemp() / "damaged.salgui"
    path.write_bytes(data.draw(damaged((SAVED / name).read_bytes())))
    try:
        outcome = read_saved(path).scene.stimulus.shape
    except ValueError as error:
        outcome = str(error)
    assert outcome.startswith(f"{path}: ") if isinstance(outcome, str) else min(outcome) > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file.update(version=2), "a newer salgui"),
        (lambda file: file["scene"]["popout"].update(gamma=1), "no parameter 'gamma'"),
        (lambda file: file["scene"]["popout"].update(delta=-1), "delta must be"),
        (lambda file: file.update(format="other"), "no salgui scene"),
        (lambda file: next(iter(file["images"].values())).update(width=17), "incomplete"),
        (lambda file: next(iter(file["images"].values())).update(width=10**9), "200 megapixels"),
    ],
)
def test_the_message_names_the_cause(tmp_path, change, cause):
    change(content := json.loads((SAVED / "scene-1.salgui").read_bytes()))
    (tmp_path / "s.salgui").write_text(json.dumps(content))
    with pytest.raises(ValueError, match=cause):
        salgui.open_scene(tmp_path / "s.salgui")


def test_a_scene_needs_neither_its_image_nor_tells_where_that_was(tmp_path, png, noise):
    write_scene(tmp_path / "s.salgui", Scene(read_picture(png)))
    png.unlink()
    assert np.array_equal(read_saved(tmp_path / "s.salgui").scene.stimulus.pixels, noise)
    assert tmp_path.name not in (tmp_path / "s.salgui").read_text("utf-8")


def test_the_commands_give_a_scenes_numbers(tmp_path, capsys):
    make_table_set(tmp_path / "here" / "study")
    scene = Scene(load_sample("search-size"), data=DataSource(tmp_path / "here" / "study"))
    scene = scene.edited("display", width=300, height=200, set_size=12).edited("finish", blur=3)
    scene = scene.edited("popout", sigma1=20).edited(
        "sweep", first_steps=2, second="none", score="peak"
    )
    write_scene(tmp_path / "here" / "s.salgui", scene)
    expected = OpenScene(scene)
    scores, rows = expected.evaluate(), expected.sweep()
    moved = shutil.move(tmp_path / "here", tmp_path / "there")

    def run(*words):
        assert main([*map(str, words), "--scene", str(moved / "s.salgui")]) == 0
        return capsys.readouterr().out

    run("map", "-o", tmp_path / "map.npy")
    assert np.array_equal(np.load(tmp_path / "map.npy"), expected.saliency())
    run("map", "-o", tmp_path / "map.npy", "--blur", "0")
    assert np.array_equal(
        np.load(tmp_path / "map.npy"), OpenScene(scene.edited("finish", blur=0)).saliency()
    )
    assert json.loads(run("popout", "--json")) == expected.verdict().as_dict()
    assert json.loads(run("evaluate", "--json"))["scores"] == scores["scores"]
    assert run("sweep").splitlines()[1:] == [",".join(row.values()) for row in rows]
    run("generate", "-o", tmp_path / "made")
    assert np.array_equal(salgui.read_image(next(tmp_path.glob("made/images/*"))), expected.image)


@pytest.fixture(params=["file", "pasted", "sample", "generated", "edited"])
def scene(request, png, noise):
    display = Scene(load_sample("search-colour")).edited(
        "display", width=200, height=150, set_size=9
    )
    scene = {
        "file": Scene(read_picture(png.rename(png.with_name("it's a $file.png")))),
        "pasted": Scene(Picture("Pasted", noise)),
        "sample": Scene(load_sample("one-bar")),
        "generated": display,
        "edited": display.with_item_at(20, 20),
    }[request.param]
    scene = scene.edited("asymmetry", block_size=7, elements=["rot90", "flip_ud"], offset_x=-3)
    scene = scene.edited("popout", radius=math.inf, delta=0.1, saturate=False).edited(
        "finish", blur=1.5
    )
    return scene.edited("evaluation", clicks=[(1.5, 2), (30, 4)])


def run_python(scene, workspace):
    exec(as_python(scene, workspace), names := {})
    return names


def test_the_copied_python_gives_what_the_window_shows(scene):
    shown = OpenScene(scene)
    assert np.allclose(run_python(scene, "asymmetry")["saliency"], shown.saliency(), atol=1e-6)
    assert np.allclose(run_python(scene, "itti")["itti"], shown.saliency("itti"), atol=1e-4)
    assert np.array_equal(run_python(scene, "popout")["vector"], shown.cut().vector)
    assert run_python(scene, "lab")["verdict"].sentence == shown.verdict().sentence
    assert run_python(scene, "evaluate")["scores"] == shown.evaluate()["scores"]
    assert run_python(scene, "feasibility")["feasible"]
    assert not run_python(scene.edited("feasibility", y=3, delta=math.inf), "feasibility")[
        "feasible"
    ]


@pytest.mark.parametrize("workspace", ["asymmetry", "feasibility"])
def test_the_copied_command_holds_the_whole_scene(scene, workspace):
    RENDER.add_flags(parser := Parser("", ""))
    options = parser.parse_args(shlex.split(as_command(scene, Layout(workspace)))[2:])
    again = read_scene(options)
    assert (replace(again, stimulus=scene.stimulus), options.workspace) == (scene, workspace)
    assert np.array_equal(OpenScene(again).image, OpenScene(scene).image)


def test_the_copied_commands_run(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plant(tmp_path / "set", 4, (320, 240), faults=())
    scene = Scene(load_sample("one-bar"), audited=DataSource(tmp_path / "set"))
    scene = scene.edited("audit", expect={"red": "absent"}).edited("popout", delta=0.125)
    assert main(shlex.split(as_command(scene, Layout("audit")))[1:]) == 1
    assert "should be absent" in (tmp_path / "report.html").read_text("utf-8")
    assert run_python(scene, "audit")["rows"][0]["problem_kinds"] == "expectation"
    assert main(shlex.split(as_command(scene, Layout("popout")).replace(".pdf", ".svg"))[1:]) == 0
    assert "δ = 0.125" in (tmp_path / "figure.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\n")]
)
def test_an_image_of_several_pieces_comes_back_whole(tmp_path, encoding, newline):
    picture = Picture("noise", np.random.default_rng(0).integers(0, 256, (700, 900, 3), np.uint8))
    write_scene(path := tmp_path / "large.salgui", Scene(picture))
    text = path.read_text("utf-8")
    assert sum(len(line) > 2**16 for line in text.splitlines()) > 1
    path.write_text(text, encoding, newline=newline)
    assert read_saved(path).scene.stimulus.digest == picture.digest
