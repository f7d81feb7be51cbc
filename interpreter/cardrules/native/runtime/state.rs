//! Mirrors `engine/state.py`. There is one match, at fixed addresses, and it can be saved to a list.

use crate::arena::scratch;
use crate::limits::STEPS;
use crate::require;
use crate::table::fill;
use crate::value::{List, NOTHING, Value, copy_items, equal};
use core::cell::{Cell, UnsafeCell};
use core::mem::{transmute, zeroed};
use core::slice;

pub const NOBODY: Value = -1;

/// In the order of `REGISTERS` in `memory.py`.
#[repr(C)]
pub struct Registers {
    pub step: Cell<Value>,
    pub to_move: Cell<Value>,
    /// A mask of seats, or `nothing` while the game goes on.
    pub winners: Cell<Value>,
    pub shuffles: Cell<Value>,
    pub seed: Cell<u64>,
    // Those above are saved with the match.
    pub stops_at_shuffle: Cell<Value>,
    /// Stands for Python's `Halt`: each function that finds it set returns at once.
    pub halted: Cell<Value>,
    pub fuel: Cell<Value>,
    pub free: Cell<Value>,
    pub memory_end: Cell<Value>,
    /// The record for a call from the host, which is quicker with no arguments.
    pub given: Cell<List>,
}
pub const SAVED_REGISTERS: usize = 5;

/// As `tables.py` packs it. A function is its place in the table of functions, or 0 for none.
#[repr(C)]
pub struct Game {
    pub deck_size: Value,
    pub zones: List,
    pub orders: List,
    pub values: List,
    pub everyone: List,
    pub team_of: List,
    /// Empty if no two cards are alike.
    pub alike: List,
    pub shapes: List,
    steps: List,
    offers: List,
    actions: List,
    pub aim: Value,
    pub scores: Value,
}

#[repr(C)]
pub struct Action {
    pub name: Value,
    picks: Value,
    /// A bit for each pick that is of one card.
    card_picks: Value,
    performer: Value,
    tips: List,
}

#[repr(transparent)]
pub struct SetByHost(UnsafeCell<Game>);

// WebAssembly runs this on one thread.
unsafe impl Sync for Registers {}
unsafe impl Sync for SetByHost {}

#[unsafe(no_mangle)]
pub static NOW: Registers = unsafe { zeroed() };
#[unsafe(no_mangle)]
pub static GAME: SetByHost = unsafe { zeroed() };

pub fn game() -> &'static Game {
    unsafe { &*GAME.0.get() }
}

pub fn spend(steps: usize) {
    NOW.fuel.set(NOW.fuel.get() - steps as Value);
    require(NOW.fuel.get() >= 0);
}

/// Gives `work` a full load of fuel, and adds what it uses to `spent`.
#[inline(always)]
pub fn fuelled<T>(spent: &mut Value, work: impl FnOnce() -> T) -> T {
    NOW.fuel.set(STEPS);
    let result = work();
    *spent += STEPS - NOW.fuel.get();
    result
}

/// Calls one of the game's functions.
#[inline(always)]
fn call(function: Value, given: &[Value]) -> Value {
    type V = Value;
    let place = function as usize;
    unsafe {
        match *given {
            [] => transmute::<usize, extern "C" fn() -> V>(place)(),
            [a] => transmute::<usize, extern "C" fn(V) -> V>(place)(a),
            [a, b] => transmute::<usize, extern "C" fn(V, V) -> V>(place)(a, b),
            _ => crate::trap(),
        }
    }
}

/// The number of its action in the low byte. Above that is its one pick, or a list of several.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Move(pub Value);

impl Move {
    pub fn number(self) -> usize {
        self.0 as u8 as usize
    }

    pub fn action(self) -> &'static Action {
        &game().actions.records()[self.number()]
    }

    fn picks(self) -> Value {
        self.0 >> 8
    }

    pub fn pick(self, place: Value) -> Value {
        if self.action().picks == 1 { self.picks() } else { List(self.picks()).at(place) }
    }

    pub fn pick_count(self) -> usize {
        self.action().picks as usize
    }

    pub fn is_like(self, other: Move) -> bool {
        self.action().name == other.action().name && equal(self.picks(), other.picks())
    }

    /// Whether they are the same, but for picking alike cards.
    pub fn is_copy_of(self, other: Move) -> bool {
        self.number() == other.number()
            && (0..self.action().picks).all(|place| {
                let (ours, theirs) = (self.pick(place), other.pick(place));
                match self.action().card_picks >> place & 1 {
                    0 => equal(ours, theirs),
                    _ => game().alike.at(ours) == game().alike.at(theirs),
                }
            })
    }

    /// Whether it points into the list of moves that it came from.
    pub fn holds_list(self) -> bool {
        crate::value::is_list(self.picks())
    }

    /// Runs the action's own lines, and gives the step that follows.
    pub fn perform(self, seat: Value) -> Value {
        NOW.halted.set(0);
        call(self.action().performer, &[seat, self.picks()])
    }

    pub fn tip_holds(self, number: Value) -> bool {
        scratch(|| call(self.action().tips.at(number), &[NOW.to_move.get(), self.picks()]) == 1)
    }
}

pub fn moves() -> &'static [Move] {
    let legal = List(call(game().offers.at(NOW.step.get()), &[NOW.to_move.get()]));
    require(!legal.is_empty());
    legal.records()
}

pub fn play(chosen: Move) {
    run(chosen.perform(NOW.to_move.replace(NOBODY)));
}

pub fn run(mut step: Value) {
    while step != 0 {
        step = call(game().steps.at(step), &[]);
    }
}

pub fn has_won(seat: Value) -> bool {
    NOW.winners.get() >> seat & 1 != 0
}

/// `aim` or `scores`, worked out for the whole table even from inside `among`.
pub fn formula(function: Value, seat: Value) -> Value {
    if function == 0 {
        return has_won(seat) as Value;
    }
    let playing = core::mem::replace(&mut game().values.items_mut()[0], game().everyone.0);
    let result = scratch(|| call(function, &[seat]));
    game().values.items_mut()[0] = playing;
    if result == NOTHING { 0 } else { result }
}

fn registers() -> &'static mut [Value] {
    unsafe { slice::from_raw_parts_mut(NOW.step.as_ptr(), SAVED_REGISTERS) }
}

/// The registers, the values, and then for each zone its size and its cards.
pub fn saved() -> List {
    let Game { zones, values, deck_size, .. } = game();
    let all = List::with_room(SAVED_REGISTERS + values.len() + zones.len() + *deck_size as usize);
    all.extend(registers());
    all.extend(values);
    for &zone in zones.iter() {
        all.push(List(zone).len() as Value);
        all.extend(&List(zone));
    }
    all
}

pub fn restore(saved: &[Value]) {
    let (these, rest) = saved.split_at(SAVED_REGISTERS);
    let (values, mut rest) = rest.split_at(game().values.len());
    copy_items(these, registers());
    copy_items(values, game().values.items_mut());
    for &zone in game().zones.iter() {
        let (cards, later) = rest[1..].split_at(rest[0] as usize);
        fill(List(zone), cards);
        rest = later;
    }
}
