"""OpenSpiel's information-set tree search, in C++, as an opponent for `opponents.py`.

It follows the first hand in a game of its own, and draws its own samples. Its number of simulations
is set before each move so that its mean processor time a move keeps level with our bot's.
"""

import statistics
import time

import pyspiel

from cardrules.api.match import state_of

# OpenSpiel's game for our default rules, the chance moves before its deal, and an exploration
# constant of about one standard deviation of a hand's score.
GAMES = {
    "hearts": ("hearts", {"qs_breaks_hearts": False, "pass_cards": False}, [0], 7.0),
    "oh-hell": ("oh_hell", {"players": 3}, [17, 2], 5.0),
    "euchre": ("euchre", {"stick_the_dealer": False}, [3], 1.5),
}
# Its sampler crashes while cards are being passed. In Oh Hell it only shuffles the cards that the
# others really hold, which tells it what lies undealt, so there the whole deck is dealt.
OPTIONS = {"hearts": {"cards_passed": 0}, "oh-hell": {"largest_hand": 17}}
WORDS = {"Pass": "pass", "Alone": "go_alone", "Partner": "with_partner"}


def card_id(name):
    rank, suit = sorted(name.upper(), key="CDHS".__contains__)
    return rank.replace("T", "10") + suit


def our_move(name, legal):
    """Our text for OpenSpiel's name of a move."""
    if name in ("Clubs", "Diamonds", "Hearts", "Spades"):
        return "order_up" if "order_up" in legal else f"name {name.lower()}"
    if name.isdigit():
        return f"bid {name}"
    return WORDS.get(name) or f"{legal[0].action} {card_id(name)}"


class Ismcts:
    def __init__(self, name, ours, our_times):
        title, parameters, self.opening, self.exploration = GAMES[name]
        self.game, self.our_times = pyspiel.load_game(title, parameters), our_times
        self.ours, self.first_dealt = ours, 3 if name == "euchre" else 0
        self.seconds, self.simulations = 0.02, 1_000

    def dealt(self, match):
        state, zones = self.game.new_initial_state(), match.reveal()["zones"]
        for action in self.opening:
            state.apply_action(action)
        cards = {card_id(state.action_to_string(a)[-2:]): a for a in state.legal_actions()}
        hands = zones["hand"][self.first_dealt :] + zones["hand"][: self.first_dealt]
        in_turn = [card for lap in zip(*hands, strict=True) for card in lap]
        for card in in_turn + zones.get("upcard", []):
            state.apply_action(cards[card])
        return state

    def __call__(self, match, seed):
        again = self.ours.start(seed=seed)
        state = self.dealt(again)
        for move in [*state_of(match).move_texts(), None]:
            legal = again.legal_moves()
            actions = {our_move(state.action_to_string(a), legal): a for a in state.legal_actions()}
            assert state.current_player() == again.to_move and set(actions) == set(legal)
            if move:
                state.apply_action(actions[move])
                again.apply(move)
        allowed = statistics.mean(self.our_times or [0.1])
        simulations = max(50, int(allowed * self.simulations / self.seconds))
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        final = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(
            seed, rollouts, self.exploration, simulations, -1, final, False, True
        )
        started = time.process_time()
        action = bot.step(state)
        self.seconds += time.process_time() - started
        self.simulations += simulations
        return our_move(state.action_to_string(action), legal)
