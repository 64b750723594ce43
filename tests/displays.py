"""Search displays with known answers: salgui's own, and others drawn with Pillow alone."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import salgui
from salgui.stimuli.generate import item_table
from salgui.stimuli.recipes import LAYOUTS, DisplayParameters
from salgui.stimuli.render import render
from salgui.stimuli.stimulus import Display

SINGLETONS = ("colour", "luminance", "orientation", "size", "shape")
NO_POPOUT = ("absent", "conjunction", "random")


def jpeg(image, quality):
    if not quality:
        return image
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=int(quality))
    return np.asarray(Image.open(file))


def generated(kind, seed):
    """An image, and the (x, y, radius) of its targets."""
    rng = np.random.default_rng([seed, 7])
    width, height = [(640, 480), (800, 600), (1024, 768), (600, 600)][rng.integers(4)]
    recipe = DisplayParameters(
        kind,
        rng.choice(list(LAYOUTS)),
        set_size=rng.choice([6, 8, 12, 20, 36, 64, 100]),
        contrast=rng.uniform(0.6, 1),
        noise=rng.uniform(0, 0.08),
        background=rng.choice([0, 0.2, 0.5, 0.8, 1]),
        hue=rng.uniform(0, 360),
        seed=seed,
        width=width,
        height=height,
        fixation_cross=rng.random() < 0.3,
    )
    table = item_table(Display(recipe))
    targets = table.items[table.items["figure"]]
    image = jpeg(render(table), rng.choice([0, 90, 75]))
    return image, [(each["x"], each["y"], each["size"] / 2) for each in targets]


def _polygon(x, y, radius, corners, turn=0.0):
    angles = turn + 2 * np.pi * np.arange(corners) / corners
    return list(zip(x + radius * np.sin(angles), y - radius * np.cos(angles), strict=True))


def _line(pen, x, y, radius, degrees, colour, width):
    pen.line(_polygon(x, y, radius, 2, np.radians(degrees)), colour, width)


def _outlines(pen, x, y, r, odd, ink, rng):
    pen.polygon(_polygon(x, y, 1.2 * r if odd else r, 4 if odd else 60), outline="#20b020", width=6)


def _outlines_with_lines(pen, x, y, r, odd, ink, rng):
    pen.circle((x, y), r, outline="#e02020" if odd else "#20b020", width=6)
    _line(pen, x, y, r / 2, rng.choice([-22, 22, 68, 112]), ink, 6)


def _placeholders(pen, x, y, r, odd, ink, rng):
    pen.rectangle((x - r, y - r, x + r, y + r), outline=ink, width=4)
    _line(pen, x, y, 0.6 * r, 45 * odd, ink, 8)


def _letters(pen, x, y, r, odd, ink, rng):
    pen.text((x, y), "X" if odd else "O", ink, ImageFont.load_default(2.2 * r), "mm")


def _coloured_letters(pen, x, y, r, odd, ink, rng):
    pen.text((x, y), "E", "#e02020" if odd else ink, ImageFont.load_default(2.2 * r), "mm")


def _thin_lines(pen, x, y, r, odd, ink, rng):
    _line(pen, x, y, r, 20 + 45 * odd, ink, 4)


def _rings(pen, x, y, r, odd, ink, rng):
    pen.circle((x, y), r * (1.2 if odd else 0.7), outline=ink, width=5)


STYLES = {
    each.__name__[1:]: each
    for each in (
        _outlines,
        _outlines_with_lines,
        _placeholders,
        _letters,
        _coloured_letters,
        _thin_lines,
        _rings,
    )
}


def drawn(style, seed, present=True):
    """Unevenly spaced items around a fixation cross, drawn at twice the size and reduced."""
    rng = np.random.default_rng([seed, 8])
    paper, ink = [("black", "white"), ("white", "black"), ("#808080", "black")][rng.integers(3)]
    canvas, radius, places = (
        Image.new("RGB", (1600, 1200), paper),
        rng.uniform(30, 50),
        [(800, 600)],
    )
    count = rng.choice([6, 10, 16, 30])
    while len(places) <= count:
        place = rng.uniform(80, [1520, 1120])
        if np.linalg.norm(places - place, axis=1).min() > 3.2 * radius:
            places.append(tuple(place))
    pen, arm = ImageDraw.Draw(canvas), rng.uniform(12, 30)
    for degrees in (0, 90):
        _line(pen, 800, 600, arm, degrees, ink, 5)
    for index, (x, y) in enumerate(places[1:]):
        STYLES[style](pen, x, y, radius, present and index == 0, ink, rng)
    image = jpeg(np.asarray(canvas.reduce(2)), rng.choice([0, 90, 75]))
    return image, [(places[1][0] / 2, places[1][1] / 2, radius / 2)] * present


def found_exactly(image, targets):
    verdict = salgui.find_popout(image)
    figure, ((x, y, radius),) = verdict.items[verdict.figure], targets
    return len(figure) == 1 and np.hypot(figure["x"][0] - x, figure["y"][0] - y) < radius
