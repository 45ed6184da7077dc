"""Which names could be taken for one another, by Unicode's table of confusable characters."""

import unicodedata
from functools import cache, lru_cache


@lru_cache(maxsize=1024)
def name_keys(name: str) -> tuple[str, ...]:
    """Two names are alike if they share a key.

    A letter can resemble different ones in its two cases, so each case gives a key.
    """
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", name))
    seen = "".join(filter(_leaves_a_mark, plain))
    spellings = (seen, seen.casefold(), seen.upper())
    return tuple(sorted({_skeleton(_skeleton(spelling).casefold()) for spelling in spellings}))


def _skeleton(text: str) -> str:
    return " ".join(unicodedata.normalize("NFD", text.translate(_prototypes())).split())


def _leaves_a_mark(character: str) -> bool:
    is_invisible = unicodedata.category(character) == "Cf" or character in "\u034f\u1160\u2800"
    return not is_invisible and "VARIATION SELECTOR" not in unicodedata.name(character, "")


@cache
def _prototypes() -> dict[int, str]:
    from confusable_homoglyphs.utils import load

    # The table lists each pair both ways, so a character with one partner points at the
    # prototype of its group. Right-to-left entries come wrapped in direction marks.
    partners = {
        text.strip("\u200e"): [entry["c"].strip("\u200e") for entry in entries]
        for text, entries in load("confusables.json").items()
    }
    return {
        ord(text): others[0]
        for text, others in partners.items()
        if len(text) == len(others) == 1
        and (len(partners[others[0]]) > 1 or len(others[0]) > 1 or others[0] < text)
    }
