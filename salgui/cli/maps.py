"""salgui map"""

import sys
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import salgui
import salgui.scene
from salgui.cli.flags import (
    Command,
    Parser,
    add_parameter_flags,
    check_outputs,
    complain,
    read_parameters,
    scene_of,
)
from salgui.models.fields import Parameters
from salgui.models.parameters import AsymmetryParameters, FinishParameters

GROUPS: dict[str, type[Parameters]] = {"asymmetry": AsymmetryParameters, "finish": FinishParameters}
SUFFIXES = (".npy", ".tif", ".tiff", ".png")


def _add_flags(parser: Parser) -> None:
    parser.usage = "salgui map IMAGE [IMAGE ...] -o OUT [options]"
    parser.add_argument("images", nargs="*", type=Path, metavar="IMAGE")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="A .npy or .tif file for float32 data, or a .png file for a grey picture. "
        "With several images, a folder.",
    )
    parser.add_argument(
        "--model", type=str.lower, choices=["asymmetry", "itti"], default="asymmetry"
    )
    parser.add_argument(
        "--format", choices=["npy", "tif", "png"], help="For a folder. Default: npy."
    )
    add_parameter_flags(parser, GROUPS)


def _outputs(images: list[Path], output: str, suffix: str | None) -> list[Path]:
    target = Path(output)
    if len(images) == 1 and not target.is_dir() and not output.endswith(("/", "\\")):
        if suffix and not target.suffix.lower().startswith(f".{suffix}"):
            raise ValueError(f"--format {suffix} contradicts -o {target}")
        return [target]
    suffix = suffix or "npy"
    if target.is_file():
        raise ValueError(f"-o {target}: this is a file, but several images need a folder")
    # Compared without case, as some file systems do. a.png and a.jpg keep their suffixes.
    stems = Counter(image.stem.lower() for image in images)
    names = [
        f"{each.stem if stems[each.stem.lower()] == 1 else each.name}.{suffix}" for each in images
    ]
    name, count = Counter(map(str.lower, names)).most_common(1)[0]
    if count > 1:
        raise ValueError(f"-o {target}: {count} images would all be written to {name}")
    return [target / name for name in names]


def _run(options: Namespace) -> int:
    groups = read_parameters(options, GROUPS)
    groups["asymmetry"].require_selection()
    saved = scene_of(options, "" if options.images else "IMAGE")
    outputs = _outputs(options.images or [options.scene], options.output, options.format)
    check_outputs(outputs, SUFFIXES, dict.fromkeys(options.images, "image"))

    from salgui.files.images import read_pixels
    from salgui.files.output import write_map
    from salgui.models.compute import CORES, stream

    model = getattr(salgui, f"{options.model}_saliency")
    chosen = asdict(groups["finish"])
    if options.model == "asymmetry":
        chosen |= asdict(groups["asymmetry"])

    def convert(index: int) -> Exception | None:
        try:
            if saved and not options.images:
                pixels = salgui.scene.image.pixels(saved.stimulus)
            else:
                pixels = read_pixels(options.images[index])
        except (ValueError, OSError) as error:
            return error
        if outputs[index] != Path(options.output):
            outputs[index].parent.mkdir(parents=True, exist_ok=True)
        write_map(outputs[index], model(pixels, **chosen).saliency)
        return None

    failed = False
    threads = CORES + (CORES + 1) // 2  # some are always waiting for the disk
    for index, problem in enumerate(stream(convert, range(len(outputs)), threads)):
        if problem:
            complain(problem)
            failed = True
        elif len(outputs) > 1:
            print(f"{index + 1}/{len(outputs)} {outputs[index]}", file=sys.stderr)
    return 2 if failed else 0


MAP = Command("Writes the saliency map of each image.", _add_flags, _run)
