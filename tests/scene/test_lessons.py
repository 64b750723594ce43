"""What each step of the built-in lessons says, checked on the results that it shows."""

import math
from dataclasses import replace

import numpy as np
import pytest

import salgui
from salgui.files.scenes import read_shipped
from salgui.gui.workspaces import VIEWS
from salgui.models.parameters import ELEMENTS, REFLECTIONS, ROTATIONS
from salgui.scene import asymmetry, feasibility, popout, saliency
from salgui.scene.image import table
from salgui.scene.lesson import LESSONS
from salgui.scene.reach import overlap, reach
from salgui.stimuli.stimulus import Picture

STEPS = {s.words.title: s for name in LESSONS for s in read_shipped(name).lesson.steps}
CLAIMS = {}


def claims(title):
    return lambda check: CLAIMS.setdefault(title, check)


@pytest.mark.parametrize("title", STEPS)
def test_what_a_step_says_is_so(title):
    step = STEPS[title]
    assert step.words.caption
    assert step.words.try_this
    assert {name for row in step.panels for name in row} <= VIEWS.keys()
    CLAIMS[title](step.scene)


def moves(scene, pixels=None):
    scene = scene if pixels is None else replace(scene, stimulus=Picture("", pixels))
    return dict(zip(ELEMENTS, asymmetry.inspection(scene).values[1:], strict=True))


def survives(scene, pixels=None):
    return {name for name, value in moves(scene, pixels).items() if value == 0}


def found(scene, **changes):
    return overlap(scene.edited("popout", **changes))


def feasible(scene, **changes):
    return feasibility.four_nodes(scene.edited("feasibility", **changes)).feasible


def region(z=1, delta=0.0, criterion="normalized"):
    x = np.linspace(-4, 4, 200)
    return salgui.is_feasible(x + 0.003, x[:, None], z, delta, criterion)


@claims("Eight ways to put a square back")
def _(scene):
    assert len({each.tobytes() for each in asymmetry.inspection(scene).transformed}) == 8


@claims("Asymmetry is what a move changes")
def _(scene):
    assert survives(scene) == {"flip_lr"}
    painted = scene.stimulus.pixels.copy()
    painted[0, 0] = 255
    assert moves(scene, painted)["flip_lr"] == pytest.approx(2 / 64)


@claims("Turning is not flipping")
def _(scene):
    assert survives(scene) == set(ROTATIONS)
    assert len({moves(scene)[each] for each in REFLECTIONS}) == 1
    noise = moves(scene, np.random.default_rng(0).random((8, 8)))
    assert noise["rot90"] == pytest.approx(noise["rot270"])
    assert survives(scene, np.eye(8)) == {"transpose", "antitranspose", "rot180"}


@claims("Flat is symmetric, an edge is not")
def _(scene):
    assert (moves(scene)["flip_lr"], moves(scene)["flip_ud"]) == pytest.approx((1, 0))
    for pixels in (np.zeros((8, 8)), np.pad(np.ones((4, 4)), 2)):
        assert survives(scene, pixels) == set(ELEMENTS)


@claims("Every block, every move")
def _(scene):
    values = asymmetry.saliency(scene).values
    assert values[300:400, 60:130].mean() > 4 * values[:80, 230:420].mean()  # a mast, the sky


@claims("Sixty-three maps")
def _(scene):
    tiles = asymmetry.wall(scene).tiles
    luminance, red_green, blue_yellow = tiles.mean(axis=(1, 2, 3, 4))
    assert (math.prod(tiles.shape[:3]), luminance > red_green > blue_yellow) == (63, True)
    assert tiles.mean() == pytest.approx(asymmetry.saliency(scene).values.mean(), rel=0.01)


@claims("Scales and moves")
def _(scene):
    tiles = asymmetry.wall(scene).tiles
    assert (np.diff(tiles.mean(axis=(0, 2, 3, 4))) > 0).all()
    assert 0.5 < np.corrcoef(tiles.mean(axis=(0, 1)).reshape(7, -1)).min() < 0.9


