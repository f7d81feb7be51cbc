//! Mirrors `engine/runtime/table.py`: the primitives that move cards, use chance and end the game.
//!
//! A zone has room for the whole deck, and its cards lie at the far end of that room. So the top
//! card, which is the first, comes and goes without moving any other.

use crate::chance::mix;
use crate::lists::{at_most, distinct};
use crate::numbers::whole;
use crate::sorting::sort_by;
use crate::state::{NOW, game};
use crate::value::{List, NOTHING, Value, copy_items};
use crate::{require, trap};
use core::mem::MaybeUninit;

/// How a zone is kept: 0 for anyhow, 1 for the deck's order, or else a list of each card's rank.
type Order = Value;
const DECK_ORDER: Order = 1;

/// Keeps the cards at the bottom. Any new places are at the top, and must be filled.
#[inline]
fn resize(zone: List, count: usize) -> &'static mut [Value] {
    let header = zone.header();
    require(count <= header.room);
    header.first = header.first.wrapping_add(header.count).wrapping_sub(count);
    header.count = count;
    zone.items_mut()
}

#[inline(always)]
pub fn fill(zone: List, cards: &[Value]) {
    copy_items(cards, resize(zone, cards.len()));
}

pub fn sort(zone: List, order: Order) {
    let (cards, ranks) = (zone.items_mut(), &*List(if order > DECK_ORDER { order } else { 0 }));
    let rank = |card: Value| ranks.get(card as usize).map_or(card, |&rank| rank) as usize;
    if order == 0 || cards.len() < 2 {
        return;
    }
    if game().deck_size > 256 {
        return sort_by(cards, &|one, other| rank(one) < rank(other));
    }
    // A bit for each rank that is held sorts them with no comparisons.
    let (mut held, mut with_rank) = ([0u64; 4], [const { MaybeUninit::uninit() }; 256]);
    for &card in cards.iter() {
        held[rank(card) / 64] |= 1 << (rank(card) % 64);
        with_rank[rank(card)].write(card);
    }
    let mut piece = 0;
    for place in cards {
        while held[piece] == 0 {
            piece += 1;
        }
        let lowest = 64 * piece + held[piece].trailing_zeros() as usize;
        *place = unsafe { with_rank[lowest].assume_init() };
        held[piece] &= held[piece] - 1;
    }
}

pub fn sort_zones() {
    for (&zone, &order) in game().zones.iter().zip(&*game().orders) {
        sort(List(zone), order);
    }
}

fn find(card: Value) -> (List, usize) {
    for &zone in game().zones.iter() {
        if let Some(place) = List(zone).iter().position(|&held| held == card) {
            return (List(zone), place);
        }
    }
    trap()
}

/// Says whether the card was there. Each card above it moves down as it is looked at.
#[inline]
fn remove(zone: List, card: Value) -> bool {
    let mut above = card;
    for place in zone.items_mut() {
        above = core::mem::replace(place, above);
        if above == card {
            resize(zone, zone.len() - 1);
            return true;
        }
    }
    for place in zone.items_mut().iter_mut().rev() {
        above = core::mem::replace(place, above);
    }
    false
}

