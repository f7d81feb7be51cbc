//! Mirrors `cards/wild_solver.py`: arranges a hand into frames so that the cards left cost least.

use crate::cover::{Card, Effort, Mask, bit, cards_in, each_card, mask_of, size};
use crate::frames::{Frame, Wanted};
use crate::map::{Cache, Map};
use crate::melds::{Shape, as_list, shapes};
use crate::sorting::{combinations, sort_by};
use crate::state::spend;
use crate::value::{List, Value};
use alloc::boxed::Box;
use alloc::vec::Vec;

const NO_LEAD: Card = 128;

#[derive(Clone, Copy)]
struct Piece {
    lead: Card,
    mask: Mask,
    fewest: usize,
    most: usize,
    fee: Value,
    /// Kept only for `arrangements`.
    source: Option<&'static (Frame<'static>, &'static Shape)>,
}

/// The pieces of a path: the last, and those before it.
type Chosen = Option<&'static Link>;
struct Link(Piece, Chosen);

fn pieces_of(chosen: Chosen) -> Vec<Piece> {
    let mut pieces: Vec<_> = core::iter::successors(chosen, |link| link.1).map(|l| l.0).collect();
    pieces.reverse();
    pieces
}

fn lead(mask: Mask, cost: &[Value]) -> Card {
    each_card(mask).min_by_key(|&card| -cost[card]).unwrap_or(NO_LEAD)
}

fn in_turn(hand: Mask, cost: &[Value]) -> Vec<Card> {
    let mut cards = cards_in(hand);
    sort_by(&mut cards, &|one, other| cost[one] > cost[other]);
    cards
}

fn piece(frame: Frame, wild: Mask, cost: &[Value]) -> Piece {
    let Frame { mask, fewest, most, .. } = frame;
    Piece { lead: lead(mask & !wild, cost), mask, fewest, most, fee: 0, source: None }
}

fn short_pieces(
    cards: &[Card],
    hand: Mask,
    wild: Mask,
    cost: &[Value],
    effort: &Effort,
) -> Vec<Piece> {
    let (wild, mut pieces) = (wild & hand, Vec::with_capacity(64));
    effort.spend(cards.len() * shapes().len());
    for shape in shapes() {
        let wanted = Wanted { short: true, ..shape.any_frame(effort) };
        for group in shape.groups_of(cards.iter().copied()) {
            shape.in_group(hand & group, wild & group, size(wild), &wanted, &mut |frame| {
                pieces.push(piece(frame, wild, cost));
                false
            });
        }
    }
    effort.spend(4 * pieces.len());
    pieces
}

/// By a hand, its wild cards and a cost: the answer, and the steps that it took.
static LEFTOVERS: Cache<((Mask, Mask), u32), (Value, usize)> = Cache::new();

pub fn leftover(hand: Mask, wild: Mask, cost: List) -> Value {
    let (least, steps) = LEFTOVERS.get(((hand, hand & wild), cost.0 as u32), || {
        let (cards, effort) = (in_turn(hand, &cost), Effort::new());
        let pieces = short_pieces(&cards, hand, wild, &cost, &effort);
        (Search::new(&cards, hand, wild, pieces, &cost, &effort).best().total, effort.0.get())
    });
    spend(steps);
    least
}

pub fn arrangements(hand: Mask, wild: Mask, cost: &[Value]) -> List {
    let (mut pieces, effort) = (Vec::new(), &Effort::new());
    for shape in shapes() {
        shape.among(hand, wild, &shape.any_frame(effort), &mut |frame| {
            let source = Some(&*Box::leak(Box::new((frame.kept(), shape))));
            pieces.push(Piece { source, ..piece(frame, wild, cost) });
            false
        });
    }
    let mut search = Search::new(&in_turn(hand, cost), hand, wild, pieces, cost, effort);
    let (mut melds, ways) = (Map::new(), List::with_room(4));
    let bound = search.best().total + 1;
    search.choices(bound, true, &mut |choice| {
        let (chosen, spare) = (pieces_of(choice.chosen), in_turn(choice.spare, cost));
        let room = chosen.iter().map(|piece| piece.most).sum();
        let least = spare.iter().skip(room).map(|&card| cost[card]).sum();
        let sharing = Sharing { pieces: &chosen, least, cost, effort };
        sharing.share_out(&[], &spare, &mut |shares| {
            let mut masks = Vec::new();
            for (piece, &share) in chosen.iter().zip(shares) {
                let (mask, (frame, shape)) = (piece.mask | share, piece.source.unwrap());
                masks.push(mask);
                effort.spend(2 + size(mask) / 4);
                if melds.get(mask).is_none() {
                    let meld = shape.in_order(*frame, &in_turn(share, cost), effort);
                    melds.insert(mask, as_list(&meld).0);
                }
            }
            sort_by(&mut masks, &|one, other| one < other);
            ways.push(List::from_iter(masks.iter().filter_map(|&mask| melds.get(mask))).0);
        });
    });
    effort.report();
    crate::lists::distinct(ways)
}

