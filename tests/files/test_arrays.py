import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.io import loadmat

import salgui
from salgui.files.arrays import write_arrays
from salgui.files.samples import load_sample
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture


def read(path):
    if path.suffix == ".mat":
        return loadmat(path, simplify_cells=True)
    with np.load(path, allow_pickle=False) as file:
        saved = dict(file)
    saved["parameters"] = json.loads(saved["parameters"].item())
    return saved | ({"W": sparse.load_npz(path)} if "indptr" in saved else {})


@pytest.mark.parametrize("name", ["a.npz", "a.mat"])
def test_maps_come_with_the_parameters_that_make_them(tmp_path, noise, name):
    scene = Scene(Picture("Ünï.png", noise)).edited("finish", blur=2)
    scene = scene.edited("asymmetry", block_size=7, scales=(1, 4), elements=("rot90", "flip_ud"))
    write_arrays(tmp_path / name, scene, "maps")
    saved = read(tmp_path / name)
    given = saved["parameters"]
    again = salgui.asymmetry_saliency(noise, **given["asymmetry"], **given["finish"])
    assert (given["stimulus"], given["asymmetry"]["block_size"]) == ("Ünï.png", 7)
    assert_array_equal(saved["asymmetry"], again.saliency)
    assert_array_equal(saved["blocks_4"][2, 1], again.blocks("blue_yellow", 4, "flip_ud"))
    assert_array_equal(saved["itti"], salgui.itti_saliency(noise, blur=2).saliency)


@pytest.mark.parametrize("name", ["a.npz", "a.mat"])
def test_a_graph_of_one_node_has_no_eigenvectors(tmp_path, name):
    write_arrays(tmp_path / name, Scene(Picture("", np.zeros((1, 1), np.uint8))), "graph")
    saved = read(tmp_path / name)
    assert (saved["W"].shape, saved["eigenvalues"].size) == ((1, 1), 0)


@pytest.mark.parametrize("name", ["a.npz", "a.mat"])
@pytest.mark.parametrize("sample", ["one-bar", "search-colour"])
def test_the_eigenvectors_solve_the_exported_matrix(tmp_path, name, sample):
    write_arrays(tmp_path / name, Scene(load_sample(sample)), "graph")
    saved = read(tmp_path / name)
    weights, vectors = saved["W"], saved["eigenvectors"]
    assert sparse.issparse(weights)
    assert (weights != weights.T).nnz == 0
    assert weights.min() < 0 < weights.max()
    assert_allclose(
        weights @ vectors + saved["diagonal"][:, None] * vectors,
        saved["degree"][:, None] * vectors * saved["eigenvalues"],
        atol=1e-4,
    )
    assert_array_equal(saved["figure"], vectors[:, 0] > saved["threshold"])
    assert saved["figure"].sum() == 1
    assert saved["parameters"]["popout"]["sigma1"] > 0
