"""The scores of the centre prior on `mit200` beside pysaliency, from the files to the means."""

import json
import os
import subprocess
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from benchmarks.timing import BESIDE, beside, table, timed

from salgui.analysis import gaze
from salgui.analysis.evaluation import evaluate
from salgui.analysis.metrics import METRICS
from salgui.files.samples import load_sample
from salgui.scene import cache
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource

ROOT = Path(__file__).parents[2]


def peer_python():
    """pysaliency's own interpreter, installed when it is first needed."""
    home, wanted = ROOT / ".venv/pysaliency", ROOT / "requirements-pysaliency.txt"
    python, stamp = home / "bin/python", home / wanted.name
    if not stamp.exists() or stamp.read_text() != wanted.read_text():
        venv.create(home, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        stamp.write_text(wanted.read_text())
    return python


def theirs(entries):
    with TemporaryDirectory() as folder:
        np.savez(
            data := Path(folder, "data.npz"),
            paths=[str(each.path) for each in entries],
            places=np.concatenate([each.fixations for each in entries]),
            owners=np.repeat(range(len(entries)), [len(each.fixations) for each in entries]),
        )
        command = [peer_python(), "-I", Path(__file__).with_name("peers") / "scores.py", data]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def ours(scene):
    cache.results.clear()
    *_, found = evaluate(scene)
    return dict(zip(METRICS, found.summary["centre",][:, 0], strict=True))


def main():
    if "SALGUI_DATA" not in os.environ:
        print("\nThe scores need a folder mit200 in the folder that SALGUI_DATA names.")
        return
    source = DataSource(Path(os.environ["SALGUI_DATA"], "mit200"))
    scene = Scene(load_sample("coffee"), data=source).edited("evaluation", models=("centre",))
    ours(scene)
    (ms, found), (seconds, expected) = timed(ours, scene), theirs(gaze.scorable(scene))
    for name, value in expected.items():
        assert abs(found[name] - value) < 1e-3, (name, found[name], value)
    table(BESIDE, [beside("Six scores on `mit200`", ms, "pysaliency", 1000 * seconds)])
