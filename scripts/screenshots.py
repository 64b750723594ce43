from salgui.files.samples import load_sample
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.scene.scene import Scene

SHOTS = {"asymmetry": "coffee", "popout": "incoherent-figure", "feasibility": "coherent-figure"}

app = application()
for workspace, sample in SHOTS.items():
    window = Window(Scene(load_sample(sample)), workspace=workspace)
    window.resize(1280, 720)
    window.show()
    window.wait_until_idle()
    window.status.timing.clear()  # the first result's time is mostly loading
    window.grab().save(f"docs/images/{workspace}.png")
    window.close()
    window.shutdown()
