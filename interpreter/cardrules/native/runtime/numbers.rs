//! Arithmetic. Games with no decimals do most of theirs inline, and never come here.

use crate::limits::NUMBER;
use crate::require;
use crate::value::{List, NOTHING, Value, is_list};
use core::cmp::Ordering;

const LARGEST: i64 = 1 << 52;
/// A number that is not whole is held as its millionths, added to this.
const DECIMAL: Value = -1 << 54;
const MILLION: i128 = 1_000_000;

fn is_decimal(number: Value) -> bool {
    number < DECIMAL / 2
}

fn millionths(number: Value) -> i128 {
    if is_decimal(number) { (number - DECIMAL) as i128 } else { number as i128 * MILLION }
}

fn held(number: i128) -> Value {
    require(number.abs() < LARGEST as i128);
    number as Value
}

fn from_millionths(parts: i128) -> Value {
    if parts % MILLION == 0 { held(parts / MILLION) } else { DECIMAL + held(parts) }
}

pub fn whole(number: Value) -> Value {
    require(!is_decimal(number));
    number
}

/// Towards 0, as Python's `int` does.
pub fn truncated(number: Value) -> Value {
    if is_decimal(number) { (number - DECIMAL) / MILLION as Value } else { number }
}

/// Rounds as Python's `float` does, since both sides of the division are exact.
pub fn as_float(number: Value) -> f64 {
    if is_decimal(number) { (number - DECIMAL) as f64 / MILLION as f64 } else { number as f64 }
}

/// Of two numbers, or of two lists by their first difference.
#[inline]
pub fn order(one: Value, other: Value) -> Ordering {
    if is_list(one) || is_decimal(one) || is_decimal(other) {
        return unusual_order(one, other);
    }
    one.cmp(&other)
}

#[inline(never)]
fn unusual_order(one: Value, other: Value) -> Ordering {
    require(one != NOTHING && other != NOTHING);
    if !is_list(one) {
        return millionths(one).cmp(&millionths(other));
    }
    let (one, other) = (List(one), List(other));
    let mut orders = one.iter().zip(&*other).map(|(&a, &b)| order(a, b));
    orders.find(|found| found.is_ne()).unwrap_or(one.len().cmp(&other.len()))
}

#[unsafe(no_mangle)]
pub extern "C" fn compare(one: Value, other: Value) -> Value {
    order(one, other) as Value
}

#[unsafe(no_mangle)]
pub extern "C" fn plus(one: Value, other: Value) -> Value {
    if is_decimal(one) || is_decimal(other) {
        return from_millionths(millionths(one) + millionths(other));
    }
    held((one + other) as i128)
}

#[unsafe(no_mangle)]
pub extern "C" fn negative(number: Value) -> Value {
    if is_decimal(number) { 2 * DECIMAL - number } else { -number }
}

#[unsafe(no_mangle)]
pub extern "C" fn bounded(number: Value) -> Value {
    require(number == NOTHING || is_decimal(number) || number.abs() <= NUMBER);
    number
}

#[unsafe(no_mangle)]
pub extern "C" fn times(one: Value, other: Value) -> Value {
    if !is_decimal(one) && !is_decimal(other) {
        require((one as f64 * other as f64).abs() < LARGEST as f64);
        return bounded(one * other);
    }
    let product = millionths(one).checked_mul(millionths(other)).unwrap();
    require(product % MILLION == 0);
    bounded(from_millionths(product / MILLION))
}

/// Rounds down, as Python does.
#[unsafe(no_mangle)]
pub extern "C" fn divided(one: Value, other: Value) -> Value {
    if !is_decimal(one) && !is_decimal(other) {
        return bounded((one * other.signum()).div_euclid(other.abs()));
    }
    let (one, other) = (millionths(one), millionths(other));
    bounded(held((one * other.signum()).div_euclid(other.abs())))
}

/// Has the sign of the divisor, as in Python.
#[unsafe(no_mangle)]
pub extern "C" fn remainder(one: Value, other: Value) -> Value {
    if !is_decimal(one) && !is_decimal(other) {
        return (one * other.signum()).rem_euclid(other.abs()) * other.signum();
    }
    let (one, other) = (millionths(one), millionths(other));
    from_millionths((one * other.signum()).rem_euclid(other.abs()) * other.signum())
}

#[unsafe(no_mangle)]
pub extern "C" fn least(numbers: List) -> Value {
    numbers.iter().copied().min_by(|&a, &b| order(a, b)).unwrap_or(NOTHING)
}

#[unsafe(no_mangle)]
pub extern "C" fn most(numbers: List) -> Value {
    numbers.iter().copied().max_by(|&a, &b| order(a, b)).unwrap_or(NOTHING)
}
