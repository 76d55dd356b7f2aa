//! The text of a scheduled graph. Values and blocks are numbered as they are printed, and it holds no address, so
//! the same program gives the same text. What a parser can work out again is left out.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeSet;
use std::fmt::{self, Write};

use cranelift_entity::SecondaryMap;

use super::keywords::Keyword;
use super::names::{Names, number};
use crate::graph::{BlockId, Graph, Schedule};
use crate::host::{ClassId, Constant, FieldId, Host, Kind, MethodId, Position, Signature, Type};
use crate::ir::{FIRST_PHASE, Function, View};
use crate::nodes::{
    ErasedSlot, NodeId, OnThrow, Op, Range, Reason, Resume, Routine, Speculation, Stamp, Symbol, Target,
};

pub struct Printer<'a> {
    pub(super) function: &'a Function,
    pub(super) graph: &'a Graph,
    pub(super) host: &'a dyn Host,
    schedule: &'a Schedule,
    names: RefCell<Names<'a>>,
    numbers: SecondaryMap<NodeId, Option<usize>>,
    /// The anchors that are not the latest `Begin` or guard where their nodes stand.
    anchors: SecondaryMap<NodeId, Option<NodeId>>,
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl fmt::Display for View<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Printer::new(self).function())
    }
}

impl<'a> Printer<'a> {
    pub fn new(view: &'a View) -> Self {
        let (function, graph, schedule) = (view.function, &*view.function.graph, &view.schedule);
        let (names, numbers, anchors) = (Names::new(view.host).into(), SecondaryMap::new(), SecondaryMap::new());
        let mut printer = Printer { function, graph, host: view.host, schedule, names, numbers, anchors };
        let nodes = || view.blocks().iter().flat_map(|&block| view.nodes(block));
        let (mut latest, mut is_anchor) = (None, SecondaryMap::<NodeId, bool>::new());
        for node in nodes() {
            match graph[node].op {
                Op::Begin | Op::Guard(..) => latest = Some(node),
                op if op.is_anchored() && graph[node].inputs.last().copied() != latest => {
                    printer.anchors[node] =
                        graph[node].inputs.last().copied().inspect(|&anchor| is_anchor[anchor] = true);
                }
                _ => {}
            }
        }
        let is_named = |&node: &NodeId| {
            let (op, has_value) = (graph[node].op, graph[node].stamp != Stamp::Void);
            let is_call = matches!(op, Op::Invoke(..) | Op::Call(_) | Op::Foreign(_));
            !printer.is_in_place(node) && (has_value || op.is_state() || is_call || is_anchor[node])
        };
        for (number, node) in nodes().filter(is_named).collect::<Vec<_>>().into_iter().enumerate() {
            printer.numbers[node] = Some(number);
        }
        printer
    }

    pub(super) fn names(&self) -> RefMut<'_, Names<'a>> {
        self.names.borrow_mut()
    }

    /// Whether it is the frame that stands in for one where a function keeps none.
    fn is_blank_frame(&self, node: NodeId) -> bool {
        let is_blank = |position: Position| self.is_own(position.method) && position.bci == 0;
        matches!(self.graph[node].op, Op::Frame(shape) if is_blank(shape.position) && shape.resume != Resume::Throw)
            && self.graph[node].inputs.is_empty()
    }

    fn is_in_place(&self, node: NodeId) -> bool {
        matches!(self.graph[node].op, Op::Constant(_) | Op::Dead | Op::Thread | Op::Begin) || self.is_blank_frame(node)
    }

    fn is_own(&self, method: MethodId) -> bool {
        method == self.function.method
    }

    pub(super) fn header(&self, name: &str, is_static: bool, Signature { parameters, result }: &Signature) -> String {
        let parameters = list(parameters.iter().skip(usize::from(!is_static)).map(|&ty| self.names().ty(ty)));
        format!("{name}({parameters}){}", result.map_or(String::new(), |ty| format!(" -> {}", self.names().ty(ty))))
    }

