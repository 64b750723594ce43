"""The panels, and how each workspace arranges them."""

from collections.abc import Callable, Iterator

import salgui.analysis as analysis
from salgui.gui.auditing import AuditJob
from salgui.gui.course import Course
from salgui.gui.docking import Column, Row, Tabs, Workspace
from salgui.gui.job import REPORT_EVERY, Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import label
from salgui.gui.widgets.colours import MAGNITUDE, ColourScale
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.presets import PresetChooser
from salgui.gui.workspaces.asymmetry import OverlayPanel, SaliencyPanel
from salgui.gui.workspaces.audit_controls import AuditForm
from salgui.gui.workspaces.audit_display import AuditDisplayPanel
from salgui.gui.workspaces.audit_plots import AuditPlotsPanel
from salgui.gui.workspaces.audit_table import AuditTablePanel
from salgui.gui.workspaces.breakdown import BreakdownPanel, GridShiftPanel
from salgui.gui.workspaces.data import DataForm, FixationsPanel, GalleryPanel
from salgui.gui.workspaces.editor import EditorPanel
from salgui.gui.workspaces.feasibility import PlanesPanel
from salgui.gui.workspaces.four_nodes import FourNodesPanel
from salgui.gui.workspaces.inspector import InspectorPanel
from salgui.gui.workspaces.itti import ConspicuityPanel, DifferencePanel, ModelPanel
from salgui.gui.workspaces.lab import DisplayForm, ItemForm, MarginsPanel
from salgui.gui.workspaces.lesson import LessonPanel, StimulusPanel
from salgui.gui.workspaces.lesson_editor import LessonEditor
from salgui.gui.workspaces.pinned import PinnedPanel
from salgui.gui.workspaces.popout import ComparisonPanel, CutPanel, PopoutForm, VectorPanel
from salgui.gui.workspaces.popout_plots import HatPanel, SortedPanel, SpectrumPanel
from salgui.gui.workspaces.reach import ReachPanel
from salgui.gui.workspaces.scores import BrowserPanel, RocPanel, ScoresPanel, evaluation_key
from salgui.gui.workspaces.sweep import SweepForm, SweepScoresPanel, ThumbnailsPanel, sweep_key
from salgui.gui.workspaces.symmetry import PaintPanel, TransformPanel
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
            (0, Tabs((1, "audit_controls"), (1, "viewing_controls"))),
            (7, Column((2, "audit_table"), (1, "audit_plots"))),
            (4, "audit_display"),
        ),
    ),
}


def _swept(scene: Scene) -> Iterator[object]:
    return analysis.sweep.sweep(scene, analysis.axes.axes_of(scene), REPORT_EVERY, thumbnails=True)


class Shared:
    """What several panels of a window have in common."""

    def __init__(self, state: State) -> None:
        self.state, self.course, self.audit = state, Course(state), AuditJob(state)
        self.saliency = ColourScale(MAGNITUDE, state)
        self.jobs = {
            "evaluation": Job(
                evaluation_key,
                lambda scene: analysis.evaluation.evaluate(scene, REPORT_EVERY),
                state,
            ),
            "sweep": Job(sweep_key, _swept, state),
            "audit": self.audit,
        }


