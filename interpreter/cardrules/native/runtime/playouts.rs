//! Mirrors `bots/playouts.py`. `bots/native_playouts.py` packs the records.

use crate::arena::scratch;
use crate::chance::add_digits;
use crate::dealing::{Dealer, mixed};
use crate::numbers::as_float;
use crate::policy::{Scored, StepPolicy, Tip};
use crate::require;
use crate::state::{self, Move, NOBODY, NOW, formula, fuelled, game, has_won, restore, saved};
use crate::value::{List, NOTHING, Value};
use alloc::vec;
use alloc::vec::Vec;
use core::ptr::write_volatile;

const DEAL: Value = 640;
const COPY: Value = 24;
const MOVE: Value = 40;
const AIM: Value = 40;
const STEP_POLICY: Value = 56;
const WEIGH: Value = 10;
const TIP: Value = 8;
const WIDEST: usize = 24;
const MOST_GREED: Value = 1_024_000;
const PASSED_OVER: Value = -2_048_000;
const NOISE_SIZE: usize = 4096;
pub const LUCK_BITS: u32 = 16;

#[repr(C)]
struct Plan {
    /// By seat and then by step, a step policy or `nothing`.
    policies: List,
    moves: Value,
    stops_at_shuffle: Value,
    turns: Value,
    later: f64,
    steady: Value,
    sign: Value,
    noise: List,
}

#[repr(C)]
struct Belief {
    dealer: List,
    /// Inside `together`, the seat's own moves so far. Otherwise `nothing`.
    own_moves: List,
}

#[repr(C)]
struct Batch {
    seat: Value,
    seeds: List,
    lines: List,
    plan: List,
    most_fuel: Value,
    /// Saved matches, one for each seed. If there are none, there is a `belief`.
    samples: List,
    belief: List,
    /// Kept up to date after each row: the rows done, the playouts in the last, and the fuel spent.
    progress: List,
    /// For each seed and line, the aim and what was won, as floats.
    outcomes: List,
}

/// Plays the rows that are not yet done.
#[unsafe(no_mangle)]
pub extern "C" fn play_out() {
    let batch: &Batch = NOW.given.get().record();
    let mut player = Player::new(batch.plan, batch.progress[2]);
    for number in batch.progress[0] as usize..batch.seeds.len() {
        if player.spent >= batch.most_fuel {
            break;
        }
        let playouts = scratch(|| player.row(batch, number));
        note(batch.progress, [number as Value + 1, playouts as Value, player.spent]);
    }
}

/// The host reads these after a trap, which the compiler takes never to happen.
pub fn note(progress: List, now: [Value; 3]) {
    for (place, now) in progress.items_mut().iter_mut().zip(now) {
        unsafe { write_volatile(place, now) };
    }
}

pub struct Player {
    plan: &'static Plan,
    noise: &'static [Value; NOISE_SIZE],
    pub spent: Value,
    first: usize,
    at: usize,
    stride: usize,
    /// For each card, the number of the last weighing that met it.
    weighings: u64,
    last_weighed: Vec<u64>,
}

fn to_move() -> Value {
    NOW.to_move.get()
}

impl Player {
    pub fn new(plan: List, spent: Value) -> Player {
        let (plan, last_weighed): (&Plan, _) = (plan.record(), vec![0; game().deck_size as usize]);
        let noise = plan.noise.record();
        Player { plan, noise, spent, first: 0, at: 0, stride: 0, weighings: 0, last_weighed }
    }

    fn row(&mut self, batch: &Batch, number: usize) -> usize {
        let (seed, count) = (batch.seeds[number] as u64, batch.lines.len());
        let sample = match batch.samples.get(number) {
            Some(&given) => List(given),
            None => {
                self.deal(batch.belief, batch.seat, seed);
                saved()
            }
        };
        let outcomes = batch.outcomes.items_mut()[2 * number * count..].chunks_mut(2);
        for (done, (&line, outcome)) in batch.lines.iter().zip(outcomes).enumerate() {
            self.start(2 * seed);
            restore(&sample);
            let (aim, won) = scratch(|| self.play_on(batch.seat, List(line).records()));
            (outcome[0], outcome[1]) = (aim.to_bits() as Value, won.to_bits() as Value);
            if self.spent >= batch.most_fuel {
                return done + 1;
            }
        }
        count
    }

