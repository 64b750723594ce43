"""The files that users save: JSON that names its kind and the version of its format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from salgui.files.output import replacing

VERSION = 1
MAX_BYTES = 2**30


def write_document(path: Path, kind: str, content: dict[str, Any]) -> None:
    document = {"format": f"salgui {kind}", "version": VERSION, **content}
    encoder = json.JSONEncoder(indent=2, ensure_ascii=False, allow_nan=False)
    with replacing(path) as file:
        for text in (*encoder.iterencode(document), "\n"):
            # A file's name may hold bytes that are no text. JSON can carry those as escapes.
            file.write(text.encode("utf-8", "backslashreplace"))


def _parse(path: Path) -> Any:
    """An image's long lines are parsed one by one. Together they would hold up the window."""
    lines, texts = [], list[str]()
    with path.open("rb") as file:
        for line in file:
            text = line.strip().rstrip(b",")
            if len(text) > 2**16 and text.count(b'"') == 2 and text[:1] == text[-1:] == b'"':
                line = b'{"\\u0000": %d}%b\n' % (len(texts), line.strip()[len(text) :])
                texts.append(json.loads(text))
            lines.append(line)
    return json.loads(b"".join(lines), object_hook=lambda o: texts[o["\0"]] if "\0" in o else o)


@contextmanager
def reading_document(path: Path, *kinds: str) -> Iterator[dict[str, Any]]:
    """Yield a file's content. Whatever the block finds wrong with it is reported with its name."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path}: a {kinds[0]} file may have up to {MAX_BYTES // 2**20} MiB")
    try:
        document = _parse(path)
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        cause = str(error).partition(" (char ")[0]  # a count that leaves out the long lines
        raise ValueError(f"{path}: it is damaged, or is no salgui {kinds[0]} ({cause})") from None
    if not isinstance(document, dict) or document.get("format") not in [
        f"salgui {k}" for k in kinds
    ]:
        raise ValueError(f"{path}: it is no salgui {' or '.join(kinds)}")
    version = document.pop("version", None)
    if isinstance(version, int) and version > VERSION:
        raise ValueError(f"{path}: a newer salgui saved it (format {version}): upgrade to open it")
    try:
        if version != VERSION:
            raise ValueError("its version is missing")
        yield document
    except KeyError as error:
        raise ValueError(f"{path}: it is damaged: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, OverflowError, EOFError) as error:
        raise ValueError(f"{path}: it is damaged: {error}") from None
