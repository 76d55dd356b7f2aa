//! Walks compiled frames along their frame pointers, for roots, stack traces and invalidation.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{CodeBody, Site, Thread};
use crate::host::{Kind, Position, Ref};
use crate::target::{self, FrameLink};

struct CompiledFrame<'a> {
    code: &'a Arc<CodeBody>,
    /// A frame that is being deoptimized has none: the interpreter has taken over.
    site: Option<&'a Site>,
    /// The frame that it has called, which holds its return address and frame pointer.
    callee: *mut FrameLink,
    pointer: usize,
}

/// Undoes the innermost patch, whose call has just returned.
pub(super) extern "C" fn original_return_address(thread: &Thread) -> usize {
    thread.patched.borrow_mut().pop().expect("a patched return address").1
}

impl Thread {
    pub(super) fn code_at(&self, address: usize) -> Option<Arc<CodeBody>> {
        let code = self.code.borrow();
        code.range(..address)
            .next_back()
            .filter(|(start, code)| address <= *start + code.block.bytes().len())
            .map(|(_, code)| code.clone())
    }

    /// Visits all compiled frames, innermost first, each with the number of its activation. Gives how many
    /// activations there are.
    fn walk(&self, mut visit: impl FnMut(usize, CompiledFrame)) -> usize {
        let ControlFlow::Continue(count) = self.try_walk::<std::convert::Infallible>(|activation, frame| {
            visit(activation, frame);
            ControlFlow::Continue(())
        });
        count
    }

    fn try_walk<B>(&self, mut visit: impl FnMut(usize, CompiledFrame) -> ControlFlow<B>) -> ControlFlow<B, usize> {
        let patched = self.patched.borrow();
        let mut patches = patched.iter().rev().peekable();
        let (mut next, mut count, mut code) = (self.activation.get(), 0, None::<Arc<CodeBody>>);
        while let Some(activation) = next {
            // SAFETY: an activation unlinks itself before it goes.
            let activation = unsafe { activation.as_ref() };
            let mut callee = activation.exit.get();
            loop {
                // SAFETY: the runtime is running, so each activation is inside the stub whose frame it has recorded,
                // and compiled frames keep their frame pointers.
                let FrameLink { caller, return_address } = unsafe { callee.read() };
                let address =
                    patches.next_if(|&&(frame, _)| frame == callee).map_or(return_address, |&(_, original)| original);
                let offset_in = |code: &CodeBody| address.wrapping_sub(code.block.address());
                // A recursion needs no search.
                code = code.filter(|code| offset_in(code) < code.block.bytes().len()).or_else(|| self.code_at(address));
                let Some(code) = &code else { break };
                visit(count, CompiledFrame { code, site: code.site_at(address), callee, pointer: caller as usize })?;
                callee = caller;
            }
            (next, count) = (activation.outer, count + 1);
        }
        ControlFlow::Continue(count)
    }

    /// Shows the collector each reference that compiled code holds. Some may be null.
    pub fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.walk(|_, frame| {
            for &distance in frame.site.iter().flat_map(|site| &site.roots) {
                // SAFETY: the backend has stored a reference in this slot of the frame.
                visit(unsafe { &mut *((frame.pointer - distance as usize) as *mut Ref) });
            }
        });
        let words = &mut *self.rooted.borrow_mut();
        for (word, _) in words.bits.iter_mut().zip(&words.kinds).filter(|&(_, &kind)| kind == Kind::Reference) {
            let mut object = *word as Ref;
            visit(&mut object);
            *word = object as u64;
        }
        let mut exception = self.exception.get();
        visit(&mut exception);
        self.exception.set(exception);
    }

    /// The Java frames of each [`call`](Self::call) or [`enter_loop`](Self::enter_loop) in progress. Both the
    /// activations and their frames, inlined ones included, come innermost first. An activation may have none.
    pub fn activations(&self) -> Vec<Vec<Position>> {
        let mut activations: Vec<Vec<Position>> = Vec::new();
        let count = self.walk(|activation, frame| {
            if let Some(call) = frame.site.and_then(|site| site.call) {
                activations.resize_with(activation + 1, Vec::new);
                activations[activation].extend(&frame.code.metadata.calls[call as usize].1);
            }
        });
        activations.resize_with(count, Vec::new);
        activations
    }

    /// Shows `visit` the Java frames of one of the [`activations`](Self::activations), until it has seen enough.
    pub fn visit_frames(&self, wanted: usize, mut visit: impl FnMut(Position) -> ControlFlow<()>) -> ControlFlow<()> {
        let end = self.try_walk(|activation, frame| match frame.site.and_then(|site| site.call) {
            _ if activation > wanted => ControlFlow::Break(ControlFlow::Continue(())),
            Some(call) if activation == wanted => {
                let mut trace = frame.code.metadata.calls[call as usize].1.iter().copied();
                trace.try_for_each(&mut visit).map_break(ControlFlow::Break)
            }
            _ => ControlFlow::Continue(()),
        });
        end.break_value().unwrap_or(ControlFlow::Continue(()))
    }

    /// The addresses of the code that has frames.
    pub(super) fn running_code(&self) -> FxHashSet<usize> {
        let mut running = FxHashSet::default();
        self.walk(|_, frame| running.extend([frame.code.block.address()]));
        running
    }

    /// Makes each frame of this code deoptimize when its call returns.
    pub(super) fn patch_frames(&self, broken: &[Arc<CodeBody>]) {
        let mut callees = Vec::new();
        self.walk(|_, frame| {
            let is_broken = broken.iter().any(|code| Arc::ptr_eq(code, frame.code));
            callees.extend(frame.site.and_then(|site| site.call).filter(|_| is_broken).map(|_| frame.callee));
        });
        let (mut patched, stub) = (self.patched.borrow_mut(), target::invalidated_return as *const () as usize);
        for callee in callees {
            // SAFETY: the frame is on this thread's stack, and the stub goes on at the original address.
            let original = unsafe { (&raw mut (*callee).return_address).replace(stub) };
            if original != stub {
                patched.push((callee, original));
            }
        }
        patched.sort_unstable_by_key(|&(frame, _)| std::cmp::Reverse(frame));
    }
}
