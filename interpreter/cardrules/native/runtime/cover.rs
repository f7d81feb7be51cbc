//! Mirrors `cards/cover.py`. A mask has 128 bits, so melds in a larger deck stay in Python.

use crate::limits::MELD_SEARCH;
use crate::map::Map;
use crate::require;
use crate::value::Value;
use alloc::vec;
use alloc::vec::Vec;

pub type Mask = u128;
pub type Card = usize;

const PIECES_A_POSITION: usize = 16;
const STEPS_A_POSITION: usize = 2;
const MOST_STEPS: usize = 500_000;

/// The steps that one call has taken.
pub struct Effort(pub core::cell::Cell<usize>);

impl Effort {
    pub fn new() -> Effort {
        Effort(0.into())
    }

    pub fn spend(&self, steps: usize) {
        self.0.set(self.0.get() + steps);
        require(self.0.get() <= MOST_STEPS);
    }

    pub fn report(&self) {
        crate::state::spend(self.0.get());
    }
}

pub fn bit(card: Card) -> Mask {
    require(card < 128);
    1 << card
}

pub fn size(mask: Mask) -> usize {
    mask.count_ones() as usize
}

pub fn lowest(mask: Mask) -> Card {
    mask.trailing_zeros() as Card
}

pub fn mask_of(cards: &[Card]) -> Mask {
    cards.iter().fold(0, |mask, &card| mask | bit(card))
}

pub fn each_card(mut mask: Mask) -> impl Iterator<Item = Card> {
    (0..size(mask)).map(move |_| {
        let card = lowest(mask);
        mask &= mask - 1;
        card
    })
}

pub fn cards_in(mask: Mask) -> Vec<Card> {
    each_card(mask).collect()
}

/// What can become of a hand's lowest card: a piece or 0, the rest, and the cost.
type Step = (Mask, Mask, Value);

pub struct Cover<'a> {
    core: Mask,
    cost: &'a [Value],
    /// Each with its fee.
    pieces: Vec<(Mask, Value)>,
    least: Map<Mask, Value>,
    positions: usize,
}

impl<'a> Cover<'a> {
    pub fn new(given: impl Iterator<Item = (Mask, Value)>, cost: &'a [Value]) -> Self {
        let mut seen = Map::new();
        let mut pieces: Vec<_> = given.filter(|piece| seen.insert(piece.0, ())).collect();
        crate::sorting::sort_by(&mut pieces, &|one, other| lowest(one.0) < lowest(other.0));
        let core = pieces.iter().fold(0, |core, piece| core | piece.0);
        Cover { core, cost, pieces, least: Map::new(), positions: 0 }
    }

    pub fn steps(&self) -> usize {
        self.positions * STEPS_A_POSITION
    }

    pub fn least(&mut self, hand: Mask) -> Value {
        if hand == 0 {
            return 0;
        }
        if let Some(known) = self.least.get(hand) {
            return known;
        }
        let mut best = Value::MAX;
        for &(_, rest, paid) in self.steps_from(hand).iter().rev() {
            best = best.min(paid + self.least(rest));
            if best == 0 {
                break;
            }
        }
        self.least.insert(hand, best);
        best
    }

    /// Visits each choice of pieces that leaves least uncovered, until `visit` says to stop.
    pub fn every_best(&mut self, visit: &mut dyn FnMut(&[Mask]) -> bool) {
        let mut paths = vec![(self.core, Vec::new())];
        let mut best_steps: Map<Mask, &[Step]> = Map::new();
        while let Some((hand, chosen)) = paths.pop() {
            self.count(if hand != 0 { 1 } else { chosen.len() });
            if hand == 0 {
                if visit(&chosen) {
                    return;
                }
                continue;
            }
            let steps = best_steps.get(hand).unwrap_or_else(|| self.best_steps(hand).leak());
            best_steps.insert(hand, steps);
            for &(piece, rest, _) in steps {
                let mut longer = chosen.clone();
                longer.extend((piece != 0).then_some(piece));
                paths.push((rest, longer));
            }
        }
    }

    fn best_steps(&mut self, hand: Mask) -> Vec<Step> {
        let (least, mut steps) = (self.least(hand), self.steps_from(hand));
        steps.retain(|&(_, rest, paid)| paid <= least && paid + self.least(rest) == least);
        steps
    }

    fn steps_from(&mut self, hand: Mask) -> Vec<Step> {
        let card = lowest(hand);
        let before = |card| self.pieces.partition_point(|piece| lowest(piece.0) < card);
        let pieces = &self.pieces[before(card)..before(card + 1)];
        let mut steps = Vec::with_capacity(4);
        steps.push((0, hand ^ bit(card), self.cost[card]));
        let fitting = pieces.iter().rev().filter(|piece| piece.0 & hand == piece.0);
        steps.extend(fitting.map(|&(piece, fee)| (piece, hand ^ piece, fee)));
        self.count(steps.len() + pieces.len() / PIECES_A_POSITION);
        steps
    }

    fn count(&mut self, positions: usize) {
        self.positions += positions;
        require(self.positions <= MELD_SEARCH);
    }
}
