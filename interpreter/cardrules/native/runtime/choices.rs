//! Mirrors `engine/runtime/choices.py`: a large choice, offered a few ways at a time.

use crate::limits::{LISTED_AMOUNTS, LISTED_SELECTIONS, SELECTED_FROM, TRIED_IN_A_ROUND};
use crate::lists::{add_combinations, distinct};
use crate::numbers::whole;
use crate::require;
use crate::sorting::ways;
use crate::value::{List, Value};

#[unsafe(no_mangle)]
pub extern "C" fn selections(
    cards: List,
    fewest: Value,
    most: Value,
    round: Value,
    in_full: Value,
) -> List {
    require(cards.len() <= SELECTED_FROM);
    let within = |size: Value| size.clamp(0, cards.len() as Value + 1) as usize;
    let sizes = within(whole(fewest))..within(whole(most) + 1);
    let found = List::with_room(64);
    let total: u64 = sizes.clone().map(|size| ways(cards.len(), size)).sum();
    if total == 0 || (in_full == 1 && total <= LISTED_SELECTIONS) {
        if round == 0 {
            sizes.for_each(|size| add_combinations(found, &cards, size));
        }
        return found;
    }
    let (round, share) = (round as u64, 1 + TRIED_IN_A_ROUND as u64 / sizes.len() as u64);
    for size in sizes {
        let total = ways(cards.len(), size);
        let mut stride = (total as u128 * 618 / 1000) as u64;
        while common_factor(stride, total) != 1 {
            stride += 1;
        }
        for number in round * share..total.min((round + 1) * share) {
            let place = number as u128 * stride as u128 % total as u128;
            found.push(numbered_way(&cards, size, place as u64).0);
        }
    }
    found
}

fn common_factor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { common_factor(other, one % other) }
}

fn numbered_way(cards: &[Value], size: usize, mut number: u64) -> List {
    let way = List::with_room(size);
    for (place, &card) in cards.iter().enumerate() {
        if way.len() == size {
            break;
        }
        match ways(cards.len() - place - 1, size - way.len() - 1) {
            starting_here if number < starting_here => way.push(card),
            starting_here => number -= starting_here,
        }
    }
    way
}

#[unsafe(no_mangle)]
pub extern "C" fn meld_selections(cards: List, fewest: Value, most: Value, melds: List) -> List {
    let sizes = whole(fewest)..=whole(most);
    let fit =
        melds.iter().map(|&meld| List(meld)).filter(|meld| sizes.contains(&(meld.len() as _)));
    let in_order = |meld: List| List::from_iter(cards.iter().copied().filter(|c| meld.contains(c)));
    distinct(fit.map(|meld| in_order(meld).0).collect())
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
