//! Mirrors `runtime/choices.py`: picks that can be made in very many ways.

use crate::limits::{
    EXACT_TOTAL, LISTED_AMOUNTS, NUMBER, SELECTED_FROM, SPREAD_MOVES, TRIED_IN_A_ROUND,
};
use crate::lists::distinct;
use crate::numbers::whole;
use crate::require;
use crate::sorting::{sort_by, ways};
use crate::value::{List, NOTHING, Value};

/// The step form reads the first four fields. A mask has a bit for each place in `cards`.
#[repr(C)]
struct Search {
    order: List,
    heads: List,
    /// For each way that has been kept, the mask of the first cards of each kind that it takes.
    found: List,
    ways: Value,
    cards: List,
    /// The mask of each kind.
    kinds: List,
}

impl Search {
    fn mask(&self, cards: &[Value]) -> Value {
        let held = self.cards.iter().enumerate().filter(|(_, card)| cards.contains(card));
        held.map(|(place, _)| 1 << place).sum()
    }

    fn listed(&self, mask: Value) -> List {
        let cards = List::with_room(mask.count_ones() as usize);
        places(mask).for_each(|place| cards.push(self.cards[place]));
        cards
    }

    /// Each kind that a way takes from, with how many it takes.
    fn mix(&self, way: Value) -> impl Iterator<Item = (Value, usize)> {
        let taken = self.kinds.iter().map(move |&kind| (kind, (kind & way).count_ones() as usize));
        taken.filter(|&(_, taken)| taken > 0)
    }

    fn count(&self, way: Value) -> u64 {
        self.mix(way).map(|(kind, taken)| ways(kind.count_ones() as usize, taken)).product()
    }

    fn numbered_mix(&self, way: Value, mut number: u64) -> Value {
        let mut mask = 0;
        for (kind, taken) in self.mix(way) {
            let total = ways(kind.count_ones() as usize, taken);
            mask |= numbered_way(kind, taken, number % total);
            number /= total;
        }
        mask
    }
}

fn places(mut mask: Value) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let place = mask.trailing_zeros();
        mask &= mask - 1;
        place as usize
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn new_search(
    cards: List,
    fields: List,
    lists: List,
    wanted: List,
    by_order: Value,
) -> List {
    require(cards.len() <= SELECTED_FROM);
    let times = |list: Value, card: Value| List(list).iter().filter(|&&each| each == card).count();
    let is_alone = |card: Value| {
        lists.0 == NOTHING
            || wanted.contains(&card)
            || (by_order == 1 && lists.iter().any(|&list| times(list, card) > 0))
    };
    let are_alike = |one: Value, other: Value| {
        fields.at(one) == fields.at(other)
            && !(is_alone(one) || is_alone(other))
            && lists.iter().all(|&list| times(list, one) == times(list, other))
    };
    let (heads, kinds) = (List::with_room(cards.len()), List::with_room(cards.len()));
    for (place, &card) in cards.iter().enumerate() {
        let earliest = if by_order == 1 { heads.len().saturating_sub(1) } else { 0 };
        match (earliest..heads.len()).find(|&kind| are_alike(heads[kind], card)) {
            Some(kind) => kinds.items_mut()[kind] |= 1 << place,
            None => (heads.push(card), kinds.push(1 << place)).0,
        }
    }
    let order = List::with_room(cards.len());
    kinds.iter().flat_map(|&kind| places(kind)).for_each(|place| order.push(cards[place]));
    List::of(&[order.0, heads.0, List::with_room(16).0, 0, cards.0, kinds.0])
}

