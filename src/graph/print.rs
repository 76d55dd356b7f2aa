//! The text of a scheduled graph. Values and blocks are numbered as they are printed, and it holds no address, so
//! the same program gives the same text.

use std::fmt::{self, Write};

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, Schedule};
use crate::Bailout;
use crate::host::{ClassId, Constant, FieldId, Host, MethodId, Position, Storage};
use crate::nodes::{
    Access, Binary, ErasedSlot, FrameShape, Location, NodeId, Op, Resume, Routine, Stamp, Target, Unary,
};

pub fn print(graph: &Graph, host: &dyn Host) -> Result<String, Bailout> {
    Ok(Printer::new(graph, host)?.to_string())
}

fn is_printed_in_place(op: Op) -> bool {
    matches!(op, Op::Constant(_) | Op::Dead | Op::Thread | Op::Begin)
}

fn is_call(op: Op) -> bool {
    matches!(op, Op::Invoke(..) | Op::Call(_))
}

/// `MulHigh` as `mul_high`.
fn snake_case(name: impl fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{name:?}").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

pub struct Printer<'a> {
    graph: &'a Graph,
    host: &'a dyn Host,
    pub schedule: Schedule,
    numbers: SecondaryMap<NodeId, Option<usize>>,
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for &block in &self.schedule.cfg.blocks {
            writeln!(out, "{}:", self.header(block))?;
            let lines = self.schedule.nodes[block].iter().filter_map(|&node| self.line(node));
            lines.chain(self.jump(block)).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }
}

impl<'a> Printer<'a> {
    pub fn new(graph: &'a Graph, host: &'a dyn Host) -> Result<Self, Bailout> {
        let schedule = Schedule::late(graph)?;
        let mut numbers = SecondaryMap::new();
        let nodes =
            schedule.cfg.blocks.iter().flat_map(|&block| schedule.phis[block].iter().chain(&schedule.nodes[block]));
        let is_named = |&&node: &&NodeId| {
            !is_printed_in_place(graph[node].op)
                && (graph[node].stamp != Stamp::Void || graph[node].op.is_state() || is_call(graph[node].op))
        };
        for (number, &node) in nodes.filter(is_named).enumerate() {
            numbers[node] = Some(number);
        }
        Ok(Printer { graph, host, schedule, numbers })
    }

    /// A block's name with its phis.
    pub fn header(&self, block: BlockId) -> String {
        self.label(block, self.schedule.phis[block].iter().map(|&phi| self.definition(phi)))
    }

    /// The line of a node that is no phi, unless it is printed where it is used.
    pub fn line(&self, node: NodeId) -> Option<String> {
        let result = self.numbers[node].map_or(String::new(), |_| self.definition(node) + " = ");
        (!is_printed_in_place(self.graph[node].op)).then(|| result + &self.operation(node))
    }

    /// The last line of a block that has no terminator.
    pub fn jump(&self, block: BlockId) -> Option<String> {
        let [next] = self.graph[block].successors[..] else { return None };
        let index = self.graph.predecessor_index(block, next.block);
        let values = self.schedule.phis[next.block].iter().map(|&phi| self.value(self.graph[phi].inputs[index]));
        Some(format!("jump {}", self.label(next.block, values)))
    }

    pub fn block(&self, block: BlockId) -> String {
        format!("b{}", self.schedule.cfg.position(block))
    }

    fn label(&self, block: BlockId, values: impl Iterator<Item = String>) -> String {
        let values = values.collect::<Vec<_>>().join(", ");
        if values.is_empty() { self.block(block) } else { format!("{}({values})", self.block(block)) }
    }

    pub fn definition(&self, node: NodeId) -> String {
        let (name, node) = (self.value(node), &self.graph[node]);
        match node.stamp {
            Stamp::Void => name,
            _ if matches!(node.op, Op::Scalarize(_) | Op::Assemble(_) | Op::Virtual(_)) => name,
            Stamp::Object(object) => {
                let larval = if object.larval { "larval " } else { "" };
                let nullable = if object.is_non_null() { "" } else { "?" };
                format!("{name}: {larval}{}{nullable}", object.class.map_or("Object", |class| self.class(class)))
            }
            stamp => format!("{name}: {}", stamp.kind().map_or(String::new(), snake_case)),
        }
    }

