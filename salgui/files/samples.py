"""The built-in stimuli: the photographs that come with scikit-image, and the bar lattices."""

from importlib.resources import as_file, files

from salgui.files.images import read_pixels
from salgui.stimuli.bars import BARS
from salgui.stimuli.stimulus import Picture, Stimulus

PHOTOGRAPHS = {
    "coffee": ("Coffee", "coffee.png"),
    "rocket": ("Rocket", "rocket.jpg"),
    "cat": ("Cat", "chelsea.png"),
    "astronaut": ("Astronaut", "astronaut.png"),
    "cameraman": ("Cameraman", "camera.png"),
    "coins": ("Coins", "coins.png"),
    "horse": ("Horse", "horse.png"),
}
FIRST_SAMPLE = "coffee"


def load_sample(name: str) -> Stimulus:
    if name in BARS:
        return BARS[name].display()
    if name not in PHOTOGRAPHS:
        raise ValueError(f"the samples are {', '.join([*PHOTOGRAPHS, *BARS])}; not {name!r}")
    title, file = PHOTOGRAPHS[name]
    with as_file(files("skimage") / "data" / file) as path:
        return Picture(title, read_pixels(path, background=1))
