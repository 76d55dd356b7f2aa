//! Walks compiled frames along their frame pointers, for roots, stack traces and invalidation.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{CodeBody, GuestFrame, Site, Thread};
use crate::host::{Kind, Position, Ref};
use crate::target::{self, FrameLink};

enum CompiledFrame<'a> {
    Machine {
        code: &'a Arc<CodeBody>,
        /// A frame that is being deoptimized has none: the interpreter has taken over.
        site: Option<&'a Site>,
        /// The frame that it has called, which holds its return address and frame pointer.
        callee: *mut FrameLink,
        pointer: usize,
    },
    Guest(&'a GuestFrame<'a>),
}

impl CompiledFrame<'_> {
    fn code(&self) -> &Arc<CodeBody> {
        let (CompiledFrame::Machine { code, .. } | CompiledFrame::Guest(GuestFrame { code, .. })) = self;
        code
    }

    /// Gives `visit` the frames of the program that make its call, innermost first.
    fn with_trace<T>(&self, visit: impl FnOnce(&[Position]) -> T) -> T {
        match self {
            CompiledFrame::Machine { code, site, .. } => {
                visit(site.and_then(|site| site.call).map_or(&[], |call| &code.metadata.calls[call as usize].1))
            }
            CompiledFrame::Guest(guest) => visit(&guest.trace.borrow()),
        }
    }
}

/// Undoes the innermost patch, whose call has just returned.
pub(super) extern "C" fn original_return_address(thread: &Thread) -> usize {
    thread.patched.borrow_mut().pop().expect("a patched return address").1
}

impl Thread {
    pub(crate) fn code_at(&self, address: usize) -> Option<Arc<CodeBody>> {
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
            while !callee.is_null() {
                // SAFETY: the runtime is running, so each activation is inside the stub whose frame it has recorded,
                // and compiled frames keep their frame pointers.
                let FrameLink { caller, return_address } = unsafe { callee.read() };
                let address =
                    patches.next_if(|&&(frame, _)| frame == callee).map_or(return_address, |&(_, original)| original);
                let offset_in = |code: &CodeBody| address.wrapping_sub(code.block.address());
                // A recursion needs no search.
                code = code.filter(|code| offset_in(code) < code.block.bytes().len()).or_else(|| self.code_at(address));
                let Some(code) = &code else { break };
                visit(
                    count,
                    CompiledFrame::Machine { code, site: code.site_at(address), callee, pointer: caller as usize },
                )?;
                callee = caller;
            }
            match activation.guest {
                Some(guest) => visit(count, CompiledFrame::Guest(guest))?,
                None => count += 1,
            }
            next = activation.outer;
        }
        ControlFlow::Continue(count)
    }

    /// Shows the collector each reference that compiled code holds. Some may be null.
    pub fn visit_roots(&self, visit: &mut dyn FnMut(&mut Ref)) {
        self.walk(|_, frame| match frame {
            CompiledFrame::Machine { site, pointer, .. } => {
                for &distance in site.iter().flat_map(|site| &site.roots) {
                    // SAFETY: the backend has stored a reference in this slot of the frame.
                    visit(unsafe { &mut *((pointer - distance as usize) as *mut Ref) });
                }
            }
            CompiledFrame::Guest(guest) => {
                for word in guest.references.iter().map(|&index| &guest.words[index]) {
                    let mut object = word.get() as Ref;
                    visit(&mut object);
                    word.set(object as u64);
                }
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
            activations.resize_with(activation + 1, Vec::new);
            frame.with_trace(|trace| activations[activation].extend(trace));
        });
        activations.resize_with(count, Vec::new);
        activations
    }

    /// Shows `visit` the Java frames of one of the [`activations`](Self::activations), until it has seen enough.
    pub fn visit_frames(&self, wanted: usize, mut visit: impl FnMut(Position) -> ControlFlow<()>) -> ControlFlow<()> {
        let end = self.try_walk(|activation, frame| match activation.cmp(&wanted) {
            Ordering::Greater => ControlFlow::Break(ControlFlow::Continue(())),
            Ordering::Equal => {
                frame.with_trace(|trace| trace.iter().copied().try_for_each(&mut visit)).map_break(ControlFlow::Break)
            }
            Ordering::Less => ControlFlow::Continue(()),
        });
        end.break_value().unwrap_or(ControlFlow::Continue(()))
    }

    /// The addresses of the code that has frames.
    pub(super) fn running_code(&self) -> FxHashSet<usize> {
        let mut running = FxHashSet::default();
        self.walk(|_, frame| running.extend([frame.code().block.address()]));
        running
    }

    /// Makes each frame of this code deoptimize when its call returns.
    pub(super) fn patch_frames(&self, broken: &[Arc<CodeBody>]) {
        let mut callees = Vec::new();
        self.walk(|_, frame| match frame {
            _ if !broken.iter().any(|code| Arc::ptr_eq(code, frame.code())) => {}
            CompiledFrame::Machine { site, callee, .. } => {
                callees.extend(site.and_then(|site| site.call).map(|_| callee))
            }
            CompiledFrame::Guest(guest) => guest.is_invalidated.set(true),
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
