"""Hypothesis strategies for whole scenes, and for damage to a file."""

import json
import math
from contextlib import suppress

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from salgui.models import fields
from salgui.scene.parameters import EDITABLE, GROUPS
from salgui.scene.scene import Scene
from salgui.stimuli.bars import BARS
from salgui.stimuli.recipes import DisplayParameters
from salgui.stimuli.stimulus import Display, Picture


def values(spec):
    """Any value of a declared parameter, within its slider."""
    places = st.floats(0, 50)
    match spec:
        case fields.Number(integer=True):
            return st.integers(spec.span[0], min(spec.span[1], 60 + spec.span[0]))
        case fields.Number():
            inside = st.floats(spec.span[0], min(spec.span[1], 1e3))
            return inside | st.just(math.inf) if spec.infinite else inside
        case fields.Switch():
            return st.booleans()
        case fields.Choice():
            return st.sampled_from(list(spec.options))
        case fields.Subset():
            return st.sets(st.sampled_from(list(spec.options)))
        case fields.Boxes():
            return st.lists(st.tuples(places, places).map(lambda p: (*p, 60, 60)), max_size=2)
        case fields.Points():
            return st.lists(st.tuples(places, places), max_size=2)
        case fields.ByName():
            return st.dictionaries(st.text(max_size=3), values(spec.each), max_size=2)
        case fields.Colour():
            return st.binary(min_size=3, max_size=3).map(bytes.hex)
    return st.text(max_size=4) | st.sampled_from(["inf", "\udc80", "[\n 1\n]"])


def _pictures():
    shapes = st.tuples(st.integers(1, 12), st.integers(1, 12), st.just(3))
    pixels = arrays(np.float32, shapes, elements=st.floats(0, 1, width=32))
    pixels |= arrays(st.sampled_from([np.uint8, np.uint16]), shapes)
    return st.builds(Picture, st.text(max_size=4), pixels)


@st.composite
def scenes(draw, pinning=True):
    small = Display(DisplayParameters(set_size=9, width=120, height=90))
    scene = Scene(draw(_pictures() | st.just(small) | st.sampled_from([*BARS]).map(Display)))
    generated = ["display"] * scene.generated
    for group in (*generated, *GROUPS, "item"):
        specs = EDITABLE[group].specs()
        for name in draw(st.lists(st.sampled_from(list(specs)), max_size=3)):
            scene = scene.edited(group, **{name: draw(values(specs[name]))})
    scene = scene.without_selected() if draw(st.booleans()) else scene
    return scene.pinning(draw(scenes(False))) if pinning and draw(st.booleans()) else scene


_WRONG = [None, True, -1, 1e300, 10**400, "", "x", [], [[]], [[1], 2], {}, {"a": 1}, math.nan]


@st.composite
def damaged(draw, content):
    """The content cut short, with bytes changed or, if it is JSON, with one value wrong."""
    with suppress(ValueError):
        holder = document = json.loads(content)
        while draw(st.integers(0, 9)):
            key = draw(
                st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
            )
            if not (
                holder[key] and isinstance(holder[key], dict | list) and draw(st.integers(0, 4))
            ):
                holder[key] = draw(st.sampled_from(_WRONG))
                return json.dumps(document).encode()
            holder = holder[key]
    start = draw(st.integers(0, len(content)))
    rest = content[start + draw(st.integers(0, 8)) :] * draw(st.booleans())
    return (
        content[:start] + draw(st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n"])) + rest
    )
