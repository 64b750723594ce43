"""The panels, and how each workspace arranges them."""

from collections.abc import Callable, Iterator

import salgui.analysis as analysis
from salgui.gui.auditing import AuditJob
from salgui.gui.docking import Column, Row, Tabs, Workspace
from salgui.gui.job import REPORT_EVERY, Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import label
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.presets import PresetChooser
from salgui.gui.workspaces.asymmetry import OverlayPanel, SaliencyPanel
from salgui.gui.workspaces.audit import AuditDisplayPanel, AuditForm, AuditPlotsPanel
from salgui.gui.workspaces.audit_table import AuditTablePanel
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
    "audit": Workspace(
        "Audit",
        Row(
            (0, "audit_controls"),
            (7, Column((2, "audit_table"), (1, "audit_plots"))),
            (4, "audit_display"),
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
        "audit": AuditJob(state),
    }


def make_panels(state: State, jobs: dict[str, Job]) -> dict[str, tuple[str, Callable[[], Panel]]]:
    """Each panel's title and maker, in the order in which their results are computed."""
    saliency, audit = ColourScale(MAGNITUDE, state), jobs["audit"]
    assert isinstance(audit, AuditJob)
    return {
        "editor": ("Display and verdict", lambda: EditorPanel(state)),
        "margins": ("Margin by feature", lambda: MarginsPanel(state)),
        "display_controls": ("Display controls", lambda: DisplayForm(state)),
        "item_controls": ("Item controls", lambda: ItemForm(state)),
        "asymmetry_controls": (
            "Asymmetry controls",
            lambda: Form(
                state, PresetChooser(state), "asymmetry", label("Afterwards", "heading"), "finish"
            ),
        ),
        "overlay": ("Stimulus and map", lambda: OverlayPanel(state, saliency)),
        "saliency": ("Saliency map", lambda: SaliencyPanel(state, saliency)),
        "wall": ("Feature maps", lambda: WallPanel(state)),
        "inspector": ("Block inspector", lambda: InspectorPanel(state)),
        "breakdown": ("What makes this value", lambda: BreakdownPanel(state)),
        "grid_shift": ("Grid shift", lambda: GridShiftPanel(state)),
        "feasibility_controls": ("Feasibility controls", lambda: Form(state, "feasibility")),
        "planes": ("Feasibility planes", lambda: PlanesPanel(state)),
        "four_nodes": ("Four-node graph", lambda: FourNodesPanel(state)),
        "cut": ("Stimulus and cut", lambda: CutPanel(state)),
        "popout_controls": ("Popout controls", lambda: PopoutForm(state)),
        "vector": ("Eigenvector", lambda: VectorPanel(state)),
        "sorted": ("Sorted eigenvector", lambda: SortedPanel(state)),
        "hat": ("Interaction", lambda: HatPanel(state)),
        "spectrum": ("Spectrum", lambda: SpectrumPanel(state)),
        "comparison": ("Attraction and hat", lambda: ComparisonPanel(state)),
        "attention_controls": (
            "Order of attention",
            lambda: Form(state, "view.attention", "view.opacity"),
        ),
        "asymmetry_order": ("Asymmetry", lambda: ModelPanel(state, "asymmetry")),
        "itti_order": ("Itti–Koch", lambda: ModelPanel(state, "itti")),
        "conspicuity": ("Conspicuity maps", lambda: ConspicuityPanel(state)),
        "difference": ("Asymmetry − Itti–Koch", lambda: DifferencePanel(state)),
        "fixations": ("Fixations", lambda: FixationsPanel(state)),
        "data_controls": ("Data and models", lambda: DataForm(state)),
        "gallery": ("Density and maps", lambda: GalleryPanel(state)),
        "browser": ("Images", lambda: BrowserPanel(state, jobs["evaluation"])),
        "scores": ("Scores", lambda: ScoresPanel(state, jobs["evaluation"])),
        "roc": ("ROC, as in the paper", lambda: RocPanel(state, jobs["evaluation"])),
        "sweep_controls": ("Sweep controls", lambda: SweepForm(state)),
        "thumbnails": ("Thumbnails", lambda: ThumbnailsPanel(state, jobs["sweep"])),
        "sweep_scores": ("Score of each setting", lambda: SweepScoresPanel(state, jobs["sweep"])),
        "pinned": ("Pinned and live", lambda: PinnedPanel(state)),
        "audit_controls": ("Audit controls", lambda: AuditForm(state, audit)),
        "audit_table": ("Displays", lambda: AuditTablePanel(state, audit)),
        "audit_display": ("This display", lambda: AuditDisplayPanel(state, audit)),
        "audit_plots": ("Targets by condition", lambda: AuditPlotsPanel(state, audit)),
        "viewing_controls": ("Screen and distance", lambda: Form(state, "viewing")),
    }
