from salgui.files.samples import load_sample
from salgui.files.scenes import read_shipped
from salgui.gui.app import application
from salgui.gui.window import Window
from salgui.scene.scene import Scene


def sample(name: str) -> Scene:
    return Scene(load_sample(name))


clicks = [(170, 115), (180, 108), (315, 135), (322, 128), (265, 240), (255, 228), (240, 160)]
cat = sample("cat").edited("evaluation", clicks=clicks)
swept = sample("cameraman").edited("sweep", first_from=4, first_to=64, second_to=20, second_steps=5)
SHOTS = {
    "asymmetry": sample("coffee"),
    "popout": sample("incoherent-figure"),
    "feasibility": sample("coherent-figure"),
    "lab": sample("search-orientation").pointing_at(231, 433, 25),
    "evaluate": cat,
    "audit": cat,
    "lesson": cat,
    "sweep": swept.pinning(swept).edited("asymmetry", block_size=40).edited("finish", blur=10),
}

app = application()
for workspace, scene in SHOTS.items():
    window = Window(scene, workspace=None if workspace == "lesson" else workspace)
    window.resize(1280, 720)
    window.show()
    window.wait_until_idle()
    if workspace == "lesson":
        window.keeper.show(read_shipped("repulsion"))
        window.wait_until_idle()
    window.status.show_time(0)  # which ends the progress bar
    window.status.timing.clear()  # the first result's time is mostly loading
    window.grab().save(f"docs/images/{workspace}.png")
    window.close()
    window.shutdown()
