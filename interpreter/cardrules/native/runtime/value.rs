//! Every value is one 64-bit number, as `memory.py` lays it out.

use crate::require;
use crate::state::NOW;
use core::ops::Deref;
use core::{ptr, slice};

pub type Value = i64;

pub const NOTHING: Value = i64::MIN;
pub const LIST: Value = 1 << 54;

/// Python makes the lists that are constants, the zones, and the records.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct List(pub Value);

#[repr(C)]
pub struct Header {
    pub count: usize,
    pub first: *mut Value,
    /// How many items there is room for.
    pub room: usize,
    padding: usize,
}

impl Deref for List {
    type Target = [Value];

    /// `nothing` reads as an empty list.
    fn deref(&self) -> &[Value] {
        if self.0 as u32 == 0 {
            return &[];
        }
        let header = self.header();
        unsafe { slice::from_raw_parts(header.first, header.count) }
    }
}

impl List {
    pub fn with_room(room: usize) -> List {
        let start = NOW.free.get();
        let end = start + 16 + 8 * room as i64;
        require(end < NOW.memory_end.get());
        NOW.free.set(end);
        let list = List(LIST | start);
        *list.header() = Header { count: 0, first: (start + 16) as *mut Value, room, padding: 0 };
        list
    }

    pub fn of(items: &[Value]) -> List {
        let list = List::with_room(items.len());
        list.extend(items);
        list
    }

    pub fn header(self) -> &'static mut Header {
        unsafe { &mut *(self.0 as u32 as *mut Header) }
    }

    pub fn items_mut(self) -> &'static mut [Value] {
        let header = self.header();
        unsafe { slice::from_raw_parts_mut(header.first, header.count) }
    }

    #[inline]
    pub fn push(self, item: Value) {
        let count = self.header().count;
        if count == self.header().room {
            make_room(self, 1);
        }
        self.header().count += 1;
        self.items_mut()[count] = item;
    }

    #[inline]
    pub fn extend(self, items: &[Value]) {
        let (count, room) = (self.header().count, self.header().room);
        if count + items.len() > room {
            make_room(self, items.len() as Value);
        }
        self.header().count += items.len();
        copy_items(items, &mut self.items_mut()[count..]);
    }

    pub fn at(self, place: Value) -> Value {
        self[place as usize]
    }

    /// The items as fields. `T` must be `repr(C)`, and hold only values.
    pub fn record<T>(self) -> &'static T {
        require(8 * self.len() == size_of::<T>());
        unsafe { &*self.as_ptr().cast() }
    }

    /// The items as the fields of one record after another.
    pub fn records<T>(self) -> &'static [T] {
        unsafe { slice::from_raw_parts(self.as_ptr().cast(), 8 * self.len() / size_of::<T>()) }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        let items = items.into_iter();
        let list = List::with_room(items.size_hint().1.unwrap_or(16));
        items.for_each(|item| list.push(item));
        list
    }
}

/// Moves the items to where there is room for so many more.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn make_room(list: List, more: Value) -> Value {
    let larger = List::with_room(2 * list.len() + more as usize);
    larger.extend(&list);
    (list.header().first, list.header().room) = (larger.header().first, larger.header().room);
    0
}

/// Two items at a time. For a few it is much quicker than `memory.copy`, which calls the host.
#[inline(always)]
pub fn copy_items(from: &[Value], to: &mut [Value]) {
    #[derive(Clone, Copy)]
    #[repr(C, packed(8))]
    struct Two(core::arch::wasm32::v128);
    let (count, from, to) = (from.len().min(to.len()), from.as_ptr(), to.as_mut_ptr());
    unsafe {
        for place in 0..count / 2 {
            *to.cast::<Two>().add(place) = ptr::read_volatile(from.cast::<Two>().add(place));
        }
        if count > 0 {
            *to.add(count - 1) = *from.add(count - 1);
        }
    }
}

pub fn is_list(value: Value) -> bool {
    value >= LIST
}

#[inline]
pub fn equal(one: Value, other: Value) -> bool {
    one == other || (is_list(one) && is_list(other) && same_items(&List(one), &List(other)))
}

#[inline(never)]
fn same_items(one: &[Value], other: &[Value]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(&a, &b)| equal(a, b))
}
