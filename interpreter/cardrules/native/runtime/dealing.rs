//! Mirrors `deal` in `knowledge/dealing.py`, and `Dealer.deal` in `knowledge/belief.py`.

use crate::chance::Draws;
use crate::state::{SAVED_REGISTERS, game, restore};
use crate::table::sort;
use crate::value::{List, NOTHING, Value};
use alloc::vec::Vec;

/// As `tables.py` packs these.
#[repr(C)]
pub struct Dealer {
    /// A saved match, and for each place that is dealt to, where it is in that.
    position: List,
    spots: List,
    sorted_zones: List,
    tracks: List,
    /// One of these is `nothing`.
    graph: List,
    walk: List,
}

#[repr(C)]
struct Track {
    slot: Value,
    possible: List,
}

#[repr(C)]
struct Graph {
    groups: List,
    cards: List,
    free: List,
    first_edges: List,
    edges: List,
}

#[repr(C)]
struct Edge {
    limit: Value,
    group: Value,
    node: Value,
}

#[repr(C)]
struct Walk {
    start: List,
    masks: List,
    needs: List,
    steps: Value,
}

#[repr(C)]
struct Need {
    places: List,
    mask: List,
    fewest: Value,
}

/// Takes one of the places out.
fn take(places: List, luck: &mut Draws) -> usize {
    let (items, at) = (places.items_mut(), luck.below(places.len()));
    let taken = items[at];
    items[at] = items[items.len() - 1];
    places.header().count -= 1;
    taken as usize
}

impl Dealer {
    /// Makes a sample the match.
    pub fn deal(&self, seed: u64) {
        let mut luck = Draws::new(seed);
        let dealt = match self.graph.0 {
            NOTHING => self.walk.record::<Walk>().deal(&mut luck),
            _ => self.graph.record::<Graph>().deal(&mut luck),
        };
        let sample = List::of(&self.position).items_mut();
        for (&spot, card) in self.spots.iter().zip(dealt) {
            sample[spot as usize] = card;
        }
        luck = Draws::new(seed.wrapping_add(1 << 63));
        for Track { slot, possible } in self.tracks.records() {
            sample[SAVED_REGISTERS + *slot as usize] = possible[luck.below(possible.len())];
        }
        restore(sample);
        for &zone in self.sorted_zones.iter() {
            sort(List(game().zones.at(zone)), game().orders.at(zone));
        }
    }
}

impl Graph {
    fn deal(&self, luck: &mut Draws) -> Vec<Value> {
        let empty: List = self.groups.iter().map(|&places| List::of(&List(places)).0).collect();
        let (mut dealt, mut node) = (alloc::vec![0; self.cards.len() + self.free.len()], 0);
        for &card in self.cards.iter() {
            let (draw, first) = (luck.next() as Value, self.first_edges.at(node) as usize);
            let edge =
                self.edges.records::<Edge>()[first..].iter().find(|e| draw < e.limit).unwrap();
            node = edge.node;
            dealt[take(List(empty.at(edge.group)), luck)] = card;
        }
        let places = crate::lists::joined(empty);
        for &card in self.free.iter() {
            dealt[take(places, luck)] = card;
        }
        dealt
    }
}

/// A mask is a list of 64-bit pieces, the lowest first.
fn has(mask: List, card: Value) -> bool {
    mask.at(card >> 6) >> (card & 63) & 1 != 0
}

impl Walk {
    fn deal(&self, luck: &mut Draws) -> Vec<Value> {
        let (mut dealt, count) = (self.start.to_vec(), self.start.len());
        let allows = |place: usize, card| has(List(self.masks[place]), card);
        let mut missing = self.missing(&dealt);
        for step in 0..self.steps {
            let (a, b) = (luck.below(count), luck.below(count));
            let c = if step & 1 != 0 { luck.below(count) } else { b };
            let (x, y, z) = (dealt[a], dealt[b], dealt[c]);
            if a == b || a == c || !(allows(a, z) && allows(b, x) && (b == c || allows(c, y))) {
                continue;
            }
            (dealt[c], dealt[b], dealt[a]) = (y, x, z);
            match self.missing(&dealt) {
                now if now <= missing => missing = now,
                _ => (dealt[a], dealt[b], dealt[c]) = (x, y, z),
            }
        }
        dealt
    }

    fn missing(&self, dealt: &[Value]) -> Value {
        let short = |need: &Need| {
            let met = need.places.iter().filter(|&&place| has(need.mask, dealt[place as usize]));
            (need.fewest - met.count() as Value).max(0)
        };
        self.needs.records().iter().map(short).sum()
    }
}
