from game_core import Clock, Mark, TimeControl

STARTED = Clock.new(TimeControl(60, 2)).run(Mark.X, now_ms=1000)


def test_only_the_running_side_is_charged():
    assert STARTED.remaining_ms(Mark.X, now_ms=6000) == 55_000
    assert STARTED.remaining_ms(Mark.O, now_ms=6000) == 60_000


def test_a_move_earns_the_increment_and_starts_the_other_side():
    pressed = STARTED.press(Mark.O, now_ms=6000)
    assert pressed.remaining_ms(Mark.X, now_ms=9000) == 57_000
    assert pressed.deadline_ms == 66_000


def test_a_stopped_clock_charges_nobody():
    resumed = STARTED.run(None, now_ms=2000).run(Mark.X, now_ms=500_000)
    assert resumed.remaining_ms(Mark.X, now_ms=500_000) == 59_000


def test_time_runs_out_at_the_deadline():
    assert not STARTED.expired(now_ms=60_999)
    assert STARTED.expired(now_ms=61_000)
    assert STARTED.remaining_ms(Mark.X, now_ms=99_000) == 0
