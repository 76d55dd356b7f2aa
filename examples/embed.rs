//! A small bytecode VM that embeds the compiler: it has its own instructions, interpreter, object layout and collector.
//! It compiles a hot function on a guess, deoptimizes into its interpreter when that fails, and compiles again.
//!
//! `cargo run --release --example embed`

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use exuvia::host::{
    ClassId, ClassInfo, ClassKind, Fault, FieldInfo, Frame, HeapLayout, Host, MethodId, MethodInfo, Outcome, Position,
    Primitive, Ref, Signature, Storage, Type,
};
use exuvia::ir::{self, Binary, Comparison, Function, FunctionBuilder, Value, Variable};
use exuvia::{Code, Jit, Options, Runtime, Task, TaskEntry, Thread};

/// The instructions of a stack machine whose values are 64-bit integers and immutable pairs of those.
#[derive(Clone, Copy)]
enum Op {
    Push(i64),
    Load(usize),
    Store(usize),
    Add,
    Remainder,
    Pair,
    Get(usize),
    /// Pops two integers, and jumps if the first is less. The stack is empty at every jump.
    JumpIfLess(usize),
    Jump(usize),
    Return,
}

/// `fibonacci(n, modulus)` goes through a pair on each trip. With a modulus of 0 it never takes the remainder.
#[rustfmt::skip]
const FIBONACCI: &[Op] = {
    use Op::*;
    &[
        /*  0 */ Push(0), Push(1), Pair, Store(2),
        /*  4 */ Load(0), Push(1), JumpIfLess(32),
        /*  7 */ Load(2), Get(1), Load(2), Get(0), Load(2), Get(1), Add, Pair, Store(2),
        /* 16 */ Load(1), Push(1), JumpIfLess(27),
        /* 19 */ Load(2), Get(0), Load(2), Get(1), Load(1), Remainder, Pair, Store(2),
        /* 27 */ Load(0), Push(-1), Add, Store(0), Jump(4),
        /* 32 */ Load(2), Get(0), Return,
    ]
};
const LOCALS: [Type; 3] = [Type::LONG, Type::LONG, Type::NonNull(PAIR)];
const PARAMETERS: usize = 2;
const FUNCTION: MethodId = MethodId(0);
const HOT_CALLS: u32 = 20;

const ROOT: ClassId = ClassId(1);
const PAIR: ClassId = ClassId(2);

/// A pair is three words. Its header has the class in the upper half, and its fields are in reverse order.
const PAIR_WORDS: usize = 3;
const PAIR_HEADER: u64 = (PAIR.0 as u64) << 32;
const FIELD_WORDS: [usize; 2] = [2, 1];
const FIELD_NAMES: [&str; 2] = ["first", "second"];

/// The words in each half of the heap.
const HALF: usize = 3 << 10;

/// What the compiler may ask, from any thread.
struct Metadata {
    layout: HeapLayout,
    classes: [ClassInfo; 2],
    function: MethodInfo,
}

impl Metadata {
    fn new(heap: &[Cell<u64>]) -> Self {
        let young = heap.as_ptr_range().start as usize..heap.as_ptr_range().end as usize;
        let root = ClassInfo {
            name: "Any".into(),
            kind: ClassKind::Identity,
            super_class: None,
            is_final: false,
            is_abstract: true,
            header: 0,
            size: 8,
            fields: Vec::new(),
            flat: None,
        };
        let field = |index: usize| FieldInfo {
            name: FIELD_NAMES[index].into(),
            holder: PAIR,
            offset: 8 * FIELD_WORDS[index] as u32,
            storage: Storage::Primitive(Primitive::Long),
            is_final: true,
        };
        let pair = ClassInfo {
            name: "Pair".into(),
            kind: ClassKind::Value,
            super_class: Some(ROOT),
            is_final: true,
            is_abstract: false,
            header: PAIR_HEADER,
            size: 8 * PAIR_WORDS as u32,
            fields: vec![field(0), field(1)],
            flat: None,
        };
        let layout = HeapLayout {
            class_offset: 4,
            lock_count_offset: 0,
            length_offset: 8,
            elements_offset: 16,
            young,
            mirrors: 0,
        };
        Metadata { layout, classes: [root, pair], function: MethodInfo::new("fibonacci", ROOT) }
    }
}

impl Host for Metadata {
    fn heap_layout(&self) -> &HeapLayout {
        &self.layout
    }

    fn class(&self, class: ClassId) -> &ClassInfo {
        &self.classes[class.0 as usize - 1]
    }

    fn method(&self, _: MethodId) -> &MethodInfo {
        &self.function
    }

    fn signature(&self, _: MethodId) -> Signature {
        Signature { parameters: LOCALS[..PARAMETERS].into(), result: Some(Type::LONG) }
    }
}

