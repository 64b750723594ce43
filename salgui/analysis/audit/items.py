"""What is odd about the items of one display."""

import numpy as np
from scipy.spatial import KDTree

from salgui.stimuli.measure import shape_of, turn_of

# The least difference that counts: in L*, in the a*b* plane, in ln area, in degrees, and in shape.
NOTICEABLE = {"luminance": 5.0, "colour": 8.0, "area": 0.15, "orientation": 10.0, "shape": 0.1}


def _features(items: np.ndarray) -> dict[str, np.ndarray]:
    folds, angles = turn_of(items)
    # On this circle, a chord is about the angle between two bars in degrees.
    turned = (folds > 0) * np.exp(2j * np.radians(angles)) * 90 / np.pi
    return {
        "luminance": items["lab"][:, :1],
        "colour": items["lab"][:, 1:],
        "area": np.log(items["area"])[:, None],
        "orientation": np.column_stack([turned.real, turned.imag]),
        "shape": shape_of(items),
    }


def differences(items: np.ndarray, chosen: np.ndarray) -> dict[str, float]:
    """The features in which the chosen items differ from every other one, and by how much.

    A difference must be noticeable, and well above that between neighbouring distractor values.
    It is signed for luminance and area.
    """
    whole = ~items["clipped"]
    if (~chosen & whole).sum() < 2:
        return {}
    found = {}
    for feature, values in _features(items).items():
        own = values[chosen & (whole | (feature in ("luminance", "colour")))]
        if len(own):
            others, middle = values[~chosen & whole], np.median(own, axis=0)
            tree = KDTree(np.unique(others.round(3), axis=0))
            gap, nearest = tree.query(middle)
            usual = np.median(KDTree(others[:500]).query(others[:500], [2])[0])
            if gap > max(NOTICEABLE[feature], 4 * usual):
                signed = middle[0] - tree.data[nearest, 0]
                found[feature] = float(signed if len(middle) == 1 else gap)
    return found


def merged(items: np.ndarray) -> np.ndarray:
    """Whether each item looks like several that overlap: too large, and of a rare shape."""
    if len(items) < 3:
        return np.zeros(len(items), bool)
    large = items["area"] > 1.15 * np.percentile(items["area"], 60)
    forms, alike = shape_of(items), max(1, len(items) // 6)
    large[large] = KDTree(forms).query(forms[large], [alike + 1])[0][:, 0] > NOTICEABLE["shape"]
    return large & ~items["clipped"]


def unusual(items: np.ndarray) -> np.ndarray:
    """Whether each item is unlike most, as a fixation mark or a caption is."""
    odd = np.zeros(len(items), bool)
    for feature, values in _features(items).items() if len(items) else ():
        if feature != "orientation":
            gaps, _ = KDTree(values[:500]).query(values, [min(len(items), 500) // 8 + 2])
            odd |= gaps[:, 0] > 2 * NOTICEABLE[feature]
    return odd
