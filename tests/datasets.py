"""A small data set: three images, each with a bright patch where most fixations fall."""

import numpy as np
from PIL import Image

SHAPES = {"a": (90, 120), "b é": (120, 90), "=c": (100, 100)}


def make_images(folder, suffix=".png"):
    """Write the images, and return the 0-based (x, y) of the fixations on each."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, fixations = np.random.default_rng(1), {}
    for name, shape in SHAPES.items():
        image, (x, y) = rng.integers(90, 100, (*shape, 3), np.uint8), rng.integers(15, 70, 2)
        image[y - 8 : y + 8, x - 8 : x + 8] = 255, 40, 0
        Image.fromarray(image).save(folder / f"{name}{suffix}")
        fixations[name] = np.vstack(
            [rng.integers(-9, 9, (6, 2)) + np.array([x, y]), rng.integers(0, 90, (2, 2))]
        )
    return fixations


def make_table_set(folder):
    fixations = make_images(folder)
    rows = [f"{name}.png,{x},{y}\n" for name, places in fixations.items() for x, y in places]
    (folder / "fixations.csv").write_text("image,x,y\n" + "".join(rows), "utf-8")
    return fixations