/// Translates the bytecode. A branch that has only gone one way becomes a guard.
fn translate(host: &dyn Host, seen: &BTreeSet<(usize, bool)>) -> Result<Function, ir::Error> {
    let mut f = FunctionBuilder::new(host, FUNCTION);
    let locals: Vec<Variable> =
        LOCALS.iter().enumerate().map(|(index, &ty)| f.variable(&format!("local {index}"), ty)).collect();
    f.parameters().to_vec().into_iter().zip(&locals).for_each(|(value, &local)| f.set(local, value));
    let targets =
        FIBONACCI.iter().filter_map(|op| if let Op::JumpIfLess(to) | Op::Jump(to) = *op { Some(to) } else { None });
    let blocks: BTreeMap<_, _> = targets.map(|pc| (pc, f.block())).collect();

    let (mut stack, mut set_locals): (Vec<Value>, _) = (Vec::new(), PARAMETERS);
    for (pc, &op) in FIBONACCI.iter().enumerate() {
        if let Some(&block) = blocks.get(&pc) {
            f.jump(block);
            f.switch_to(block);
        }
        // The frame that the interpreter would have here.
        let slots = (0..LOCALS.len()).map(|index| (index < set_locals).then(|| f.get(locals[index]))).collect();
        f.checkpoint(&[ir::Frame {
            position: Position { method: FUNCTION, bci: pc as u32 },
            locals: slots,
            stack: stack.clone(),
        }]);

        let popped = match op {
            Op::Add | Op::Remainder | Op::Pair | Op::JumpIfLess(_) => 2,
            Op::Store(_) | Op::Get(_) | Op::Return => 1,
            Op::Push(_) | Op::Load(_) | Op::Jump(_) => 0,
        };
        let operands = stack.split_off(stack.len() - popped);
        match op {
            Op::Push(number) => stack.push(f.long(number)),
            Op::Load(index) => stack.push(f.get(locals[index])),
            Op::Store(index) => {
                f.set(locals[index], operands[0]);
                set_locals = set_locals.max(index + 1);
            }
            Op::Add => stack.push(f.binary(Binary::Add, operands[0], operands[1])),
            Op::Remainder => stack.push(f.binary(Binary::Rem, operands[0], operands[1])),
            Op::Pair => stack.push(f.construct(PAIR, &operands)),
            Op::Get(index) => stack.push(f.field(operands[0], FIELD_NAMES[index])),
            Op::JumpIfLess(target) => {
                let (is_less, next) = (f.compare(Comparison::Lt, operands[0], operands[1]), f.block());
                if seen.contains(&(pc, false)) {
                    f.branch(is_less, blocks[&target], next);
                } else {
                    f.guard(is_less);
                    f.jump(blocks[&target]);
                }
                f.switch_to(next);
            }
            Op::Jump(target) => f.jump(blocks[&target]),
            Op::Return => f.return_value(Some(operands[0])),
        }
    }
    f.finish()
}

struct Vm {
    heap: Box<[Cell<u64>]>,
    metadata: Arc<Metadata>,
    jit: Arc<Jit>,
    thread: Box<Thread>,
    /// The one interpreter frame's local that holds a pair. It is a root, and so is compiled code.
    pair: Cell<Ref>,
    calls: Cell<u32>,
    /// The ways that each branch has gone.
    seen: RefCell<BTreeSet<(usize, bool)>>,
    code: RefCell<Option<Code>>,
    events: RefCell<Vec<String>>,
    collections: Cell<u32>,
}

impl Vm {
    fn new() -> Result<Vm, Box<dyn std::error::Error>> {
        let heap: Box<[Cell<u64>]> = vec![Cell::new(0); 2 * HALF].into();
        let metadata = Arc::new(Metadata::new(&heap));
        let jit = Jit::new(metadata.clone())?;
        let (thread, (pair, calls, seen, code, events, collections)) = (Thread::new(jit.clone()), Default::default());
        let vm = Vm { heap, metadata, jit, thread, pair, calls, seen, code, events, collections };
        vm.thread.class_defined(&vm, ROOT)?;
        vm.thread.class_defined(&vm, PAIR)?;
        Ok(vm)
    }

    fn words(&self, pair: Ref) -> &[Cell<u64>] {
        &self.heap[(pair - self.metadata.layout.young.start) / 8..][..PAIR_WORDS]
    }

    /// The interpreter allocates from the same buffer as compiled code.
    fn new_pair(&self, fields: [u64; 2]) -> Ref {
        let buffer = &self.thread.allocation;
        if buffer.end.get() - buffer.next.get() < 8 * PAIR_WORDS {
            self.refill(8 * PAIR_WORDS, false);
        }
        let pair = buffer.next.replace(buffer.next.get() + 8 * PAIR_WORDS);
        self.words(pair)[0].set(PAIR_HEADER);
        FIELD_WORDS.iter().zip(fields).for_each(|(&word, field)| self.words(pair)[word].set(field));
        pair
    }

