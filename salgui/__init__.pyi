from .analysis.opened import open_scene as open_scene
from .files.images import read_image as read_image
from .models.asymmetry import asymmetry_saliency as asymmetry_saliency
from .models.feasibility import is_feasible as is_feasible
from .models.itti import itti_saliency as itti_saliency
from .models.popout import solve_popout as solve_popout
from .scene.presets import preset as preset
from .scene.verdict import find_popout as find_popout
