"""The panels, and how each workspace arranges them."""

from collections.abc import Iterator

import salgui.analysis as analysis
from salgui.gui.docking import Column, Row, Tabs, Workspace
from salgui.gui.job import REPORT_EVERY, Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import label
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.presets import PresetChooser
from salgui.gui.workspaces.asymmetry import OverlayPanel, SaliencyPanel
from salgui.gui.workspaces.breakdown import BreakdownPanel, GridShiftPanel
from salgui.gui.workspaces.data import DataForm, FixationsPanel, GalleryPanel
from salgui.gui.workspaces.editor import EditorPanel
from salgui.gui.workspaces.feasibility import PlanesPanel
from salgui.gui.workspaces.four_nodes import FourNodesPanel
from salgui.gui.workspaces.inspector import InspectorPanel
from salgui.gui.workspaces.itti import ConspicuityPanel, DifferencePanel, ModelPanel
from salgui.gui.workspaces.lab import DisplayForm, ItemForm, MarginsPanel
from salgui.gui.workspaces.pinned import PinnedPanel
from salgui.gui.workspaces.popout import ComparisonPanel, CutPanel, PopoutForm, VectorPanel
from salgui.gui.workspaces.popout_plots import HatPanel, SortedPanel, SpectrumPanel
from salgui.gui.workspaces.scores import BrowserPanel, RocPanel, ScoresPanel, evaluation_key
from salgui.gui.workspaces.sweep import SweepForm, SweepScoresPanel, ThumbnailsPanel, sweep_key
from salgui.gui.workspaces.wall import WallPanel
from salgui.scene.scene import Scene

# Each part of a row or column comes with its share of the room. Controls take what they need.
_MAPS = Row((1, "overlay"), (1, "saliency"))
_PARTS = Row((6, Tabs((1, "wall"), (1, "grid_shift"))), (5, "inspector"))
_CUTS = Row((9, "cut"), (10, "vector"), (10, "comparison"))
_PLOTS = Row((9, "hat"), (10, "sorted"), (10, "spectrum"))
WORKSPACES = {
    "asymmetry": Workspace(
        "Asymmetry",
        Row(
            (0, Column((3, "asymmetry_controls"), (1, "breakdown"))),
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
    "itti": Workspace(
        "Itti–Koch",
        Row(
            (0, Column((4, "asymmetry_controls"), (1, "attention_controls"))),
            (
                1,
                Column(
                    (1, Row((1, "asymmetry_order"), (1, "itti_order"))),
                    (1, Row((1, "difference"), (1, "conspicuity"))),
                ),
            ),
        ),
    ),
    "evaluate": Workspace(
        "Evaluate",
        Row(
            (0, "data_controls"),
            (
                1,
                Column(
                    (1, Row((7, "browser"), (6, "fixations"), (6, "gallery"))),
                    (1, Row((5, "scores"), (2, "roc"))),
                ),
            ),
        ),
    ),
    "sweep": Workspace(
        "Sweep",
        Row(
            (0, "sweep_controls"),
            (1, Column((4, Row((7, "thumbnails"), (5, "sweep_scores"))), (3, "pinned"))),
        ),
    ),
}


def make_jobs(state: State) -> dict[str, Job]:
    def swept(scene: Scene) -> Iterator[object]:
        return analysis.sweep.sweep(
            scene, analysis.sweep.axes_of(scene), REPORT_EVERY, thumbnails=True
        )

    return {
        "evaluation": Job(
            evaluation_key, lambda scene: analysis.evaluation.evaluate(scene, REPORT_EVERY), state
        ),
        "sweep": Job(sweep_key, swept, state),
    }


def make_panels(state: State, jobs: dict[str, Job]) -> dict[str, tuple[str, Panel]]:
    """Every panel with its title, in the order in which their results are computed."""
    saliency, afterwards = ColourScale(MAGNITUDE, state), label("Afterwards", "heading")
    return {
        "editor": ("Display and verdict", EditorPanel(state)),
        "margins": ("Margin by feature", MarginsPanel(state)),
        "display_controls": ("Display controls", DisplayForm(state)),
        "item_controls": ("Item controls", ItemForm(state)),
        "asymmetry_controls": (
            "Asymmetry controls",
            Form(state, PresetChooser(state), "asymmetry", afterwards, "finish"),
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
        "attention_controls": ("Order of attention", Form(state, "view.attention", "view.opacity")),
        "asymmetry_order": ("Asymmetry", ModelPanel(state, "asymmetry")),
        "itti_order": ("Itti–Koch", ModelPanel(state, "itti")),
        "conspicuity": ("Conspicuity maps", ConspicuityPanel(state)),
        "difference": ("Asymmetry − Itti–Koch", DifferencePanel(state)),
        "fixations": ("Fixations", FixationsPanel(state)),
        "data_controls": ("Data and models", DataForm(state)),
        "gallery": ("Density and maps", GalleryPanel(state)),
        "browser": ("Images", BrowserPanel(state, jobs["evaluation"])),
        "scores": ("Scores", ScoresPanel(state, jobs["evaluation"])),
        "roc": ("ROC, as in the paper", RocPanel(state, jobs["evaluation"])),
        "sweep_controls": ("Sweep controls", SweepForm(state)),
        "thumbnails": ("Thumbnails", ThumbnailsPanel(state, jobs["sweep"])),
        "sweep_scores": ("Score of each setting", SweepScoresPanel(state, jobs["sweep"])),
        "pinned": ("Pinned and live", PinnedPanel(state)),
    }
