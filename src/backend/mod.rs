//! What runs a graph: machine code, or the [`evaluator`]. Both keep one [`contract`].
//!
//! Cranelift selects instructions and allocates registers, and does no more: its optimizer would undo our schedule.

mod arithmetic;
mod calls;
mod contract;
mod evaluator;
mod listing;
mod memory;
mod recompute;
mod safepoints;
mod slots;
mod spills;
mod switches;
mod translate;
mod uses;
mod values;
mod vectors;

use std::cell::Cell;
use std::io;
use std::sync::{Arc, LazyLock};

pub use contract::{Backend, Generated, Job};
use cranelift_codegen::Context;
use cranelift_codegen::ir::DebugTag;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{BranchProtection, JITBuilder, JITMemoryKind, JITMemoryProvider, JITModule};
use cranelift_module::{Module, ModuleError, ModuleResult, default_libcall_names};
pub use listing::disassemble;
use parking_lot::Mutex;
use translate::Translation;

use crate::Bailout;
use crate::graph::{Graph, Schedule};
use crate::runtime::{CodeBlock, CodeMemory, Linker, Metadata, Site};
use crate::scalarize::Convention;

/// The stack is checked after a frame is made, so a frame must fit in the slack below the limit.
const MAX_FRAME_BYTES: u32 = 64 << 10;

fn target(verify: bool) -> Result<OwnedTargetIsa, Bailout> {
    let mut flags = settings::builder();
    let verify = if verify { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", verify),
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).expect("a setting of this version of Cranelift");
    }
    let isa = cranelift_native::builder().map_err(Bailout::Unsupported)?;
    isa.finish(settings::Flags::new(flags)).map_err(|error| Bailout::Internal(error.to_string()))
}

static TARGETS: [LazyLock<Result<OwnedTargetIsa, Bailout>>; 2] =
    [LazyLock::new(|| target(false)), LazyLock::new(|| target(true))];

thread_local! {
    /// Cranelift's buffers, which are worth keeping from one compilation to the next.
    static SCRATCH: Cell<Option<(Context, FunctionBuilderContext)>> = const { Cell::new(None) };
}

/// A function in Cranelift's IR.
pub struct Function {
    isa: OwnedTargetIsa,
    scratch: (Context, FunctionBuilderContext),
    translation: Translation,
}

pub fn translate(
    graph: &Graph,
    schedule: &Schedule,
    linker: &Linker,
    metadata: &Metadata,
    entry: &Convention,
    verify: bool,
) -> Result<Function, Bailout> {
    let isa = TARGETS[usize::from(verify)].clone()?;
    let (mut context, mut builder) = SCRATCH.take().unwrap_or_else(|| (Context::new(), FunctionBuilderContext::new()));
    let function = cranelift_frontend::FunctionBuilder::new(&mut context.func, &mut builder);
    let translation = translate::translate(function, isa.frontend_config(), graph, schedule, linker, metadata, entry)?;
    if verify {
        safepoints::check(&context.func, &translation).map_err(Bailout::Internal)?;
    }
    Ok(Function { isa, scratch: (context, builder), translation })
}

fn failure(error: ModuleError) -> Bailout {
    match error {
        ModuleError::Allocation { .. } => Bailout::OutOfMemory,
        error => Bailout::Internal(format!("{error:?}")),
    }
}

impl Function {
    pub fn instructions(&self) -> usize {
        self.scratch.0.func.dfg.num_insts()
    }

    /// Gives the code, and its sites by ascending offset.
    pub fn generate(self, memory: &Arc<CodeMemory>) -> Result<(CodeBlock, Vec<Site>), Bailout> {
        let Function { isa, scratch: (mut context, builder), translation } = self;
        // A module cannot free one function, so each has its own.
        let block = Arc::new(Mutex::new(None));
        let mut module = JITBuilder::with_isa(isa, default_libcall_names());
        module.memory_provider(Box::new(Provider { memory: memory.clone(), block: block.clone() }));
        let mut module = JITModule::new(module);
        let id = module.declare_anonymous_function(&context.func.signature).map_err(failure)?;
        module.define_function(id, &mut context).map_err(failure)?;
        module.finalize_definitions().map_err(failure)?;

        let buffer = &context.compiled_code().expect("a defined function").buffer;
        let layout = buffer.frame_layout().expect("a frame with a pointer");
        if layout.frame_to_fp_offset > MAX_FRAME_BYTES {
            return Err(Bailout::TooLarge("the frame is too large"));
        }
        let base = layout.frame_to_fp_offset - layout.stackslots[translation.slots].offset;
        let sites = buffer.debug_tags().map(|tagged| {
            let [DebugTag::User(index)] = tagged.tags else { unreachable!("each safepoint has one tag") };
            let (node, roots, call) = &translation.safepoints[*index as usize];
            Site {
                return_offset: tagged.offset,
                roots: roots.iter().map(|offset| base - offset).collect(),
                call: *call,
                node: *node,
                allocation: None,
            }
        });
        let sites = sites.collect();
        context.clear();
        SCRATCH.set(Some((context, builder)));
        let block = block.lock().take().expect("the module has allocated its function");
        Ok((block, sites))
    }
}

/// Gives a module the writable view of one block. Our code refers to itself by distance, so it runs from the other.
struct Provider {
    memory: Arc<CodeMemory>,
    block: Arc<Mutex<Option<CodeBlock>>>,
}

impl JITMemoryProvider for Provider {
    fn allocate(&mut self, size: usize, _align: u64, _kind: JITMemoryKind) -> io::Result<*mut u8> {
        let block = self.memory.allocate(size).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(self.block.lock().insert(block).writable())
    }

    unsafe fn free_memory(&mut self) {}

    fn finalize(&mut self, _protection: BranchProtection) -> ModuleResult<()> {
        Ok(())
    }
}
