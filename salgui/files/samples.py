"""The built-in stimuli: scikit-image's photographs, bar lattices and search displays."""

from importlib.resources import as_file, files

from salgui.files.images import read_pixels
from salgui.stimuli.bars import BARS
from salgui.stimuli.recipes import DISPLAYS, DisplayParameters
from salgui.stimuli.stimulus import Display, Picture, Stimulus

PHOTOGRAPHS = {
    "coffee": ("Coffee", "coffee.png"),
    "rocket": ("Rocket", "rocket.jpg"),
    "cat": ("Cat", "chelsea.png"),
    "astronaut": ("Astronaut", "astronaut.png"),
    "cameraman": ("Cameraman", "camera.png"),
    "coins": ("Coins", "coins.png"),
    "horse": ("Horse", "horse.png"),
}
SEARCH_DISPLAYS = {f"search-{kind}": DisplayParameters(kind) for kind in DISPLAYS}
FIRST_SAMPLE = "coffee"


def load_sample(name: str) -> Stimulus:
    if name in BARS:
        return Display(name)
    if name in SEARCH_DISPLAYS:
        return Display(SEARCH_DISPLAYS[name])
    if name not in PHOTOGRAPHS:
        raise ValueError(
            f"the samples are {', '.join([*PHOTOGRAPHS, *BARS, *SEARCH_DISPLAYS])}; not {name!r}"
        )
    title, file = PHOTOGRAPHS[name]
    with as_file(files("skimage") / "data" / file) as path:
        return Picture(title, read_pixels(path, background=1))


def sample_name(stimulus: Stimulus) -> str | None:
    """The name that `load_sample` gives this very stimulus for."""
    titled = [name for name, (title, _) in PHOTOGRAPHS.items() if title == stimulus.name]
    names = [*titled, *BARS, *SEARCH_DISPLAYS]
    return next((name for name in names if load_sample(name) == stimulus), None)
