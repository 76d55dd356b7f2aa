//! The table of operations.

use super::{Access, Binary, Condition, Division, Erased, Leaf, Speculation, Unary};
use crate::host::{ClassId, Constant, MethodId, Position};

/// Where a node may stand, and whether it may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Pure and value-numbered. It stands wherever its inputs allow.
    Floating,
    /// At the head of its block, with one input for each predecessor.
    Phi,
    /// Fixed on the control chain, and dropped if nothing uses it.
    Removable,
    /// Fixed and kept, but running it again in the interpreter does no harm.
    Repeatable,
    /// Fixed, and must not run twice: it ends the reach of the last checkpoint.
    Effect,
    /// The last node of its block.
    Terminator,
}

macro_rules! plain {
    ($name:ident) => {
        Some(Op::$name)
    };
    ($name:ident $($data:tt)+) => {
        None
    };
}

macro_rules! ops {
    ($($placement:ident { $($(#[$doc:meta])* $name:ident $(($($data:ty),*))? = $mnemonic:literal,)* })*) => {
        /// An operation. Each comment starts with the inputs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($($(#[$doc])* $name $(($($data),*))?,)*)*
        }

        impl Op {
            pub const MNEMONICS: &[&str] = &[$($($mnemonic,)*)*];

            /// The operation with this mnemonic, if it has no data.
            pub fn plain(mnemonic: &str) -> Option<Op> {
                match mnemonic {
                    $($($mnemonic => plain!($name $($($data)*)?),)*)*
                    _ => None,
                }
            }

            pub fn placement(self) -> Placement {
                match self {
                    $($(Op::$name { .. } => Placement::$placement,)*)*
                }
            }

            pub fn mnemonic(self) -> &'static str {
                match self {
                    $($(Op::$name { .. } => $mnemonic,)*)*
                }
            }
        }
    };
}

ops! {
    Floating {
        /// `[]`
        Constant(Constant) = "constant",
        /// `[x]`
        Unary(Unary) = "unary",
        /// `[x, y]`
        Binary(Binary) = "binary",
        /// `[x, y, anchor]`: integer division, held below the proof that `y` is not zero.
        Divide(Division) = "divide",
        /// `[x, y]`: 1 or 0. References compare as pointers.
        Compare(Condition) = "compare",
        /// `[condition, x, y]`
        Select = "select",
        /// `[object]`
        IsNull = "is_null",
        /// `[object]`: its class id, or 0 for null.
        ClassOf = "class_of",
        /// `[object, class id]`
        TypeTest(TypeTest) = "is",
        /// `[class id]`
        HasFlag(ClassFlag) = "has_flag",
        /// `[object, test]`: the object if it has exactly this class, else null.
        CastOrNull(ClassId) = "cast_or_null",
        /// `[array, anchor]`
        ArrayLength = "length",
        /// `[pointer, anchor]`: the fields of an initialized value, all zero for null. The anchor is the earliest
        /// point at which the pointer is known to have this class.
        Scalarize(ClassId) = "scalarize",
        /// `[scalarized]`: one of those fields.
        Project(Leaf) = "project",
        /// `[tag, pointer, fields...]`: a value that need not be on the heap. Tag 0 is null, and then the fields are
        /// zero. The pointer is null or an equal value on the heap.
        Assemble(ClassId) = "assemble",
        /// `[other, values...]`: whichever is not null, of a value of each class and an object of any other.
        Either(Classes) = "either",
        /// `[object]`: the object, or null if it has one of these classes.
        Except(Classes) = "except",
        /// `[]`: stands for an object that escape analysis has removed.
        Virtual(Virtual) = "virtual",
        /// `[]`: a slot of a frame that is not read again.
        Dead = "dead",
        /// `[locals..., stack..., locks..., caller?]`: an interpreter frame.
        Frame(FrameShape) = "frame",
        /// `[virtual, pointer, fields...]`: what a virtual object holds and how often it is locked, unless the
        /// pointer is not null.
        Contents(u32) = "contents",
        /// `[virtual, pointer]`: says that an object is on the heap by now.
        Escaped = "escaped",
        /// `[virtual, frame]`: says that an exception's stack trace is due, as by `Trace`.
        Traced = "traced",
        /// `[frame, contents, escaped or traced...]`: a frame together with the virtual objects that it reaches.
        Snapshot = "snapshot",
        /// `[]`: the address of the thread.
        Thread = "thread",
        /// `[]`: an address that only the linker knows.
        Address(Symbol) = "address",
    }
    Phi {
        /// `[values...]`
        Phi = "phi",
    }
    Removable {
        /// `[]`: a parameter of the method, or a slot of the frame that enters a loop.
        Parameter(u16) = "parameter",
        /// `[]`: a word of the entry's calling convention.
        Argument(u16) = "argument",
        /// `[base?, index?]`
        Load(Access) = "load",
        /// `[]`
        New(ClassId) = "new",
        /// `[length]`, which is not negative.
        NewArray(ClassId) = "new_array",
        /// `[object]`: the same object, no longer larval. Immutable reads cannot rise above it.
        Initialized = "initialized",
        /// `[value]`: the pointer that a value has at this point, or null if it has none.
        CachedPointer = "cached_pointer",
        /// `[x, y]`: Java's `==` on references that may be value objects.
        Substitutable = "substitutable",
        /// `[object]`
        IdentityHash = "identity_hash",
        /// `[array, value]`: whether the array's element type admits the value.
        CanStore = "can_store",
        /// `[invoke]`: what the call returned. It stands on the path where the call did not throw.
        Returned = "returned",
        /// `[call]`: a word of the result's convention. Those of a `Foreign` are `rax`, `rdx`, `xmm0` and `xmm1`.
        ResultWord(u16) = "result_word",
        /// `[invoke]`: 1 if the call threw. Until lowering has tested it, it also tells of invalidation.
        Status = "status",
        /// `[]`
        StackPointer = "stack_pointer",
        /// `[object]`: its address as a `long`, which must not outlive a safepoint.
        AddressOf = "address_of",
        /// `[address]`: the reverse.
        ObjectAt = "object_at",
    }
    Repeatable {
        /// `[]`: the first node of each block.
        Begin = "begin",
        /// `[state]`: where the guards and allocations up to the next effect send the interpreter.
        Checkpoint = "checkpoint",
        /// `[condition]`: deoptimizes unless the condition has this value.
        Guard(bool, Speculation) = "guard",
        /// `[value, base, index?]`: a store into a fresh object, whose slot is still zero.
        Initialize(Access) = "initialize",
        /// `[object]`: takes a lock that a fresh object held while it was virtual.
        Relock = "relock",
        /// `[exception, frame]`: records a stack trace: these frames, which have no slots, and those that called the
        /// compilation. The latter stay as they are while it runs, so this can wait until the exception escapes.
        Trace = "trace",
        /// `[]`: takes the exception that the last call threw.
        Catch = "catch",
        /// `[x, y]`: a rare call into the runtime that preserves all registers.
        SlowPath(Helper) = "slow_path",
        /// `[]`: orders this thread's accesses for the others.
        Fence(Fence) = "fence",
        /// `[]`: lets the host stop the thread, and collect.
        Poll = "poll",
    }
    Effect {
        /// `[value, base?, index?]`
        Store(Access) = "store",
        /// `[object]`, which has identity.
        Lock = "lock",
        /// `[object]`
        Unlock = "unlock",
        /// `[arguments...]`: a function of the runtime that neither collects nor throws.
        Native(Helper) = "native",
        /// `[words...]`: calls the C function of a leaf method. It gives its result as a value only if that is a number.
        Foreign(MethodId) = "foreign",
        /// `[state, arguments...]`. Once values are lowered, the arguments are the words of the convention.
        Invoke(Target, OnThrow) = "invoke",
        /// `[code address, words...]`: a lowered `Invoke`, with its index among the compilation's call sites.
        Call(u32) = "call",
    }
    Terminator {
        /// `[condition]`: goes to the first successor if it is 1, else to the second.
        Branch = "branch",
        /// `[key]`, with an index into the graph's case tables. The last successor is the default.
        Switch(u32) = "switch",
        /// `[result?]`. Once values are lowered, the words of the convention.
        Return = "return",
        /// `[exception]`
        Throw = "throw",
        /// `[]`: returns with the exception that the thread holds.
        Unwind = "unwind",
        /// `[]`: goes back to the last checkpoint, in the interpreter.
        Deoptimize(Speculation) = "deoptimize",
        /// `[cause, words...]`: a lowered deoptimization, with its index among the compilation's exits.
        Exit(u32) = "exit",
        /// `[]`
        Unreachable = "unreachable",
    }
}

impl Op {
    /// Whether it describes interpreter state, and so takes values without needing them on the heap.
    pub fn is_state(self) -> bool {
        matches!(self, Op::Frame(_) | Op::Contents(_) | Op::Escaped | Op::Traced | Op::Snapshot)
    }

    /// Whether it is a reference that is made of its inputs, and has no pointer of its own.
    pub fn is_tuple(self) -> bool {
        matches!(self, Op::Assemble(_) | Op::Either(_))
    }

    /// Which input is the object whose contents or lock it uses.
    pub fn subject(self) -> Option<usize> {
        match self {
            Op::Load(_) | Op::Project(_) | Op::Lock | Op::Unlock | Op::Initialized | Op::Trace => Some(0),
            Op::Store(_) | Op::Initialize(_) => Some(1),
            _ => None,
        }
    }

    /// Whether its last input is an anchor.
    pub fn is_anchored(self) -> bool {
        matches!(self, Op::Divide(_) | Op::ArrayLength | Op::Scalarize(_))
    }

    /// Whether the collector may run in it, once the graph is lowered.
    pub fn is_safepoint(self) -> bool {
        matches!(self, Op::Call(_) | Op::SlowPath(Helper::Allocate | Helper::Safepoint | Helper::Monitor))
    }
}

/// A test of an object's class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeTest {
    pub class: ClassId,
    /// Whether subtypes fail it.
    pub exact: bool,
    pub accepts_null: bool,
}

impl TypeTest {
    pub fn instance_of(class: ClassId) -> Self {
        TypeTest { class, exact: false, accepts_null: false }
    }

    pub fn exactly(class: ClassId) -> Self {
        TypeTest { class, exact: true, accepts_null: false }
    }

    pub fn or_null(self) -> Self {
        TypeTest { accepts_null: true, ..self }
    }
}

/// A few value classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Classes([ClassId; 4]);

impl Classes {
    /// No class has id 0.
    pub const NONE: Classes = Classes([ClassId(0); _]);

    /// `None` if they are too many.
    pub fn new(classes: Vec<ClassId>) -> Option<Self> {
        let mut set = Classes::NONE;
        set.0.get_mut(..classes.len())?.copy_from_slice(&classes);
        Some(set)
    }

    pub fn only(class: ClassId) -> Self {
        Classes([class, ClassId(0), ClassId(0), ClassId(0)])
    }

    pub fn iter(self) -> impl Iterator<Item = ClassId> {
        self.0.into_iter().take_while(|class| class.0 != 0)
    }

    pub fn contains(self, class: ClassId) -> bool {
        self.0.contains(&class)
    }

    pub fn is_empty(self) -> bool {
        self == Classes::NONE
    }
}

/// A property of a class that compiled code looks up. Each is a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassFlag {
    Value = 1,
    FlatArray = 2,
}

