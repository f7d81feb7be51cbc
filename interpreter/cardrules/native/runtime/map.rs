//! A hash map in the arena, and a cache of fixed size that outlives it.

use crate::value::{List, Value, equal, is_list};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

pub trait Key: Copy + PartialEq {
    /// Only the high bits are used.
    fn hash(self) -> u64;
}

fn stirred(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(29) ^ more).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Key for u128 {
    fn hash(self) -> u64 {
        stirred(stirred(0, self as u64), (self >> 64) as u64)
    }
}

impl Key for u32 {
    fn hash(self) -> u64 {
        self as u64
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    fn hash(self) -> u64 {
        stirred(self.0.hash(), self.1.hash())
    }
}

/// A value as a key: lists are equal if their items are.
#[derive(Clone, Copy)]
pub struct Contents(pub Value);

impl PartialEq for Contents {
    fn eq(&self, other: &Contents) -> bool {
        equal(self.0, other.0)
    }
}

impl Key for Contents {
    fn hash(self) -> u64 {
        if !is_list(self.0) {
            return stirred(0, self.0 as u64);
        }
        List(self.0).iter().fold(1, |hash, &item| stirred(hash, Contents(item).hash()))
    }
}

pub struct Map<K, V> {
    entries: Vec<(K, V)>,
    /// For each bucket, one more than the number of its entry, or 0. At most half are in use.
    buckets: Vec<u32>,
}

impl<K: Key, V: Copy> Map<K, V> {
    pub fn new() -> Self {
        Map { entries: Vec::with_capacity(32), buckets: vec![0; 64] }
    }

    fn bucket(&self, key: K) -> usize {
        let last = self.buckets.len() - 1;
        let mut bucket = (key.hash() >> 32) as usize >> last.leading_zeros();
        while self.buckets[bucket] != 0 && self.entries[self.buckets[bucket] as usize - 1].0 != key
        {
            bucket = (bucket + 1) & last;
        }
        bucket
    }

    pub fn get(&self, key: K) -> Option<V> {
        let number = self.buckets[self.bucket(key)].checked_sub(1)?;
        Some(self.entries[number as usize].1)
    }

    /// Says whether the key is new.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        let bucket = self.bucket(key);
        if let Some(number) = self.buckets[bucket].checked_sub(1) {
            self.entries[number as usize].1 = value;
            return false;
        }
        self.entries.push((key, value));
        self.buckets[bucket] = self.entries.len() as u32;
        if 2 * self.entries.len() > self.buckets.len() {
            self.buckets = vec![0; 4 * self.buckets.len()];
            for number in 0..self.entries.len() {
                let bucket = self.bucket(self.entries[number].0);
                self.buckets[bucket] = number as u32 + 1;
            }
        }
        true
    }
}

const CACHE_BITS: u32 = 14;

/// Each key has one place, which it takes from whatever was there. A key is never all zeros.
pub struct Cache<K, V>([Cell<(K, V)>; 1 << CACHE_BITS]);

// WebAssembly runs this on one thread.
unsafe impl<K, V> Sync for Cache<K, V> {}

impl<K: Key, V: Copy> Cache<K, V> {
    /// Keys and values must be plain numbers.
    pub const fn new() -> Self {
        unsafe { core::mem::zeroed() }
    }

    #[inline(always)]
    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let place = &self.0[(key.hash() >> (64 - CACHE_BITS)) as usize];
        if place.get().0 != key {
            place.set((key, crate::arena::scratch(work_out)));
        }
        place.get().1
    }
}
