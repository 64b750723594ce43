import csv
import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from datasets import SHAPES, make_table_set
from numpy.testing import assert_allclose
from scipy import stats
from scipy.io import savemat
from scipy.ndimage import gaussian_filter

import salgui
from salgui.analysis.evaluation import bootstrap
from salgui.analysis.metrics import METRICS, Truth, roc_curve
from salgui.cli import main
from salgui.scene import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_table_set(tmp_path / "set")


def run(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def pairs_won(positives, negatives):
    return np.mean((np.sign(positives[:, None] - negatives.ravel()) + 1) / 2)


def literal_scores(values, places, others, sigma):
    counts = np.zeros(values.shape)
    np.add.at(counts, tuple(places.T[::-1]), 1)
    q, p, at = (
        gaussian_filter(counts, sigma, truncate=8) / len(places),
        values / values.sum(),
        values[tuple(places.T[::-1])],
    )
    return {
        "auc": pairs_won(at, values),
        "sauc": pairs_won(at, values[tuple(others.T[::-1])]),
        "nss": (at.mean() - values.mean()) / values.std(),
        "cc": stats.pearsonr(values.ravel(), q.ravel())[0],
        "sim": np.minimum(p, q).sum(),
        "kl": (q * np.log(2.2204e-16 + q / (p + 2.2204e-16))).sum(),
    }


def test_each_score_matches_its_definition_with_ties(rng):
    values, (places, others) = (
        rng.integers(1, 6, (40, 50)).astype(np.float32),
        rng.integers(0, 40, (2, 30, 2)),
    )
    truth = Truth(values.shape, places, others, 3, 0)
    for name, expected in literal_scores(values.astype(float), places, others, 3).items():
        assert METRICS[name](values, truth) == pytest.approx(expected, abs=1e-5), name
    assert truth.binary.mean() == pytest.approx(0.2, abs=0.002)
    assert METRICS["roc_paper"](truth.density, truth) == 1
    assert METRICS["roc_paper"](values, truth) == pytest.approx(
        pairs_won(values[truth.binary], values[~truth.binary]), abs=0.03
    )


@pytest.mark.parametrize("level", [0, 0.3])
def test_a_flat_map_is_at_chance(rng, level):
    truth = Truth((40, 50), *rng.integers(0, 40, (2, 30, 2)), 3, 0)
    scores = [metric(np.full((40, 50), level, np.float32), truth) for metric in METRICS.values()]
    assert scores[:5] == [0.5, 0.5, 0.5, 0, 0]
    assert np.isfinite(scores).all()


def test_the_curve_encloses_its_area(rng):
    positives, negatives = rng.integers(2, 9, 500), rng.integers(0, 7, 500)
    assert np.trapezoid(roc_curve(positives, negatives), dx=0.01) == pytest.approx(
        pairs_won(positives, negatives), abs=0.003
    )


def test_the_interval_agrees_with_scipys_bootstrap(rng):
    values = rng.exponential(size=150)
    low, high = stats.bootstrap([values], np.mean, method="percentile", rng=rng).confidence_interval
    assert_allclose(bootstrap(values[:, None])[0], [values.mean(), low, high], atol=0.015)


def test_evaluate_scores_each_image_and_writes_its_tables(folder, capsys):
    found = run(
        capsys, "evaluate set --block-size 8 --density-sigma 6 --per-image each.csv -o all.csv"
    )
    assert (found["images"], found["fixations"], [*found["scores"]]) == (
        3,
        24,
        ["asymmetry", "itti", "centre"],
    )
    each = {
        row["image"].lstrip("'"): row for row in rows("each.csv") if row["model"] == "asymmetry"
    }
    assert "'=c.png" in {row["image"] for row in rows("each.csv")}
    for name, shape in SHAPES.items():
        values = salgui.asymmetry_saliency(salgui.read_image(f"set/{name}.png"), 8).saliency.astype(
            float
        )
        others = np.vstack(
            [v * shape[::-1] // SHAPES[k][::-1] for k, v in folder.items() if k != name]
        )
        for score, expected in literal_scores(values, folder[name], others, 6).items():
            assert float(each[f"{name}.png"][score]) == pytest.approx(expected, abs=2e-3)
    summary = {(row["model"], row["minus"]): float(row["nss"]) for row in rows("all.csv")}
    assert summary["asymmetry", ""] == pytest.approx(
        np.mean([float(row["nss"]) for row in each.values()]), abs=1e-4
    )
    assert summary["asymmetry", "centre"] == pytest.approx(
        summary["asymmetry", ""] - summary["centre", ""], abs=1e-4
    )
    assert found["model_against_model"]["itti"]["asymmetry"] > 0.8


def test_maps_made_elsewhere_score_like_our_own(folder, tmp_path, capsys):
    assert (
        main(["map", *(f"set/{name}.png" for name in SHAPES), "-o", "50%_mine", "--model", "itti"])
        == 0
    )
    for name, save in {
        "a": lambda p, v: savemat(f"{p}.mat", {"map": v}),
        "=c": lambda p, v: tifffile.imwrite(f"{p}.tif", 900 * v),
    }.items():
        save(tmp_path / "50%_mine" / name, np.load(f"50%_mine/{name}.npy"))
        (tmp_path / "50%_mine" / f"{name}.npy").unlink()
    scores = run(capsys, "evaluate set --models itti,50%_mine -o table.tex")["scores"]
    assert scores["50%_mine"] == pytest.approx(scores["itti"], abs=1e-3)
    assert r"Itti--Koch $-$ 50\%\_mine & " in (tmp_path / "table.tex").read_text()


def test_one_bad_file_does_not_end_a_run(folder, tmp_path, capsys):
    (tmp_path / "set/a.png").write_bytes((tmp_path / "set/a.png").read_bytes()[:900])
    (tmp_path / "set/=c.png").unlink()
    found = run(capsys, "evaluate set --models centre")
    assert (found["images"], found["missing_images"]) == (1, ["=c.png"])
    assert "a.png: the image is truncated" in found["problems"][0]
    assert found["intervals"]["centre"]["auc"] == [None, None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate nowhere", "No such file"),
        ("evaluate set --models gbvs", "--models: gbvs"),
        ("evaluate set --origin centre", "fall outside their image"),
        ("evaluate set --x-column left", "no column is called 'left'"),
        ("evaluate set -o set/fixations.csv", "refusing to replace"),
        ("sweep set --vary colour=1,2", "must name one of"),
        ("sweep set --vary blur=0:9:100 --vary block-size=2:100:50", "limit is 2,500"),
        ("sweep set --vary delta=0,1 --score auc", "no effect"),
        ("sweep set/a.png --vary blur=0,1 --score auc", "needs fixations"),
        ("sweep set/a.png --vary delta=0,1 --score overlap", "true figure"),
        ("sweep set/a.png --vary contrast", "generated display"),
    ],
)
def test_bad_input_exits_with_two_and_one_line(folder, capsys, line, cause):
    assert main(line.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def test_a_sweep_chooses_on_one_half_and_reports_on_the_other(folder, capsys):
    line = "sweep set --vary block-size=4,16 --vary scales=1,2+4 --score nss -o sweep.csv"
    assert main(line.split()) == 0
    assert "on the other" in capsys.readouterr().out
    cells = rows("sweep.csv")
    assert max(cells, key=lambda row: float(row["nss"]))["best"] == "true"
    for row in cells:
        flags = f"--block-size {row['block_size']} --scales {row['scales'].replace('+', ',')}"
        run(capsys, f"evaluate set --models asymmetry {flags} --per-image each.csv")
        each = np.array([float(image["nss"]) for image in rows("each.csv")])
        held = np.isclose(each, float(row["nss_held_out"]), atol=1e-4)
        assert held.sum() == 1
        assert float(row["nss"]) == pytest.approx(each[~held].mean(), abs=1e-4)


def test_a_setting_that_cannot_be_has_no_score(folder):
    line = "sweep --sample one-bar --vary sigma1=10,20 --vary sigma2=15 --score separation -o a.csv"
    assert main(line.split()) == 0
    assert [bool(row["separation"]) for row in rows("a.csv")] == [True, False]


def test_a_model_with_fewer_maps_says_so_and_exports_hold_the_parameters(folder, tmp_path, capsys):
    (tmp_path / "some").mkdir()
    np.save("some/a.npy", np.eye(5))
    found = run(capsys, "evaluate set --models centre,some --blur 3 -o a.tex")
    assert (found["images_by_model"], found["parameters"]["blur"]) == ({"centre": 3, "some": 1}, 3)
    assert "some (n = 1)" in (tmp_path / "a.tex").read_text()
    assert "blur=3" in (tmp_path / "a.tex").read_text()


def test_sweeps_of_a_generated_display_and_of_the_cut(folder):
    assert (
        main(
            [
                "sweep",
                "--kind",
                "orientation",
                "--vary",
                "contrast=0:1:3",
                "--score",
                "margin",
                "-o",
                "a.csv",
            ]
        )
        == 0
    )
    assert [float(row["margin"]) for row in rows("a.csv")] == pytest.approx(
        [0, 45 / 15.72, 90 / 15.72], abs=0.01
    )
    assert (
        main(
            [
                "sweep",
                "--sample",
                "one-bar",
                "--vary",
                "interaction",
                "--vary",
                "delta=0,0.25",
                "-o",
                "b.csv",
            ]
        )
        == 0
    )
    assert [row["overlap"] for row in rows("b.csv")] == ["0", "1", "1", "1"]


def test_no_image_or_map_is_kept_once_it_is_scored(folder, capsys):
    cache.results.clear()
    assert run(capsys, "evaluate set")["images"] == 3
    assert max(map(cache.footprint, cache.results.values())) < 90 * 120


def test_the_centre_baseline_matches_pysaliency_on_mit200(data, capsys):
    found = run(capsys, f"evaluate {data / 'mit200'} --models centre")
    reference = {
        "auc": 0.79678,
        "sauc": 0.50498,
        "nss": 1.19694,
        "cc": 0.43568,
        "sim": 0.40985,
        "kl": 1.15998,
    }
    assert (found["images"], found["fixations"]) == (200, 20_673)
    assert {name: found["scores"]["centre"][name] for name in reference} == pytest.approx(
        reference, abs=0.002
    )