/// A removed object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Virtual {
    pub id: u32,
    pub class: ClassId,
    /// The length, if it is an array.
    pub length: u32,
}

/// How the inputs of a frame divide, and what the frame does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameShape {
    pub position: Position,
    pub resume: Resume,
    pub locals: u16,
    pub stack: u16,
    pub locks: u16,
}

impl FrameShape {
    /// The number of inputs before the caller.
    pub fn slots(self) -> usize {
        usize::from(self.locals) + usize::from(self.stack) + usize::from(self.locks)
    }
}

/// What an interpreter does with a rebuilt frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resume {
    /// Runs the instruction.
    Execute,
    /// Takes the outcome of the instruction, whose operands are off the stack.
    AfterCall,
    /// Throws the only value on the stack from the instruction.
    Throw,
}

/// What a call runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Direct(MethodId),
    /// What the receiver's class selects for this method.
    Virtual(MethodId),
    /// One of those two, by a convention of its own.
    Specialized(Specialized),
    Routine(Routine),
}

impl Target {
    /// The same target by its usual convention.
    pub fn unspecialized(self) -> Target {
        match self {
            Target::Specialized(Specialized { method, is_virtual: true, .. }) => Target::Virtual(method),
            Target::Specialized(Specialized { method, .. }) => Target::Direct(method),
            _ => self,
        }
    }

