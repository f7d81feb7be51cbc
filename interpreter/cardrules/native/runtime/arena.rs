//! Memory is handed out in order, and given back all at once. It never grows, so it has a limit.

use crate::require;
use crate::state::NOW;
use core::alloc::{GlobalAlloc, Layout};

struct Arena;

#[global_allocator]
static ARENA: Arena = Arena;

unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let spare = layout.align().max(8) as i64 - 1;
        let start = (NOW.free.get() + spare) & !spare;
        let end = (start + layout.size() as i64 + 7) & !7;
        require(end < NOW.memory_end.get());
        NOW.free.set(end);
        start as *mut u8
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

/// Gives back all that `work` allocates, so its result must not point into any of that.
#[inline(always)]
pub fn scratch<T>(work: impl FnOnce() -> T) -> T {
    let mark = NOW.free.get();
    let result = work();
    NOW.free.set(mark);
    result
}
