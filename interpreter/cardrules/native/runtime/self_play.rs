//! Mirrors `bots/self_play.py`. `bots/native_playouts.py` packs the records.

use crate::arena::scratch;
use crate::evaluator::{Evaluator, Observation, UNIT, odds_of, prior};
use crate::network::{Network, ONE, Vector, ZERO};
use crate::playouts::{INPUT, Player, distinct, note, sum, won};
use crate::state::{self, NOBODY, NOW, fuelled, game, restore, saved};
use crate::value::{List, NOTHING, Value};
use alloc::vec::Vec;
use core::arch::wasm32::{f64x2_extract_lane, f64x2_splat, f64x2_sqrt};

const LONGEST: Value = 1_000;
const DEPTH: f64 = 6144.0;
const DISCOUNT: f64 = 0.99;
const TRACE: f64 = 0.8;
const START: Value = 1_600;
const MOST_ADVANTAGE: f64 = 4.0;

#[repr(C)]
struct Lesson {
    plan: List,
    network: Network,
    odds: List,
    blank: List,
    first_seed: Value,
    most_fuel: Value,
    prior_rate: f64,
    table_rate: f64,
    value_rate: f64,
    barrier: f64,
    /// As for a batch of playouts.
    progress: List,
    results: List,
}

struct Choice {
    evaluator: &'static Evaluator,
    seen: Observation,
    given: List,
    chosen: usize,
    aim: f64,
}

struct Stretch {
    choices: Vec<Choice>,
    aim: f64,
    won: f64,
    is_cut_short: bool,
}

/// Nothing is learned until a game is over, so one that traps can be played again.
#[unsafe(no_mangle)]
pub extern "C" fn self_play() {
    let lesson: &Lesson = NOW.given.get().record();
    let (mut player, mut number) =
        (Player::new(lesson.plan, lesson.progress[2]), lesson.progress[0]);
    while player.spent < lesson.most_fuel {
        scratch(|| {
            for stretch in lesson.play(lesson.first_seed + number, &mut player) {
                lesson.learn(&stretch, &mut player);
            }
        });
        number += 1;
        note(lesson.progress, [number, 0, player.spent]);
    }
}

fn close(choices: &mut [Vec<Choice>], stretches: &mut Vec<Stretch>, player: &mut Player) {
    for (own, seat) in choices.iter_mut().zip(0..).filter(|(own, _)| !own.is_empty()) {
        let (aim, is_cut_short) = (player.aim(seat), NOW.to_move.get() != NOBODY);
        stretches.push(Stretch {
            choices: core::mem::take(own),
            aim,
            won: won(seat),
            is_cut_short,
        });
    }
}

impl Lesson {
    fn play(&self, seed: Value, player: &mut Player) -> Vec<Stretch> {
        let mut choices: Vec<_> = game().everyone.iter().map(|_| Vec::new()).collect();
        let (mut stretches, stops) = (Vec::new(), player.plan.stops_at_shuffle);
        restore(&self.blank);
        NOW.seed.set(seed as u64);
        player.spent += START;
        player.start(seed as u64);
        NOW.stops_at_shuffle.set(0);
        NOW.halted.set(0);
        fuelled(&mut 0, || state::run(NOW.step.get()));
        let most_fuel = player.spent + self.most_fuel;
        for _ in 0..LONGEST {
            let seat = NOW.to_move.get();
            if seat == NOBODY || player.spent > most_fuel {
                break;
            }
            let legal = distinct(player.moves());
            let mut chosen = player.any_of(legal.len());
            if let Some(evaluator) = player.evaluator().filter(|_| legal.len() > 1) {
                let (seen, learned) = player.observe(evaluator, legal);
                let given = player.given(evaluator, legal);
                chosen = player.highest(&sum(learned, given));
                let aim = player.aim(seat);
                choices[seat as usize].push(Choice { evaluator, seen, given, chosen, aim });
            }
            let before = (stops != 0).then(saved);
            NOW.stops_at_shuffle.set(stops);
            player.make(legal[chosen]);
            if NOW.to_move.get() == NOBODY && NOW.winners.get() == NOTHING {
                close(&mut choices, &mut stretches, player);
                restore(&before.unwrap());
                NOW.stops_at_shuffle.set(0);
                player.make(legal[chosen]);
            }
        }
        close(&mut choices, &mut stretches, player);
        stretches
    }

