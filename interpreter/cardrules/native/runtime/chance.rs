//! Mirrors `runtime/chance.py` for samples, which are all that is played here.

use crate::state::NOW;
use crate::value::Value;

const MULTIPLIER: u64 = 6364136223846793005;

pub fn splitmix(number: u64) -> u64 {
    let number = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let number = (number ^ number >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let number = (number ^ number >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    number ^ number >> 31
}

pub struct Draws(u64);

impl Draws {
    pub fn new(seed: u64) -> Draws {
        Draws(splitmix(seed))
    }

    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(1442695040888963407);
        self.0 >> 32
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((self.next() * count as u64) >> 32) as usize
    }
}

/// Makes the sample's next shuffle.
pub fn mix(items: &mut [Value]) {
    NOW.shuffles.set(NOW.shuffles.get() + 1);
    let along = (NOW.shuffles.get() as u64).wrapping_mul(MULTIPLIER);
    let mut luck = Draws::new(NOW.seed.get().wrapping_add(along));
    for place in 1..items.len() {
        items.swap(place, luck.below(place + 1));
    }
}
