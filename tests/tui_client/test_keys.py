import pytest

from tui_client.keys import Context, bindings_in


@pytest.mark.parametrize("context", Context)
def test_no_key_has_two_meanings_in_one_place(context):
    keys = [key for binding in bindings_in(context) for key in binding.keys]
    assert keys
    assert len(keys) == len(set(keys))
