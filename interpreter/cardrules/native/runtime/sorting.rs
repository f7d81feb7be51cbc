//! A small stable sort, and combinations in the order of Python's `itertools`.

use alloc::vec::Vec;

/// `before` says whether one item must come before another.
pub fn sort_by<T: Copy>(items: &mut [T], before: &impl Fn(T, T) -> bool) {
    if items.len() <= 24 {
        return insertion_sort(items, before);
    }
    let (front, back) = items.split_at_mut(items.len() / 2);
    sort_by(front, before);
    sort_by(back, before);
    let front = front.to_vec();
    let (mut taken, mut later) = (0, front.len());
    while taken < front.len() {
        let place = taken + later - front.len();
        if later < items.len() && before(items[later], front[taken]) {
            items[place] = items[later];
            later += 1;
        } else {
            items[place] = front[taken];
            taken += 1;
        }
    }
}

fn insertion_sort<T: Copy>(items: &mut [T], before: &impl Fn(T, T) -> bool) {
    for mut place in 1..items.len() {
        let item = items[place];
        while place > 0 && before(item, items[place - 1]) {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
    }
}

/// Visits each way to take `size` of the items, until `visit` says to stop. Says whether it did.
pub fn combinations<T: Copy>(
    items: &[T],
    size: usize,
    visit: &mut dyn FnMut(&[T]) -> bool,
) -> bool {
    if size > items.len() {
        return false;
    }
    let (mut places, mut taken): (Vec<usize>, _) = ((0..size).collect(), items[..size].to_vec());
    while !visit(&taken) {
        let Some(moving) = (0..size).rfind(|&n| places[n] < items.len() - size + n) else {
            return false;
        };
        for (n, place) in (moving..size).zip(places[moving] + 1..) {
            (places[n], taken[n]) = (place, items[place]);
        }
    }
    true
}

/// How many ways there are to take `size` of `count`. Traps if that is too many to hold.
pub fn ways(count: usize, size: usize) -> u64 {
    if size > count {
        return 0;
    }
    let factors = 0..size.min(count - size) as u64;
    factors.fold(1, |total: u64, n| total.checked_mul(count as u64 - n).unwrap() / (n + 1))
}
