//! Mirrors `engine/chance.py`, with SHAKE-128 as FIPS 202 defines it.

use crate::arena::scratch;
use crate::sorting::insertion_sort;
use crate::state::NOW;
use crate::value::{List, Value};
use alloc::vec;
use alloc::vec::Vec;

/// The lanes of the state that each permutation takes in or gives out.
const RATE: usize = 21;

const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut step) = ([0; 24], 1u8, 0);
    while step < 24 * 7 {
        constants[step / 7] |= (register as u64 & 1) << ((1 << (step % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        step += 1;
    }
    constants
};

/// For each lane after the rho and pi steps: the lane that it comes from, and how far it turns.
const SOURCES: [(usize, u32); 25] = {
    let (mut sources, mut x, mut y, mut step) = ([(0, 0); 25], 1, 0, 0);
    while step < 24 {
        let below = (2 * x + 3 * y) % 5;
        sources[y + 5 * below] = (x + 5 * y, (step + 1) * (step + 2) / 2 % 64);
        (x, y, step) = (y, below, step + 1);
    }
    sources
};

/// `[f(0), …, f(4)]`, written out so that every index is a constant.
macro_rules! five {
    ($f:expr) => {
        [$f(0), $f(1), $f(2), $f(3), $f(4)]
    };
}

#[inline(never)]
fn round(from: &[u64; 25], to: &mut [u64; 25], constant: u64) {
    let parity =
        five!(|x: usize| from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20]);
    let theta = five!(|x: usize| parity[(x + 4) % 5] ^ parity[(x + 1) % 5].rotate_left(1));
    five!(|y: usize| {
        let row = five!(|x: usize| {
            let (lane, turn) = SOURCES[x + 5 * y];
            (from[lane] ^ theta[lane % 5]).rotate_left(turn)
        });
        five!(|x: usize| to[x + 5 * y] = row[x] ^ (!row[(x + 1) % 5] & row[(x + 2) % 5]));
    });
    to[0] ^= constant;
}

fn permute(lanes: &mut [u64; 25]) {
    let mut between = [0; 25];
    for pair in ROUND_CONSTANTS.chunks(2) {
        round(lanes, &mut between, pair[0]);
        round(&between, lanes, pair[1]);
    }
}

fn shake(text: &[Value], count: usize) -> Vec<u64> {
    let mut lanes = [0u64; 25];
    for (place, &byte) in text.iter().chain(&[0x1F]).enumerate() {
        if place > 0 && place % (8 * RATE) == 0 {
            permute(&mut lanes);
        }
        lanes[place / 8 % RATE] ^= (byte as u64) << (place % 8 * 8);
    }
    lanes[RATE - 1] ^= 1 << 63;
    let next = |number: usize| {
        if number.is_multiple_of(RATE) {
            permute(&mut lanes);
        }
        lanes[number % RATE]
    };
    (0..count).map(next).collect()
}

pub fn add_digits(text: List, number: u64) {
    if number >= 10 {
        add_digits(text, number / 10);
    }
    text.push((b'0' + (number % 10) as u8) as Value);
}

/// Makes the match's next shuffle.
pub fn mix(items: &mut [Value]) {
    NOW.shuffles.set(NOW.shuffles.get() + 1);
    scratch(|| {
        let text = List::with_room(64);
        text.extend(&NOW.seed.get());
        text.push(b':' as Value);
        add_digits(text, NOW.shuffles.get() as u64);
        let keys = shake(&text, items.len());
        // The keys are evenly spread, so a count by their top bits leaves little to sort.
        let bits = (2 * items.len()).max(2).ilog2();
        let mut starts = vec![0; (1 << bits) + 1];
        keys.iter().for_each(|key| starts[(key >> (64 - bits)) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut pairs = vec![(0, 0); items.len()];
        for (&key, &item) in keys.iter().zip(&*items) {
            let start = &mut starts[(key >> (64 - bits)) as usize];
            pairs[*start] = (key, item);
            *start += 1;
        }
        insertion_sort(&mut pairs, &|one, other| one.0 < other.0);
        items.iter_mut().zip(pairs).for_each(|(place, pair)| *place = pair.1);
    })
}
