//! Mirrors `bots/policy.py`. `bots/native_playouts.py` packs the records.

use crate::numbers::order;
use crate::state::{Move, game};
use crate::value::{List, NOTHING, Value, equal};

const LEVELS: Value = 6;
/// Those of the pile, and of each table feature.
const MOST_ROWS: usize = 8;

/// Keys and their values, in pairs.
fn look_up(table: List, wanted: Value) -> Option<Value> {
    table.records::<[Value; 2]>().iter().find(|pair| equal(wanted, pair[0])).map(|pair| pair[1])
}

fn zone(number: Value) -> List {
    List(game().zones.at(number))
}

#[repr(C)]
struct Feature {
    /// 0 for "track", 1 for "top" and 2 for "compare".
    kind: Value,
    size: Value,
    place: Value,
    table: List,
    other: Value,
}

impl Feature {
    fn read(&self) -> Value {
        let values = game().values;
        match self.kind {
            0 => look_up(self.table, values.at(self.place)).unwrap_or(0),
            1 => zone(self.place).first().and_then(|&top| look_up(self.table, top)).unwrap_or(0),
            _ => match (
                values.at(self.place),
                if self.other > 0 { values.at(self.other) } else { 0 },
            ) {
                (NOTHING, _) | (_, NOTHING) => 0,
                (first, second) => 2 + order(first, second) as Value,
            },
        }
    }
}

#[repr(C)]
struct CardTable {
    /// For each card, its `Card`.
    cards: List,
    measures: List,
}

#[repr(C)]
struct Card {
    kind: Value,
    level: Value,
    strength: Value,
}

#[repr(C)]
pub struct Tip {
    pub number: Value,
    pub score: Value,
}

#[repr(C)]
pub struct ActionScores {
    slot: Value,
    slots: List,
    card_pick: Value,
    cards: List,
    pub tips: List,
    pub greed: Value,
}

#[repr(C)]
pub struct StepPolicy {
    /// By the number of the action.
    actions: List,
    context: List,
    card_tables: List,
    pile: List,
    table_features: List,
    rows: List,
    hand: List,
    /// By slot. `nothing` for a slot that has none.
    hand_weights: List,
    pub looks_closer: Value,
}

/// A move's score, and its card or -1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scored {
    pub score: Value,
    pub card: Value,
}

impl StepPolicy {
    pub fn action(&self, of: Move) -> &'static ActionScores {
        &self.actions.records()[of.number()]
    }

    /// Does the work of `read`, `features` and `scores`.
    #[inline(always)]
    pub fn score(&self, legal: &[Move], scored: &mut [Scored]) {
        let table_features = self.context.records::<Feature>().iter();
        let context =
            table_features.fold(0, |context, feature| context * feature.size + feature.read());
        let table: &CardTable = &self.card_tables.records()[context as usize];
        let cards: &[Card] = table.cards.records();
        let (to_beat, pile) = self.read_pile(cards);
        let (mut rows, table_features) =
            ([List(0); MOST_ROWS], self.table_features.records::<Feature>());
        rows[0] = List(List(self.rows[0]).at(pile));
        for (number, feature) in table_features.iter().enumerate() {
            rows[number + 1] = List(List(self.rows[number + 1]).at(feature.read()));
        }
        let weight = |slot: Value, level: Value| -> Value {
            let pairs = rows[..=table_features.len()].iter().map(|row| &row[slot as usize..][..2]);
            pairs.map(|pair| pair[0] + pair[1] * level).sum()
        };
        let (mut first, mut totals) = (0, None);
        for some in
            legal.chunk_by(|a, b| a.number() == b.number() || a.action().name == b.action().name)
        {
            let (action, scored) = (self.action(some[0]), &mut scored[first..]);
            first += some.len();
            if action.card_pick >= 0 {
                let own = &*action.cards;
                for (each, scored) in some.iter().zip(scored) {
                    let card = each.pick(action.card_pick);
                    let Card { kind, level, strength } = cards[card as usize];
                    let slot = action.slot + kind + 2 * (strength > to_beat) as Value;
                    *scored = Scored { score: weight(slot, level) + own[card as usize], card };
                }
                continue;
            }
            let name = some[0].action().name;
            let steps =
                legal.iter().filter(|other| other.action().name == name).count() as Value - 1;
            for ((each, scored), place) in some.iter().zip(scored).zip(0..) {
                let along = if steps > 0 { 2 * LEVELS * place / steps - LEVELS } else { 0 };
                let own =
                    (!action.slots.is_empty()).then(|| look_up(action.slots, each.last_pick()));
                let slot = own.flatten().unwrap_or(action.slot);
                let mut score = weight(slot, along);
                let weights =
                    List(self.hand_weights.get(slot as usize).copied().unwrap_or(NOTHING));
                if !weights.is_empty() {
                    let totals = *totals.get_or_insert_with(|| self.totals(table));
                    score += weights.iter().zip(&*totals).map(|(a, b)| a * b).sum::<Value>();
                }
                *scored = Scored { score, card: -1 };
            }
        }
    }

    /// The greatest strength on the pile, and the pile's reading.
    fn read_pile(&self, cards: &[Card]) -> (Value, Value) {
        let (mut to_beat, mut holder, mut last) = (-1, 0, 2);
        for &[number, whose] in self.pile.records::<[Value; 2]>() {
            match zone(number).first().map(|&top| cards[top as usize].strength) {
                None => last = 0,
                Some(strength) if strength > to_beat => (to_beat, holder) = (strength, whose),
                Some(_) => {}
            }
        }
        (to_beat, if holder == 0 { 0 } else { holder + last })
    }

    fn totals(&self, table: &CardTable) -> List {
        let hand = List::with_room(32);
        for &[number, seen] in self.hand.records::<[Value; 2]>() {
            hand.extend(&zone(number)[..zone(number).len().min(seen as usize)]);
        }
        let total = |measure: &[Value]| hand.iter().map(|&card| measure[card as usize]).sum();
        table.measures.iter().map(|&measure| total(&List(measure))).collect()
    }
}
