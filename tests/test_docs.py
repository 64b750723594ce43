import re
import shlex
from pathlib import Path

import pytest
from datasets import make_table_set
from PIL import Image

from salgui.cli import main

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/interfaces.md", "docs/audit.md", "docs/figures.md"]
)
def test_the_examples_run(qapp, tmp_path, monkeypatch, noise, page):
    monkeypatch.chdir(tmp_path)
    for name in ("photo.jpg", "other.png"):
        Image.fromarray(noise).save(name)
    make_table_set(tmp_path / "my-study")
    text = (ROOT / page).read_text("utf-8")
    commands = re.findall(r"^salgui ([a-z]+ .*)$", text, re.MULTILINE)
    programs = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert commands
    for command in commands:
        assert main(shlex.split(command)) == 0, command
    for program in programs:
        exec(program, {})
