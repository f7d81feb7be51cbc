//! Copies of `cardrules/limits.py`, which gives the reasons. A test holds the two equal.

pub const NUMBER: i64 = 1_000_000_000_000_000;
pub const LIST_ITEMS: usize = 100_000;
pub const SELECTED_FROM: usize = 60;
pub const EXACT_TOTAL: i64 = 1_000;
pub const SPREAD_MOVES: i64 = 64;
pub const LISTED_AMOUNTS: i64 = 8;
pub const TRIED_IN_A_ROUND: i64 = 64;
pub const STEPS: i64 = 1_000_000;
pub const MELDS: usize = 5_000;
pub const MELD_SEARCH: usize = 100_000;