@claims("Beside Itti–Koch")
def _(scene):
    models = "asymmetry", "itti"
    assert np.corrcoef([saliency.model_map(scene, m).values.ravel() for m in models])[0, 1] > 0.6
    assert math.dist(*(saliency.attention(scene, m)[0] for m in models)) > 100


@claims("Where the model is blind")
def _(scene):
    items = table(scene.stimulus).items
    ((x, y),) = items[items["figure"]][["x", "y"]]
    assert math.dist(saliency.attention(scene, "itti")[0], (x, y)) < 20
    assert min(math.dist(each, (x, y)) for each in saliency.attention(scene, "asymmetry")) > 40

    def lead(offset):
        values = asymmetry.saliency(
            scene.edited("asymmetry", offset_x=offset, offset_y=offset)
        ).values
        bars = values.reshape(12, 48, 12, 48)[:, 14:34, :, 14:34].mean(axis=(1, 3))
        return bars[4, 7] - bars.mean()

    assert lead(0) < 0 < lead(5)


@claims("Common friends")
def _(scene):
    assert found(scene) == 1


@claims("A bar without friends")
def _(scene):
    assert not popout.solution(scene).cut.figure.any()
    assert popout.star(scene.pointing_at(359, 215)).weights.max() < 0.001
    assert found(scene, interaction="hat") == 1


@claims("Common enemies")
def _(scene):
    assert found(scene) == 1
    assert not popout.solution(scene.edited("popout", interaction="attraction")).cut.figure.any()


@claims("Regularization")
def _(scene):
    assert 0 < found(scene, delta=0) < 1
    assert found(scene) == found(scene, interaction="attraction") == 1


@claims("A coherent figure in a random ground")
def _(scene):
    for interaction in ("hat", "attraction"):
        assert found(scene, interaction=interaction, delta=0) < 0.2
        assert found(scene, interaction=interaction) == 16 / 17
    assert (found(scene, delta=0.05) < 0.2, found(scene, delta=1)) == (True, 1)


@claims("Incoherent in incoherent")
def _(scene):
    assert (found(scene), found(scene, interaction="attraction")) == (1, 0)


@claims("Well separated, or ambiguous?")
def _(scene):
    assert popout.solution(scene).cut.ambiguous
    assert not popout.solution(scene.edited("popout", delta=1)).cut.ambiguous


@claims("Four nodes")
def _(scene):
    assert (feasible(scene), feasible(scene, y=2)) == (True, False)


@claims("Repulsion opens the plane")
def _(scene):
    assert scene.feasibility.y < scene.feasibility.x < 0
    assert (feasible(scene), feasible(scene, x=-2, y=-0.5)) == (True, False)
    assert region()[100:, 100:].sum() < region().sum() / 3


@claims("An incoherent ground")
def _(scene):
    assert (scene.feasibility.z, feasible(scene)) == (-1, True)
    assert region(-1).sum() < region(1).sum()


@claims("What δ gives and takes")
def _(scene):
    assert [feasible(scene, delta=each) for each in (0, 1, math.inf)] == [False, True, True]
    assert 0.9 * region().sum() < region(delta=1).sum() < region().sum()


@claims("Three criteria")
def _(scene):
    assert len(feasibility.four_nodes(scene).best) in (1, 3)
    for criterion in ("min", "average", "normalized"):
        assert feasible(scene, criterion=criterion) == (criterion != "min")
        same = (region(1, 0, criterion) == region(1, 1, criterion)).all()
        assert same == (criterion != "normalized")


@claims("Attraction must reach across")
def _(scene):
    assert (found(scene), reach(scene).needed("attraction")) == (0.5, 5)


@claims("Repulsion need not")
def _(scene):
    assert (found(scene), reach(scene).needed("hat")) == (1, 1)
    assert reach(scene).edges[0] == 2 * 12 * 11 < reach(scene).edges[4] / 10


@claims("Parts that differ")
def _(scene):
    assert (found(scene), reach(scene).needed("attraction")) == (1, None)
    assert all(found(scene, interaction="attraction", radius=r) <= 0.5 for r in (10, 13, math.inf))


@claims("δ brings repulsion with it")
def _(scene):
    assert (found(scene), found(scene, delta=0)) == (1, 0.5)
