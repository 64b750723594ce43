"""The command line. Each command imports what it needs, so that `--help` is instant."""

import sys
import traceback
from collections.abc import Sequence
from io import TextIOWrapper

from salgui.cli import audit, displays, maps, render, studies, windows
from salgui.cli.flags import Parser, complain

COMMANDS = {
    "map": maps.MAP,
    "popout": displays.POPOUT,
    "generate": displays.GENERATE,
    "evaluate": studies.EVALUATE,
    "sweep": studies.SWEEP,
    "audit": audit.AUDIT,
    "render": render.RENDER,
}


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # σ and ΔE must not end a run on an old console
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        command, parser = COMMANDS[name], Parser(f"salgui {name}", COMMANDS[name].summary)
    else:
        listing = "".join(f"\n  salgui {name:10}{each.summary}" for name, each in COMMANDS.items())
        command = windows.OPEN
        parser = Parser(
            "salgui", f"{command.summary}\n\nOther commands, each with its own --help:{listing}"
        )
    command.add_flags(parser)
    try:
        return command.run(parser.parse_intermixed_args(words))
    except (ValueError, OSError, MemoryError) as error:
        complain(error)
        return 2
    except Exception:  # Python's own status of 1 would read as an audit's "problems found"
        traceback.print_exc()
        return 2
    except KeyboardInterrupt:
        return 130
