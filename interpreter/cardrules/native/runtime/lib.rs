//! What every game's compiled module shares: the primitives of the step form, and the playout loop.
//!
//! Each file mirrors the Python that it names, which defines what is right, fuel included. Where
//! Python finds a fault this traps, and the host plays that row again in Python. So it may also
//! trap on anything that it cannot do, and it needs no messages.
//!
//! `.ci/runtime --write` builds `../runtime.wasm` from this folder.

#![no_std]

extern crate alloc;

mod arena;
mod chance;
mod choices;
mod cover;
mod dealing;
mod evaluator;
mod frames;
mod inputs;
mod limits;
mod lists;
mod map;
mod melds;
mod network;
mod numbers;
mod playouts;
mod self_play;
mod sorting;
mod state;
mod table;
mod value;
mod weighing;
mod wild_solver;

pub fn trap() -> ! {
    core::arch::wasm32::unreachable()
}

pub fn require(holds: bool) {
    if !holds {
        trap()
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    trap()
}
