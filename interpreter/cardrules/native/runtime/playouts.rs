//! Mirrors `bots/playouts.py`. `bots/native_playouts.py` packs the records.

use crate::arena::scratch;
use crate::chance::splitmix;
use crate::dealing::Dealer;
use crate::evaluator::{Evaluator, Observation, Tip};
use crate::inputs::at;
use crate::numbers::as_float;
use crate::require;
use crate::state::{self, Move, NOBODY, NOW, formula, fuelled, game, has_won, restore, saved};
use crate::value::{List, NOTHING, Value, is_list};
use core::ptr::write_volatile;

const DEAL: Value = 640;
const COPY: Value = 24;
const MOVE: Value = 40;
const AIM: Value = 40;
pub const INPUT: Value = 10;
const REACH: Value = 24;
const LEAST_LEFT: f64 = 0.25;
const TIP: Value = 8;
const WIDEST: usize = 24;
const MOST_GREED: Value = 1_024_000;
const PASSED_OVER: Value = -2_048_000;
const NOISE_SIZE: usize = 4096;
pub const LUCK_BITS: u32 = 16;

#[repr(C)]
pub struct Plan {
    /// By seat and then by step, an evaluator or `nothing`.
    policies: List,
    moves: Value,
    pub stops_at_shuffle: Value,
    trace: f64,
    uses_value: Value,
    calm: Value,
    sign: Value,
    /// By seat, if there are any, and then by action.
    habits: List,
    barred: List,
    /// By action, whether its first pick is of cards.
    picks_cards: List,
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
    pub plan: &'static Plan,
    noise: &'static [Value; NOISE_SIZE],
    pub spent: Value,
    at: usize,
    stride: usize,
    barred_seat: Value,
}

fn to_move() -> Value {
    NOW.to_move.get()
}

impl Player {
    pub fn new(plan: List, spent: Value) -> Player {
        let plan: &Plan = plan.record();
        let noise = plan.noise.record();
        Player { plan, noise, spent, at: 0, stride: 0, barred_seat: NOBODY }
    }

