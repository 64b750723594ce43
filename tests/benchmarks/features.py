"""The functions that have no peer, on a small and a large input."""

from functools import partial

import numpy as np
from benchmarks.timing import display, duration, median_ms, table, unseen

import salgui
from salgui.scene import cache, popout
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Picture


def moving_sigma(image):
    """What a step of the σ1 slider computes. The nodes stay, but no σ1 comes twice."""
    scene, rng = Scene(Picture("", image)), np.random.default_rng(0)
    cache.results.clear()
    source, parameters = popout.resolve(scene)
    return lambda: popout.graphs.cut(
        source, parameters.edited(sigma1=parameters.sigma1 * rng.uniform(0.9, 1.1))
    )


def cases():
    for width, height in (321, 243), (4000, 3000):
        image = unseen(width, height)[0]
        yield (
            f"Asymmetry with blur, border fade and centre prior, {width}×{height}",
            partial(salgui.asymmetry_saliency, image, blur=24, border_fade=0.1, centre_prior=True),
        )
    for count in 48, 400:
        image = display(count)
        title = f"`find_popout`, {count} items in {image.shape[1]}×{image.shape[0]}"
        yield title, partial(salgui.find_popout, image)
    photo = unseen(1024, 768)[1]
    yield "`find_popout`, a photograph of 1024×768", partial(salgui.find_popout, photo)
    yield "Weights and cut, 400 items", moving_sigma(image)
    yield "Weights and cut, 600 superpixels in all pairs", moving_sigma(photo)
    for count in 10**3, 10**6:
        x, y = np.random.default_rng(0).uniform(-4, 4, (2, count))
        yield f"`is_feasible`, {count:,} points", partial(salgui.is_feasible, x, y, 1, 0.25)


def main():
    table(["Work", "Time"], ((title, duration(median_ms(run, 0.5))) for title, run in cases()))
