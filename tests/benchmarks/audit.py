"""An audit of 300 displays with planted faults, through the command line."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import table
from planted import plant


def rows(root, seed):
    wrong = plant(root / "set", 300, seed=seed)
    command = [sys.executable, "-m", "salgui", "audit", "set", "-o", "a.csv", "-o", "a.html"]
    environment = {**os.environ, "XDG_CACHE_HOME": str(root / "cache")}
    for title in ("The first run", "Again, with nothing changed"):
        start = time.perf_counter()
        subprocess.run(command, cwd=root, env=environment, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        with (root / "a.csv").open(encoding="utf-8") as file:
            kinds = {row["image"]: row["problem_kinds"] for row in csv.DictReader(file)}
        found = sum(kind in kinds[name] for name, kind in wrong.items())
        clean = [each for name, each in kinds.items() if name not in wrong]
        flagged = sum(map(bool, clean))
        yield title, f"{seconds:.1f} s", f"{found}/{len(wrong)}", f"{flagged}/{len(clean)}"


def main():
    with TemporaryDirectory() as folder:
        headings = ["300 displays of 1024×768", "Time", "Faults found", "Clean ones flagged"]
        table(headings, rows(Path(folder), seed=2027))
