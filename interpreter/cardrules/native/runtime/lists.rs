//! Mirrors `engine/runtime/values.py`: the primitives that work out a value from lists.

use crate::limits::LIST_ITEMS;
use crate::map::{Contents, Map};
use crate::numbers::{order, whole};
use crate::require;
use crate::sorting::{combinations, sort_by, ways};
use crate::state::spend;
use crate::value::{List, NOTHING, Value, equal, is_list};
use alloc::vec::Vec;

/// A list no longer than this is looked through, and not hashed.
const FEW: usize = 24;

#[inline]
fn holds(items: &[Value], wanted: Value) -> bool {
    if !is_list(wanted) && items.len() <= 8 {
        return items.iter().fold(false, |found, &item| found | (item == wanted));
    }
    items.iter().any(|&item| equal(item, wanted))
}

fn keeping(items: &[Value], mut test: impl FnMut(Value) -> bool) -> List {
    let kept = List::with_room(items.len());
    kept.header().count = items.len();
    let (places, mut count) = (kept.items_mut(), 0);
    for &item in items {
        places[count] = item;
        count += test(item) as usize;
    }
    kept.header().count = count;
    kept
}

#[unsafe(no_mangle)]
pub extern "C" fn weighed(items: List, depth: Value, sixteenths: Value) -> List {
    fn count_at_bottom(items: List, depth: Value) -> Value {
        if depth == 1 {
            return items.len() as Value;
        }
        spend(items.len());
        items.iter().map(|&inner| count_at_bottom(List(inner), depth - 1)).sum()
    }
    spend(((sixteenths * count_at_bottom(items, depth)) >> 4) as usize);
    items
}

#[unsafe(no_mangle)]
pub extern "C" fn all_some(items: List) -> List {
    require(!items.contains(&NOTHING));
    items
}

#[unsafe(no_mangle)]
pub extern "C" fn all_some_inside(lists: List) -> List {
    lists.iter().for_each(|&items| _ = all_some(List(items)));
    lists
}