# Each panel's title and maker, in the order in which their results are computed.
PANELS: dict[str, tuple[str, Callable[[Shared], Panel]]] = {
    "editor": ("Display and verdict", lambda s: EditorPanel(s.state)),
    "margins": ("Margin by feature", lambda s: MarginsPanel(s.state)),
    "display_controls": ("Display controls", lambda s: DisplayForm(s.state)),
    "item_controls": ("Item controls", lambda s: ItemForm(s.state)),
    "asymmetry_controls": (
        "Asymmetry controls",
        lambda s: Form(
            s.state, PresetChooser(s.state), "asymmetry", label("Afterwards", "heading"), "finish"
        ),
    ),
    "overlay": ("Stimulus and map", lambda s: OverlayPanel(s.state, s.saliency)),
    "saliency": ("Saliency map", lambda s: SaliencyPanel(s.state, s.saliency)),
    "wall": ("Feature maps", lambda s: WallPanel(s.state)),
    "inspector": ("Block inspector", lambda s: InspectorPanel(s.state)),
    "breakdown": ("What makes this value", lambda s: BreakdownPanel(s.state)),
    "grid_shift": ("Grid shift", lambda s: GridShiftPanel(s.state)),
    "feasibility_controls": ("Feasibility controls", lambda s: Form(s.state, "feasibility")),
    "planes": ("Feasibility planes", lambda s: PlanesPanel(s.state)),
    "four_nodes": ("Four-node graph", lambda s: FourNodesPanel(s.state)),
    "cut": ("Stimulus and cut", lambda s: CutPanel(s.state)),
    "popout_controls": ("Popout controls", lambda s: PopoutForm(s.state)),
    "vector": ("Eigenvector", lambda s: VectorPanel(s.state)),
    "sorted": ("Sorted eigenvector", lambda s: SortedPanel(s.state)),
    "hat": ("Interaction", lambda s: HatPanel(s.state)),
    "spectrum": ("Spectrum", lambda s: SpectrumPanel(s.state)),
    "comparison": ("Attraction and hat", lambda s: ComparisonPanel(s.state)),
    "attention_controls": (
        "Order of attention",
        lambda s: Form(s.state, "view.attention", "view.opacity"),
    ),
    "asymmetry_order": ("Asymmetry", lambda s: ModelPanel(s.state, "asymmetry")),
    "itti_order": ("Itti–Koch", lambda s: ModelPanel(s.state, "itti")),
    "conspicuity": ("Conspicuity maps", lambda s: ConspicuityPanel(s.state)),
    "difference": ("Asymmetry − Itti–Koch", lambda s: DifferencePanel(s.state)),
    "fixations": ("Fixations", lambda s: FixationsPanel(s.state)),
    "data_controls": ("Data and models", lambda s: DataForm(s.state)),
    "gallery": ("Density and maps", lambda s: GalleryPanel(s.state)),
    "browser": ("Images", lambda s: BrowserPanel(s.state, s.jobs["evaluation"])),
    "scores": ("Scores", lambda s: ScoresPanel(s.state, s.jobs["evaluation"])),
    "roc": ("ROC, as in the paper", lambda s: RocPanel(s.state, s.jobs["evaluation"])),
    "sweep_controls": ("Sweep controls", lambda s: SweepForm(s.state)),
    "thumbnails": ("Thumbnails", lambda s: ThumbnailsPanel(s.state, s.jobs["sweep"])),
    "sweep_scores": ("Score of each setting", lambda s: SweepScoresPanel(s.state, s.jobs["sweep"])),
    "pinned": ("Pinned and live", lambda s: PinnedPanel(s.state)),
    "audit_controls": ("Audit controls", lambda s: AuditForm(s.state, s.audit)),
    "audit_table": ("Displays", lambda s: AuditTablePanel(s.state, s.audit)),
    "audit_display": ("This display", lambda s: AuditDisplayPanel(s.state, s.audit)),
    "audit_plots": ("Targets by condition", lambda s: AuditPlotsPanel(s.state, s.audit)),
    "viewing_controls": ("Sizes in degrees", lambda s: Form(s.state, "viewing")),
    "stimulus": ("Stimulus", lambda s: StimulusPanel(s.state, s.course)),
    "paint": ("Paint a block", lambda s: PaintPanel(s.state)),
    "transform": ("A block and its transform", lambda s: TransformPanel(s.state)),
    "reach": ("Radius needed", lambda s: ReachPanel(s.state)),
    "lesson_controls": ("Lesson", lambda s: LessonPanel(s.state, s.course)),
    "lesson_editing_controls": ("Lesson editor", lambda s: LessonEditor(s.state, s.course, VIEWS)),
}
VIEWS: dict[str, str] = {
    name: title for name, (title, _) in PANELS.items() if not name.endswith("controls")
}
