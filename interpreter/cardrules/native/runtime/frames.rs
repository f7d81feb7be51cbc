//! Mirrors `cards/frames.py`. Where Python yields, this calls a visitor, which can say to stop.

use crate::cover::{Card, Effort, Mask, bit, cards_in, each_card, lowest, mask_of, size};
use crate::map::Map;
use crate::melds::{Shape, mask_at};
use crate::sorting::{combinations, sort_by};
use crate::value::{List, Value};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub mask: Mask,
    pub fewest: usize,
    pub most: usize,
    pub cards: &'a [Card],
    pub places: &'a [Value],
}

impl Frame<'_> {
    pub fn kept(self) -> Frame<'static> {
        Frame { cards: self.cards.to_vec().leak(), places: self.places.to_vec().leak(), ..self }
    }
}

/// What frames to look for.
#[derive(Clone)]
pub struct Wanted<'a> {
    pub sizes: Range<usize>,
    pub needed: Mask,
    pub short: bool,
    pub effort: &'a Effort,
}

type Visit<'a> = &'a mut dyn FnMut(Frame) -> bool;
type VisitNaturals<'a> = &'a mut dyn FnMut(Mask, &[Card], &[Value]) -> bool;

impl Shape {
    pub fn any_frame<'a>(&self, effort: &'a Effort) -> Wanted<'a> {
        Wanted { sizes: self.sizes(), needed: 0, short: false, effort }
    }

    fn range(&self, card: Card) -> Range<Value> {
        self.ranges[2 * card]..self.ranges[2 * card + 1]
    }

    /// The groups of these cards, each once. Cards in no group share the empty one.
    pub fn groups_of(&self, cards: impl Iterator<Item = Card>) -> impl Iterator<Item = Mask> {
        let (mut seen, mut seen_empty) = (0, false);
        cards.map(|card| mask_at(self.groups, card)).filter(move |&group| {
            let is_new = if group == 0 { !seen_empty } else { seen & group == 0 };
            (seen, seen_empty) = (seen | group, seen_empty || group == 0);
            is_new
        })
    }

    pub fn fits(&self, held: Mask, wild: Mask, effort: &Effort) -> bool {
        let sizes = size(held)..size(held) + 1;
        let wanted = Wanted { sizes, needed: held & !wild, short: false, effort };
        self.sizes().contains(&size(held)) && self.among(held, wild, &wanted, &mut |_| true)
    }

    pub fn melds(&self, held: Mask, wild: Mask, effort: &Effort, visit: &mut dyn FnMut(&[Card])) {
        let mut found = Map::new();
        self.among(held, wild, &self.any_frame(effort), &mut |frame| {
            let spare = cards_in(held & wild & !frame.mask);
            for count in frame.fewest..=frame.most {
                combinations(&spare, count, &mut |fillers| {
                    effort.spend(2 + count);
                    if found.insert(frame.mask | mask_of(fillers), ()) {
                        visit(&self.in_order(frame, fillers, effort));
                    }
                    false
                });
            }
            false
        });
    }

    pub fn among(&self, held: Mask, wild: Mask, wanted: &Wanted, visit: Visit) -> bool {
        let wild = wild & held;
        wanted.effort.spend(2 + size(held));
        let leading = if wanted.needed != 0 { wanted.needed } else { held };
        let mut parts = self.groups_of(each_card(leading)).map(|group| held & group);
        parts.any(|part| self.in_group(part, part & wild, size(wild), wanted, visit))
    }

    pub fn in_group(
        &self,
        part: Mask,
        wild: Mask,
        wilds: usize,
        wanted: &Wanted,
        visit: Visit,
    ) -> bool {
        let limit = wilds.min(self.most_wilds as usize);
        if limit < wilds {
            return self.in_pool(part, wild, wilds, wanted, visit);
        }
        let mut pools = [part & !wild].into_iter().chain(each_card(wild).map(bit));
        pools.any(|pool| self.in_pool(pool, wild, wilds, wanted, visit))
    }

    fn in_pool(&self, pool: Mask, wild: Mask, wilds: usize, wanted: &Wanted, visit: Visit) -> bool {
        let Wanted { sizes, needed, short, effort } = wanted.clone();
        let limit = wilds.min(self.most_wilds as usize);
        effort.spend(6 + 2 * size(pool));
        if pool == 0 || needed & !pool != 0 || size(pool) + limit < sizes.start {
            return false;
        }
        let mut longest = sizes.end as Value - 1;
        if self.is_run != 0 {
            longest = longest.min(self.range(lowest(pool)).end - self.range(lowest(pool)).start);
        }
        let widest = if short { longest.min(2 * sizes.start as Value - 1) } else { longest };
        let mut frame = |mask: Mask, cards: &[Card], places: &[Value]| {
            let (count, own) = (cards.len(), size(mask & wild));
            effort.spend(4 + count / 4);
            let width = places.last().map_or(count, |last| (last - places[0] + 1) as usize);
            let at_limit = if own > 0 && count > 1 { limit } else { 0 };
            let fewest = (sizes.start.max(width) - count).max(at_limit);
            let most = (limit.min(wilds - own) as Value).min(longest - count as Value);
            let is_wanted = fewest as Value <= most && mask & needed == needed;
            is_wanted && visit(Frame { mask, fewest, most: most as usize, cards, places })
        };
        if self.is_run != 0 {
            return self.runs(pool, needed, limit, widest, effort, &mut frame);
        }
        let (mut cards, spare) = (cards_in(needed), cards_in(pool & !needed));
        let fewest = sizes.start.saturating_sub(limit).max(1).max(size(needed));
        (fewest..(widest as usize).min(size(pool)) + 1).any(|count| {
            combinations(&spare, count - size(needed), &mut |added| {
                cards.truncate(size(needed));
                cards.extend(added);
                frame(needed | mask_of(added), &cards, &[])
            })
        })
    }

    fn runs(
        &self,
        pool: Mask,
        needed: Mask,
        most_gaps: usize,
        widest: Value,
        effort: &Effort,
        visit: VisitNaturals,
    ) -> bool {
        let mut line: Vec<Stop> = Vec::with_capacity(4 * size(pool));
        for card in each_card(pool) {
            let places = List(self.places[card]);
            effort.spend(places.len());
            let is_fixed = places.len() == 1 && needed & bit(card) != 0;
            line.extend(places.iter().map(|&place| Stop { place, cards: bit(card), is_fixed }));
        }
        sort_by(&mut line, &|one, other| one.place < other.place);
        line.dedup_by(|later, kept| {
            if later.place == kept.place && later.is_fixed {
                *kept = *later;
            } else if later.place == kept.place && !kept.is_fixed {
                kept.cards |= later.cards;
            }
            later.place == kept.place
        });
        let (starts, ends) = (line.len(), self.range(lowest(pool)));
        for index in 0..if self.wraps != 0 { starts } else { 0 } {
            line.push(Stop { place: line[index].place + ends.end - ends.start, ..line[index] });
        }
        let (cards, places) = (Vec::with_capacity(starts), Vec::with_capacity(starts));
        let mut runs = Runs { line: &line, most_gaps, widest, effort, visit, cards, places };
        (0..starts).any(|index| runs.grow(index, 0))
    }

    pub fn in_order(&self, frame: Frame, fillers: &[Card], effort: &Effort) -> Vec<Card> {
        let count = frame.cards.len() + fillers.len();
        effort.spend(2 + count / 4);
        if frame.places.is_empty() || fillers.is_empty() {
            return [frame.cards, fillers].concat();
        }
        let (ends, group) = (self.range(frame.cards[0]), mask_at(self.groups, frame.cards[0]));
        let mut highest = frame.places[0];
        let mut lowest = frame.places[frame.places.len() - 1] - count as Value + 1;
        if self.wraps == 0 {
            (lowest, highest) = (lowest.max(ends.start), highest.min(ends.end - count as Value));
        }
        let mut own = Vec::new();
        for &card in fillers.iter().filter(|&&card| group & bit(card) != 0) {
            own.extend(List(self.places[card]).iter().map(|&place| (place, card)));
        }
        let (mut best, mut placed) = (Vec::new(), 0);
        for start in (if own.is_empty() { highest } else { lowest }..=highest).rev() {
            effort.spend(4 + count + own.len());
            let (mut row, mut held) = (vec![None; count], frame.mask);
            for (place, &card) in frame.places.iter().zip(frame.cards) {
                row[(place - start) as usize] = Some(card);
            }
            for &(place, card) in &own {
                let index = (place - start).rem_euclid(ends.end - ends.start);
                if index < count as Value && held & bit(card) == 0 && row[index as usize].is_none()
                {
                    (row[index as usize], held) = (Some(card), held | bit(card));
                }
            }
            if size(held) > size(placed) {
                (best, placed) = (row, held);
            }
        }
        let mut rest = each_card(mask_of(fillers) & !placed);
        (0..count).map(|index| best[index].or_else(|| rest.next()).unwrap()).collect()
    }
}

