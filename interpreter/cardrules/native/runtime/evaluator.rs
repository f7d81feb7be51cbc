//! Mirrors `bots/evaluator.py`. `bots/native_playouts.py` packs the records.

use crate::inputs::{Reading, active};
use crate::network::{Network, ONE, Vector, ZERO};
use crate::state::Move;
use crate::value::{List, Value, is_list};

pub const UNIT: Value = 1024;
const ODDS_STEP: Value = 32;

#[repr(C)]
pub struct Tip {
    pub number: Value,
    pub score: Value,
}

#[repr(C)]
pub struct ActionInputs {
    vector: Value,
    picks: List,
    signs: Value,
    stride: Value,
    pub given: Value,
    pub tips: List,
    pub greed: Value,
}

#[repr(C)]
struct Digit {
    reading: Reading,
    size: Value,
}

#[repr(C)]
pub struct Evaluator {
    context: List,
    columns: List,
    table: List,
    /// By the number of the action.
    actions: List,
    pub network: Network,
    pub to_value: Value,
    pub scale: f64,
    pub pace: f64,
    pub pull: f64,
}

/// All the vectors that are on, and for the table and then each move, where its own end and its signs.
#[derive(Clone, Copy)]
pub struct Observation {
    pub active: List,
    ends: List,
}

impl Observation {
    pub fn table(&self) -> &[Value] {
        &self.active[..self.ends[0] as usize]
    }

    pub fn moves(&self) -> impl Iterator<Item = (&[Value], usize)> {
        let (active, ends) = (&*self.active, self.ends.records::<[Value; 2]>().windows(2));
        ends.map(|ends| (&active[ends[0][0] as usize..ends[1][0] as usize], ends[1][1] as usize))
    }
}

pub fn prior(layer: Vector, signs: usize) -> Value {
    layer.output(signs) >> (ONE / UNIT).ilog2()
}

impl Evaluator {
    pub fn action(&self, of: Move) -> &'static ActionInputs {
        &self.actions.records()[of.number()]
    }

    pub fn observe(&self, legal: &[Move]) -> Observation {
        let context =
            self.context.records::<Digit>().iter().fold(0, |context, digit| {
                context * digit.size + digit.reading.read(0, 0).unwrap_or(0)
            });
        let columns = self.columns.at(context);
        let (found, ends) =
            (List::with_room(64 + 8 * legal.len()), List::with_room(2 + 2 * legal.len()));
        active(self.table, columns, 0, found);
        ends.push(found.len() as Value);
        ends.push(0);
        for &each in legal {
            let (action, first) = (self.action(each), found.len());
            found.push(action.vector);
            for (place, &inputs) in action.picks.iter().take(each.pick_count()).enumerate() {
                let picked = [each.pick(place as Value)];
                let several = List(picked[0]);
                for &one in if is_list(picked[0]) { &*several } else { &picked } {
                    active(List(inputs), columns, one, found);
                }
            }
            ends.push(found.len() as Value);
            let along = found.get(first + 1).unwrap_or(&action.vector) * action.stride % 16;
            ends.push(action.signs ^ 255 << along & 0xFF00);
        }
        Observation { active: found, ends }
    }

    pub fn priors(&self, seen: Observation) -> List {
        let (table, priors) =
            (self.network.layer(seen.table(), 0, ZERO), List::with_room(seen.ends.len()));
        seen.moves().for_each(|(each, signs)| {
            priors.push(prior(self.network.layer(each, 0, table), signs))
        });
        priors
    }

    pub fn value_layer(&self, seen: Observation) -> Vector {
        self.network.layer(seen.table(), self.to_value, ZERO)
    }

    pub fn value(&self, seen: Observation) -> f64 {
        self.scale * (self.value_layer(seen).output(0) as f64 / ONE as f64)
    }
}

pub fn odds_of(priors: &[Value], by_gap: &[Value]) -> List {
    let (best, last) = (priors.iter().copied().max().unwrap_or(0), by_gap.len() as Value - 1);
    priors.iter().map(|prior| by_gap[((best - prior) / ODDS_STEP).min(last) as usize]).collect()
}