#[unsafe(no_mangle)]
pub extern "C" fn keep_way(fields: List, cards: List) -> Value {
    let search: &Search = fields.record();
    let firsts = search.mix(search.mask(&cards)).map(|(kind, taken)| numbered_way(kind, taken, 0));
    let way = firsts.sum();
    if !search.found.contains(&way) {
        search.found.push(way);
        let ways = (search.ways as u64 + search.count(way)).min(NUMBER as u64);
        fields.items_mut()[3] = ways as Value;
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn in_offered_order(search: List, cards: List) -> List {
    let search: &Search = search.record();
    search.listed(search.mask(&cards))
}

#[unsafe(no_mangle)]
pub extern "C" fn ways_found(search: List, most: Value, stopped: Value) -> List {
    let (search, picked): (&Search, _) = (search.record(), List::with_room(64));
    let share = (most.min(SPREAD_MOVES) / search.found.len().max(1) as Value).max(1) as u64;
    for (start, &way) in (0..).zip(search.found.iter()) {
        let total = search.count(way);
        if search.ways <= most && stopped == 0 {
            (0..total).for_each(|number| picked.push(search.numbered_mix(way, number)));
            continue;
        }
        spread(total, start, share).for_each(|n| picked.push(search.numbered_mix(way, n)));
    }
    // Of two ways of one size, the first holds the first card that only one of them does.
    let key = |way: Value| (way.count_ones(), !(way as u64).reverse_bits());
    sort_by(picked.items_mut(), &|one, other| key(one) < key(other));
    picked.iter().map(|&way| search.listed(way).0).collect()
}

fn spread(total: u64, start: u64, count: u64) -> impl Iterator<Item = u64> {
    let mut stride = (total as u128 * 618 / 1000) as u64;
    while common_factor(stride, total) != 1 {
        stride += 1;
    }
    let turns = start..start + count.min(total);
    turns.map(move |turn| (turn as u128 * stride as u128 % total as u128) as u64)
}

#[unsafe(no_mangle)]
pub extern "C" fn some_selections(cards: List, fewest: Value, most: Value, round: Value) -> List {
    let found = List::with_room(cards.len() + 1);
    for size in fewest.max(0) as usize..(most.min(cards.len() as Value) + 1).max(0) as usize {
        for number in spread(ways(cards.len(), size), round as u64, 1) {
            let way = numbered_way((1 << cards.len()) - 1, size, number);
            found.push(List::from_iter(places(way).map(|place| cards[place])).0);
        }
    }
    found
}

fn common_factor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { common_factor(other, one % other) }
}

fn numbered_way(kind: Value, mut size: usize, mut number: u64) -> Value {
    let (mut way, mut after) = (0, kind.count_ones() as usize);
    for place in places(kind) {
        if size == 0 {
            break;
        }
        after -= 1;
        match ways(after, size - 1) {
            starting_here if number < starting_here => (way, size) = (way | 1 << place, size - 1),
            starting_here => number -= starting_here,
        }
    }
    way
}

#[unsafe(no_mangle)]
pub extern "C" fn whole_number(number: Value) -> Value {
    whole(number)
}

#[unsafe(no_mangle)]
pub extern "C" fn sharing(cards: List, others: List, column: List) -> List {
    let shares = |&card: &Value| others.iter().any(|&other| column.at(other) == column.at(card));
    cards.iter().copied().filter(shares).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn adding_up(cards: List, values: List, total: Value) -> List {
    if !(0..=EXACT_TOTAL).contains(&total) {
        return if total < 0 { List(NOTHING) } else { cards };
    }
    let (kept, mut reached) = (List::with_room(cards.len()), [false; EXACT_TOTAL as usize + 1]);
    reached[0] = true;
    for (&card, &value) in cards.iter().zip(values.iter()).filter(|&(_, &value)| value <= total) {
        kept.push(card);
        (value..=total)
            .rev()
            .for_each(|sum| reached[sum as usize] |= reached[(sum - value) as usize]);
    }
    if reached[total as usize] { kept } else { List(NOTHING) }
}

#[unsafe(no_mangle)]
pub extern "C" fn amounts(low: Value, high: Value, round: Value) -> List {
    let span = whole(high) - whole(low);
    if span < LISTED_AMOUNTS {
        return if round == 0 { (low..high + 1).collect() } else { List::of(&[]) };
    }
    if round > 0 {
        let start = low + (round - 1) * TRIED_IN_A_ROUND;
        return (start..(start + TRIED_IN_A_ROUND).min(high + 1)).collect();
    }
    let spread = |step: Value| low + span * step.pow(3) / (LISTED_AMOUNTS - 1).pow(3);
    distinct((0..LISTED_AMOUNTS).map(spread).collect())
}