pub fn layoffs(hand: Mask, table: &[Mask], wild: Mask, cost: &[Value]) -> Mask {
    let (mut grown, effort) = (Vec::new(), &Effort::new());
    for (place, &laid) in table.iter().enumerate().filter(|(_, laid)| **laid != 0) {
        for shape in shapes() {
            let sizes = shape.sizes().start.max(size(laid) + 1)..shape.sizes().end;
            let wanted = Wanted { sizes, needed: laid & !wild, short: false, effort };
            shape.among(hand | laid, wild, &wanted, &mut |frame| {
                let (added, there) = (frame.mask & hand & !laid, size(laid & !frame.mask));
                let (lead, mask) = (lead(added & !wild, cost), added | bit(cost.len() + place));
                for more in
                    frame.fewest.saturating_sub(there)..(frame.most + 1).saturating_sub(there)
                {
                    effort.spend(3 + size(added));
                    let fee = (size(added) + more) as Value;
                    grown.push(Piece { lead, mask, fewest: more, most: more, fee, source: None });
                }
                false
            });
        }
    }
    if grown.is_empty() {
        effort.report();
        return 0;
    }
    let (cards, claims) = (in_turn(hand, cost), bit(cost.len() + table.len()) - bit(cost.len()));
    let dearer: Vec<Value> = cost.iter().map(|price| price * (cards.len() as Value + 1)).collect();
    let pieces = [short_pieces(&cards, hand, wild, cost, effort), grown].concat();
    let best = Search::new(&cards, hand | claims, wild, pieces, &dearer, effort).best();
    let mut laid_off = pieces_of(best.chosen);
    laid_off.retain(|piece| piece.fee != 0);
    let mut fillers = in_turn(best.spare, cost);
    fillers.truncate(laid_off.iter().map(|piece| piece.fewest).sum());
    effort.report();
    laid_off.iter().map(|piece| piece.mask).sum::<Mask>() & hand | mask_of(&fillers)
}

#[derive(Clone, Copy)]
struct Choice {
    total: Value,
    chosen: Chosen,
    /// The wild cards that are in no frame.
    spare: Mask,
}

#[derive(Clone, Copy)]
struct Path {
    hand: Mask,
    turn: usize,
    need: usize,
    room: usize,
    paid: Value,
    chosen: Chosen,
}

struct Search<'a> {
    hand: Mask,
    cost: &'a [Value],
    effort: &'a Effort,
    pieces: Vec<Piece>,
    /// The numbers of the pieces, by their leads and then in the order that they are tried.
    order: Vec<u32>,
    wilds: Vec<Card>,
    cards: Vec<Card>,
    lost: Value,
    paid: Map<(Mask, u32), Value>,
}

impl<'a> Search<'a> {
    fn new(
        cards: &[Card],
        hand: Mask,
        wild: Mask,
        pieces: Vec<Piece>,
        cost: &'a [Value],
        effort: &'a Effort,
    ) -> Self {
        let key = |p: &Piece| 1024 * p.lead + 512 + size(p.mask) - p.fewest;
        let keys: Vec<usize> = pieces.iter().map(key).collect();
        let mut order: Vec<u32> = (0..pieces.len() as u32).collect();
        sort_by(&mut order, &|one, other| keys[one as usize] < keys[other as usize]);
        let core = pieces.iter().fold(0, |core, piece| core | piece.mask);
        let those = |mask: Mask| cards.iter().copied().filter(move |&card| mask & bit(card) != 0);
        let lost = those(!(core | wild)).map(|card| cost[card]).sum();
        effort.spend(10 + cards.len() + pieces.len());
        let (wilds, cards) = (those(wild).collect(), those(core & !wild).collect());
        Search { hand, cost, effort, pieces, order, wilds, cards, lost, paid: Map::new() }
    }

