//! Stacks the parts of a frame that no arrow joins. Graphviz would put them all in one row.

use std::collections::HashMap;
use std::ops::Range;

use crate::diagram::End;

/// A shelf ends within this range of widths, in points, unless one part is wider.
const WIDTHS: Range<f32> = 1000.0..1400.0;
/// The width of a frame over its height, where there is a choice.
const ASPECT: f32 = 1.3;
/// The room that a box needs beside it, and under it for an arrow and its words.
const GAP: Size = [30.0, 70.0];

/// A guess at a width and a height, in points.
pub type Size = [f32; 2];

/// The contents of a frame, in rows.
#[derive(Default)]
pub struct Shelves {
    /// The boxes, shelf by shelf.
    pub items: Vec<End>,
    /// Which of them stand on each shelf.
    pub ranges: Vec<Range<usize>>,
    /// The room that they all take.
    pub size: Size,
}

/// Boxes that arrows join, from top to bottom.
struct Part {
    items: Vec<End>,
    size: Size,
}

/// Shelves `items`, keeping the order of those that are `neighbours`. Those in `top` are joined to
/// the frame's tab, and so stand on the first shelf.
pub fn shelve(
    items: &[End],
    top: &[End],
    neighbours: &HashMap<End, Vec<End>>,
    size_of: impl Fn(End) -> Size,
) -> Shelves {
    let mut parts = Vec::from_iter(connected(items, top, neighbours).into_iter().map(|items| {
        let size = measure(&items, neighbours, &size_of);
        Part { items, size }
    }));
    let area: f32 = parts.iter().map(|part| part.size[0] * part.size[1]).sum();
    let widths = parts.iter().map(|part| part.size[0]);
    let limit = (area * ASPECT).sqrt().clamp(WIDTHS.start, WIDTHS.end);
    let limit = widths.clone().fold(limit, f32::max);
    if widths.sum::<f32>() > limit {
        // A shelf is as high as its highest part, so like goes with like.
        parts[1..].sort_by(|a, b| a.size[1].total_cmp(&b.size[1]));
    }

    let mut rows = Vec::<Part>::new();
    for part in parts {
        match rows.last_mut() {
            Some(row) if row.size[0] + part.size[0] <= limit => {
                row.size = [row.size[0] + part.size[0], row.size[1].max(part.size[1])];
                row.items.extend(part.items);
            }
            _ => rows.push(part),
        }
    }
    let size = stacked(rows.iter().map(|row| row.size));
    let (mut items, mut ranges) = (Vec::new(), Vec::new());
    for row in rows {
        ranges.push(items.len()..items.len() + row.items.len());
        items.extend(row.items);
    }
    Shelves {
        items,
        ranges,
        size,
    }
}

/// The items by part. The first part, which may be empty, is all that is joined to `top`.
fn connected(items: &[End], top: &[End], neighbours: &HashMap<End, Vec<End>>) -> Vec<Vec<End>> {
    let mut part_of = HashMap::new();
    let mut parts = Vec::new();
    for seeds in [top].into_iter().chain(items.chunks(1)) {
        if !parts.is_empty() && part_of.contains_key(&seeds[0]) {
            continue;
        }
        let mut pending = seeds.to_vec();
        while let Some(item) = pending.pop() {
            if part_of.insert(item, parts.len()).is_none() {
                pending.extend(neighbours.get(&item).into_iter().flatten());
            }
        }
        parts.push(Vec::new());
    }
    for item in items {
        parts[part_of[item]].push(*item);
    }
    parts
}

/// As Graphviz ranks them: each item one row under the lowest neighbour that comes before it.
fn measure(
    items: &[End],
    neighbours: &HashMap<End, Vec<End>>,
    size_of: impl Fn(End) -> Size,
) -> Size {
    let mut ranks = HashMap::new();
    let mut rows = Vec::<Size>::new();
    for &item in items {
        let above = neighbours.get(&item).into_iter().flatten();
        let rank = above.filter_map(|it| Some(ranks.get(it)? + 1)).max();
        let rank: usize = rank.unwrap_or(0);
        ranks.insert(item, rank);
        rows.resize(rows.len().max(rank + 1), [0.0; 2]);
        let ([width, height], row) = (size_of(item), rows[rank]);
        rows[rank] = [row[0] + width + GAP[0], row[1].max(height + GAP[1])];
    }
    stacked(rows)
}

/// The size of things one above the other.
pub fn stacked(rows: impl IntoIterator<Item = Size>) -> Size {
    let stack = |all: Size, row: Size| [all[0].max(row[0]), all[1] + row[1]];
    rows.into_iter().fold([0.0; 2], stack)
}
