//! Mirrors `cards/melds.py`: the five primitives of melds, and the search for plain shapes.

use crate::arena::scratch;
use crate::cover::{Card, Cover, Effort, Mask, bit, cards_in, each_card, lowest, mask_of, size};
use crate::limits::{MELD_SEARCH, MELDS};
use crate::map::{Cache, Map};
use crate::require;
use crate::sorting::{combinations, sort_by};
use crate::state::{game, spend};
use crate::value::{List, NOTHING, Value};
use crate::wild_solver;
use alloc::vec::Vec;
use core::ops::Range;

const CALL_STEPS: usize = 10;
const CARD_STEPS: usize = 3;

/// A kind of meld, as `tables.py` packs it. Each list has an entry for each card.
#[repr(C)]
pub struct Shape {
    pub least: Value,
    pub most: Value,
    pub is_plain: Value,
    pub is_run: Value,
    pub wraps: Value,
    pub most_wilds: Value,
    /// For a plain shape: the mask of the card's group, and its value in a run.
    plain_groups: List,
    values: List,
    /// For frames: the mask of its group, its places in a run, and its group's range.
    pub groups: List,
    pub places: List,
    pub ranges: List,
}

pub fn shapes() -> &'static [Shape] {
    game().shapes.records()
}

/// A list of masks has two items for each.
pub fn mask_at(masks: List, card: Card) -> Mask {
    let [low, high] = masks.records::<[u64; 2]>()[card];
    low as Mask | (high as Mask) << 64
}

fn mask(cards: List) -> Mask {
    let (mut low, mut high) = (0u64, 0u64);
    for &card in cards.iter() {
        let bit = 1u64.wrapping_shl(card as u32);
        (low, high) = if card < 64 { (low | bit, high) } else { (low, high | bit) };
    }
    low as Mask | (high as Mask) << 64
}

pub fn as_list(cards: &[Card]) -> List {
    cards.iter().map(|&card| card as Value).collect()
}

/// Counts the melds that a search finds, and traps if they are too many.
#[derive(Default)]
struct Tally {
    melds: usize,
    cards: usize,
}

impl Tally {
    fn add(&mut self, cards: usize) {
        (self.melds, self.cards) = (self.melds + 1, self.cards + cards);
        require(self.melds <= MELDS && self.cards <= MELD_SEARCH);
    }
}

type Visit<'a> = &'a mut dyn FnMut(&[Card]);

impl Shape {
    pub fn sizes(&self) -> Range<usize> {
        self.least as usize..self.most as usize + 1
    }

    /// The parts of the hand that lie in one group and are large enough to meld.
    #[inline(always)]
    fn each_part(&self, mut hand: Mask, mut visit: impl FnMut(Mask)) {
        while hand != 0 {
            let part = hand & mask_at(self.plain_groups, lowest(hand));
            hand ^= part;
            if size(part) >= self.least as usize {
                visit(part);
            }
        }
    }

    fn find(&self, hand: Mask, short: bool, visit: Visit) {
        let Range { start, end } = self.sizes();
        let end = if short { end.min(2 * start) } else { end };
        self.each_part(hand, |part| self.melds_around(0, part, start..end, visit));
    }

    fn extensions(&self, hand: Mask, laid: Mask, visit: Visit) {
        let group = if laid == 0 { return } else { mask_at(self.plain_groups, lowest(laid)) };
        if laid & !group == 0 {
            let sizes = self.sizes().start.max(size(laid) + 1)..self.sizes().end;
            self.melds_around(laid, hand & group & !laid, sizes, visit);
        }
    }

