//! Mirrors `bots/network.py`. Here a vector is 32 numbers of 32 bits, taken four at a time.

use crate::value::{List, Value};
use core::arch::wasm32::*;

pub const ONE: Value = 1 << 20;
const PARTS: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub struct Vector([v128; PARTS]);

pub const ZERO: Vector = Vector([i32x4(0, 0, 0, 0); PARTS]);

impl Vector {
    #[inline(always)]
    pub fn plus(self, other: Vector) -> Vector {
        let (mut ours, theirs) = (self.0, other.0);
        (0..PARTS).for_each(|part| ours[part] = i32x4_add(ours[part], theirs[part]));
        Vector(ours)
    }

    #[inline(always)]
    pub fn output(self, signs: usize) -> Value {
        let units = self.0;
        let sum = (0..PARTS / 2).fold(i32x4_splat(0), |sum, part| {
            let both = (i32x4_abs(units[part]), i32x4_abs(units[part + PARTS / 2]));
            i32x4_add(sum, signed(i32x4_sub(both.0, both.1), part, signs))
        });
        let halves = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
        i32x4_extract_lane::<0>(halves) as Value + i32x4_extract_lane::<1>(halves) as Value
    }

    /// The gradient of the output, times `step`.
    #[inline(always)]
    pub fn slope(self, signs: usize, step: Value) -> Vector {
        let mut units = self.0;
        for (part, unit) in units.iter_mut().enumerate() {
            let step = signed(i32x4_splat(step as i32), part, signs);
            let below = i32x4_shr(*unit, 31);
            *unit = i32x4_sub(v128_xor(step, below), below);
        }
        Vector(units)
    }
}

/// Negates those of a part's units that are taken away.
#[inline(always)]
fn signed(units: v128, part: usize, signs: usize) -> v128 {
    let all = i32x4_splat((signs | !signs << 16) as i32);
    let bits = i32x4_shl(i32x4(1, 2, 4, 8), 4 * part as u32);
    let taken = i32x4_eq(v128_and(all, bits), bits);
    i32x4_sub(v128_xor(units, taken), taken)
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Network(List);

impl Network {
    fn vectors(self) -> &'static mut [Vector] {
        let cells = self.0.items_mut();
        let count = 8 * cells.len() / size_of::<Vector>();
        unsafe { core::slice::from_raw_parts_mut(cells.as_mut_ptr().cast(), count) }
    }

    /// The vectors' numbers are those of `active`, moved `along`.
    #[inline(always)]
    pub fn layer(self, active: &[Value], along: Value, onto: Vector) -> Vector {
        let vectors = &self.vectors()[along as usize..];
        active.iter().fold(onto, |layer, &number| {
            layer.plus(unsafe { *vectors.get_unchecked(number as usize) })
        })
    }

    #[inline(always)]
    pub fn add(self, active: &[Value], along: Value, change: Vector) {
        let vectors = &mut self.vectors()[along as usize..];
        active.iter().for_each(|&at| vectors[at as usize] = vectors[at as usize].plus(change));
    }

    /// A vector that holds one small number.
    pub fn number(self, vector: Value) -> &'static mut Value {
        &mut self.0.items_mut()[vector as usize * size_of::<Vector>() / 8]
    }
}
