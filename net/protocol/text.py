"""The one cleaner for text that other people wrote, and the checks built on it."""

import re
import unicodedata

from net.protocol.errors import Reason, Refused

MAX_NAME_LENGTH = 32
MAX_CODE_DIGITS = 12

# Controls, direction changes, zero-width spaces and lone surrogates. The joiners and the
# variation selectors stay: emoji and several scripts are spelt with them.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb]"
)
_LINE_BREAKS_AND_TABS = re.compile(r"[\t-\r\x85\u2028\u2029]")
_SHORT_RUN = re.compile(r"[\x00-\x7f]*[^\x00-\x7f]{0,128}")
_BLANK_GLYPHS = "\u115f\u1160\u2800\u3164\uffa0"


def clean(text: str) -> str:
    """`text` on one line, without anything that could drive a terminal or reorder a line."""
    if text.isascii() and text.isprintable():
        return text.strip()
    safe = _UNSAFE.sub("", _LINE_BREAKS_AND_TABS.sub(" ", text))
    return compose(safe).strip()


def compose(text: str) -> str:
    """Unicode's NFC, a piece at a time: on one long run of accents it takes quadratic time."""
    return "".join(unicodedata.normalize("NFC", piece) for piece in _SHORT_RUN.findall(text))


def clean_name(text: str) -> str:
    """The name as others will see it. Raises `Refused`."""
    name = " ".join(clean(text).split())
    if len(name) > MAX_NAME_LENGTH or not any(map(_is_visible, name)):
        raise Refused(Reason.INVALID_NAME, f"A name has 1 to {MAX_NAME_LENGTH} visible characters.")
    return name


def clean_code(code: str | int) -> str:
    """A room's code, which people also write as `482 913` or `482-913`. Raises `Refused`."""
    digits = re.sub(r"(?<=\d)-(?=\d)", "", "".join(str(code).split()))
    if not (digits.isascii() and digits.isdigit() and len(digits) <= MAX_CODE_DIGITS):
        raise Refused(Reason.BAD_REQUEST, f"A `code` has 1 to {MAX_CODE_DIGITS} digits.")
    return digits


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "ZM" and category != "Cf" and character not in _BLANK_GLYPHS
