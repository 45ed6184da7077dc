"""What the client remembers between runs, in a small file in the user's config folder."""

from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs
from msgspec.structs import replace

from net.private_files import make_folder, write_whole
from net.protocol.address import Address
from net.protocol.errors import Refused
from net.protocol.text import clean, clean_name

THEMES = ("dark", "light", "colour-blind")


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    server: str | None = None
    theme: str = THEMES[0]

    @property
    def address(self) -> Address | None:
        return Address.parse(self.server) if self.server else None


def load() -> Preferences:
    """Raises OSError if the file is damaged."""
    path = _path()
    try:
        saved = msgspec.json.decode(path.read_text("utf-8-sig").strip() or "{}", type=Preferences)
        return Preferences(
            name=clean_name(saved.name) if saved.name else None,
            server=saved.address.url if saved.address else None,
            theme=parse_theme(saved.theme),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Preferences()
    except (ValueError, Refused) as error:
        raise OSError(f"{path} is damaged ({clean(str(error))}). Mend it, or delete it.") from None


def remember(**changes: str | None) -> None:
    """Change those fields, and keep what other windows have changed."""
    before = load()
    if (after := replace(before, **changes)) != before:
        # A config folder that cannot be written must not stop a game.
        with suppress(OSError):
            make_folder(_path().parent)
            write_whole(_path(), msgspec.json.format(msgspec.json.encode(after)) + b"\n")


def parse_theme(text: str) -> str:
    """One of `THEMES`, however it is spelt. Raises ValueError."""
    letters = "".join(filter(str.isalpha, text.casefold())).replace("color", "colour")
    for theme in THEMES:
        if theme.replace("-", "") == letters:
            return theme
    raise ValueError(f"The themes are {', '.join(THEMES)}.")


def _path() -> Path:
    return platformdirs.user_config_path("inarow") / "preferences.json"