    fn start(&mut self, seed: u64) {
        let luck = mixed(seed);
        self.first = luck as usize % NOISE_SIZE;
        (self.at, self.stride) = (self.first, ((luck >> 32) as usize % NOISE_SIZE) | 1);
    }

    pub fn deal(&mut self, belief: List, seat: Value, seed: u64) {
        let belief: &Belief = belief.record();
        self.spent += DEAL;
        belief.dealer.record::<Dealer>().deal(seed >> LUCK_BITS);
        NOW.seed.set(b"sample ".iter().map(|&byte| byte as Value).collect());
        add_digits(NOW.seed.get(), seed);
        if belief.own_moves.0 != NOTHING {
            self.start(2 * seed + 1);
            self.catch_up(belief.own_moves.records(), seat);
        }
    }

    /// Plays `together` from its entry, afresh for the other seats.
    fn catch_up(&mut self, mut own: &[Move], seat: Value) {
        NOW.stops_at_shuffle.set(0);
        NOW.halted.set(0);
        NOW.to_move.set(NOBODY);
        fuelled(&mut 0, || state::run(NOW.step.get()));
        for _ in 0..own.len() as Value + self.plan.moves * self.plan.policies.len() as Value {
            if to_move() == NOBODY || (to_move() == seat && own.is_empty()) {
                break;
            }
            let next =
                if to_move() == seat { *own.split_off_first().unwrap() } else { self.choose() };
            self.make(next);
        }
        require(own.is_empty() && to_move() == seat);
    }

    fn play_on(&mut self, seat: Value, line: &[Move]) -> (f64, f64) {
        NOW.stops_at_shuffle.set(self.plan.stops_at_shuffle);
        self.spent += COPY;
        self.make(line[0]);
        for &next in &line[1..] {
            if to_move() != seat || !self.moves().iter().any(|&legal| next.is_like(legal)) {
                break;
            }
            self.make(next);
        }
        if self.plan.turns != 0 {
            return self.by_turns(seat);
        }
        for _ in 0..self.plan.moves {
            if to_move() == NOBODY {
                break;
            }
            let next = self.choose();
            self.make(next);
        }
        (self.aim(seat), won(seat))
    }

    fn by_turns(&mut self, seat: Value) -> (f64, f64) {
        let (plan, is_alone) = (self.plan, self.plan.policies.len() == 1);
        let (mut total, mut last, mut weight) = (0.0, 0.0, 1.0);
        let (mut turns, mut was_mine) = (plan.turns, true);
        for moves_left in (0..=plan.moves).rev() {
            let is_over = to_move() == NOBODY || moves_left == 0;
            if is_over || (was_mine && (is_alone || to_move() != seat)) {
                let aim = self.aim(seat);
                (total, last, turns) = (total + weight * (aim - last), aim, turns - 1);
                if is_over || turns == 0 {
                    break;
                }
                weight *= plan.later;
            }
            was_mine = to_move() == seat;
            let next = self.choose();
            self.make(next);
        }
        (total, weight * won(seat))
    }

