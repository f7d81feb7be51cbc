//! Mirrors `bots/inputs.py`. `bots/native_playouts.py` packs the records.

use crate::numbers::truncated;
use crate::state::game;
use crate::value::{List, NOTHING, Value, is_list, make_room};

const BY_PICK: Value = -1;

/// With no checks, which would take a third of the time. The places are all from packed records.
#[inline(always)]
pub fn at(list: Value, place: Value) -> Value {
    unsafe { *List(list).header().first.add(place as usize) }
}

#[inline(always)]
fn items(list: Value) -> &'static [Value] {
    let header = List(list).header();
    unsafe { core::slice::from_raw_parts(header.first, header.count) }
}

#[inline(always)]
fn zone(number: Value) -> &'static [Value] {
    items(at(game().zones.0, number))
}

#[repr(C)]
pub struct Reading {
    /// From 0: "fixed", "track", "size", "top" and "pick".
    source: Value,
    place: Value,
    column: Value,
    /// Keys and their codes, in pairs.
    codes: List,
    via: Value,
    span: [Value; 2],
}

impl Reading {
    #[inline(always)]
    pub fn read(&self, columns: Value, pick: Value) -> Option<Value> {
        match self.source {
            0 => Some(self.place),
            4 if self.column >= 0 => Some(at(at(columns, self.column), pick)),
            _ => self.read_table(columns, pick),
        }
    }

    #[inline(always)]
    fn read_table(&self, columns: Value, pick: Value) -> Option<Value> {
        let mut place = self.place;
        if self.via != 0 {
            let along = if self.via == BY_PICK { pick } else { game().values.at(self.via) };
            (self.span[0]..self.span[1]).contains(&along).then_some(())?;
            place += along - self.span[0];
        }
        let value = match self.source {
            2 => return Some(zone(place).len() as Value),
            3 => return zone(place).first().map(|&top| at(at(columns, self.column), top)),
            4 => pick,
            _ => at(game().values.0, place),
        };
        match self.codes.records::<[Value; 2]>() {
            _ if value == NOTHING => None,
            [] if is_list(value) => Some(List(value).len() as Value),
            [] => Some(truncated(value)),
            codes => codes.iter().find(|pair| pair[0] == value).map(|pair| pair[1]),
        }
    }
}

#[repr(C)]
pub struct Input {
    /// From 0: "gap", "same", "above" and "each".
    kind: Value,
    reading: Reading,
    less: Reading,
    zones: List,
    column: Value,
    first: Value,
    edges: List,
}

impl Input {
    #[inline(always)]
    fn measure(&self, columns: Value, pick: Value) -> Option<Value> {
        let wanted = self.reading.read(columns, pick)?;
        if self.kind == 0 {
            return Some(wanted - self.less.read(columns, pick)?);
        }
        if self.column < 0 {
            let held = items(self.zones.0).iter().map(|&slot| at(game().values.0, slot));
            return Some(held.filter(|&value| value == wanted).count() as Value);
        }
        let (own, mut count) = (List(at(columns, self.column)).header().first, 0);
        // One test serves for both: is it from `least` to `more` above that?
        let (least, more) = if self.kind == 1 { (wanted, 0) } else { (wanted + 1, u64::MAX / 2) };
        for &held in items(self.zones.0) {
            for &card in zone(held) {
                count += ((unsafe { *own.add(card as usize) } - least) as u64 <= more) as Value;
            }
        }
        Some(count)
    }

    /// How many edges are at or below this. Mostly they are every number in turn.
    #[inline(always)]
    fn bucket(&self, size: Value) -> Value {
        let (edges, count) = (items(self.edges.0), items(self.edges.0).len() as Value);
        match edges {
            [first, .., last] if last - first == count - 1 => (size - first + 1).max(0).min(count),
            _ => edges.iter().map(|&edge| (edge <= size) as Value).sum(),
        }
    }
}

/// Adds to `found` the numbers of the vectors that are switched on.
#[inline(always)]
pub fn active(inputs: List, columns: Value, pick: Value, found: List) {
    let inputs = inputs.records::<Input>();
    let mut end = room_in(found, inputs.len());
    for input in inputs {
        if input.kind != 3 {
            let size = input.measure(columns, pick);
            put(&mut end, input.first + size.map_or(0, |size| 1 + input.bucket(size)));
            continue;
        }
        for &held in items(input.zones.0) {
            close(found, end);
            end = room_in(found, zone(held).len() + inputs.len());
            let own = at(columns, input.column);
            zone(held).iter().for_each(|&card| put(&mut end, input.first + at(own, card)));
        }
    }
    close(found, end);
}

/// Gives the place of the next item, after which there is room for so many.
#[inline(always)]
fn room_in(list: List, more: usize) -> *mut Value {
    if list.header().count + more > list.header().room {
        make_room(list, more as Value);
    }
    unsafe { list.header().first.add(list.header().count) }
}

#[inline(always)]
fn put(end: &mut *mut Value, item: Value) {
    unsafe { (**end, *end) = (item, end.add(1)) }
}

#[inline(always)]
fn close(list: List, end: *mut Value) {
    list.header().count = unsafe { end.offset_from_unsigned(list.header().first) };
}
