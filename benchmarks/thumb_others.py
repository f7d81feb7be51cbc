"""More rule-of-thumb players, for games of claims, climbing, solo contracts and duels."""

from collections import Counter
from functools import cache

import cardrules

ORDER = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
CLIMB = [*ORDER[2:], "A", "2", "JOKER1", "JOKER2"]
SKAT = ["7", "8", "9", "Q", "K", "10", "A"]
SUITS = {"C": "clubs", "S": "spades", "H": "hearts", "D": "diamonds"}


def seen(seat):
    """The zones, the tracks, the seat's hand and its moves by action."""
    view, moves = seat.view(), {}
    for move in seat.legal_moves():
        moves.setdefault(move.action, []).append(move)
    return view["zones"], view["tracks"], view["zones"]["hand"][seat.number], moves


def rank(card):
    return card if card.startswith("JOKER") else card[:-1]


def climb(card):
    return CLIMB.index(rank(card))


def twyll(seat):
    """Never bluff. Doubt only with two of the helper in hand."""
    _, tracks, hand, moves = seen(seat)
    held, cattle = Counter(card.partition("-")[0] for card in hand), tracks["cattle"]
    if "doubt" in moves:
        return "doubt" if held[tracks["claimed"]] > 1 else "pass"
    if "block" in moves:
        return "block" if held["Watchman"] else "pass"
    if "graze" not in moves:
        return seat.legal_moves()[-1]
    if held["Drover"]:
        return "drive"
    if held["Reiver"] and "raid" in moves:
        return max(moves["raid"], key=lambda move: cattle[move.args[0]])
    return "graze"


def cheat(seat):
    """Lay all that is true, or else one card. Challenge the impossible, and a last card."""
    zones, tracks, hand, moves = seen(seat)
    laid = zones["laid"]
    if "challenge" in moves:
        held = sum(rank(card) == tracks["claimed"] for card in hand)
        is_last = not zones["hand"][tracks["claimant"]]
        return "challenge" if is_last or held + len(laid) > 4 else "accept"
    due, players = tracks["last_number"], len(zones["hand"])
    true = [card for card in hand if rank(card) == ORDER[due % 13]]
    if "lay" in moves and true:
        return f"lay {true[0]}"
    if laid:
        return moves["claim"][0]
    coming = [ORDER[(due + players * turn) % 13] for turn in range(13)]
    return f"lay {max(hand, key=lambda card: coming.index(rank(card)))}"


def president(seat):
    """Lead the lowest rank whole. Follow low, without splitting a set unless it is high."""
    zones, _, hand, moves = seen(seat)
    held, wanted = Counter(map(rank, hand)), len(zones["to_beat"])
    if "give" in moves:
        return f"give {min(hand, key=lambda card: (held[rank(card)] > 1, climb(card)))}"
    cards = sorted((move.args[0] for move in moves.get("play", ())), key=climb)
    if wanted and not zones["laying"]:
        whole = [card for card in cards if held[rank(card)] == wanted]
        cards = whole or [card for card in cards if climb(card) >= CLIMB.index("K")]
    return f"play {cards[0]}" if cards else "done" if "done" in moves else "pass"


def dou_dizhu(seat):
    """Bid on high cards. Shed the lowest in bulk, keep sets whole, and leave a partner be."""
    zones, tracks, hand, moves = seen(seat)
    held = Counter(map(rank, hand))
    if tracks["leader"] is None:
        power = held["2"] + 2 * (held["JOKER1"] + held["JOKER2"]) + 2 * [*held.values()].count(4)
        bids = [move for move in moves.get("bid", ()) if move.args[0] + 3 <= power]
        return bids[-1] if bids else "pass"
    plays = [(move, move.args[0]) for move in moves.get("play", ())]
    if out := [move for move, cards in plays if len(cards) == len(hand)]:
        return out[0]
    landlord, me = tracks["landlord"], seat.number
    if zones["to_beat"] and landlord not in (me, tracks["leader"]):
        return "pass"

    def cost(play):
        used = Counter(map(rank, play[1]))
        splits = sum(count < held[each] for each, count in used.items())
        is_bomb = [*used.values()] == [4] or len(used.keys() & CLIMB[-2:]) == 2
        return is_bomb, splits > len(used) // 4, min(map(climb, play[1])), -len(play[1])

    best = min(plays, key=cost, default=None)
    is_urgent = len(zones["hand"][tracks["leader"]]) <= 5
    return best[0] if best and ("pass" not in moves or is_urgent or not cost(best)[0]) else "pass"


