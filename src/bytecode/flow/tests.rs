use proptest::prelude::*;

use super::SlotType::{Dead, Larval, Value};
use super::*;
use crate::bytecode::Handler;

/// A pool whose constants and fields are `int`s, and whose methods are constructors without parameters.
struct Pool;

impl Descriptors for Pool {
    fn constant(&self, _: u16) -> Option<Kind> {
        Some(Kind::Int)
    }

    fn field(&self, _: u16) -> Option<Kind> {
        Some(Kind::Int)
    }

    fn call(&self, _: u16) -> Option<CallKinds> {
        Some(CallKinds { parameters: vec![], result: None, is_constructor: true })
    }
}

fn analyze(bytes: &[u8], handlers: &[Handler]) -> Result<Flow, BytecodeError> {
    let code = Code { bytes: bytes.into(), max_locals: 3, max_stack: 3, handlers: handlers.to_vec() };
    Flow::analyze(&code, &[Value(Kind::Int)], &Pool)
}

#[test]
fn a_loop_keeps_its_counter_live() {
    // do { n-- } while (n != 0); return; nop
    let flow = analyze(&[132, 0, 0xFF, 26, 154, 0xFF, 0xFC, 177, 0], &[]).unwrap();
    let successors: Vec<_> = flow.blocks().iter().map(|block| block.successors.clone()).collect();
    assert_eq!(successors, [vec![0, 1], vec![], vec![]]);
    assert!(flow.live_locals(4).contains(0));
    assert!(flow.live_locals(7).is_clear());
    assert_eq!(flow.entry_depth(2), None);
}

#[test]
fn a_constructor_call_initializes_every_alias() {
    // new; dup; astore_1; invokespecial; aload_1; areturn
    let flow = analyze(&[187, 0, 1, 89, 76, 183, 0, 2, 43, 176], &[]).unwrap();
    let larval = Larval(Origin::New(0));
    assert_eq!(flow.slot_types(5), SlotTypes { locals: vec![Dead, larval, Dead], stack: vec![larval] });
    assert_eq!(flow.slot_types(8).locals, [Dead, Value(Kind::Reference), Dead]);
}

#[test]
fn a_handler_keeps_locals_live_throughout_its_range() {
    // try { iconst_0; istore_0; return } catch { iload_0; ireturn }
    let flow = analyze(&[3, 59, 177, 26, 172], &[Handler { start: 0, end: 3, target: 3, catch_type: None }]).unwrap();
    assert_eq!(flow.blocks()[0].handlers, [1]);
    assert!((0..3).all(|bci| flow.live_locals(bci).contains(0)));
    assert_eq!(flow.slot_types(3).stack, [Value(Kind::Reference)]);
}

#[test]
fn malformed_methods_are_errors() {
    let problem = |bytes: &[u8]| analyze(bytes, &[]).unwrap_err().problem;
    assert_eq!(problem(&[]), "truncated instruction");
    assert_eq!(problem(&[0]), "control falls off the end");
    assert_eq!(problem(&[167, 0, 1]), "target is not an instruction");
    assert_eq!(problem(&[87, 177]), "operand stack underflow");
    assert_eq!(problem(&[9, 9, 177]), "operand stack overflow");
    assert_eq!(problem(&[42, 176]), "local of the wrong kind");
    assert_eq!(problem(&[26, 176]), "operand of the wrong kind");
    assert_eq!(problem(&[3, 167, 0xFF, 0xFF]), "operand stacks of different depths meet");
}

proptest! {
    #[test]
    fn any_bytes_are_analyzed_or_rejected(
        bytes in prop::collection::vec(0..202u8, 0..12),
        range in [0..14u32, 0..14, 0..14],
    ) {
        let handlers = [Handler { start: range[0], end: range[1], target: range[2], catch_type: None }];
        for handlers in [&handlers[..], &[]] {
            match analyze(&bytes, handlers) {
                Ok(flow) => prop_assert_eq!(flow.slot_types(0).locals.len(), 3),
                Err(error) => prop_assert!(!error.problem.is_empty()),
            }
        }
    }
}
