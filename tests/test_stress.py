import subprocess
import sys
from pathlib import Path


def test_the_window_survives_a_monkey():
    command = [sys.executable, str(Path(__file__).with_name("monkey.py")), "1", "500"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "Traceback" in result.stderr) == (0, False), result.stderr
    assert "500 actions" in result.stdout
