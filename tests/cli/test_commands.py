import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import salgui
from salgui.cli import main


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
    [("asymmetry", "--block-size 5"), ("popout", "--delta 0"), ("feasibility", "--delta inf")],
)
def test_render_draws_each_workspace_with_its_parameters(qapp, workspace, flags):
    common = ["render", "--sample", "one-bar", "--workspace", workspace, "--size", "1000x600"]
    for name, more in {"a.png": "", "b.png": "", "c.png": flags}.items():
        assert main([*common, "-o", name, *more.split()]) == 0
    a, b, c = map(salgui.read_image, ("a.png", "b.png", "c.png"))
    assert a.shape == (600, 1000, 3)
    assert_array_equal(a, b)
    assert (a != c).mean() > 0.005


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
            "from salgui.gui.app import *; from salgui.files.samples import *; app = application();"
            "Window(Scene(load_sample('coffee')))",
            "numba",
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, absent):
    script = f"{code}; import sys; print({absent!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
