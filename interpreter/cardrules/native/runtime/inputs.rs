//! Mirrors `bots/inputs.py`. `bots/native_playouts.py` packs the records.

use crate::numbers::truncated;
use crate::state::game;
use crate::value::{List, NOTHING, Value, is_list};

const BY_PICK: Value = -1;

fn zone(number: Value) -> List {
    List(game().zones.at(number))
}

#[repr(C)]
pub struct Reading {
    /// From 0: "zero", "track", "size", "top" and "pick".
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
    pub fn read(&self, columns: &[Value], pick: Value) -> Option<Value> {
        match self.source {
            0 => Some(0),
            4 if self.column >= 0 => Some(List(columns[self.column as usize]).at(pick)),
            _ => self.read_table(columns, pick),
        }
    }

    #[inline(always)]
    fn read_table(&self, columns: &[Value], pick: Value) -> Option<Value> {
        let mut at = self.place;
        if self.via != 0 {
            let along = if self.via == BY_PICK { pick } else { game().values.at(self.via) };
            (self.span[0]..self.span[1]).contains(&along).then_some(())?;
            at += along - self.span[0];
        }
        let value = match self.source {
            2 => return Some(zone(at).len() as Value),
            3 => return zone(at).first().map(|&top| List(columns[self.column as usize]).at(top)),
            4 => pick,
            _ => game().values.at(at),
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
    fn measure(&self, columns: &[Value], pick: Value) -> Option<Value> {
        let wanted = self.reading.read(columns, pick)?;
        if self.kind == 0 {
            return Some(wanted - self.less.read(columns, pick)?);
        }
        let (own, mut count) = (List(columns[self.column as usize]), 0);
        let (own, most) = (&*own, if self.kind == 1 { wanted } else { Value::MAX });
        let least = wanted + (self.kind != 1) as Value;
        for &held in self.zones.iter() {
            for &card in zone(held).iter() {
                count += ((least <= own[card as usize]) & (own[card as usize] <= most)) as Value;
            }
        }
        Some(count)
    }

    /// How many edges are at or below this. Mostly they are every number in turn.
    #[inline(always)]
    fn bucket(&self, size: Value) -> Value {
        let (edges, count) = (&*self.edges, self.edges.len() as Value);
        match edges {
            [first, .., last] if last - first == count - 1 => (size - first + 1).clamp(0, count),
            _ => edges.iter().map(|&edge| (edge <= size) as Value).sum(),
        }
    }
}

/// Adds to `found` the numbers of the vectors that are switched on.
#[inline(always)]
pub fn active(inputs: List, columns: &[Value], pick: Value, found: List) {
    for input in inputs.records::<Input>() {
        if input.kind != 3 {
            let size = input.measure(columns, pick);
            found.push(input.first + size.map_or(0, |size| 1 + input.bucket(size)));
            continue;
        }
        let own = List(columns[input.column as usize]);
        for &held in input.zones.iter() {
            zone(held).iter().for_each(|&card| found.push(input.first + own.at(card)));
        }
    }
}
