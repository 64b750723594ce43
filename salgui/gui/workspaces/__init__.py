"""The panels, and how each workspace arranges them."""

from salgui.gui.docking import Column, Row, Workspace
from salgui.gui.state import State
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.workspaces.asymmetry import OverlayPanel, SaliencyPanel
from salgui.gui.workspaces.feasibility import PlanesPanel
from salgui.gui.workspaces.four_nodes import FourNodesPanel
from salgui.gui.workspaces.inspector import InspectorPanel
from salgui.gui.workspaces.popout import ComparisonPanel, CutPanel, PopoutForm, VectorPanel
from salgui.gui.workspaces.popout_plots import HatPanel, SortedPanel, SpectrumPanel
from salgui.gui.workspaces.wall import WallPanel

# Each part of a row or column comes with its share of the room. Controls take what they need.
WORKSPACES = {
    "asymmetry": Workspace(
        "Asymmetry",
        Row(
            (0, "asymmetry_controls"),
            (
                1,
                Column(
                    (1, Row((1, "overlay"), (1, "saliency"))),
                    (1, Row((6, "wall"), (5, "inspector"))),
                ),
            ),
        ),
    ),
    "popout": Workspace(
        "Popout",
        Row(
            (0, "popout_controls"),
            (
                1,
                Column(
                    (3, Row((9, "cut"), (10, "vector"), (10, "comparison"))),
                    (2, Row((9, "hat"), (10, "sorted"), (10, "spectrum"))),
                ),
            ),
        ),
    ),
    "feasibility": Workspace(
        "Feasibility",
        Row(
            (0, Column((1, "feasibility_controls"), (1, "cut"))),
            (8, "planes"),
            (3, "four_nodes"),
        ),
    ),
}


def make_panels(state: State) -> dict[str, tuple[str, Panel]]:
    """Every panel with its title, in the order in which their results are computed."""
    saliency = ColourScale(MAGNITUDE, state)
    return {
        "asymmetry_controls": (
            "Asymmetry controls",
            Form(state, {"asymmetry": "", "finish": "Afterwards"}),
        ),
        "overlay": ("Stimulus and map", OverlayPanel(state, saliency)),
        "saliency": ("Saliency map", SaliencyPanel(state, saliency)),
        "wall": ("Feature maps", WallPanel(state)),
        "inspector": ("Block inspector", InspectorPanel(state)),
        "feasibility_controls": ("Feasibility controls", Form(state, {"feasibility": ""})),
        "planes": ("Feasibility planes", PlanesPanel(state)),
        "four_nodes": ("Four-node graph", FourNodesPanel(state)),
        "cut": ("Stimulus and cut", CutPanel(state)),
        "popout_controls": ("Popout controls", PopoutForm(state)),
        "vector": ("Eigenvector", VectorPanel(state)),
        "sorted": ("Sorted eigenvector", SortedPanel(state)),
        "hat": ("Interaction", HatPanel(state)),
        "spectrum": ("Spectrum", SpectrumPanel(state)),
        "comparison": ("Attraction and hat", ComparisonPanel(state)),
    }
