//! Where the blocks of a graph go on the page, in pixels. `dugong` does it by dagre's method.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, WorkControl, WorkError};
use exuvia::export::{Block, Role};

/// These match `page.css`.
const LETTER_WIDTH: f64 = 7.25;
const ROW_HEIGHT: f64 = 16.0;
const PADDING: f64 = 14.0;

/// Longer rows are cut short.
const MAX_LETTERS: usize = 64;
const MAX_STATE_LETTERS: usize = 36;
const GAP: f64 = 24.0;

/// The steps that one layout may take. The blocks of a graph that needs more go in one column.
const BUDGET: usize = 200_000_000;

pub struct Layout {
    /// Left, top, width and height.
    pub boxes: Vec<[i32; 4]>,
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub is_back: bool,
    pub probability: f32,
    pub points: Vec<[i32; 2]>,
}

struct Budget(usize);

impl WorkControl for Budget {
    fn charge(&mut self, steps: usize) -> Result<(), WorkError> {
        self.0 = self.0.checked_sub(steps).ok_or(WorkError::Interrupted)?;
        Ok(())
    }
}

/// The width and height of a block with these rows.
pub fn size_of<'a>(rows: impl ExactSizeIterator<Item = (&'a str, Role)>) -> [f64; 2] {
    let height = rows.len() as f64 * ROW_HEIGHT + 2.0;
    let letters = rows.map(|(text, role)| {
        text.chars().count().min(if role == Role::State { MAX_STATE_LETTERS } else { MAX_LETTERS })
    });
    [letters.max().unwrap_or(0) as f64 * LETTER_WIDTH + PADDING, height]
}

pub fn arrange(blocks: &[Block], sizes: Vec<[f64; 2]>) -> Layout {
    in_layers(blocks, &sizes).unwrap_or_else(|| in_one_column(&sizes))
}

fn in_layers(blocks: &[Block], sizes: &[[f64; 2]]) -> Option<Layout> {
    let mut graph = Graph::new(GraphOptions { multigraph: true, compound: true, ..GraphOptions::default() });
    graph.set_graph(GraphLabel {
        nodesep: GAP,
        ranksep: GAP * 1.5,
        edgesep: GAP / 2.0,
        marginx: GAP,
        marginy: GAP,
        ..GraphLabel::default()
    });
    // The library orders names that are numbers by their value.
    let name = |block: usize| format!("b{block}");
    for (block, &[width, height]) in sizes.iter().enumerate() {
        graph.set_node(name(block), NodeLabel { width, height, ..NodeLabel::default() });
    }
    let edges = blocks
        .iter()
        .enumerate()
        .flat_map(|(from, block)| block.successors.iter().map(move |&(to, share)| (from, to, share)));
    for (from, to, probability) in edges.clone() {
        // The likely path is kept straight.
        let weight = if to > from && probability >= 0.5 { 4.0 } else { 1.0 };
        graph.set_edge_with_label(name(from), name(to), EdgeLabel { weight, ..EdgeLabel::default() });
    }
    dugong::layout_controlled(&mut graph, &mut Budget(BUDGET)).ok()?;

    let boxes = (0..blocks.len()).map(|block| {
        let &NodeLabel { x, y, width, height, .. } = graph.node(&name(block))?;
        Some([x? - width / 2.0, y? - height / 2.0, width, height].map(|number| number.round() as i32))
    });
    let edges = edges.map(|(from, to, probability)| {
        let points = graph.edge(&name(from), &name(to), None)?.points.iter();
        let points = points.map(|point| [point.x, point.y].map(|number| number.round() as i32)).collect();
        Some(Edge { is_back: to <= from, probability, points })
    });
    Some(Layout { boxes: boxes.collect::<Option<_>>()?, edges: edges.collect::<Option<_>>()? })
}

/// Without edges: each block's last row names those that follow.
fn in_one_column(sizes: &[[f64; 2]]) -> Layout {
    let boxes = sizes.iter().scan(GAP, |top, &[width, height]| {
        Some([GAP, std::mem::replace(top, *top + height + GAP / 2.0), width, height].map(|number| number as i32))
    });
    Layout { boxes: boxes.collect(), edges: Vec::new() }
}