#[unsafe(no_mangle)]
pub extern "C" fn take(card: Value) -> Value {
    remove(find(card).0, card) as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn take_from(card: Value, zone: List) -> Value {
    if remove(zone, card) { 1 } else { take(card) }
}

#[unsafe(no_mangle)]
pub extern "C" fn take_cards(cards: List) -> List {
    let taken = distinct(cards);
    if taken.len() <= 4 {
        taken.iter().for_each(|&card| _ = take(card));
        return taken;
    }
    let mut is_taken = alloc::vec![false; game().deck_size as usize];
    for &card in taken.iter() {
        require(card != NOTHING);
        is_taken[card as usize] = true;
    }
    for zone in game().zones.iter().map(|&zone| List(zone)) {
        let (cards, mut kept) = (zone.items_mut(), 0);
        for place in (0..cards.len()).rev() {
            cards[cards.len() - 1 - kept] = cards[place];
            kept += !is_taken[cards[place] as usize] as usize;
        }
        resize(zone, kept);
    }
    taken
}

#[unsafe(no_mangle)]
pub extern "C" fn take_all(zones: List) -> List {
    let cards = List::with_room(zones.iter().map(|&zone| List(zone).len()).sum());
    for &zone in zones.iter() {
        cards.extend(&List(zone));
        resize(List(zone), 0);
    }
    cards
}

#[unsafe(no_mangle)]
pub extern "C" fn take_top_few(count: Value, zone: List) -> List {
    let cards = List::of(&zone[..at_most(count, zone)]);
    resize(zone, zone.len() - cards.len());
    cards
}

/// Puts the card under all those from the top that `stays_above` picks.
#[inline(always)]
fn insert(zone: List, card: Value, stays_above: impl Fn(Value) -> bool) -> Value {
    let (cards, mut place) = (resize(zone, zone.len() + 1), 0);
    while place + 1 < cards.len() && stays_above(cards[place + 1]) {
        cards[place] = unsafe { core::ptr::read_volatile(&cards[place + 1]) };
        place += 1;
    }
    cards[place] = card;
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn put_under(zone: List, card: Value) -> Value {
    insert(zone, card, |_| true)
}

#[unsafe(no_mangle)]
pub extern "C" fn put_in_order(zone: List, card: Value) -> Value {
    insert(zone, card, |held| held <= card)
}

#[unsafe(no_mangle)]
pub extern "C" fn put_by_rank(zone: List, card: Value, ranks: List) -> Value {
    let (ranks, rank) = (&*ranks, ranks.at(card));
    insert(zone, card, |held| ranks[held as usize] <= rank)
}

#[unsafe(no_mangle)]
pub extern "C" fn put_all_on_top(zone: List, cards: List) -> Value {
    copy_items(&cards, resize(zone, zone.len() + cards.len()));
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn put_all_under(zone: List, cards: List) -> Value {
    fill(zone, &crate::lists::both_lists(zone, cards));
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn put_all_in_order(zone: List, cards: List) -> Value {
    put_all_by_rank(zone, cards, DECK_ORDER)
}

/// No two cards share a rank, so it does not matter at which end they come in.
#[unsafe(no_mangle)]
pub extern "C" fn put_all_by_rank(zone: List, cards: List, order: Order) -> Value {
    put_all_on_top(zone, cards);
    sort(zone, order);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn swap_cards(one: Value, other: Value) -> Value {
    let ((here, this), (there, that)) = (find(one), find(other));
    here.items_mut()[this] = other;
    there.items_mut()[that] = one;
    sort_zones();
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn swap_zones(one: List, other: List) -> Value {
    let (these, those) = (List::of(&one), List::of(&other));
    fill(one, &those);
    fill(other, &these);
    sort_zones();
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn deal(count: Value, source: List, zones: List, order: Order) -> Value {
    let (held, hands) = (source.len() as Value, zones.len() as Value);
    let wanted = if count == NOTHING { held } else { whole(count).clamp(0, held + 1) * hands };
    require(wanted <= held);
    let cards = take_top_few(if hands > 0 { wanted } else { 0 }, source);
    for (turn, zone) in zones.iter().map(|&zone| List(zone)).enumerate() {
        for &card in cards.iter().skip(turn).step_by(zones.len()) {
            resize(zone, zone.len() + 1)[0] = card;
        }
        sort(zone, order);
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn in_random_order(items: List) -> List {
    let mixed = List::of(&items);
    mix(mixed.items_mut());
    mixed
}

#[unsafe(no_mangle)]
pub extern "C" fn roll(faces: List) -> Value {
    in_random_order(faces)[0]
}

#[unsafe(no_mangle)]
pub extern "C" fn new_deal() -> Value {
    if NOW.stops_at_shuffle.get() != 0 {
        NOW.halted.set(1);
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn shuffle(zone: List) -> Value {
    if NOW.stops_at_shuffle.get() != 0 {
        return new_deal();
    }
    if zone.len() as Value == game().deck_size {
        zone.items_mut().iter_mut().zip(0..).for_each(|(place, card)| *place = card);
    }
    mix(zone.items_mut());
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn finish(winners: List) -> Value {
    let seats = winners.iter().filter(|&&seat| seat != NOTHING);
    NOW.winners.set(seats.fold(0, |mask, seat| mask | 1 << seat));
    NOW.halted.set(1);
    0
}
