import csv
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

import salgui
from salgui.cli import main
from salgui.files.samples import load_sample


@pytest.fixture(autouse=True)
def _beside_the_image(png, monkeypatch):
    monkeypatch.chdir(png.parent)


def test_map_writes_data_and_pictures(noise):
    flags = "--block-size 8 --scales 1,2 --elements Rotations,flip_lr --blur 1,5 --centre-prior"
    elements = ["rot90", "rot180", "rot270", "flip_lr"]
    expected = salgui.asymmetry_saliency(
        noise, 8, [1, 2], elements, blur=1.5, centre_prior=True
    ).saliency
    for name in ("a.npy", "a.TIF", "a.png"):
        assert main(["map", "noise.png", "-o", name, *flags.split()]) == 0
    assert_array_equal(np.load("a.npy"), expected)
    assert_array_equal(tifffile.imread("a.TIF"), expected)
    assert_allclose(salgui.read_image("a.png")[..., 0], expected / expected.max(), atol=0.002)


def test_map_fills_a_folder_and_goes_on_past_a_bad_file(tmp_path, capsys):
    shutil.copy("noise.png", "noise.bmp")
    shutil.copy("noise.png", "other.png")
    (tmp_path / "empty.png").touch()
    assert main(["map", "noise.png", "empty.png", "noise.bmp", "other.png", "-o", "out"]) == 2
    names = sorted(each.name for each in (tmp_path / "out").iterdir())
    assert names == ["noise.bmp.npy", "noise.png.npy", "other.npy"]
    assert "empty.png: the file is empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("map absent.png -o a.npy", "absent.png: No such file"),
        ("map noise.png", "-o"),
        ("map noise.png -o a.txt", "must end in"),
        ("map noise.png -o ./noise.png", "refusing to replace"),
        ("map noise.png -o . --format png", "refusing to replace"),
        ("map noise.png noise.png -o out", "all be written"),
        ("map noise.png -o nowhere/a.npy", "nowhere/a.npy: No such file"),
        ("map noise.png -o a.npy --block-size 500", "--block-size must be from 2 to 128"),
        ("map noise.png -o a.npy --scales 3", "--scales must be among"),
        ("map noise.png -o a.npy --scales ,", "no scales"),
        ("map noise.png -o a.npy --sigma1 3", "--sigma1"),
        ("render noise.png -o noise.png", "refusing to replace"),
        ("render noise.png -o a.png --size big", "--size"),
        ("render noise.png -o a.png --workspace popout --graph lattice", "no bar lattice"),
        ("render --sample dog -o a.png", "the samples are"),
        ("map noise.png -o a.tif --format png", "contradicts"),
        ("popout absent.png", "absent.png: No such file"),
        ("popout noise.png --sigma1 30 --sigma2 10", "--sigma2 (10) must be above --sigma1"),
        ("popout noise.png --remove 10", "--remove must be groups of 2"),
        ("generate -o .", "not empty"),
        ("generate -o set --count 0", "from 1 to"),
        ("generate -o set --spacing 300 --width 1024", "do not fit"),
        ("absent.png", "absent.png: No such file"),
    ],
)
def test_bad_input_exits_with_two_and_one_line(qapp, png, capsys, line, cause):
    before = png.read_bytes()
    assert main(line.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [each.read_bytes() for each in png.parent.iterdir()] == [before]


@pytest.mark.parametrize(
    ("workspace", "flags"),
    [
        ("asymmetry", "--block-size 5"),
        ("popout", "--delta 0"),
        ("feasibility", "--delta inf"),
        ("lab", "--sigma1 40"),
    ],
)
def test_render_draws_each_workspace_with_its_parameters(qapp, workspace, flags):
    common = ["render", "--sample", "one-bar", "--workspace", workspace, "--size", "1000x600"]
    for name, more in {"a.png": "", "b.png": "", "c.png": flags}.items():
        assert main([*common, "-o", name, *more.split()]) == 0
    a, b, c = map(salgui.read_image, ("a.png", "b.png", "c.png"))
    assert a.shape == (600, 1000, 3)
    assert_array_equal(a, b)
    assert (a != c).mean() > 0.005


def test_generated_displays_come_with_their_truth_and_popout_finds_it(capsys):
    flags = "--kind size --set-size 12 --count 3 --seed 5 --width 400 --height 300 --fixation-cross"
    assert main(["generate", "-o", "set", *flags.split()]) == 0
    displays, items = (
        list(csv.DictReader(Path("set", name).read_text().splitlines()))
        for name in ("displays.csv", "items.csv")
    )
    assert [(row["condition"], row["seed"]) for row in displays] == [
        ("size", seed) for seed in "567"
    ]
    assert Counter(row["role"] for row in items) == {"target": 3, "distractor": 33, "fixation": 3}
    for row in displays:
        target = float(row["target_x"]), float(row["target_y"])
        masks = [
            salgui.read_image(f"set/{name}/{row['image']}")[..., 0]
            for name in ("targ_images", "dist_images")
        ]
        assert_allclose(np.argwhere(masks[0] == 1).mean(axis=0)[::-1], target, atol=0.2)
        assert [ndimage.label(mask)[1] for mask in masks] == [1, 11]
        assert main(["popout", f"set/images/{row['image']}", "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["pops_out"], found["feature"], len(found["items"])) == (True, "size", 12)
        assert_allclose(
            [(each["x"], each["y"]) for each in found["items"] if each["figure"]],
            [target],
            atol=0.2,
        )
    assert main(["popout", f"set/images/{row['image']}", "--remove", "{},{}".format(*target)]) == 0
    assert capsys.readouterr().out.startswith("Nothing pops out")


def test_popout_gives_a_photograph_its_superpixels(capsys):
    Image.fromarray(load_sample("coffee").pixels).save("coffee.png")
    assert main(["popout", "coffee.png", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["pops_out"], found["graph"]) == (False, "superpixels")
    assert 0.05 < np.mean([each["figure"] for each in found["items"]]) <= 0.5


@pytest.mark.parametrize(
    "command", ["", "map", "popout", "generate", "evaluate", "sweep", "render"]
)
def test_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert capsys.readouterr().out.startswith(f"usage: salgui {command}")


def test_render_needs_no_display_and_prints_nothing():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "salgui", "render", "noise.png", "-o", "a.png"]
    done = subprocess.run(command, env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open("a.png") as image:
        assert len(image.getcolors(10**6)) > 1000


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from salgui.cli import main; main(['map'])", "numpy"),
        ("import salgui; salgui.solve_popout; salgui.asymmetry_saliency", "PySide6"),
        (
            "from salgui.gui.app import *; from salgui.scene.scene import Scene; "
            "from salgui.files.samples import *; app = application();"
            "Window(Scene(load_sample('coffee')))",
            "numba",
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, absent):
    script = f"{code}; import sys; print({absent!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