    pub fn function(&self) -> String {
        let Function { method, loop_signature, phase, metadata, .. } = self.function;
        let is_static = self.host.method(*method).is_static || loop_signature.is_some();
        let name = self.names().method(*method, loop_signature.is_some());
        let header =
            self.header(&name, is_static, &loop_signature.clone().unwrap_or_else(|| self.host.signature(*method)));
        let after = if *phase == FIRST_PHASE { String::new() } else { format!(" after {phase}") };
        format!("{} {header}{after} {{\n{}", if is_static { "function" } else { "method" }, self.blocks())
            + &metadata.causes.iter().map(|&cause| format!("cause {}\n", self.speculation(cause))).collect::<String>()
            + &metadata.traces.iter().map(|trace| format!("frames {}\n", self.positions(trace))).collect::<String>()
            + "}\n"
    }

    pub fn blocks(&self) -> String {
        let mut text = String::new();
        for &block in &self.schedule.cfg.blocks {
            let _ = writeln!(text, "{}:", self.label(block));
            for line in self.schedule.nodes[block].iter().filter_map(|&node| self.line(node)).chain(self.jump(block)) {
                let _ = writeln!(text, "  {line}");
            }
        }
        text
    }

    fn block(&self, block: BlockId, values: impl IntoIterator<Item = String>) -> String {
        let (position, values) = (self.schedule.cfg.position(block), list(values));
        if values.is_empty() { format!("b{position}") } else { format!("b{position}({values})") }
    }

    /// A block's name, with its phis.
    pub fn label(&self, block: BlockId) -> String {
        self.block(block, self.schedule.phis[block].iter().map(|&phi| self.definition(phi)))
    }

    /// The last line of a block that ends in no node of its own.
    pub fn jump(&self, block: BlockId) -> Option<String> {
        let [next] = self.graph[block].successors[..] else { return None };
        let index = self.graph.predecessor_index(block, next.block);
        let values = self.schedule.phis[next.block].iter().map(|&phi| self.name(self.graph[phi].inputs[index]));
        Some(format!("jump {}", self.block(next.block, values)))
    }

    /// A node's line, unless it is written where it is used.
    pub fn line(&self, node: NodeId) -> Option<String> {
        let result = self.numbers[node].map_or(String::new(), |_| self.definition(node) + " = ");
        let anchor = self.anchors[node].map_or(String::new(), |anchor| format!(" below {}", self.name(anchor)));
        (!self.is_in_place(node)).then(|| format!("{result}{}{anchor}", self.operation(node)))
    }

    /// What stands for a node as an operand.
    pub fn name(&self, node: NodeId) -> String {
        match (self.graph[node].op, self.numbers[node]) {
            (_, Some(number)) => format!("v{number}"),
            (Op::Constant(constant), _) => self.constant(constant),
            (Op::Begin, _) => self.block(self.schedule.block_of[node], []),
            (Op::Dead, _) => "_".into(),
            (Op::Frame(_), _) => "blank".into(),
            (op, _) => op.mnemonic().into(),
        }
    }

    pub(super) fn constant(&self, constant: Constant) -> String {
        let Constant::Object(handle, class) = constant else { return number(constant) };
        format!("&{}", self.names().object(handle, class, self.graph.static_names.get(&handle.0).map(String::as_str)))
    }

    pub(super) fn values(&self, nodes: &[NodeId]) -> String {
        list(nodes.iter().map(|&node| self.name(node)))
    }

    pub(super) fn class(&self, class: ClassId) -> String {
        self.names().class(class)
    }

    pub fn definition(&self, id: NodeId) -> String {
        let (name, node) = (self.name(id), &self.graph[id]);
        let natural = self.graph.natural_stamp(self.host, node.op, node.operands());
        let stamp = self.stamp(node.stamp, natural);
        let says_class = matches!(node.op, Op::Scalarize(_) | Op::Assemble(_) | Op::Virtual(_));
        if stamp.is_empty() || (says_class && natural.is_some_and(|natural| self.stamp(natural, None) == stamp)) {
            return name;
        }
        format!("{name}: {stamp}")
    }

