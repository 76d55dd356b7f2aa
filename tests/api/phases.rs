//! Walking a graph, and phases of the client's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use exuvia::Options;
use exuvia::host::{MethodId, Type};
use exuvia::ir::{Binary, Comparison, Error, Function, NodeMap, Phase, View};
use exuvia::module::{Class, Data, Module};
use exuvia::text::Harness;

use crate::{function, on_both};

type Run = fn(&View) -> Result<Option<Function>, Error>;

struct After(&'static str, Run);

impl Phase for After {
    fn name(&self) -> &'static str {
        "mine"
    }

    fn follows(&self, phase: &str) -> bool {
        phase == self.0
    }

    fn run(&self, graph: &View) -> Result<Option<Function>, Error> {
        self.1(graph)
    }
}

/// The product of 2 to `n`, by way of an object.
fn factorial(module: &Module) -> MethodId {
    let cell = module.add_class(Class::identity("Cell", [("content", Type::INT)])).unwrap();
    function(module, "factorial", &[Type::INT], Type::INT, |f, p| {
        let one = f.int(1);
        f.repeat(&[p[0], one], |f, this, values| {
            let goes_on = f.compare(Comparison::Gt, values[0], one);
            f.leave_unless(this, goes_on);
            let cell = f.construct(cell, &values[..1]);
            let factor = f.field(cell, "content");
            vec![f.binary(Binary::Sub, values[0], one), f.binary(Binary::Mul, values[1], factor)]
        })[1]
    })
}

#[test]
fn a_phase_can_keep_data_on_nodes_and_rewrite_them() {
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    // Counts the multiplications in loops, and turns them into additions.
    let rewrite: Run = |graph| {
        let mut is_hot = NodeMap::new();
        for &block in graph.blocks() {
            graph.nodes(block).for_each(|node| is_hot[node] = graph.frequency(block) > 2.0);
        }
        let rewritten = graph.rewrite(|editor, node| match graph.operation(node) {
            "mul" if is_hot[node] => editor.binary(Binary::Add, editor.operand(0)?, editor.operand(1)?).map(Some),
            "load" => {
                editor.count(&COUNTER);
                Ok(None)
            }
            _ => Ok(None),
        });
        rewritten.map(Some)
    };
    let build = |module: &Module| {
        module.add_phase(Arc::new(After("parse", rewrite)));
        factorial(module)
    };
    on_both(build, |instance, f, _| {
        assert_eq!((instance.call(f, &[Data::Int(5)]), COUNTER.swap(0, Relaxed)), (Ok(Data::Int(15)), 4));
    });
}

#[test]
fn a_phase_sees_what_earlier_ones_have_left_and_can_refuse_it() {
    let forbid_allocation: Run = |graph| {
        let mut nodes = graph.blocks().iter().flat_map(|&block| graph.nodes(block));
        let found = nodes.find(|&node| graph.allocated_class(node).is_some());
        found.map_or(Ok(None), |node| {
            Err(Error { position: graph.position(node).cloned(), message: "it allocates".into() })
        })
    };
    let outcome = |phase| {
        let source =
            "class Box\nfunction f() -> int {\n  box = new Box\n  lock box\n  unlock box\n  return 1\n}\nrun f() = 1";
        let harness =
            Harness { symbols: &|_| None, phases: vec![Arc::new(After(phase, forbid_allocation))], update: false };
        // SAFETY: the text is our own.
        unsafe { harness.check("f.ir", source) }.map(|checked| checked.runs).map_err(|error| error.to_string())
    };
    assert_eq!(outcome("parse"), Err("f.ir:3:3: it allocates".into()));
    assert_eq!(outcome("escape"), Ok(vec!["f() = 1".into()]));
}

#[test]
fn a_rewrite_must_keep_types() {
    let module = Module::new().unwrap();
    let wrong: Run = |graph| {
        let half = exuvia::host::Constant::Double(0.5f64.to_bits());
        graph.rewrite(|editor, node| Ok((graph.operation(node) == "mul").then(|| editor.constant(half)))).map(Some)
    };
    module.add_phase(Arc::new(After("reads", wrong)));
    factorial(&module);
    assert_eq!(module.compile(Options::default()).err().unwrap().to_string(), "what replaces `mul` has another type");
}

#[test]
fn each_phase_reports_what_it_was_given() {
    let module = Module::new().unwrap();
    module.add_phase(Arc::new(After("escape", |_| Ok(None))));
    let f = factorial(&module);
    let instance = module.compile(Options::default()).unwrap();
    let report = instance.report(f).unwrap();
    let names: Vec<_> = report.phases.iter().map(|phase| phase.name).collect();
    assert_eq!(names, ["escape", "mine", "reads", "values", "lower", "schedule", "translate", "cranelift"]);
    assert!(report.phases.iter().all(|phase| phase.nodes > 5), "{:?}", report.phases);
    assert!((5..report.code_size).contains(&report.instructions()));
}
