//! Version 7.0 of Graal's binary graph format. Numbers are big-endian.
//!
//! Strings, classes, methods and positions go in a pool: the first use defines one under a 16-bit id, and later ones
//! give that id. An id may be defined again.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{MethodName, Node, Picture, Role};
use crate::host::{MethodId, Position};

const BEGIN_GROUP: u8 = 0;
const BEGIN_GRAPH: u8 = 1;
const CLOSE_GROUP: u8 = 2;

const POOL_NEW: u8 = 0;
const POOL_NULL: u8 = 5;
const PROPERTY_POOL: u8 = 0;
const PROPERTY_DOUBLE: u8 = 3;
const ACC_STATIC: i32 = 8;

/// The pool starts afresh between two nodes once it has this many entries, which leaves room for any one node.
const FULL_POOL: usize = 50_000;

/// The lists of inputs that every node has, and the type of each as Graal names it.
const INPUTS: [(&str, &str); 3] = [("values", "Value"), ("states", "State"), ("merge", "Association")];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Pooled {
    String(String),
    Class(String),
    InputTypes,
    InputType(usize),
    NodeClass(&'static str),
    Signature(MethodId),
    Method(MethodId),
    Position(Vec<Position>),
}

impl Pooled {
    fn tag(&self) -> u8 {
        match self {
            Pooled::String(_) => 1,
            Pooled::InputType(_) => 2,
            Pooled::Class(_) | Pooled::InputTypes => 3,
            Pooled::Method(_) => 4,
            Pooled::NodeClass(_) => 6,
            Pooled::Signature(_) => 8,
            Pooled::Position(_) => 9,
        }
    }
}

/// Writes the compilations of one [`Jit`](crate::Jit) to a BGV file, which is complete after each.
pub struct Bgv<W> {
    out: W,
    pool: FxHashMap<Pooled, u16>,
}

impl<W: Write> Bgv<W> {
    /// Starts a file.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(b"BIGV\x07\x00")?;
        Ok(Bgv { out, pool: FxHashMap::default() })
    }

    /// Adds a group with a graph for each picture.
    pub fn add(&mut self, title: &str, pictures: &[Picture]) -> io::Result<()> {
        let Some(first) = pictures.first() else { return Ok(()) };
        let mut encoder = Encoder { bytes: vec![BEGIN_GROUP], pool: &mut self.pool, picture: first };
        encoder.text(title);
        encoder.text(title);
        match first.nodes.iter().find_map(|node| node.trace.as_ref()?.last()) {
            Some(root) => encoder.pooled(Pooled::Method(root.method)),
            None => encoder.bytes.push(POOL_NULL),
        }
        encoder.int(0);
        encoder.short(0);
        for (id, picture) in pictures.iter().enumerate() {
            encoder.picture = picture;
            encoder.graph(id);
        }
        encoder.bytes.push(CLOSE_GROUP);
        self.out.write_all(&encoder.bytes)
    }
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    pool: &'a mut FxHashMap<Pooled, u16>,
    picture: &'a Picture,
}

