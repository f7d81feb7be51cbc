from oracle.lockstep import agree, our_game, play_hand, run, shuffles, their_game

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]


def goofspiel(seed, rng, seen):
    players = 2 + seed % 2
    prizes = rng.sample(range(13), 13)
    match = our_game("goofspiel").start(players, stack=[RANKS[n] + "D" for n in prizes])
    state = their_game(
        "goofspiel", players=players, returns_type="total_points"
    ).new_initial_state()
    for prize in prizes[:-1]:
        state.apply_action(prize)
        bids = []
        for seat, suit in zip(range(players), "SCH", strict=False):
            offered = {f"bid {RANKS[n]}{suit}": n for n in state.legal_actions(seat)}
            agree("to move", match.to_move, seat, state)
            agree("legal moves", sorted(map(str, match.legal_moves())), sorted(offered), state)
            move = rng.choice(list(offered))
            match.apply(move)
            bids.append(offered[move])
        state.apply_actions(bids)
        seen.update(decisions=players, tied_prize=bids.count(max(bids)) > 1)
    # OpenSpiel plays the last, forced, round by itself.
    for _ in range(players):
        (forced,) = match.legal_moves()
        match.apply(forced)
    assert match.over and state.is_terminal()
    points = state.returns()
    agree("scores", match.scores, points, state)
    agree("winners", match.winners, [n for n in range(players) if points[n] == max(points)], state)
    seen.update({"deals": 1, f"{players}_players": 1})


def kuhn_text(name, made):
    """OpenSpiel's two actions mean something else after a bet."""
    passing, betting = ("fold", "call") if "bet" in made else ("check", "bet")
    return passing if name == "Pass" else betting


def test_goofspiel():
    run(goofspiel, rare=["tied_prize", "2_players", "3_players"])


def test_kuhn_poker():
    games = set()

    def kuhn_poker(seed, rng, seen):
        game = our_game("kuhn-poker")
        (stack,) = shuffles(game, rng, 1)
        match, state = game.start(stack=stack), their_game("kuhn_poker").new_initial_state()
        for card in stack[:2]:
            state.apply_action("JQK".index(card[0]))
        made, _ = play_hand(match, state, kuhn_text, rng.choice)
        assert match.over
        agree("scores", match.scores, state.returns(), state)
        games.add((*stack, *made))
        seen.update(deals=1, decisions=len(made))

    run(kuhn_poker, rare=[])
    # Six deals, and five ways for the betting to go.
    assert len(games) == 30