    pub fn moves(&mut self) -> &'static [Move] {
        fuelled(&mut self.spent, state::moves)
    }

    #[inline(always)]
    fn make(&mut self, chosen: Move) {
        fuelled(&mut self.spent, || state::play(chosen));
        self.spent += MOVE;
        self.at = (self.at + self.stride) % NOISE_SIZE;
    }

    fn aim(&mut self, seat: Value) -> f64 {
        let game = game();
        if game.aim != 0 {
            self.spent += AIM;
            return as_float(fuelled(&mut self.spent, || formula(game.aim, seat)));
        }
        self.spent += AIM * game.everyone.len() as Value;
        let (mut own, mut best_rival) = (0.0, None);
        for &player in game.everyone.iter() {
            let score =
                self.plan.sign as f64 * as_float(fuelled(&mut 0, || formula(game.scores, player)));
            if player == seat {
                own = score;
            } else if game.team_of.at(player) != game.team_of.at(seat) {
                best_rival = best_rival.filter(|&best| best >= score).or(Some(score));
            }
        }
        own - best_rival.unwrap_or(0.0)
    }

    fn choose(&mut self) -> Move {
        let mark = NOW.free.get();
        let legal = self.moves();
        let chosen = match List(List(self.plan.policies.at(to_move())).at(NOW.step.get())) {
            List(NOTHING) => legal[self.at * legal.len() / NOISE_SIZE],
            step_policy => match distinct(legal) {
                &[only] => only,
                legal => {
                    let scored = self.weigh(step_policy.record(), legal);
                    legal[self.highest(scored)]
                }
            },
        };
        if !chosen.holds_list() {
            NOW.free.set(mark);
        }
        chosen
    }

    #[inline(always)]
    pub fn weigh(&mut self, step_policy: &StepPolicy, legal: &[Move]) -> &'static [Scored] {
        let room = List::with_room(2 * legal.len()).header().first;
        let scored = unsafe { core::slice::from_raw_parts_mut(room.cast(), legal.len()) };
        step_policy.score(legal, scored);
        self.spent += STEP_POLICY + WEIGH * legal.len() as Value;
        if step_policy.looks_closer != 0 {
            self.add_tips_and_greed(step_policy, legal, scored);
        }
        scored
    }

    fn highest(&mut self, scored: &[Scored]) -> usize {
        let for_cards = if self.plan.steady != 0 { self.first } else { self.at };
        let (mut best, mut chosen) = (2 * PASSED_OVER, 0);
        self.weighings += 1;
        for (place, &Scored { score, card }) in scored.iter().enumerate() {
            let mut noise = self.at.wrapping_sub(1 + place);
            if let Some(last) = self.last_weighed.get_mut(card as usize) {
                noise = if *last != self.weighings { for_cards + card as usize } else { noise };
                *last = self.weighings;
            }
            let score = score + self.noise[noise % NOISE_SIZE];
            (best, chosen) = if score > best { (score, place) } else { (best, chosen) };
        }
        chosen
    }

    #[inline(never)]
    fn add_tips_and_greed(
        &mut self,
        step_policy: &StepPolicy,
        legal: &[Move],
        scored: &mut [Scored],
    ) {
        let (seat, mut before, mut tried) = (to_move(), None, 0);
        for (&each, Scored { score, .. }) in legal.iter().zip(scored) {
            let action = step_policy.action(each);
            for tip in action.tips.records::<Tip>() {
                *score +=
                    tip.score * fuelled(&mut self.spent, || each.tip_holds(tip.number)) as Value;
                self.spent += TIP;
            }
            if action.greed != 0 && tried == WIDEST {
                *score = PASSED_OVER;
            } else if action.greed != 0 {
                let (aim, table) = *before.get_or_insert_with(|| (self.aim(seat), saved()));
                let after = scratch(|| {
                    fuelled(&mut self.spent, || each.perform(seat));
                    self.aim(seat)
                });
                restore(&table);
                self.spent += COPY + MOVE;
                *score +=
                    (((after - aim) * action.greed as f64) as Value).clamp(-MOST_GREED, MOST_GREED);
                tried += 1;
            }
        }
    }
}

fn distinct(legal: &[Move]) -> &[Move] {
    if game().alike.is_empty() {
        return legal;
    }
    let runs = legal.chunk_by(|before, each| each.is_copy_of(*before));
    List::from_iter(runs.map(|copies| copies[0].0)).records()
}

fn won(seat: Value) -> f64 {
    if NOW.winners.get() == NOTHING {
        return 0.0;
    }
    let winners = game().everyone.iter().filter(|&&player| has_won(player));
    let sides = winners.fold(0u32, |sides, &winner| sides | 1 << game().team_of.at(winner));
    if has_won(seat) { 2.0 / sides.count_ones() as f64 - 1.0 } else { -1.0 }
}