/// A place in a run, and the cards that can stand there. A run cannot skip a fixed one.
#[derive(Clone, Copy)]
struct Stop {
    place: Value,
    cards: Mask,
    is_fixed: bool,
}

struct Runs<'a> {
    line: &'a [Stop],
    most_gaps: usize,
    widest: Value,
    effort: &'a Effort,
    visit: VisitNaturals<'a>,
    /// The run so far.
    cards: Vec<Card>,
    places: Vec<Value>,
}

impl Runs<'_> {
    /// Adds each card of this stop in turn to the run, and visits all that come of that.
    fn grow(&mut self, index: usize, mask: Mask) -> bool {
        let Stop { place, cards, .. } = self.line[index];
        each_card(cards & !mask).any(|card| {
            self.cards.push(card);
            self.places.push(place);
            let mask = mask | bit(card);
            let stops = (self.visit)(mask, &self.cards, &self.places)
                || (index + 1..self.reach(index)).any(|next| self.grow(next, mask));
            self.cards.pop();
            self.places.pop();
            stops
        })
    }

    /// The first stop that the run cannot go on to. Pays for a look at those before it.
    fn reach(&self, last: usize) -> usize {
        let count = self.cards.len();
        let furthest = self.places[0] + (self.widest - 1).min((count + self.most_gaps) as Value);
        let mut end = last + 1;
        while let Some(stop) = self.line.get(end).filter(|stop| stop.place <= furthest) {
            self.effort.spend(size(stop.cards) * (1 + count / 16));
            end += 1;
            if stop.is_fixed {
                break;
            }
        }
        end
    }
}
