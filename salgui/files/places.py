"""Where salgui keeps its own files, by each system's custom."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path

SCENE_SUFFIX = ".salgui"


def cache_folder() -> Path:
    return user_cache_path("salgui", appauthor=False)


def data_folder() -> Path:
    return user_data_path("salgui", appauthor=False)
