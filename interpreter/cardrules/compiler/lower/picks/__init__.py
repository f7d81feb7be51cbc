"""Lowers a pick of several cards to a search that its guards steer.

The guards alone decide what is legal. All that is worked out from them here only saves trying
selections that cannot pass, so a part that cannot be read costs time, and never a move.

    cases.py         splits the guards into cases, such as "a pair" and "a run", each searched alone
    bounds.py        says whether a part-made selection can still grow into one that passes
    implications.py  turns melds and the like into simpler tests, which can be bounded
    sums.py          reads numbers as sums of terms, so that related ones can cancel
    symmetry.py      finds the cards that the guards cannot tell apart, so one is tried for all
    search.py        writes the search out in the step form
"""
