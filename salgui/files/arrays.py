"""A scene's results as arrays, with their parameters, for NumPy and MATLAB."""

import json
from dataclasses import asdict
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import savemat

from salgui.files.output import replacing
from salgui.models.eigen import eigenpairs
from salgui.models.parameters import SPECTRUM_SIZE
from salgui.scene import asymmetry, graphs, popout, saliency
from salgui.scene.scene import Scene

Arrays = dict[str, Any]


def _maps(scene: Scene) -> tuple[Arrays, dict[str, Any]]:
    chosen = scene.asymmetry
    arrays: Arrays = {
        name: saliency.model_map(scene, name).values for name in ("asymmetry", "itti")
    }
    arrays |= {f"itti_{name}": values for name, values in saliency.conspicuity(scene).items()}
    for scale in chosen.scales:
        blocks = asymmetry.block_values(scene.stimulus, chosen, scale)
        arrays[f"blocks_{scale}"] = np.array(
            [[blocks.of(channel, each) for each in chosen.elements] for channel in chosen.channels]
        )
        arrays[f"edges_x_{scale}"] = blocks.grid.x.edges()
        arrays[f"edges_y_{scale}"] = blocks.grid.y.edges()
    return arrays, {"asymmetry": asdict(chosen), "finish": asdict(scene.finish)}


def _graph(scene: Scene) -> tuple[Arrays, dict[str, Any]]:
    source, chosen = popout.resolve(scene)
    nodes, cut = graphs.nodes(source), graphs.cut(source, chosen)
    problem, size = cut.problem, cut.problem.graph.size
    upper = sparse.coo_array((problem.weights, problem.graph.ends()), shape=(size, size)).tocsr()
    pairs = list(islice(eigenpairs(problem, chosen.balanced), SPECTRUM_SIZE))
    vectors = np.reshape([vector for _, vector in pairs], (len(pairs), size))
    vectors[cut.index : cut.index + 1] = cut.vector  # with the sign that it is shown with
    arrays = {
        "W": upper + upper.T,
        "diagonal": problem.diagonal,
        "degree": problem.degree,
        "eigenvalues": np.array([value for value, _ in pairs]),
        "eigenvectors": vectors.T,
        "vector": cut.vector,
        "threshold": cut.threshold,
        "figure": cut.figure,
        "features": nodes.features,
        "centres": nodes.centres,
        "labels": nodes.labels,
    }
    parameters = {"graph": asdict(source.choice), "popout": asdict(chosen)}
    return arrays, parameters | ({"asymmetry": asdict(source.blocks)} if source.blocks else {})


class _Uncopied(np.ndarray):
    """savemat copies an array to bytes while it holds the GIL, which would freeze the window."""

    def tobytes(self, order: Any = "C") -> Any:
        return self.ravel(order).data


def _for_matlab(value: Any) -> Any:
    """Numbers become doubles, lists of names cell arrays, and None an empty array."""
    if isinstance(value, dict):
        return {name: _for_matlab(each) for name, each in value.items()}
    if isinstance(value, str | bool):
        return value
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        return np.array(value, object)
    return np.array(() if value is None else value, float)


def write_arrays(path: Path, scene: Scene, which: str) -> None:
    """Write the "maps" or the "graph" to a .npz or .mat file."""
    arrays, groups = {"maps": _maps, "graph": _graph}[which](scene)
    name = scene.stimulus.name.encode("utf-8", "replace").decode()
    parameters = {"salgui": version("salgui"), "stimulus": name, **groups}
    if scene.generated:
        parameters["display"] = asdict(scene.display)
    with replacing(path) as file:
        if path.suffix.lower() == ".mat":
            for key, values in arrays.items():
                if isinstance(values, np.ndarray) and values.size > 1000:
                    arrays[key] = np.asfortranarray(values).view(_Uncopied)
            savemat(file, arrays | {"parameters": _for_matlab(parameters)}, oned_as="column")
            return
        if (weights := arrays.pop("W", None)) is not None:  # as scipy.sparse.load_npz reads it
            parts = ("format", "shape", "data", "indices", "indptr")
            arrays |= {part: getattr(weights, part) for part in parts}
        np.savez_compressed(file, parameters=json.dumps(parameters, ensure_ascii=False), **arrays)
