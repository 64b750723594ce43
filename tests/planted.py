"""A set of search displays drawn with Pillow alone, with faults planted in it."""

import csv
import shutil

import numpy as np
from PIL import Image, ImageDraw

RED, GREEN, GREY = (215, 60, 60), (50, 150, 60), (128, 128, 128)
CONDITIONS = ("red", "tilted", "both", "absent")
# Each fault, with the condition that it is planted in and the kind of problem that it must raise.
FAULTS = {
    "faint target": ("tilted", "expectation"),
    "easy conjunction": ("both", "expectation"),
    "target in an absent trial": ("absent", "expectation"),
    "odd distractor": ("red", "distractor"),
    "weaker second singleton": ("tilted", "distractor"),
    "wrong position": ("red", "target"),
    "lighter target": ("tilted", "difference"),
    "bluer target": ("tilted", "difference"),
    "larger target": ("red", "difference"),
    "clipped item": ("absent", "clipped"),
    "overlap": ("both", "overlap"),
    "missing item": ("red", "count"),
    "image size": ("both", "size"),
    "background": ("absent", "background"),
    "duplicate": ("absent", "duplicate"),
    "truncated": ("red", "unreadable"),
    "no file": ("tilted", "no file"),
    "no row": ("both", "no row"),
}


def draw(items, size, background=GREY):
    """Bars of (x, y, angle, length, colour) around a fixation cross, drawn large and reduced."""
    image = Image.new("RGB", (2 * size[0], 2 * size[1]), background)
    pen, (middle_x, middle_y) = ImageDraw.Draw(image), size
    for x, y, angle, length, colour in items:
        corners = length * np.array([-0.3 - 1j, 0.3 - 1j, 0.3 + 1j, -0.3 + 1j])
        turned = corners * np.exp(1j * np.radians(angle)) + complex(2 * x + 0.5, 2 * y + 0.5)
        pen.polygon([(each.real, each.imag) for each in turned], colour)
    pen.rectangle((middle_x - 16, middle_y - 2, middle_x + 15, middle_y + 1), "black")
    pen.rectangle((middle_x - 2, middle_y - 16, middle_x + 1, middle_y + 15), "black")
    return image.reduce(2)


def display(condition, count, size, rng, fault=None):
    """The image, and the target's stated (x, y)."""
    cell, length = np.divide(size, (8, 6)), size[0] / 20
    places = np.array([(c, r) for c in range(8) for r in range(6)])[rng.permutation(48)[:count]]
    places = (places + 0.5 + rng.uniform(-0.15, 0.15, (count, 2))) * cell
    items = [[x, y, rng.normal(0, 1), length, GREEN] for x, y in places]
    target, other, stated = items[0], items[1], tuple(places[0].round(1))
    if condition == "both":
        for index, item in enumerate(items):
            item[2] += 60 * (index % 2 or not index)
            item[4] = GREEN if index % 2 else RED
    target[2] += 60 * (condition == "tilted")
    target[4] = RED if condition == "red" else target[4]
    match fault:
        case "faint target":
            target[2] = 5
        case "easy conjunction":
            for item in items[1:]:
                item[2], item[4] = 60, GREEN
        case "target in an absent trial":
            other[4] = RED
        case "odd distractor":
            other[2] = 50
        case "weaker second singleton":
            max(items, key=lambda each: np.hypot(*(places[0] - each[:2])))[2] = -30
        case "wrong position":
            stated = tuple(places[0] // cell * cell)
        case "lighter target":
            target[4] = (85, 180, 88)
        case "bluer target":
            target[4] = (30, 150, 110)
        case "larger target":
            target[3] *= 1.15
        case "clipped item":
            min(items, key=lambda each: each[1])[1] = 3
        case "overlap":
            items[2][:2] = other[0] + 0.15 * length, other[1] + 0.2 * length
        case "missing item":
            items.pop()
        case "image size":
            size = size[0], size[1] + 2
    image = draw(items, size, (140, 140, 140) if fault == "background" else GREY)
    return image, ("", "") if condition == "absent" else stated


def plant(folder, count, size=(1024, 768), seed=0, faults=FAULTS):
    """Write images and conditions.csv. Return the kind of problem that each faulty file has."""
    rng, waiting, wrong = np.random.default_rng(seed), list(faults), {}
    rows = [("image", "target_x", "target_y", "condition", "set_size")]
    folder.mkdir(exist_ok=True)
    for index in range(count):
        condition, set_size = CONDITIONS[index % 4], (16, 32)[index // 4 % 2]
        due = [each for each in waiting if FAULTS[each][0] == condition and index >= 16]
        fault = due[0] if due and index // 4 % 3 == 0 else None
        path = folder / f"{index:03}.{'jpg' if index % 7 == 5 else 'png'}"
        image, stated = display(condition, set_size, size, rng, fault)
        image.save(path, quality=92, compress_level=1)
        if fault:
            waiting.remove(fault)
            wrong[path.name] = FAULTS[fault][1]
        if fault == "duplicate":
            original = next(folder.glob(f"{3 + 4 * (set_size == 32):03}.*"))
            shutil.copy(original, path)
            wrong[original.name] = "duplicate"
        elif fault == "truncated":
            path.write_bytes(path.read_bytes()[:2000])
        elif fault == "no file":
            path.unlink()
        if fault != "no row":
            rows.append((path.name, *stated, condition, set_size))
    assert not waiting
    with (folder / "conditions.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return wrong