    fn row(&mut self, batch: &Batch, number: usize) -> usize {
        let (seed, count) = (batch.seeds[number] as u64, batch.lines.len());
        let sample = match batch.samples.get(number) {
            Some(&given) => {
                restore(&List(given));
                NOW.seed.set(seed);
                saved()
            }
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

    pub fn start(&mut self, seed: u64) {
        let luck = splitmix(seed);
        (self.at, self.stride) =
            (luck as usize % NOISE_SIZE, ((luck >> 32) as usize % NOISE_SIZE) | 1);
    }

    pub fn deal(&mut self, belief: List, seat: Value, seed: u64) {
        let belief: &Belief = belief.record();
        self.spent += DEAL;
        belief.dealer.record::<Dealer>().deal(seed >> LUCK_BITS);
        NOW.seed.set(seed);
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
        self.barred_seat = if line.is_empty() { seat } else { NOBODY };
        let first = line.first().copied().unwrap_or_else(|| self.choose());
        self.make(first);
        for &next in line.iter().skip(1) {
            if to_move() != seat || !self.moves().iter().any(|&legal| next.is_like(legal)) {
                break;
            }
            self.make(next);
        }
        let (trace, mut total, mut left) = (self.plan.trace, 0.0, 1.0);
        let mut is_new_turn = false;
        let reach = if self.plan.uses_value != 0 || trace < 1.0 { REACH } else { 0 };
        for moves_left in (1 - reach..=self.plan.moves).rev() {
            if to_move() == NOBODY {
                break;
            }
            is_new_turn |= to_move() != seat || game().everyone.len() == 1;
            if (moves_left <= 0 || (trace < 1.0 && is_new_turn)) && to_move() == seat {
                match self.evaluator() {
                    None if moves_left <= 0 => break,
                    Some(evaluator) if scratch(|| distinct(self.moves()).len()) > 1 => {
                        let value = match self.plan.uses_value {
                            0 => 0.0,
                            _ => scratch(|| evaluator.value(self.observe(evaluator, &[]).0)),
                        };
                        let is_last = moves_left <= 0 || left < LEAST_LEFT;
                        let share = if is_last { left } else { left * (1.0 - trace) };
                        (total, left) = (total + share * (self.aim(seat) + value), left - share);
                        if is_last {
                            return (total, 0.0);
                        }
                        is_new_turn = false;
                    }
                    _ => {}
                }
            }
            let next = self.choose();
            self.make(next);
        }
        (total + left * self.aim(seat), left * won(seat))
    }

    pub fn moves(&mut self) -> &'static [Move] {
        fuelled(&mut self.spent, state::moves)
    }

    #[inline(always)]
    pub fn make(&mut self, chosen: Move) {
        fuelled(&mut self.spent, || state::play(chosen));
        self.spent += MOVE;
        self.at = (self.at + self.stride) % NOISE_SIZE;
    }

    pub fn aim(&mut self, seat: Value) -> f64 {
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

    #[inline(always)]
    fn choose(&mut self) -> Move {
        let mark = NOW.free.get();
        let legal = self.moves();
        let chosen = match self.evaluator() {
            None => legal[self.any_of(legal.len())],
            Some(evaluator) => self.favourite(evaluator, distinct(legal)),
        };
        if !chosen.holds_list() {
            NOW.free.set(mark);
        }
        chosen
    }

    #[inline(never)]
    fn favourite(&mut self, evaluator: &Evaluator, legal: &[Move]) -> Move {
        if let &[only] = legal {
            return only;
        }
        let priors = self.priors(evaluator, legal);
        legal[self.highest(&priors)]
    }

    pub fn evaluator(&self) -> Option<&'static Evaluator> {
        let found = at(at(self.plan.policies.0, to_move()), NOW.step.get());
        (found != NOTHING).then(|| List(found).record())
    }

    pub fn any_of(&self, count: usize) -> usize {
        self.at * count / NOISE_SIZE
    }

    #[inline(never)]
    pub fn priors(&mut self, evaluator: &Evaluator, legal: &[Move]) -> List {
        sum(self.observe(evaluator, legal).1, self.given(evaluator, legal))
    }

    pub fn observe(&mut self, evaluator: &Evaluator, legal: &[Move]) -> (Observation, List) {
        let seen = evaluator.observe(legal);
        self.spent += INPUT * (seen.active.len() + 2 * legal.len()) as Value;
        (seen, evaluator.priors(seen))
    }

    pub fn highest(&self, priors: &[Value]) -> usize {
        let (mut best, mut chosen) = (Value::MIN, 0);
        for (place, prior) in priors.iter().enumerate() {
            let noise = self.noise[self.at.wrapping_sub(1 + place) % NOISE_SIZE];
            let noisy = prior + (noise >> self.plan.calm);
            (best, chosen) = if noisy > best { (noisy, place) } else { (best, chosen) };
        }
        chosen
    }

    pub fn given(&mut self, evaluator: &Evaluator, legal: &[Move]) -> List {
        let (seat, mut before, mut tried) = (to_move(), None, 0);
        let habits = List(self.plan.habits.get(seat as usize).copied().unwrap_or(NOTHING));
        let habit = |each: Move| habits.get(each.number()).unwrap_or(&0);
        let scores: List = legal.iter().map(|&x| evaluator.action(x).given + habit(x)).collect();
        for (&each, score) in legal.iter().zip(scores.items_mut()) {
            if seat == self.barred_seat && self.plan.picks_cards[each.number()] != 0 {
                let (one, several) = ([each.pick(0)], List(each.pick(0)));
                let picked = if is_list(one[0]) { &*several } else { &one };
                *score +=
                    PASSED_OVER * picked.iter().any(|x| self.plan.barred.contains(x)) as Value;
            }
            let action = evaluator.action(each);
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
        scores
    }
}

/// Adds the second's items to the first's, and gives the first.
pub fn sum(one: List, other: List) -> List {
    one.items_mut().iter_mut().zip(&*other).for_each(|(item, more)| *item += more);
    one
}

pub fn distinct(legal: &[Move]) -> &[Move] {
    if game().alike.is_empty() {
        return legal;
    }
    let runs = legal.chunk_by(|before, each| each.is_copy_of(*before));
    List::from_iter(runs.map(|copies| copies[0].0)).records()
}

pub fn won(seat: Value) -> f64 {
    if NOW.winners.get() == NOTHING {
        return 0.0;
    }
    let winners = game().everyone.iter().filter(|&&player| has_won(player));
    let sides = winners.fold(0u32, |sides, &winner| sides | 1 << game().team_of.at(winner));
    if has_won(seat) { 2.0 / sides.count_ones() as f64 - 1.0 } else { -1.0 }
}