    pub fn value(&self, node: NodeId) -> String {
        match (self.graph[node].op, self.numbers[node]) {
            (_, Some(number)) => format!("v{number}"),
            (Op::Constant(Constant::Int(value)), _) => value.to_string(),
            (Op::Constant(Constant::Long(value)), _) => format!("{value}L"),
            (Op::Constant(Constant::Float(bits)), _) => format!("{:?}f", f32::from_bits(bits)),
            (Op::Constant(Constant::Double(bits)), _) => format!("{:?}", f64::from_bits(bits)),
            (Op::Constant(Constant::Null), _) => "null".into(),
            (Op::Constant(Constant::Object(_, class)), _) => format!("<{}>", self.class(class)),
            (Op::Dead, _) => "_".into(),
            (op, _) => op.mnemonic().into(),
        }
    }

    fn values(&self, nodes: &[NodeId]) -> String {
        nodes.iter().map(|&node| self.value(node)).collect::<Vec<_>>().join(", ")
    }

    /// A class's name without its package or outer class.
    fn class(&self, class: ClassId) -> &str {
        let name = &self.host.class(class).name;
        let simple = name.rsplit(['.', '$']).next().filter(|last| last.starts_with(char::is_alphabetic));
        simple.filter(|_| !name.starts_with('[')).unwrap_or(name)
    }

    fn method(&self, method: MethodId) -> String {
        let method = self.host.method(method);
        format!("{}.{}", self.class(method.holder), method.name)
    }

    fn position(&self, position: Position) -> String {
        format!("{}@{}", self.method(position.method), position.bci)
    }

    fn field(&self, field: FieldId) -> &str {
        &self.host.class(field.holder).fields[field.index as usize].name
    }

    fn slot(&self, access: Access, address: &[NodeId]) -> String {
        let flat = if matches!(access.storage, Storage::Flat(_)) { "flat " } else { "" };
        let (whole, slot) = match (access.location, address) {
            (Location::Static(address), _) => (access.offset, self.graph.static_names[&address].clone()),
            (Location::Field(field), &[object]) => {
                (Access::field(self.host, field).offset, format!("{}.{}", self.value(object), self.field(field)))
            }
            (Location::Element(_), &[array, index]) => {
                (self.host.heap_layout().elements_offset, format!("{}[{}]", self.value(array), self.value(index)))
            }
            _ => (0, format!("[{}]", self.values(address))),
        };
        match access.offset - whole {
            0 => format!("{flat}{slot}"),
            part => format!("{slot}+{part}"),
        }
    }

    fn frame(&self, shape: FrameShape, inputs: &[NodeId]) -> String {
        let (locals, rest) = inputs.split_at(shape.locals.into());
        let (stack, rest) = rest.split_at(shape.stack.into());
        let (locks, caller) = rest.split_at(shape.locks.into());
        let resume = match shape.resume {
            Resume::Execute => "",
            Resume::AfterCall => "after ",
            Resume::Throw => "throw at ",
        };
        let mut text = format!("{resume}{} [{}]", self.position(shape.position), self.values(locals));
        for (name, values) in [("stack", stack), ("locks", locks), ("in", caller)] {
            if !values.is_empty() {
                let _ = write!(text, " {name} [{}]", self.values(values));
            }
        }
        text
    }

    fn target(&self, target: Target) -> String {
        match target {
            Target::Direct(method) => self.method(method),
            Target::Virtual(method) => format!("virtual {}", self.method(method)),
            Target::Specialized(call) => {
                let slots = call.erased.iter().map(|(slot, class)| match slot {
                    ErasedSlot::Parameter(index) => format!("{index} is {}", self.class(class)),
                    ErasedSlot::OpenParameter(index) => format!("{index} may be {}", self.class(class)),
                    ErasedSlot::Result => format!("result may be {}", self.class(class)),
                    ErasedSlot::Field(holder, index) => {
                        let holder = ClassId(holder.into());
                        format!(
                            "{}.{} may be {}",
                            self.class(holder),
                            self.host.class(holder).fields[usize::from(index)].name,
                            self.class(class)
                        )
                    }
                });
                format!("{}<{}>", self.target(target.unspecialized()), slots.collect::<Vec<_>>().join(", "))
            }
            Target::Routine(Routine::Raise(fault)) => format!("raise_{}", snake_case(fault)),
            Target::Routine(Routine::NewMultiArray(class, _)) => format!("new {}", self.class(class)),
            Target::Routine(routine) => snake_case(routine),
        }
    }

