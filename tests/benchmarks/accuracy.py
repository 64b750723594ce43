"""How often the verdict is right, on seeds that neither development nor the tests use."""

from itertools import count

import displays
from benchmarks.timing import table

from salgui import find_popout


def rows():
    seeds = count(7_000_000)

    def hits(make, kind, number):
        found = sum(displays.found_exactly(*make(kind, next(seeds))) for _ in range(number))
        return f"{found}/{number}"

    def alarms(images):
        popped = [find_popout(image).pops_out for image, _ in images]
        return f"{sum(popped)}/{len(popped)}"

    for kind in displays.SINGLETONS:
        yield f"Generated: {kind}", hits(displays.generated, kind, 200), ""
    for kind in displays.NO_POPOUT:
        yield (
            f"Generated: {kind}",
            "",
            alarms(displays.generated(kind, next(seeds)) for _ in range(200)),
        )
    for style in displays.STYLES:
        absent = (displays.drawn(style, next(seeds), present=False) for _ in range(50))
        yield f"Drawn: {style.replace('_', ' ')}", hits(displays.drawn, style, 50), alarms(absent)


def main():
    table(["Displays", "Found exactly", "False alarms"], rows())
