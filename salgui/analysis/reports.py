"""An evaluation as words, JSON, CSV and LaTeX."""

from typing import Any

import numpy as np

from salgui.analysis.axes import as_label
from salgui.analysis.evaluation import Evaluation
from salgui.files.tables import as_csv
from salgui.scene.study import GAZE_SCORES, MODELS

_LATEX = {
    **{each: f"\\{each}" for each in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
    **{"–": "--", "−": "$-$", "\n": " "},
}


def title(result: Evaluation, key: tuple[str, ...]) -> str:
    """A row's name, with its own number of images where maps are missing."""
    name, count = " − ".join(MODELS.get(each, each) for each in key), result.images_for(key)
    return name if count == len(result.entries) else f"{name} (n = {count})"


def settings(result: Evaluation) -> str:
    return " ".join(f"{name}={as_label(value)}" for name, value in result.parameters.items())


def figures(mean: float, low: float, high: float) -> tuple[str, str]:
    """A mean and its interval as text, each empty where it is undefined."""
    return "" if np.isnan(mean) else f"{mean:.3f}", "" if np.isnan(
        low
    ) else f"[{low:.3f}, {high:.3f}]"


def _plain(values: np.ndarray) -> Any:
    return np.where(np.isnan(values), np.array(None), values.round(6)).tolist()


def as_dict(result: Evaluation) -> dict[str, Any]:
    def by_score(values: np.ndarray) -> dict[str, Any]:
        return dict(zip(GAZE_SCORES, _plain(values), strict=True))

    single = {key[0]: values for key, values in result.summary.items() if len(key) == 1}
    return {
        "images": len(result.entries),
        "fixations": sum(len(each.fixations) for each in result.entries),
        "scores": {model: by_score(values[:, 0]) for model, values in single.items()},
        "images_by_model": {model: result.images_for((model,)) for model in result.models},
        "parameters": result.parameters,
        "intervals": {model: by_score(values[:, 1:]) for model, values in single.items()},
        "differences": {
            " - ".join(key): by_score(v) for key, v in result.summary.items() if len(key) == 2
        },
        "model_against_model": {
            truth: {
                m: area for m, area in zip(result.models, _plain(areas), strict=True) if m != truth
            }
            for truth, areas in zip(result.models, result.areas[1:], strict=True)
        },
        "dropped": dict(result.dataset.dropped),
        "missing_images": list(result.dataset.missing),
        "problems": list(result.problems),
        "notes": list(result.dataset.notes),
    }


def as_text(result: Evaluation) -> str:
    width = max(len(title(result, key)) for key in result.summary)
    lines = [
        result.dataset.describe(),
        "",
        " " * width + "".join(f"{name:>18}" for name in GAZE_SCORES),
    ]
    for key, values in result.summary.items():
        means, intervals = zip(*(figures(*each) for each in values), strict=True)
        for name, cells in ((title(result, key), means), ("", intervals)):
            lines += [f"{name:{width}}" + "".join(f"{cell:>18}" for cell in cells)] * any(cells)
    return "\n".join(
        [
            *lines,
            "",
            f"Means over {len(result.entries):,} images, with 95% bootstrap intervals.",
            settings(result),
        ]
    )


def per_image_csv(result: Evaluation) -> str:
    rows = (
        [entry.name, model, len(entry.fixations), *scores.tolist()]
        for entry, by_model in zip(result.entries, result.scores, strict=True)
        for model, scores in zip(result.models, by_model, strict=True)
    )
    return as_csv([["image", "model", "fixations", *GAZE_SCORES], *rows])


def summary_csv(result: Evaluation) -> str:
    header = [
        "model",
        "minus",
        "images",
        *(f"{s}{end}" for s in GAZE_SCORES for end in ("", "_low", "_high")),
    ]
    rows = (
        [*(*key, "")[:2], result.images_for(key), *values.ravel().tolist(), settings(result)]
        for key, values in result.summary.items()
    )
    return as_csv([[*header, "parameters"], *rows])


def summary_latex(result: Evaluation) -> str:
    def row(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    lines = [
        f"% Means over {len(result.entries)} images, with 95 percent bootstrap intervals.",
        f"% {settings(result)}",
        rf"\begin{{tabular}}{{l{'c' * len(GAZE_SCORES)}}}",
        r"\hline",
        row(["Model", *GAZE_SCORES.values()]),
    ]
    for index, (key, values) in enumerate(result.summary.items()):
        means, intervals = zip(*(figures(*each) for each in values), strict=True)
        lines += [r"\hline"] * (index in (0, len(result.models)))
        lines.append(
            row(
                [
                    title(result, key).translate(str.maketrans(_LATEX)),
                    *(m and f"${m}$" for m in means),
                ]
            )
        )
        lines += [row(["", *(each and rf"{{\tiny ${each}$}}" for each in intervals)])] * any(
            intervals
        )
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])
