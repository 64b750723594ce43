import numpy as np
import oracles
import pytest
from numpy.testing import assert_array_equal
from skimage.measure import points_in_poly

from salgui import is_feasible
from salgui.models.feasibility import Region, four_nodes, regions
from salgui.models.parameters import FeasibilityParameters
from salgui.models.published import outline

X, Y = np.random.default_rng(0).uniform(-4, 4, (2, 40_000))


def published(criterion, delta, z):
    lines = outline(criterion, delta, z, 4)
    return np.any([points_in_poly(np.column_stack([X, Y]), line) for line in lines], axis=0)


@pytest.mark.parametrize("criterion", ["normalized", "min", "average"])
@pytest.mark.parametrize("delta", [0, 0.05, 1, 50])
def test_it_matches_the_enumeration_of_all_seven_splits(rng, criterion, delta):
    points = rng.uniform(-4, 4, (150, 3))
    expected = [oracles.feasible(*point, delta, criterion) for point in points]
    assert is_feasible(*points.T, delta, criterion).tolist() == expected


def test_the_published_bounds_without_delta():
    x, y = X, Y
    low = np.select(
        [y < 0, y <= 1], [1 - y - np.sqrt(1 - 2 * y + 9 * y**2), 2 * y**2 / (1 + y)], 2 * y**2 - y
    )
    assert_array_equal(is_feasible(x, y, 1), x > low)
    low = np.where(y < -1, -2 * y**2 / (1 - y), -y - 2 * y**2)
    assert_array_equal(
        is_feasible(x, y, -1), (y <= -0.5) & (x > low) & (x < (8 * y**2 + 2 * y - 1) / 2)
    )


@pytest.mark.parametrize("delta", [0, 3, np.inf])
def test_minimum_and_average_cuts_have_linear_bounds_whatever_delta(delta):
    for z in (1, -1):
        assert_array_equal(is_feasible(X, Y, z, delta, "average"), (X > Y) & (z > Y))
    assert_array_equal(is_feasible(X, Y, 1, delta, "min"), (X > 2 * Y) & (Y < 0.5))
    assert_array_equal(is_feasible(X, Y, -1, delta, "min"), (X > 2 * Y + 1) & (Y < -0.5))


@pytest.mark.parametrize("z", [1, -1])
@pytest.mark.parametrize("delta", [1e9, 1e300, np.inf])
def test_the_limit_of_infinite_delta(z, delta):
    assert_array_equal(is_feasible(X, Y, z, delta), np.maximum((8 * Y - z) / 7, 8 * Y - 7 * z) < X)


@pytest.mark.parametrize(
    ("criterion", "delta", "z", "agrees"),
    [
        *[("normalized", 0, z, True) for z in (1, -1)],
        *[("normalized", np.inf, z, False) for z in (1, -1)],
        *[("average", 0, z, True) for z in (1, -1)],
        ("min", 0, 1, True),
        ("min", 0, -1, False),
    ],
)
def test_the_drawn_outline_encloses_the_computed_set_except_where_we_say_so(
    criterion, delta, z, agrees
):
    differing = np.mean(published(criterion, delta, z) != is_feasible(X, Y, z, delta, criterion))
    assert differing < 0.001 if agrees else 0.01 < differing < 0.1


@pytest.mark.parametrize("criterion", ["normalized", "min", "average"])
def test_a_tie_is_not_feasible(criterion):
    same = np.array([-1, 0, 0.1, 1 / 3, 1])
    assert not is_feasible(same, same, same, [[0], [0.3], [np.inf]], criterion)[:, 1:].any()


def test_it_broadcasts():
    assert is_feasible(np.ones((3, 1)), np.zeros(4), 1, np.zeros((2, 1, 1))).shape == (2, 3, 4)
    assert is_feasible([], 0, 1).shape == (0,)
    assert is_feasible(1, 0, 1) is np.True_


@pytest.mark.parametrize(
    "arguments", [(np.nan, 0, 1), (1, 0, 1, -1), (1, 0, 1, np.nan), (1, 0, 1, 0, "max")]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        is_feasible(*arguments)


def test_regions_say_what_makes_a_point_feasible():
    x, y = np.array([[-3, 2, 2, -0.25, -3.5], [2, 0.5, -1, -0.2, -2.3]])
    assert regions(x, y, 1, is_feasible(x, y, 1), is_feasible(x, y, 1, np.inf)).tolist() == list(
        Region
    )


@pytest.mark.parametrize("delta", [0, 0.5])
@pytest.mark.parametrize("z", [1, -1])
def test_four_nodes_give_the_best_split_and_the_balanced_vector(delta, z):
    for x, y in zip(X[:80], Y[:80], strict=True):
        nodes = four_nodes(FeasibilityParameters(delta=delta, x=x, y=y, z=z))
        scores = oracles.split_scores(x, y, z, delta, "normalized")
        side = nodes.best if 0 in nodes.best else tuple(sorted({0, 1, 2, 3} - {*nodes.best}))
        assert scores[side] == pytest.approx(max(scores.values()))
        w = np.array([[0, x, y, y], [x, 0, y, y], [y, y, 0, z], [y, y, z, 0]])
        values, vectors = oracles.eigenpairs(*oracles.matrices(w, np.full(4, 3 * delta)), True)
        assert nodes.eigenvalue == pytest.approx(values[0])
        assert abs(nodes.vector) == pytest.approx(abs(vectors[0]) / abs(vectors[0]).max(), abs=1e-6)
        assert delta or nodes.vector_separates == nodes.feasible
