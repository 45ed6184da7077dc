"""Where inarow keeps a user's files."""

from pathlib import Path

import platformdirs


def user_folder(*parts: str) -> Path:
    """A path in the user's data folder, which `XDG_DATA_HOME` moves."""
    return platformdirs.user_data_path("inarow").joinpath(*parts)
