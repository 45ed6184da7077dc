import pytest

from net.protocol.errors import Refused
from net.protocol.text import clean, clean_code, clean_name


@pytest.mark.parametrize("text", ["Zoë", "五目並べ", "👩‍👩‍👧 ❤️", "نیم‌فاصله", "[/x] <b>"])
def test_real_text_is_kept(text):
    assert clean(text) == clean_name(text) == text


def test_controls_and_direction_changes_are_removed():
    assert clean("\x1b[2Ja\x00\x9b\u202eb\u2066\r\nc\u2028d\x7f") == "[2Jab  c d"


@pytest.mark.parametrize("name", ["", "  ", "\u200d", "\u3164", "\x1b", "x" * 33])
def test_a_name_must_be_short_and_visible(name):
    with pytest.raises(Refused, match="1 to 32"):
        clean_name(name)


def test_codes_as_people_type_them():
    assert [clean_code(c) for c in (" 082 913\r\n", "082-913", 7)] == ["082913", "082913", "7"]


@pytest.mark.parametrize("code", ["", "12a", -5, "1" * 13, "١٢٣"])
def test_other_codes_are_refused(code):
    with pytest.raises(Refused, match="digits"):
        clean_code(code)


def test_a_long_run_of_accents_is_not_sorted_as_a_whole():
    above, below = "\u0301" * 4000, "\u0316" * 4000
    cleaned = clean(f"x{above}{below}")
    assert cleaned.startswith("x\u0301")
    assert sorted(cleaned) == sorted(f"x{above}{below}")
