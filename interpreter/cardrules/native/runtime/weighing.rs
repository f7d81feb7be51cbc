//! Mirrors `bots/weighing.py`. `bots/native_playouts.py` packs the records.

use crate::arena::scratch;
use crate::evaluator::odds_of;
use crate::lists::{both_lists, without};
use crate::playouts::{LUCK_BITS, Player, note};
use crate::state::{Move, NOW, game, restore};
use crate::table::fill;
use crate::value::{List, Value};

const EPSILON: f64 = 0.1;

#[repr(C)]
struct Weighing {
    seat: Value,
    first_seed: Value,
    clues: List,
    plan: List,
    most_fuel: Value,
    odds: List,
    belief: List,
    /// As for a batch of playouts.
    progress: List,
    /// For each deal, a float.
    weights: List,
}

#[repr(C)]
struct Clue {
    table: List,
    evaluator: List,
    chosen: Move,
    is_open: Value,
    changes: List,
    tracks: List,
}

#[repr(C)]
struct Change {
    zone: Value,
    left: List,
    come: List,
}

/// Weighs the deals that are not yet done.
#[unsafe(no_mangle)]
pub extern "C" fn weigh_deals() {
    let given: &Weighing = NOW.given.get().record();
    let mut player = Player::new(given.plan, given.progress[2]);
    for number in given.progress[0]..given.weights.len() as Value {
        if player.spent >= given.most_fuel {
            break;
        }
        let weight = scratch(|| {
            player.deal(
                given.belief,
                given.seat,
                (given.first_seed + (number << LUCK_BITS)) as u64,
            );
            let zones: List = game().zones.iter().map(|&zone| List::of(&List(zone)).0).collect();
            let values = List::of(&game().values);
            let clues = given.clues.records::<Clue>().iter();
            clues.fold(1.0, |weight, clue| {
                weight * clue.chance(&mut player, zones, values, &given.odds)
            })
        });
        given.weights.items_mut()[number as usize] = weight.to_bits() as Value;
        note(given.progress, [number + 1, 0, player.spent]);
    }
}

impl Clue {
    fn chance(&self, player: &mut Player, zones: List, values: List, odds: &[Value]) -> f64 {
        restore(&self.table);
        for &Change { zone, left, come } in self.changes.records() {
            fill(
                List(game().zones.at(zone)),
                &both_lists(without(List(zones.at(zone)), come), left),
            );
        }
        for &track in self.tracks.iter() {
            game().values.items_mut()[track as usize] = values.at(track);
        }
        let legal = player.moves();
        let odds = odds_of(&player.priors(self.evaluator.record(), legal), odds);
        let (mut alike, mut total) = (0, 0);
        for (&each, own) in legal.iter().zip(&*odds) {
            let stands_for_it =
                self.is_open != 0 && each.action().name == self.chosen.action().name;
            alike += own * (stands_for_it || each.is_like(self.chosen)) as Value;
            total += own;
        }
        (1.0 - EPSILON) * (alike as f64 / total as f64) + EPSILON / legal.len() as f64
    }
}