    pub fn method(self) -> Option<MethodId> {
        if let Target::Direct(method) | Target::Virtual(method) = self.unspecialized() { Some(method) } else { None }
    }

    pub fn erased(self) -> Erased {
        if let Target::Specialized(specialized) = self { specialized.erased } else { Erased::default() }
    }
}

/// A call that passes values as fields although their types are erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Specialized {
    pub method: MethodId,
    pub is_virtual: bool,
    pub erased: Erased,
}

/// A service of the runtime that can run Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `(int, int)`: always throws. The arguments are the details of the fault.
    Raise(FaultKind),
    /// `(int lengths...) -> array`, with the class and the number of lengths.
    NewMultiArray(ClassId, u8),
    /// `(array, int) -> object`
    LoadFlatElement,
}

/// A [`Fault`](crate::host::Fault) without its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    NullPointer,
    DivisionByZero,
    OutOfBounds,
    NegativeArraySize,
    ClassCast,
    ArrayStore,
    NoIdentity,
    StackOverflow,
}

/// Something that the linker or the host has placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// The cell of a direct call, the table of a virtual one, or the code of a routine.
    Entry(Target),
    /// For each array class, a table of the classes that it can hold.
    ElementTables,
    /// The start of the young objects.
    Young,
    Mirrors,
}