    fn run(&self, mut pc: usize, mut locals: Vec<u64>, mut stack: Vec<u64>) -> u64 {
        locals.resize(LOCALS.len(), 0);
        self.pair.set(locals[2] as Ref);
        loop {
            let mut pop = || stack.pop().expect("an operand");
            pc += 1;
            let result = match FIBONACCI[pc - 1] {
                Op::Push(number) => number as u64,
                Op::Load(2) => self.pair.get() as u64,
                Op::Load(index) => locals[index],
                Op::Add => pop().wrapping_add(pop()),
                Op::Remainder => [pop(), pop()].into_iter().reduce(|y, x| (x as i64 % y as i64) as u64).expect("two"),
                // The program has no pair on its stack when it makes one, so the stack holds no root.
                Op::Pair => {
                    self.new_pair(Some([pop(), pop()]).map(|[second, first]| [first, second]).expect("two")) as u64
                }
                Op::Get(index) => self.words(pop() as Ref)[FIELD_WORDS[index]].get(),
                Op::Return => return pop(),
                op => {
                    match op {
                        Op::Store(2) => self.pair.set(pop() as Ref),
                        Op::Store(index) => locals[index] = pop(),
                        Op::JumpIfLess(target) => {
                            let is_less = pop() as i64 > pop() as i64;
                            self.seen.borrow_mut().insert((pc - 1, is_less));
                            pc = if is_less { target } else { pc };
                        }
                        Op::Jump(target) => pc = target,
                        _ => unreachable!("the others give a value"),
                    }
                    continue;
                }
            };
            stack.push(result);
        }
    }

    fn compile(&self) -> Result<(), Box<dyn std::error::Error>> {
        let function = translate(&*self.metadata, &self.seen.borrow())?;
        let compiled = self.jit.compile_function(&function, TaskEntry::Method, Options::default())?;
        self.events.borrow_mut().push("compiled".into());
        self.code.replace(self.thread.install(compiled));
        Ok(())
    }
}

impl Runtime for Vm {
    fn interpret(&self, _: MethodId, arguments: &[u64]) -> Outcome {
        if self.calls.replace(self.calls.get() + 1) == HOT_CALLS {
            self.compile().expect("the bytecode is valid");
        }
        let code = self.code.borrow().clone();
        match code {
            // SAFETY: the arguments are two integers, and the heap is as `Metadata` describes it.
            Some(code) => unsafe { self.thread.call(self, &code, arguments) },
            None => Ok(self.run(0, arguments.into(), Vec::new())),
        }
    }

    /// The compiler has rebuilt the frame, with any pair that it had kept in registers.
    fn resume(&self, mut frames: Vec<Frame>, _: Option<Ref>) -> Outcome {
        let Frame { bci, locals, stack, .. } = frames.remove(0);
        self.events.borrow_mut().push("deoptimized".into());
        Ok(self.run(bci as usize, locals, stack))
    }

    fn invalidated(&self, _: &Task) {
        self.code.take();
        self.calls.set(0);
    }

    fn exception_for(&self, fault: Fault) -> Ref {
        panic!("this language has no exceptions, so {fault:?} ends the program")
    }

    /// Copies the live pairs to the other half. They have no identity and hold no references, so that is all.
    fn refill(&self, bytes: usize, _: bool) -> bool {
        let half = &self.heap[HALF * (self.collections.replace(self.collections.get() + 1) as usize % 2)..][..HALF];
        half.iter().for_each(|word| word.set(0));
        let mut free = half.chunks(PAIR_WORDS);
        let mut evacuate = |pair: &mut Ref| {
            if let Some(copy) = Some(&mut free).filter(|_| *pair != 0).and_then(Iterator::next) {
                copy.iter().zip(self.words(*pair)).for_each(|(to, from)| to.set(from.get()));
                *pair = copy.as_ptr() as Ref;
            }
        };
        let mut pair = self.pair.get();
        evacuate(&mut pair);
        self.pair.set(pair);
        self.thread.visit_roots(&mut evacuate);
        let (buffer, end) = (&self.thread.allocation, half.as_ptr_range().end as usize);
        buffer.next.set(free.next().map_or(end, |words| words.as_ptr() as usize));
        buffer.end.set(end);
        end - buffer.next.get() >= bytes
    }
}

fn expected(n: u64, modulus: i64) -> u64 {
    let reduce = |sum: i64| if modulus > 0 { sum % modulus } else { sum };
    (0..n).fold((0, 1), |(first, second): (i64, i64), _| (second, reduce(first.wrapping_add(second)))).0 as u64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vm = Vm::new()?;
    let stages: [(&str, u64, i64, u32, &[&str]); 5] = [
        ("warming up", 1000, 0, HOT_CALLS + 1, &["compiled"]),
        ("compiled", 10_000_000, 0, 1, &[]),
        ("with a modulus, which the code has guessed away", 1000, 1_000_003, 1, &["deoptimized"]),
        ("warming up again", 1000, 1_000_003, HOT_CALLS + 1, &["compiled"]),
        ("compiled for both", 10_000_000, 1_000_003, 1, &[]),
    ];
    for (title, n, modulus, calls, events) in stages {
        let before = vm.collections.get();
        for _ in 0..calls {
            assert_eq!(vm.interpret(FUNCTION, &[n, modulus as u64]), Ok(expected(n, modulus)));
        }
        let collections = vm.collections.get() - before;
        println!("{title}: {calls} x fibonacci({n}), {collections} collections, {:?}", vm.events.borrow());
        assert_eq!(vm.events.take(), events);
        assert_eq!(collections == 0, events.is_empty(), "only the interpreter allocates");
    }
    Ok(())
}