    fn best(&mut self) -> Choice {
        let most: Value = self.cards.iter().chain(&self.wilds).map(|&card| self.cost[card]).sum();
        let mut best = None;
        self.choices(self.lost + most + 1, false, &mut |choice| best = Some(choice));
        best.unwrap()
    }

    fn choices(&mut self, mut bound: Value, ties: bool, visit: &mut dyn FnMut(Choice)) {
        let (cards, cost, wilds, wild) =
            (&self.cards, self.cost, self.wilds.len(), mask_of(&self.wilds));
        let mut paths = Vec::with_capacity(64);
        paths.push(Path {
            hand: self.hand,
            turn: 0,
            need: 0,
            room: 0,
            paid: self.lost,
            chosen: None,
        });
        while let Some(path) = paths.pop() {
            let Path { hand, mut turn, need, room, paid, chosen } = path;
            let position = (hand, (need << 16 | room) as u32);
            if paid >= bound || paid >= self.paid.get(position).unwrap_or(bound) + ties as Value {
                continue;
            }
            self.paid.insert(position, paid);
            while turn < cards.len() && hand & bit(cards[turn]) == 0 {
                turn += 1;
            }
            let lead = cards.get(turn).copied().unwrap_or(NO_LEAD);
            if lead != NO_LEAD {
                paths.push(Path {
                    hand: hand ^ bit(lead),
                    turn: turn + 1,
                    paid: paid + cost[lead],
                    ..path
                });
            } else {
                self.effort.spend(2 + wilds / 4);
                let spare = self.wilds.iter().filter(|&&card| hand & bit(card) != 0);
                let total = paid + spare.skip(room).map(|&card| cost[card]).sum::<Value>();
                if total < bound {
                    visit(Choice { total, chosen, spare: hand & wild });
                    bound = if ties { bound } else { total };
                }
                if paid >= bound {
                    continue;
                }
            }
            let before =
                |lead| self.order.partition_point(|&n| self.pieces[n as usize].lead < lead);
            let (led, waiting) = (&self.order[before(lead)..before(lead + 1)], paths.len());
            for piece in led.iter().map(|&number| &self.pieces[number as usize]) {
                let (rest, need) = (hand ^ piece.mask, need + piece.fewest);
                if piece.mask & hand == piece.mask && need <= size(rest & wild) {
                    let (room, paid) = ((room + piece.most).min(wilds), paid + piece.fee);
                    let chosen = Some(&*Box::leak(Box::new(Link(*piece, chosen))));
                    paths.push(Path { hand: rest, turn, need, room, paid, chosen });
                }
            }
            self.effort.spend(2 + led.len() / 3 + (paths.len() - waiting) * (1 + turn / 64));
        }
    }
}

struct Sharing<'a> {
    pieces: &'a [Piece],
    least: Value,
    cost: &'a [Value],
    effort: &'a Effort,
}

impl Sharing<'_> {
    /// Visits each way to give the pieces after `shares` their wild cards that leaves least.
    fn share_out(&self, shares: &[Mask], rest: &[Card], visit: &mut dyn FnMut(&[Mask])) {
        let Some((piece, later)) = self.pieces[shares.len()..].split_first() else {
            return visit(shares);
        };
        let need: usize = later.iter().map(|piece| piece.fewest).sum();
        let room: usize = later.iter().map(|piece| piece.most).sum();
        self.effort.spend(3 + later.len() / 4);
        let mut paths = Vec::new();
        for count in piece.fewest..(piece.most + 1).min((rest.len() + 1).saturating_sub(need)) {
            combinations(rest, count, &mut |share| {
                self.effort.spend(2 + rest.len() * (1 + count / 16) / 4);
                let left: Vec<Card> = rest.iter().copied().filter(|c| !share.contains(c)).collect();
                if left.iter().skip(room).map(|&card| self.cost[card]).sum::<Value>() == self.least
                {
                    paths.push((mask_of(share), left));
                }
                false
            });
        }
        for (share, left) in paths.iter().rev() {
            self.share_out(&[shares, &[*share]].concat(), left, visit);
        }
    }
}