impl Encoder<'_> {
    fn graph(&mut self, id: usize) {
        let picture = self.picture;
        self.bytes.push(BEGIN_GRAPH);
        self.index(id);
        self.string(&format!("After {}", picture.phase.replace('%', "%%")));
        // The name has no arguments, and the graph no properties.
        self.int(0);
        self.short(0);

        let successors = picture.control_edges();
        let mut has_predecessor = vec![false; picture.nodes.len()];
        successors.iter().flatten().for_each(|&node| has_predecessor[node] = true);
        self.index(picture.nodes.len());
        for block in &picture.blocks {
            let begin = block.nodes.clone().find(|&node| picture.nodes[node].role == Role::Begin);
            for (id, node) in block.nodes.clone().zip(&picture.nodes[block.nodes.clone()]) {
                if self.pool.len() > FULL_POOL {
                    self.pool.clear();
                }
                self.index(id);
                self.pooled(Pooled::NodeClass(node.mnemonic));
                self.bytes.push(has_predecessor[id].into());
                self.properties(node, block.frequency);
                let (states, values): (Vec<_>, Vec<_>) =
                    node.inputs.iter().partition(|&&input| picture.nodes[input].role == Role::State);
                for edges in [&values, &states, begin.filter(|_| node.role == Role::Phi).as_slice(), &successors[id]] {
                    let edges = &edges[..edges.len().min(i16::MAX as usize)];
                    self.short(edges.len());
                    edges.iter().for_each(|&other| self.index(other));
                }
            }
        }
        self.index(picture.blocks.len());
        for (id, block) in picture.blocks.iter().enumerate() {
            self.index(id);
            self.index(block.nodes.len());
            block.nodes.clone().for_each(|node| self.index(node));
            self.index(block.successors.len());
            block.successors.iter().for_each(|&(next, _)| self.index(next));
        }
    }

    fn properties(&mut self, node: &Node, frequency: f64) {
        // IGV's filters colour nodes by these words.
        let category = match node.role {
            Role::Begin => "begin",
            Role::Phi => "phi",
            Role::State => "state",
            Role::Virtual => "virtual",
            _ if node.is_fixed => "fixed",
            _ => "floating",
        };
        let texts = [("label", node.text.as_str()), ("category", category)]
            .map(|(key, text)| (key, Pooled::String(text.into())));
        let position = node.trace.as_ref().map(|trace| ("nodeSourcePosition", Pooled::Position(trace.to_vec())));
        self.short(texts.len() + usize::from(position.is_some()) + 1);
        for (key, value) in texts.into_iter().chain(position) {
            self.text(key);
            self.bytes.push(PROPERTY_POOL);
            self.pooled(value);
        }
        self.text("relativeFrequency");
        self.bytes.push(PROPERTY_DOUBLE);
        self.bytes.extend(frequency.to_be_bytes());
    }

    fn pooled(&mut self, object: Pooled) {
        if let Some(id) = self.pool.get(&object) {
            self.bytes.push(object.tag());
            return self.bytes.extend(id.to_be_bytes());
        }
        let id = self.pool.len() as u16;
        self.pool.insert(object.clone(), id);
        self.bytes.push(POOL_NEW);
        self.bytes.extend(id.to_be_bytes());
        self.bytes.push(object.tag());
        self.define(object);
    }

    fn define(&mut self, object: Pooled) {
        let methods = &self.picture.methods;
        match object {
            Pooled::String(text) => self.string(&text),
            Pooled::Class(name) => {
                self.string(&name);
                self.bytes.push(false.into());
            }
            Pooled::InputTypes => {
                self.string("InputType");
                self.bytes.push(true.into());
                self.index(INPUTS.len());
                INPUTS.iter().for_each(|(_, name)| self.text(name));
            }
            Pooled::InputType(ordinal) => {
                self.pooled(Pooled::InputTypes);
                self.index(ordinal);
            }
            Pooled::NodeClass(mnemonic) => {
                self.pooled(Pooled::Class(format!("exuvia.{mnemonic}")));
                self.string("{p#label}");
                // Each edge is a list.
                self.short(INPUTS.len());
                for (ordinal, (name, _)) in INPUTS.iter().enumerate() {
                    self.bytes.push(true.into());
                    self.text(name);
                    self.pooled(Pooled::InputType(ordinal));
                }
                self.short(1);
                self.bytes.push(true.into());
                self.text("next");
            }
            Pooled::Signature(method) => {
                self.short(methods[&method].types.len() - 1);
                methods[&method].types.iter().for_each(|ty| self.text(ty));
            }
            Pooled::Method(method) => {
                let MethodName { class, name, is_static, .. } = &methods[&method];
                self.pooled(Pooled::Class(class.clone()));
                self.text(name);
                self.pooled(Pooled::Signature(method));
                self.int(if *is_static { ACC_STATIC } else { 0 });
                // It has no bytecode.
                self.int(-1);
            }
            Pooled::Position(trace) => {
                self.pooled(Pooled::Method(trace[0].method));
                self.int(trace[0].bci as i32);
                // Its list of files ends at once.
                self.bytes.push(POOL_NULL);
                match &trace[1..] {
                    [] => self.bytes.push(POOL_NULL),
                    callers => self.pooled(Pooled::Position(callers.into())),
                }
            }
        }
    }

    fn text(&mut self, text: &str) {
        self.pooled(Pooled::String(text.into()));
    }

    /// Readers refuse a zero byte.
    fn string(&mut self, text: &str) {
        self.index(text.len());
        self.bytes.extend(text.replace('\0', "?").bytes());
    }

    fn short(&mut self, number: usize) {
        self.bytes.extend((number as u16).to_be_bytes());
    }

    fn index(&mut self, number: usize) {
        self.int(number as i32);
    }

    fn int(&mut self, number: i32) {
        self.bytes.extend(number.to_be_bytes());
    }
}