/// Which accesses may not cross a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fence {
    /// The stores into new objects stay above it, and the stores that show them to other threads below.
    Publish,
    /// Nothing rises above it, so what follows sees the stores of other threads.
    Acquire,
    /// Nothing sinks below it.
    Release,
    /// Both, and earlier stores are visible before later loads run. Only this takes an instruction on x86-64.
    Full,
}

/// What becomes of an exception from a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnThrow {
    /// No frame of this compilation has a handler or a lock, so it passes to the caller.
    Unwind,
    /// None has been seen here, so the interpreter deals with it.
    Deoptimize,
    /// The graph branches on the call's `Status`.
    Catch,
}

/// A function of the runtime that runs no Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Helper {
    /// `(class, length) -> address`, or 0 if the heap is full.
    Allocate,
    DrainRemembered,
    Lock,
    Unlock,
    Substitutable,
    IdentityHash,
    /// `(array class, value class) -> bool`
    CanStore,
    /// `(array, index, value)`
    StoreFlatElement,
    /// `(from, index, to, index, length) -> bool`
    TryCopyArray,
    /// `(exception, index among the compilation's traces)`
    Trace,
    /// Answers a request to stop.
    Safepoint,
    /// `(object)`: takes a lock that another thread may hold, and so may wait through a collection.
    Monitor,
}

impl Helper {
    /// Whether it can write array elements.
    pub fn writes_elements(self) -> bool {
        matches!(self, Helper::StoreFlatElement | Helper::TryCopyArray)
    }
}