    fn learn(&self, stretch: &Stretch, player: &mut Player) {
        let (mut aim, mut later, mut is_cut_short) =
            (stretch.aim, stretch.won, stretch.is_cut_short);
        for choice in stretch.choices.iter().rev() {
            let (evaluator, active) = (choice.evaluator, choice.seen.table());
            let layer = evaluator.value_layer(choice.seen);
            let value = layer.output(0) as f64 / ONE as f64;
            let gain =
                if is_cut_short { value } else { (aim - choice.aim) / evaluator.scale + later };
            let error = (gain - value).clamp(-MOST_ADVANTAGE, MOST_ADVANTAGE);
            let step = ONE as f64 * evaluator.pace * self.value_rate * error / active.len() as f64;
            self.network.add(active, evaluator.to_value, layer.slope(0, step as Value));
            scratch(|| self.learn_priors(choice, error));
            later = DISCOUNT * (value + TRACE * (gain - value));
            (aim, is_cut_short) = (choice.aim, false);
            player.spent += INPUT * choice.seen.active.len() as Value;
        }
    }

    fn learn_priors(&self, choice: &Choice, error: f64) {
        let (network, table, one) = (self.network, choice.seen.table(), ONE as f64);
        let squares = network.number(table[0] - 1);
        *squares += ((error * error * one * 16.0) as Value - *squares).div_euclid(256);
        let spread =
            f64x2_extract_lane::<0>(f64x2_sqrt(f64x2_splat((*squares + 1) as f64 / (one * 16.0))));
        let advantage = (error / spread).clamp(-MOST_ADVANTAGE, MOST_ADVANTAGE);
        let common = network.layer(table, 0, ZERO);
        let layers: Vec<(Vector, usize)> = choice
            .seen
            .moves()
            .map(|(each, signs)| (network.layer(each, 0, common), signs))
            .collect();
        let learned: List = layers.iter().map(|&(layer, signs)| prior(layer, signs)).collect();
        let priors = sum(List::of(&learned), choice.given);
        let (odds, best) = (odds_of(&priors, &self.odds), *priors.iter().max().unwrap());
        let plain = odds_of(&choice.given, &self.odds);
        let plain_total = plain.iter().sum::<Value>() as f64;
        let (total, mut change) = (odds.iter().sum::<Value>() as f64, ZERO);
        let usual = odds.iter().zip(&*learned).map(|(a, b)| a * b).sum::<Value>() as f64 / total;
        let lift = |place: usize| {
            let depth = ((best - priors[place]) as f64 / DEPTH).max(1.0);
            plain[place] as f64 / plain_total * depth * depth
        };
        let lifts: f64 = (0..learned.len()).map(lift).sum();
        for (place, (each, signs)) in choice.seen.moves().enumerate() {
            let chance = odds[place] as f64 / total;
            let mut push = advantage * ((place == choice.chosen) as u8 as f64 - chance);
            push -= choice.evaluator.pull * chance * (learned[place] as f64 - usual) / UNIT as f64;
            push += self.barrier * (lift(place) - chance * lifts);
            push *= choice.evaluator.pace;
            let step = (one * self.prior_rate * push) as Value;
            if step != 0 {
                network.add(each, 0, layers[place].0.slope(signs, step));
                let step = one * self.table_rate * push / table.len() as f64;
                change = change.plus(layers[place].0.slope(signs, step as Value));
            }
        }
        network.add(table, 0, change);
    }
}
