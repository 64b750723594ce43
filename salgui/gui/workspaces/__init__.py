"""The panels, and how each workspace arranges them."""

from salgui.gui.docking import Column, Row, Tabs, Workspace
from salgui.gui.state import State
from salgui.gui.widgets.basics import label
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.workspaces.asymmetry import OverlayPanel, SaliencyPanel
from salgui.gui.workspaces.breakdown import BreakdownPanel, GridShiftPanel
from salgui.gui.workspaces.editor import EditorPanel
from salgui.gui.workspaces.feasibility import PlanesPanel
from salgui.gui.workspaces.four_nodes import FourNodesPanel
from salgui.gui.workspaces.inspector import InspectorPanel
from salgui.gui.workspaces.lab import DisplayForm, ItemForm, MarginsPanel
from salgui.gui.workspaces.popout import ComparisonPanel, CutPanel, PopoutForm, VectorPanel
from salgui.gui.workspaces.popout_plots import HatPanel, SortedPanel, SpectrumPanel
from salgui.gui.workspaces.wall import WallPanel

# Each part of a row or column comes with its share of the room. Controls take what they need.
_MAPS = Row((1, "overlay"), (1, "saliency"))
_PARTS = Row((6, Tabs((1, "wall"), (1, "grid_shift"))), (5, "inspector"))
_CUTS = Row((9, "cut"), (10, "vector"), (10, "comparison"))
_PLOTS = Row((9, "hat"), (10, "sorted"), (10, "spectrum"))
WORKSPACES = {
    "asymmetry": Workspace(
        "Asymmetry",
        Row(
            (0, Column((7, "asymmetry_controls"), (3, "breakdown"))),
            (1, Column((1, _MAPS), (1, _PARTS))),
        ),
    ),
    "popout": Workspace(
        "Popout", Row((0, "popout_controls"), (1, Column((3, _CUTS), (2, _PLOTS))))
    ),
    "feasibility": Workspace(
        "Feasibility",
        Row((0, Column((1, "feasibility_controls"), (1, "cut"))), (8, "planes"), (3, "four_nodes")),
    ),
    "lab": Workspace(
        "Stimulus Lab",
        Row(
            (0, "display_controls"),
            (1, Column((2, "editor"), (1, Row((1, "margins"), (1, "hat"))))),
            (0, Column((1, "item_controls"), (1, "saliency"))),
        ),
    ),
}


def make_panels(state: State) -> dict[str, tuple[str, Panel]]:
    """Every panel with its title, in the order in which their results are computed."""
    saliency, afterwards = ColourScale(MAGNITUDE, state), label("Afterwards", "heading")
    return {
        "editor": ("Display and verdict", EditorPanel(state)),
        "margins": ("Margin by feature", MarginsPanel(state)),
        "display_controls": ("Display controls", DisplayForm(state)),
        "item_controls": ("Item controls", ItemForm(state)),
        "asymmetry_controls": (
            "Asymmetry controls",
            Form(state, "asymmetry", afterwards, "finish"),
        ),
        "overlay": ("Stimulus and map", OverlayPanel(state, saliency)),
        "saliency": ("Saliency map", SaliencyPanel(state, saliency)),
        "wall": ("Feature maps", WallPanel(state)),
        "inspector": ("Block inspector", InspectorPanel(state)),
        "breakdown": ("What makes this value", BreakdownPanel(state)),
        "grid_shift": ("Grid shift", GridShiftPanel(state)),
        "feasibility_controls": ("Feasibility controls", Form(state, "feasibility")),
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