    fn stamp(&self, stamp: Stamp, natural: Option<Stamp>) -> String {
        let Some(kind) = stamp.kind() else { return String::new() };
        let Stamp::Object(object) = stamp else {
            let plain = Type::of_kind(kind).name(self.host);
            return match stamp.range().filter(|_| stamp != natural.unwrap_or(Stamp::any(kind))) {
                Some(Range::BOOLEAN) if kind == Kind::Int => "boolean".into(),
                Some(Range { low, high }) => {
                    let bound = |value: i64, limit| if value == limit { String::new() } else { value.to_string() };
                    format!("{plain}[{}..{}]", bound(low, Range::all(kind).low), bound(high, Range::all(kind).high))
                }
                None => plain,
            };
        };
        if object.is_null() {
            return "null".into();
        }
        let info = object.class.map(|class| self.host.class(class));
        let words = [
            (object.larval, "larval "),
            (object.exact && info.is_some_and(|info| !info.is_final), "exact "),
            (object.array && info.is_none_or(|info| info.array().is_none()), "array "),
        ];
        let words: String = words.iter().filter(|(holds, _)| *holds).map(|&(_, word)| word).collect();
        words
            + &object.class.map_or("Object".into(), |class| self.class(class))
            + if object.is_non_null() { "" } else { "?" }
    }

    pub(super) fn position(&self, Position { method, bci }: Position) -> String {
        format!("{}@{bci}", if self.is_own(method) { String::new() } else { self.names().method(method, false) })
    }

    pub(super) fn positions(&self, positions: &[Position]) -> String {
        format!("[{}]", list(positions.iter().map(|&position| self.position(position))))
    }

    fn speculation(&self, Speculation { position, reason, hoisted }: Speculation) -> String {
        let mut text = reason.name().to_string();
        if let Reason::EntryNotNull(slot) | Reason::EntryClass(slot) = reason {
            text += &format!(" {slot}");
        }
        if !self.is_own(position.method) || position.bci != 0 {
            text += &format!(" {}", self.position(position));
        }
        text + if hoisted { " hoisted" } else { "" }
    }

    fn target(&self, target: Target) -> String {
        match target {
            Target::Direct(method) => self.names().method(method, false),
            Target::Virtual(method) => format!("virtual {}", self.names().method(method, false)),
            Target::Specialized(call) => {
                let slots = call.erased.iter().map(|(slot, class)| {
                    let slot = match slot {
                        ErasedSlot::Parameter(index) => format!("{index} is"),
                        ErasedSlot::OpenParameter(index) => format!("{index} may be"),
                        ErasedSlot::Result => "result may be".into(),
                        ErasedSlot::Field(holder, index) => {
                            let field = FieldId { holder: ClassId(holder.into()), index: index.into() };
                            let holder = self.class(field.holder);
                            format!("{holder}.{} may be", self.names().field(field))
                        }
                    };
                    format!("{slot} {}", self.class(class))
                });
                // They are kept in the order of class ids, which another host does not share.
                let slots: BTreeSet<_> = slots.collect();
                format!("{}[{}]", self.target(target.unspecialized()), list(slots))
            }
            Target::Routine(Routine::Raise(fault)) => format!("raise {}", fault.keyword()),
            Target::Routine(Routine::NewMultiArray(class, count)) => {
                format!("new_multi_array {} {count}", self.class(class))
            }
            Target::Routine(Routine::LoadFlatElement) => "load_flat_element".into(),
        }
    }

    /// The successors of a branch or switch. Each has its keys, and its probability unless that follows.
    fn arms(&self, node: NodeId, cases: &[(i32, usize)]) -> String {
        let block = &self.graph[self.schedule.block_of[node]];
        let mut keys = vec![Vec::new(); block.successors.len()];
        cases.iter().for_each(|&(key, arm)| keys[arm].push(key.to_string()));
        let (first, last) = (block.successors[0].probability, block.successors.last().map_or(0.0, |it| it.probability));
        let is_even = block.successors.iter().all(|successor| successor.probability == 1.0 / keys.len() as f32);
        let arms = block.successors.iter().zip(keys).enumerate().map(|(index, (successor, keys))| {
            let follows = is_even || (self.graph[node].op == Op::Branch && index != usize::from(last < first));
            let keys = if keys.is_empty() { String::new() } else { format!(" [{}]", list(keys)) };
            let probability = if follows { String::new() } else { format!(" ~{:?}", successor.probability) };
            format!("{}{keys}{probability}", self.block(successor.block, []))
        });
        list(arms) + if block.repeats_pattern { " patterned" } else { "" }
    }