    fn melds_around(&self, laid: Mask, spare: Mask, sizes: Range<usize>, visit: Visit) {
        let (fixed, mut cards) = (cards_in(laid), cards_in(spare));
        if self.is_run == 0 {
            let mut meld = fixed.clone();
            for count in sizes.start..sizes.end.min(size(laid | spare) + 1) {
                combinations(&cards, count - fixed.len(), &mut |added| {
                    meld.truncate(fixed.len());
                    meld.extend(added);
                    visit(&meld);
                    false
                });
            }
            return;
        }
        let value = |card: &Card| self.values[*card];
        if (0..fixed.len()).any(|n| fixed[..n].iter().any(|c| value(c) == value(&fixed[n]))) {
            return;
        }
        cards.retain(|card| fixed.iter().all(|there| value(there) != value(card)));
        cards.extend(&fixed);
        sort_by(&mut cards, &|one, other| value(&one) < value(&other));
        let by_value: Vec<&[Card]> = cards.chunk_by(|a, b| value(a) == value(b)).collect();
        let (low, high) = (fixed.iter().map(value).min(), fixed.iter().map(value).max());
        let mut run = Vec::with_capacity(by_value.len());
        for stretch in by_value.chunk_by(|a, b| value(&a[0]) + 1 == value(&b[0])) {
            for start in 0..stretch.len() {
                let first = value(&stretch[start][0]);
                if low.is_some_and(|low| first > low) {
                    break;
                }
                let reaching = high.map_or(0, |high| (high - first + 1).min(1 << 20) as usize);
                for count in sizes.start.max(reaching)..sizes.end.min(stretch.len() - start + 1) {
                    product(&stretch[start..start + count], &mut run, visit);
                }
            }
        }
    }

    fn fits_plainly(&self, held: Mask) -> bool {
        if !self.sizes().contains(&size(held))
            || held & !mask_at(self.plain_groups, lowest(held)) != 0
        {
            return false;
        }
        let values = || each_card(held).map(|card| self.values[card]);
        self.is_run == 0 || {
            let low = values().min().unwrap_or(0);
            let steps = values().filter(|value| value - low < size(held) as Value);
            size(steps.fold(0, |seen, value| seen | bit((value - low) as usize))) == size(held)
        }
    }
}

fn product(choices: &[&[Card]], run: &mut Vec<Card>, visit: Visit) {
    let Some((first, later)) = choices.split_first() else { return visit(run) };
    for &card in *first {
        run.push(card);
        product(later, run, visit);
        run.pop();
    }
}