#[unsafe(no_mangle)]
pub extern "C" fn room_for(size: Value) -> Value {
    require(size <= LIST_ITEMS as Value);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn is_in(wanted: Value, items: List) -> Value {
    holds(&items, wanted) as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn same_lists(one: Value, other: Value) -> Value {
    equal(one, other) as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn same_cards(one: List, other: List) -> Value {
    let within = |one: List, other: List| without(one, other).is_empty();
    (one.len() == other.len() && within(one, other) && within(other, one)) as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn copy(items: List) -> List {
    List::of(&items)
}

#[unsafe(no_mangle)]
pub extern "C" fn numbers(low: Value, high: Value) -> List {
    room_for(whole(high) - whole(low) + 1);
    (low..high + 1).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn both_lists(items: List, more: List) -> List {
    let both = List::with_room(items.len() + more.len());
    both.extend(&items);
    both.extend(&more);
    both
}

#[unsafe(no_mangle)]
pub extern "C" fn followed_by(items: List, more: List) -> List {
    room_for((items.len() + more.len()) as Value);
    both_lists(items, more)
}

#[unsafe(no_mangle)]
pub extern "C" fn joined(lists: List) -> List {
    let all = List::with_room(lists.iter().map(|&list| List(list).len()).sum());
    lists.iter().for_each(|&list| all.extend(&List(list)));
    all
}

#[unsafe(no_mangle)]
pub extern "C" fn without_one(items: List, unwanted: Value) -> List {
    keeping(&items, |item| !equal(unwanted, item))
}

#[unsafe(no_mangle)]
pub extern "C" fn without(items: List, unwanted: List) -> List {
    if unwanted.len() <= FEW {
        return keeping(&items, |item| !holds(&unwanted, item));
    }
    let mut gone = Map::new();
    for &item in unwanted.iter() {
        gone.insert(Contents(item), ());
    }
    keeping(&items, |item| gone.get(Contents(item)).is_none())
}

#[unsafe(no_mangle)]
pub extern "C" fn distinct(items: List) -> List {
    if items.len() <= FEW {
        let mut places = 0..;
        return keeping(&items, |item| !holds(&items[..places.next().unwrap()], item));
    }
    let mut seen = Map::new();
    keeping(&items, |item| seen.insert(Contents(item), ()))
}

pub fn add_combinations(found: List, items: &[Value], size: usize) {
    combinations(items, size, &mut |some| {
        found.push(List::of(some).0);
        false
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn subsets(items: List) -> List {
    room_for(1 << items.len().min(32));
    let found = List::with_room(1 << items.len());
    (1..=items.len()).for_each(|size| add_combinations(found, &items, size));
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn subsets_of_size(count: Value, items: List) -> List {
    if !(0..=items.len() as Value).contains(&whole(count)) {
        return List::of(&[]);
    }
    let size = count as usize;
    let total = ways(items.len(), size);
    require(total <= (LIST_ITEMS / (1 + size / 16)) as u64);
    let found = List::with_room(total as usize);
    add_combinations(found, &items, size);
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn groups(cards: List, column: List) -> List {
    let found = List::with_room(cards.len());
    let mut by_key = (cards.len() > FEW).then(Map::new);
    for &card in cards.iter() {
        let key = column.at(card);
        let known = match &by_key {
            Some(map) => map.get(Contents(key)),
            None => found.iter().copied().find(|&group| equal(column.at(List(group)[0]), key)),
        };
        let group = known.map_or_else(|| List::with_room(4), List);
        if known.is_none() {
            found.push(group.0);
            by_key.as_mut().map(|map| map.insert(Contents(key), group.0));
        }
        group.push(card);
    }
    sort_by(found.items_mut(), &|one, other| List(one).len() > List(other).len());
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn groups_add_up(numbers: List, total: Value) -> Value {
    fn fills(left: &[Value], start: usize, room: Value, total: Value) -> bool {
        crate::state::spend(8 + left.len());
        if room == 0 {
            return left.is_empty() || fills(&left[1..], 0, total - left[0], total);
        }
        let is_new = |place: usize| place == start || left[place] != left[place - 1];
        (start..left.len()).filter(|&place| left[place] <= room && is_new(place)).any(|place| {
            let rest = || [&left[..place], &left[place + 1..]].concat();
            crate::arena::scratch(|| fills(&rest(), place, room - left[place], total))
        })
    }
    require(numbers.len() <= crate::limits::SELECTED_FROM);
    require(numbers.iter().all(|&number| whole(number) >= 0));
    let parts: List = numbers.iter().copied().filter(|&number| number > 0).collect();
    crate::sorting::sort_by(parts.items_mut(), &|one, other| one > other);
    let is_even = || parts.iter().sum::<Value>() % total == 0;
    let fits = parts.first().is_some_and(|&largest| largest <= whole(total));
    (fits && is_even() && fills(&parts, 0, 0, total)) as Value
}

pub fn at_most(count: Value, items: List) -> usize {
    whole(count).clamp(0, items.len() as Value) as usize
}

#[unsafe(no_mangle)]
pub extern "C" fn last(items: List) -> Value {
    items.last().copied().unwrap_or(NOTHING)
}

#[unsafe(no_mangle)]
pub extern "C" fn first_few(count: Value, items: List) -> List {
    List::of(&items[..at_most(count, items)])
}

#[unsafe(no_mangle)]
pub extern "C" fn last_few(count: Value, items: List) -> List {
    List::of(&items[items.len() - at_most(count, items)..])
}

#[unsafe(no_mangle)]
pub extern "C" fn item(items: List, number: Value) -> Value {
    require((1..=items.len() as Value).contains(&number));
    items.at(number - 1)
}

fn seats_before(players: List, player: Value) -> usize {
    players.iter().filter(|&&seat| seat < player).count()
}

#[unsafe(no_mangle)]
pub extern "C" fn seats_from(players: List, player: Value) -> List {
    let (earlier, later) = players.split_at(seats_before(players, player));
    let seats = List::with_room(players.len());
    seats.extend(later);
    seats.extend(earlier);
    seats
}

#[unsafe(no_mangle)]
pub extern "C" fn following(players: List, player: Value, steps: Value) -> Value {
    if players.is_empty() {
        return NOTHING;
    }
    let onward = (whole(steps) > 0) as Value;
    let place = seats_before(players, player + onward) as Value + steps - onward;
    players.at(place.rem_euclid(players.len() as Value))
}

#[unsafe(no_mangle)]
pub extern "C" fn in_seat_order(players: List) -> List {
    let seats = distinct(players);
    sort_by(seats.items_mut(), &|one, other| one < other);
    seats
}

#[unsafe(no_mangle)]
pub extern "C" fn costing(cards: List, costs: List, least: Value) -> List {
    keeping(&cards, |card| order(costs.at(card), least).is_ge())
}

#[unsafe(no_mangle)]
pub extern "C" fn sorted_by(items: List, keys: List, descending: Value) -> List {
    let sign = if descending != 0 { -1 } else { 1 };
    if items.len() < 1 << 20 && keys.iter().all(|key| key.unsigned_abs() < 1 << 40) {
        // Each key with its place below it is one number, and no two are equal.
        let sorted = List::of(&keys);
        let both = sorted.items_mut();
        both.iter_mut()
            .zip(0..)
            .for_each(|(key, place)| *key = (sign as Value * *key) << 20 | place);
        both.sort_unstable();
        both.iter_mut().for_each(|key| *key = items.at(*key & 0xF_FFFF));
        return sorted;
    }
    let mut pairs: Vec<(Value, Value)> = keys.iter().copied().zip(items.iter().copied()).collect();
    sort_by(&mut pairs, &|one, other| sign * (order(one.0, other.0) as i32) < 0);
    pairs.iter().map(|pair| pair.1).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn unbeaten(items: List, words: List, beats: List) -> List {
    let pairs = beats.iter().map(|&pair| List(pair));
    let beaten: List = pairs.filter(|pair| words.contains(&pair[0])).map(|pair| pair[1]).collect();
    let mut words = words.iter();
    let kept = keeping(&items, |_| !beaten.contains(words.next().unwrap()));
    if kept.is_empty() { items } else { kept }
}
