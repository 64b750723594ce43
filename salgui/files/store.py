"""Results kept between runs. If the store cannot be used, they are simply computed again."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from salgui.files.places import cache_folder

MOST_ENTRIES = 40_000


@cache
def _code() -> bytes:
    """Stands for this very salgui, so that no result outlives the code that made it."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(each.read_bytes() for each in sources)).digest()


def _run(*statements: tuple[str, tuple]) -> Any:
    with suppress(sqlite3.Error, OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(cache_folder() / "results.sqlite")) as store, store:
            store.execute("PRAGMA synchronous = OFF")
            store.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value TEXT)")
            return [store.execute(*each).fetchone() for each in statements][0]  # noqa: RUF015


def stored(inputs: object, compute: Callable[[], Any]) -> tuple[Any, bool]:
    """The JSON value of `compute()`, which `repr(inputs)` determines; and whether it was reused."""
    key = hashlib.sha256(_code() + ascii(inputs).encode()).digest()
    if found := _run(("SELECT value FROM results WHERE key = ?", (key,))):
        with suppress(ValueError):
            return json.loads(found[0]), True
    text = json.dumps(compute())
    _run(
        ("REPLACE INTO results VALUES (?, ?)", (key, text)),
        ("DELETE FROM results WHERE rowid <= last_insert_rowid() - ?", (MOST_ENTRIES,)),
    )
    return json.loads(text), False
