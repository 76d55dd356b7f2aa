//! Turns a state into a record. Constants and the shapes of objects go in the record, and the exit stores the rest.

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::builder::Builder;
use crate::graph::{Graph, frames, positions};
use crate::host::{Host, Position};
use crate::nodes::{NodeId, Op};
use crate::runtime::{Exit, FrameRecipe};
use crate::scalarize::{Choice, Ingredient, ObjectRecipe, Recipe};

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
            Op::Dead => return Ingredient::Bits(0),
            Op::Constant(constant) => return Ingredient::Constant(constant),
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

/// The record of a state, and the nodes whose words it names.
pub fn encode_state(graph: &Graph, host: &dyn Host, state: NodeId, call: Option<AfterCall>) -> (Exit, Vec<NodeId>) {
    let (recipe, words, known, traces) = Default::default();
    let mut encoder = Encoder { graph, recipe, words, known, traces };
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
    frames.reverse();
    let status = call.as_ref().map(|call| {
        let word = encoder.recipe.words.len() as u32;
        encoder.value(call.status);
        word
    });
    let result =
        call.and_then(|call| call.result).map(|result| (encoder.value(result), host.slots(graph.kind(result))));
    let Encoder { recipe, words, traces, .. } = encoder;
    let mut exit = Exit { recipe, frames, status, traces };
    result.into_iter().for_each(|(result, slots)| exit.push_result(result, slots));
    (exit, words)
}

impl Lowering<'_> {
    /// Ends the current path in the interpreter.
    pub(super) fn exit(&mut self, builder: &mut Builder, state: NodeId, cause: NodeId, call: Option<AfterCall>) {
        if builder.is_reachable() {
            let (exit, words) = encode_state(&builder.graph, builder.host, state, call);
            builder.emit(Op::Exit(self.metadata.exits.len() as u32), &[&[cause], &words[..]].concat());
            self.metadata.exits.push(exit);
        }
    }
}