    fn operation(&self, id: NodeId) -> String {
        let (op, inputs) = (self.graph[id].op, self.graph[id].operands());
        let (all, first, rest) = (|| self.values(inputs), || self.name(inputs[0]), || self.values(&inputs[1..]));
        let details = match op {
            Op::TypeTest(test) => {
                let (exactly, or_null) =
                    (if test.exact { "exactly " } else { "" }, if test.accepts_null { "?" } else { "" });
                format!("{exactly}{}{or_null} {}", self.class(test.class), all())
            }
            Op::HasFlag(flag) => format!("{} {}", flag.keyword(), all()),
            Op::CastOrNull(class) | Op::Scalarize(class) | Op::New(class) | Op::NewArray(class) => {
                format!("{} {}", self.class(class), all())
            }
            Op::Project(leaf) => first() + &self.projection(inputs[0], leaf),
            Op::Assemble(class) => {
                let (class, fields) = (self.class(class), self.values(&inputs[2..]));
                format!("{class}({fields}) tag {} pointer {}", first(), self.name(inputs[1]))
            }
            Op::Either(classes) | Op::Except(classes) => {
                format!("{} {}", classes.iter().map(|class| self.class(class)).collect::<Vec<_>>().join("|"), all())
            }
            Op::Virtual(object) if object.length > 0 => format!("{} {}", self.class(object.class), object.length),
            Op::Virtual(object) => self.class(object.class),
            Op::Frame(shape) => self.frame(shape, inputs),
            Op::Contents(locks) => {
                let locks = if locks == 0 { String::new() } else { format!(" locks {locks}") };
                format!("{} [{}] pointer {}{locks}", first(), self.values(&inputs[2..]), self.name(inputs[1]))
            }
            Op::Address(Symbol::Entry(target)) => format!("entry {}", self.target(target)),
            Op::Address(Symbol::ElementTables) => "element_tables".into(),
            Op::Address(Symbol::Young) => "young".into(),
            Op::Address(Symbol::Mirrors) => "mirrors".into(),
            Op::Parameter(index) | Op::Argument(index) | Op::ResultWord(index) => format!("{index} {}", all()),
            Op::Load(access) => self.slot(access, inputs),
            Op::Store(access) | Op::Initialize(access) => format!("{}, {}", self.slot(access, &inputs[1..]), first()),
            Op::Checkpoint if self.is_blank_frame(inputs[0]) => String::new(),
            Op::Guard(expected, guess) => {
                format!("{}{} else {}", if expected { "" } else { "not " }, all(), self.speculation(guess))
            }
            Op::Deoptimize(guess) => self.speculation(guess),
            Op::Fence(fence) => fence.keyword().into(),
            Op::Native(helper) | Op::SlowPath(helper) => format!("{}({})", helper.keyword(), all()),
            Op::Foreign(method) => format!("{}({})", self.names().method(method, false), all()),
            Op::Invoke(target, on_throw) => {
                let state = if self.is_blank_frame(inputs[0]) { String::new() } else { format!(" state {}", first()) };
                let on_throw = match on_throw {
                    OnThrow::Unwind => "",
                    OnThrow::Deoptimize => " deoptimize",
                    OnThrow::Catch => " catch",
                };
                format!("{}({}){state}{on_throw}", self.target(target), rest())
            }
            Op::Call(index) => {
                let (target, trace) = &self.function.metadata.calls[index as usize];
                let (target, words, code) = (self.target(*target), rest(), first());
                format!("{target}({words}) via {code} from {}", self.positions(trace))
            }
            Op::Exit(index) => {
                format!("{} [{}]{}", first(), rest(), self.exit(&self.function.metadata.exits[index as usize]))
            }
            Op::Branch => format!("{}, {}", all(), self.arms(id, &[])),
            Op::Switch(table) => format!("{}, {}", all(), self.arms(id, &self.graph.cases[table as usize])),
            _ => all(),
        };
        format!("{} {details}", op.keyword()).trim_end().into()
    }
}