    fn successors(&self, node: NodeId) -> String {
        let successors = self.graph[self.schedule.block_of[node]].successors.iter();
        successors.map(|successor| self.block(successor.block)).collect::<Vec<_>>().join(", ")
    }

    fn operation(&self, id: NodeId) -> String {
        let (op, inputs) = (self.graph[id].op, self.graph[id].operands());
        let all = self.values(inputs);
        let first = || self.value(inputs[0]);
        let details = match op {
            Op::Unary(Unary::Convert(to)) => return format!("to_{} {all}", snake_case(to)),
            Op::Unary(op) => return format!("{} {all}", snake_case(op)),
            Op::Binary(Binary::Order(order)) => return format!("order_{} {all}", snake_case(order)),
            Op::Binary(op) => return format!("{} {all}", snake_case(op)),
            Op::Divide(op) => return format!("{} {all}", snake_case(op)),
            Op::Compare(condition) => return format!("{} {all}", snake_case(condition)),
            Op::TypeTest(test) => {
                let (exactly, or_null) = (if test.exact { "exactly " } else { "" }, test.accepts_null);
                format!("{exactly}{}{} {}", self.class(test.class), if or_null { "?" } else { "" }, first())
            }
            Op::HasFlag(flag) => format!("{} {all}", snake_case(flag)),
            Op::CastOrNull(class) | Op::Scalarize(class) | Op::New(class) | Op::NewArray(class) => {
                format!("{} {all}", self.class(class))
            }
            Op::Project(leaf) => format!("{all}.{}", leaf.field.map_or("<tag>", |field| self.field(field))),
            Op::Assemble(class) => {
                let (tag, pointer, fields) = (first(), self.value(inputs[1]), self.values(&inputs[2..]));
                format!("{}({fields}) tag {tag} pointer {pointer}", self.class(class))
            }
            Op::Either(classes) | Op::Except(classes) => {
                format!("{} {all}", classes.iter().map(|class| self.class(class)).collect::<Vec<_>>().join("|"))
            }
            Op::Virtual(object) => self.class(object.class).into(),
            Op::Frame(shape) => self.frame(shape, inputs),
            Op::Contents(locks) => {
                let locks = if locks == 0 { String::new() } else { format!(" locks {locks}") };
                format!("{} [{}] pointer {}{locks}", first(), self.values(&inputs[2..]), self.value(inputs[1]))
            }
            Op::Parameter(index) | Op::Argument(index) | Op::ResultWord(index) => format!("{index} {all}"),
            Op::Load(access) => self.slot(access, inputs),
            Op::Store(access) | Op::Initialize(access) => format!("{}, {}", self.slot(access, &inputs[1..]), first()),
            Op::Guard(expected, guess) => {
                format!("{}{all} else {}", if expected { "" } else { "not " }, guess.reason.name())
            }
            Op::Deoptimize(guess) => guess.reason.name().into(),
            Op::Foreign(method) => format!("{}({all})", self.method(method)),
            Op::Native(helper) | Op::SlowPath(helper) => format!("{}({all})", snake_case(helper)),
            Op::Invoke(target, _) => {
                format!("{}({}) state {}", self.target(target), self.values(&inputs[1..]), first())
            }
            Op::Call(index) | Op::Exit(index) => format!("#{index}({all})"),
            Op::Branch => format!("{all}, {}", self.successors(id)),
            Op::Switch(table) => format!("{all} {:?}, {}", self.graph.cases[table as usize], self.successors(id)),
            _ => all,
        };
        format!("{} {details}", op.mnemonic()).trim_end().into()
    }
}
