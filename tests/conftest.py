import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def data():
    if "SALGUI_DATA" not in os.environ:
        pytest.skip("SALGUI_DATA is not set")
    return Path(os.environ["SALGUI_DATA"])


@pytest.fixture(scope="session", autouse=True)
def own_user_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CACHE", "CONFIG", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.mktemp(kind)))
        yield


@pytest.fixture(scope="session", autouse=True)
def application_first(qapp):
    """Qt takes the first thread that it meets for the main one, also an image reader's."""


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def noise(rng):
    return rng.integers(0, 256, (45, 70, 3), np.uint8)


@pytest.fixture
def png(tmp_path, noise):
    path = tmp_path / "noise.png"
    Image.fromarray(noise).save(path)
    return path