fn short_melds(of: &[Shape], hand: Mask) -> Vec<Mask> {
    let (mut found, mut tally) = (Vec::with_capacity(16), Tally::default());
    for shape in of {
        shape.find(hand, true, &mut |meld| {
            tally.add(meld.len());
            found.push(mask_of(meld));
        });
    }
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn is_meld(cards: List, shape: Value, wild: List) -> Value {
    let (shape, effort) = (&shapes()[shape as usize], Effort::new());
    spend(2 + cards.len());
    if shape.is_plain != 0 {
        return shape.fits_plainly(mask(cards)) as Value;
    }
    let fits = scratch(|| shape.fits(mask(cards), mask(wild), &effort));
    effort.report();
    fits as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn melds(cards: List, shape: Value, wild: List) -> List {
    let (shape, effort) = (&shapes()[shape as usize], Effort::new());
    let (found, mut tally) = (List::with_room(8), Tally::default());
    let mut keep = |meld: &[Card]| {
        tally.add(meld.len());
        found.push(as_list(meld).0);
    };
    if shape.is_plain != 0 {
        shape.find(mask(cards), false, &mut keep);
    } else {
        shape.melds(mask(cards), mask(wild), &effort, &mut keep);
    }
    effort.report();
    spend(CALL_STEPS + CARD_STEPS * cards.len() + tally.cards);
    found
}

fn are_plain() -> bool {
    shapes().iter().all(|shape| shape.is_plain != 0)
}

fn pay_to_read(cards: usize) {
    spend(CALL_STEPS + CARD_STEPS * shapes().len().max(1) * cards);
}

/// By a part of a hand and a shape, the cards that can meld.
static MELDABLE: Cache<(Mask, u32), Mask> = Cache::new();
/// By a core and a cost, what its best melds take away, and the steps that the search took.
static SAVED: Cache<(Mask, u32), (Value, usize)> = Cache::new();

#[unsafe(no_mangle)]
pub extern "C" fn leftover(cards: List, cost: List, wild: List) -> Value {
    let hand = mask(cards);
    pay_to_read(cards.len());
    if !are_plain() {
        return crate::numbers::plus(wild_solver::leftover(hand, mask(wild), cost), 0);
    }
    let mut total: Value = cards.iter().map(|&card| cost.at(card)).sum();
    if size(hand) != cards.len() {
        pay_to_read(size(hand));
        total = each_card(hand).map(|card| cost[card]).sum();
    }
    let mut core = 0;
    for (number, shape) in shapes().iter().enumerate() {
        shape.each_part(hand, |part| {
            let melds = || short_melds(&shapes()[number..=number], part).into_iter();
            core |= MELDABLE.get((part, number as u32), || melds().fold(0, |all, one| all | one));
        });
    }
    let (saved, steps) = SAVED.get((core, cost.0 as u32), || search_core(core, &cost));
    spend(steps);
    total - saved
}

#[inline(never)]
fn search_core(core: Mask, cost: &[Value]) -> (Value, usize) {
    let melds = short_melds(shapes(), core);
    let mut cover = Cover::new(melds.iter().map(|&meld| (meld, 0)), cost);
    let saved = each_card(core).map(|card| cost[card]).sum::<Value>() - cover.least(core);
    (saved, 2 * melds.iter().map(|&meld| size(meld)).sum::<usize>() + cover.steps())
}

#[unsafe(no_mangle)]
pub extern "C" fn arrangements(cards: List, cost: List, wild: List) -> List {
    pay_to_read(cards.len());
    if !are_plain() {
        return wild_solver::arrangements(mask(cards), mask(wild), &cost);
    }
    let (mut masks, mut in_order, mut tally) = (Vec::new(), Map::new(), Tally::default());
    for shape in shapes() {
        shape.find(mask(cards), false, &mut |meld| {
            tally.add(meld.len());
            masks.push((mask_of(meld), 0));
            in_order.insert(mask_of(meld), as_list(meld).0);
        });
    }
    let (mut cover, ways) = (Cover::new(masks.into_iter(), &cost), List::with_room(4));
    cover.every_best(&mut |pieces| {
        ways.push(List::from_iter(pieces.iter().map(|&p| in_order.get(p).unwrap_or(NOTHING))).0);
        false
    });
    spend(tally.cards + cover.steps() + ways.len() * (cards.len() / 16));
    ways
}

#[unsafe(no_mangle)]
pub extern "C" fn layoffs(cards: List, cost: List, table: List, wild: List) -> List {
    let melds = || table.iter().map(|&meld| List(meld));
    pay_to_read(cards.len() + melds().map(|m| 1 + cards.len() / 4 + m.len() / 2).sum::<usize>());
    let laid = scratch(|| {
        let table: Vec<Mask> = melds().map(mask).collect();
        if are_plain() {
            plain_layoffs(mask(cards), &table, &cost)
        } else {
            wild_solver::layoffs(mask(cards), &table, mask(wild), &cost)
        }
    });
    each_card(laid).map(|card| card as Value).collect()
}

fn plain_layoffs(hand: Mask, table: &[Mask], cost: &[Value]) -> Mask {
    let (mut grown, mut tally) = (Vec::new(), Tally::default());
    for (place, &laid) in table.iter().enumerate() {
        for shape in shapes() {
            shape.extensions(hand, laid, &mut |meld| {
                let added = mask_of(meld) & !laid;
                tally.add(meld.len() + 1);
                grown.push((added | bit(cost.len() + place), size(added) as Value));
                spend(3 + meld.len());
            });
        }
    }
    if grown.is_empty() {
        return 0;
    }
    let deck = bit(cost.len()) - 1;
    let dearer = cost.iter().map(|price| price * (size(hand) as Value + 1));
    let cost: Vec<Value> = dearer.chain(table.iter().map(|_| 0)).collect();
    let (melds, mut laid) = (short_melds(shapes(), hand), 0);
    let mut cover = Cover::new(melds.iter().map(|&meld| (meld, 0)).chain(grown), &cost);
    cover.every_best(&mut |best| {
        laid = best.iter().filter(|&piece| piece & !deck != 0).sum::<Mask>() & deck;
        true
    });
    spend(cost.len() / 16 + melds.iter().map(|&meld| size(meld)).sum::<usize>() + cover.steps());
    laid
}