def skat(seat):
    """Bid on six trumps and aces, and name the longest suit. Draw trumps, and feed a partner."""
    zones, tracks, hand, moves = seen(seat)
    jacks = [card for card in hand if rank(card) == "J"]
    plain = [card for card in hand if card not in jacks]
    longest = max(SUITS, key=lambda suit: sum(card[-1] == suit for card in plain))
    if "play" in moves:
        return f"play {skat_card(seat.number, zones, tracks, [x.args[0] for x in moves['play']])}"
    if "pass" in moves:
        force = len(jacks) + sum(card[-1] == longest or rank(card) == "A" for card in plain)
        times = 2 + (("JC" in hand) == ("JS" in hand))
        limit = times * (12 - [*SUITS].index(longest)) * (force >= 7)
        if "hold" in moves:
            return "hold" if tracks["highest_bid"] <= limit else "pass"
        return next((move for move in moves.get("bid", ()) if move.args[0] <= limit), "pass")
    if "discard" in moves:
        lengths = Counter(card[-1] for card in plain)
        plain.sort(key=lambda x: (x[-1] == longest, rank(x) == "A", lengths[x[-1]]))
        return next(move for move in moves["discard"] if set(move.args[0]) == set(plain[:2]))
    if "declare" in moves:
        return f"declare {SUITS[longest]}"
    return "take_skat" if "take_skat" in moves else "play_on"


def skat_card(me, zones, tracks, cards):
    trump, declarer = tracks["trump"], tracks["declarer"]

    def suit(card):
        return trump if rank(card) == "J" and trump != "null" else SUITS[card[-1]]

    def height(card):
        return 20 - [*SUITS].index(card[-1]) if rank(card) == "J" else SKAT.index(rank(card))

    def power(card):
        return suit(card) == trump, suit(card) == tracks["led"], height(card)

    cards.sort(key=lambda card: (suit(card) == trump, height(card)))
    down = {who: table[0] for who, table in enumerate(zones["table"]) if table}
    if trump == "null":
        return cards[0]
    if not down:
        aces = [card for card in cards if rank(card) == "A" and suit(card) != trump]
        return cards[-1] if me == declarer and suit(cards[-1]) == trump else [*aces, *cards][0]
    winner = max(down, key=lambda who: power(down[who]))
    if declarer not in (me, winner) and declarer in down:
        return max(cards, key=lambda card: (suit(card) != trump, height(card) % 17))
    return next((card for card in cards if power(card) > power(down[winner])), cards[0])


@cache
def duel_cards():
    decks = ("dyfed", "annwn"), ("annwn", "dyfed"), ("gwynedd", "gwynedd")
    games = (cardrules.load("gornest", {"deck_1": a, "deck_2": b}) for a, b in decks)
    return {id: card for game in games for id, card in game.cards.items()}


def gornest(seat):
    """Cast the dearest, make the fights that are won, raid with the rest, and aim at the rival."""
    zones, tracks, _, moves = seen(seat)
    cards, me = duel_cards(), seat.number
    mine, theirs = zones["board"][me], zones["board"][1 - me]
    damage = Counter(dict(zip(tracks["damage.of"], tracks["damage.is"], strict=True)))

    def kills(one, other):
        return cards[one]["attack"] >= cards[other]["health"] - damage[other]

    def has_use(card):
        text = str(cards[card]["text"]).lower() if cards[card]["kind"] == "spell" else ""
        is_for_mine = "of yours" in text or "your creatures" in text
        return mine if is_for_mine else theirs or "creature" not in text

    if casts := [move for move in moves.get("cast", ()) if has_use(move.args[0])]:
        return max(casts, key=lambda move: cards[move.args[0]]["cost"])
    fights = [move for move in moves.get("fight", ()) if kills(*move.args)]
    won = [move for move in fights if not kills(*reversed(move.args))]
    if "done" in moves:
        return [*won, *moves.get("raid", ()), *fights, "done"][0]
    legal = seat.legal_moves()
    targets = [move for move in legal if move.args and move.args[0] in [*theirs, 1 - me]]
    dearest = sorted(targets or legal, key=lambda move: -cards.get(move[7:], {}).get("cost", 0))
    return moves.get("answer", dearest)[0]


def five_dice(seat):
    """Greedy: keep the number that would score most now, and throw the rest again."""
    tracks = seat.view()["tracks"]
    dice, used = tracks["dice"], tracks["used"][seat.number]
    free = [face for face in range(1, 7) if not used[face - 1]]
    best = max(free, key=lambda face: (face * dice.count(face), face))
    others = [n for n, face in enumerate(dice) if face != best and not tracks["loose"][n]]
    if others and tracks["rerolls"]:
        return f"pick_up {others[0] + 1}"
    return "throw" if any(tracks["loose"]) else f"take {best}"


PLAYERS = {
    "five-dice": five_dice,
    "twyll": twyll,
    "cheat": cheat,
    "president": president,
    "dou-dizhu": dou_dizhu,
    "skat": skat,
    "gornest": gornest,
}
