import sys
import time
from importlib import import_module

PARTS = "maps cuts scores features scaling commands window audit accuracy"

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS.split()):
        sys.exit(f"The parts are: {PARTS}. Not {', '.join(unknown)}.")
    for name in sys.argv[1:] or PARTS.split():
        start = time.perf_counter()
        import_module(f"benchmarks.{name}").main()
        print(f"\n{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
