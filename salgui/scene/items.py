"""The items of a stimulus: known for a display, detected for a picture."""

import numpy as np

from salgui.models.pixels import as_bytes
from salgui.scene.cache import stage
from salgui.scene.image import table
from salgui.stimuli import detect
from salgui.stimuli.measure import Survey, survey_known
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.recipes import MAX_ITEMS
from salgui.stimuli.stimulus import Display, Picture, Stimulus
from salgui.stimuli.verdict import LEAST_ITEMS


@stage
def _bytes(picture: Picture) -> np.ndarray:
    return as_bytes(picture.pixels)


@stage
def background(picture: Picture) -> tuple[np.ndarray, bool]:
    return detect.background_of(_bytes(picture))


@stage
def contrast(picture: Picture) -> np.ndarray:
    return detect.contrast_with(_bytes(picture), background(picture)[0])


@stage
def _regions(picture: Picture, threshold: float) -> detect.Regions:
    return detect.find_regions(_bytes(picture), contrast(picture), threshold)


@stage
def _survey(stimulus: Stimulus, threshold: float, keep_centre: bool, remove: tuple) -> Survey:
    if isinstance(stimulus, Display):
        return survey_known(table(stimulus), keep_centre)
    return detect.choose_items(_regions(stimulus, threshold), stimulus.shape, keep_centre, remove)


def survey(stimulus: Stimulus, choice: GraphParameters) -> Survey:
    found = _survey(stimulus, choice.threshold, choice.keep_centre, choice.remove)
    if len(found.items) > 5 * MAX_ITEMS:
        raise ValueError(
            f"the image has {len(found.items):,} items, and the limit is {5 * MAX_ITEMS:,}: "
            "raise the item threshold"
        )
    return found


@stage
def is_display(stimulus: Stimulus) -> bool:
    """Whether it shows things of comparable size on a plain background, or nothing at all.

    No parameter has a say, so that a slider cannot change the kind of graph.
    """
    if isinstance(stimulus, Display):
        return True
    if not background(stimulus)[1]:
        return False
    return detect.look_like_items(_survey(stimulus, GraphParameters.threshold, False, ()).items)


def has_items(stimulus: Stimulus, choice: GraphParameters) -> bool:
    """Whether there are enough items for a graph."""
    return is_display(stimulus) and len(survey(stimulus, choice).items) >= LEAST_ITEMS
