from salgui.files.samples import load_sample
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.scene.scene import Scene

SHOTS = {
    "asymmetry": "coffee",
    "popout": "incoherent-figure",
    "feasibility": "coherent-figure",
    "lab": "search-orientation",
}

app = application()
for workspace, sample in SHOTS.items():
    scene = Scene(load_sample(sample))
    if workspace == "lab":
        scene = scene.pointing_at(345, 420, 26)
    window = Window(scene, workspace=workspace)
    window.resize(1280, 720)
    window.show()
    window.wait_until_idle()
    window.status.timing.clear()  # the first result's time is mostly loading
    window.grab().save(f"docs/images/{workspace}.png")
    window.close()
    window.shutdown()
