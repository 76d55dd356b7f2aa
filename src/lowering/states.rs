//! Turns a state into a record. Constants and the shapes of objects go in the record, and the exit stores the rest.

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::builder::Builder;
use crate::graph::Graph;
use crate::host::{Constant, Position};
use crate::nodes::{FrameShape, NodeId, Op};
use crate::runtime::{Exit, FrameRecipe};
use crate::scalarize::{Choice, Ingredient, ObjectRecipe, Recipe};

/// The frames of a state, innermost first, each with its slots.
pub fn frames(graph: &Graph, state: NodeId) -> impl Iterator<Item = (FrameShape, &[NodeId])> {
    let innermost = if graph[state].op == Op::Snapshot { graph[state].inputs[0] } else { state };
    let open = |&frame: &NodeId| match graph[frame].op {
        Op::Frame(shape) => (shape, graph[frame].inputs.split_at(shape.slots())),
        _ => unreachable!("a state is made of frames"),
    };
    std::iter::successors(Some(open(&innermost)), move |(_, (_, caller))| caller.first().map(open))
        .map(|(shape, (slots, _))| (shape, slots))
}

pub fn positions(graph: &Graph, state: NodeId) -> Vec<Position> {
    frames(graph, state).map(|(shape, _)| shape.position).collect()
}

pub fn position_of(graph: &Graph, state: NodeId) -> Position {
    frames(graph, state).next().expect("a frame").0.position
}

/// What a call has left when its exit is taken.
pub struct AfterCall {
    pub status: NodeId,
    pub result: Option<NodeId>,
}

struct Encoder<'a> {
    graph: &'a Graph,
    recipe: Recipe,
    words: Vec<NodeId>,
    known: FxHashMap<NodeId, Ingredient>,
    traces: Vec<(Ingredient, Vec<Position>)>,
}

impl Encoder<'_> {
    fn values(&mut self, nodes: &[NodeId]) -> Vec<Ingredient> {
        nodes.iter().map(|&node| self.value(node)).collect()
    }

    fn value(&mut self, node: NodeId) -> Ingredient {
        let node = self.graph.underlying(node);
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let inputs = &self.graph[node].inputs;
        let ingredient = match self.graph[node].op {
            Op::Dead | Op::Constant(Constant::Null) => return Ingredient::Bits(0),
            Op::Constant(Constant::Object(handle, _)) => return Ingredient::Constant(handle),
            Op::Constant(Constant::Int(value)) => return Ingredient::Bits(value as u64),
            Op::Constant(Constant::Long(value)) => return Ingredient::Bits(value as u64),
            Op::Constant(Constant::Float(bits)) => return Ingredient::Bits(bits.into()),
            Op::Constant(Constant::Double(bits)) => return Ingredient::Bits(bits),
            Op::Assemble(class) => {
                let (tag, fields) = (self.value(inputs[0]), self.values(&inputs[2..]));
                self.recipe.add_object(ObjectRecipe { class, tag, pointer: Ingredient::Bits(0), fields, locks: 0 })
            }
            Op::Either(classes) => {
                let (other, values) = (self.value(inputs[0]), classes.iter().zip(self.values(&inputs[1..])).collect());
                self.recipe.add_choice(Choice { values, other })
            }
            _ => {
                self.words.push(node);
                Ingredient::Word(self.recipe.add_word(self.graph.kind(node)))
            }
        };
        *self.known.entry(node).or_insert(ingredient)
    }

    /// Enters the virtual objects of a snapshot: all of them first, since they may refer to each other.
    fn objects(&mut self, parts: &[NodeId]) {
        let graph = self.graph;
        let mut contents = Vec::new();
        let (traced, parts): (Vec<_>, Vec<_>) =
            parts.iter().map(|&part| &graph[part]).partition(|part| part.op == Op::Traced);
        for part in parts {
            let ingredient = match (part.op, graph[part.inputs[0]].op) {
                (Op::Contents(locks), Op::Virtual(object)) => {
                    contents.push(&part.inputs[2..]);
                    let (tag, pointer) = (Ingredient::Bits(1), self.value(part.inputs[1]));
                    self.recipe.add_object(ObjectRecipe {
                        class: object.class,
                        tag,
                        pointer,
                        fields: Vec::new(),
                        locks,
                    })
                }
                _ => self.value(part.inputs[1]),
            };
            self.known.insert(part.inputs[0], ingredient);
        }
        self.traces.extend(traced.iter().map(|part| (self.known[&part.inputs[0]], positions(graph, part.inputs[1]))));
        self.recipe.with_identity = contents.len();
        for (index, fields) in contents.into_iter().enumerate() {
            self.recipe.objects[index].fields = self.values(fields);
        }
    }
}

impl Lowering<'_> {
    /// Ends the current path in the interpreter.
    pub(super) fn exit(&mut self, builder: &mut Builder, state: NodeId, cause: NodeId, call: Option<AfterCall>) {
        if !builder.is_reachable() {
            return;
        }
        let graph = &builder.graph;
        let mut encoder = Encoder {
            graph,
            recipe: Recipe::default(),
            words: vec![cause],
            known: FxHashMap::default(),
            traces: Vec::new(),
        };
        if graph[state].op == Op::Snapshot {
            encoder.objects(&graph[state].inputs[1..]);
        }
        let frames = frames(graph, state).map(|(shape, slots)| {
            let mut locals = encoder.values(slots);
            let mut stack = locals.split_off(shape.locals.into());
            let locks = stack.split_off(shape.stack.into());
            FrameRecipe { position: shape.position, resume: shape.resume, locals, stack, locks }
        });
        let mut frames: Vec<_> = frames.collect();
        let status = call.map(|AfterCall { status, result }| {
            let word = encoder.recipe.words.len() as u32;
            encoder.value(status);
            if let Some(result) = result {
                frames[0]
                    .stack
                    .extend(&[encoder.value(result), Ingredient::Bits(0)][..builder.host.slots(graph.kind(result))]);
            }
            word
        });
        frames.reverse();
        let Encoder { recipe, words, traces, .. } = encoder;
        builder.emit(Op::Exit(self.metadata.exits.len() as u32), &words);
        self.metadata.exits.push(Exit { recipe, frames, status, traces });
    }
}
