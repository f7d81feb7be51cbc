"""Going round the table, against walking it one seat at a time."""

from hypothesis import given, settings
from hypothesis import strategies as st

from cardrules.runtime.values import following, seats_from

SEATS = 7
some_seats = st.sets(st.integers(0, SEATS - 1), min_size=1).map(sorted)
a_seat = st.integers(0, SEATS - 1)


def walked(players, seat, steps):
    for _ in range(abs(steps)):
        seat = (seat + steps // abs(steps)) % SEATS
        while seat not in players:
            seat = (seat + steps // abs(steps)) % SEATS
    return seat


@settings(derandomize=True, database=None, deadline=None)
@given(some_seats, a_seat, st.integers(-9, 9).filter(bool))
def test_next_skips_those_who_are_out(players, seat, steps):
    assert following(players, seat, steps) == walked(players, seat, steps)


@settings(derandomize=True, database=None, deadline=None)
@given(some_seats, a_seat)
def test_seats_from_goes_round_once(players, seat):
    everyone = [(seat + step) % SEATS for step in range(SEATS)]
    assert seats_from(players, seat) == [each for each in everyone if each in players]
