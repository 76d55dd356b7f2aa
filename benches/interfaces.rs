//! The library's other ways in, each on a small and a large input: the typed builder, the text form, and calls across
//! a module's edge.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use exuvia::host::{MethodId, Position, Type};
use exuvia::ir::{Binary, Comparison, Frame, Function};
use exuvia::module::{Class, Data, Module};
use exuvia::text::File;
use exuvia::{Backend, Options};

/// A loop of this many statements, each a branch that updates one of some variables through a new value.
fn build(module: &Module, statements: usize) -> Function {
    let pair = module.class_named("Pair").expect("a class");
    let mut f = module.build(module.declare_function("f", &[Type::LONG], Some(Type::LONG)));
    let (n, one) = (f.parameters()[0], f.long(1));
    let variables = [(); 8].map(|()| f.variable("v", Type::LONG));
    variables.iter().for_each(|&variable| f.set(variable, n));
    f.repeat(&[n], |f, this, left| {
        let goes_on = f.compare(Comparison::Ge, left[0], one);
        f.leave_unless(this, goes_on);
        for index in 0..statements {
            let (x, y, step) = (f.get(variables[index % 8]), f.get(variables[index * 3 % 7]), f.long(index as i64));
            let is_less = f.compare(Comparison::Lt, x, y);
            let value = f.if_else(is_less, &[Type::NonNull(pair)], |f, holds| {
                vec![f.construct(pair, &[if holds { x } else { y }, step])]
            });
            let (a, b) = (f.field(value[0], "a"), f.field(value[0], "b"));
            let mixed = f.binary(Binary::Xor, a, b);
            f.set(variables[(index + 1) % 8], mixed);
        }
        vec![f.binary(Binary::Sub, left[0], one)]
    });
    let result = f.get(variables[0]);
    f.return_value(Some(result));
    f.finish().expect("a valid function")
}

fn new_module() -> Module {
    let module = Module::new().expect("a heap");
    module.add_class(Class::value("Pair", [("a", Type::LONG), ("b", Type::LONG)])).expect("a valid class");
    module
}

fn graphs(criterion: &mut Criterion) {
    for statements in [10, 1_000, 10_000] {
        let mut group = criterion.benchmark_group(format!("{statements} statements"));
        group.throughput(Throughput::Elements(statements as u64)).sample_size(10);
        let module = new_module();
        let function = build(&module, statements);
        let print = || function.view(module.host()).expect("its own host").to_string();
        let text = format!("value Pair(a: long, b: long)\n{}", print());
        group.bench_function("build", |bencher| bencher.iter(|| build(&module, statements)));
        group.bench_function("print", |bencher| bencher.iter(print));
        group.bench_function("parse", |bencher| {
            // SAFETY: it is not run.
            bencher.iter(|| unsafe { File::parse("f.ir", &text, &|_| None) }.expect("its own text"))
        });
        group.bench_function("build and compile", |bencher| {
            bencher.iter(|| {
                let module = new_module();
                module
                    .define(build(&module, statements))
                    .and_then(|()| module.compile(Options::default()))
                    .expect("it compiles")
            });
        });
    }
}

/// `f(x)` is `x + 1`, behind a guard that fails for 0.
fn guarded(module: &Module) -> MethodId {
    let method = module.declare_function("f", &[Type::LONG], Some(Type::LONG));
    let mut f = module.build(method);
    let (x, one) = (f.parameters()[0], f.long(1));
    let frame = |local| [Frame { position: Position { method, bci: 0 }, locals: vec![Some(local)], stack: Vec::new() }];
    f.checkpoint(&frame(x));
    let pair = f.construct(module.class_named("Pair").expect("a class"), &[x, one]);
    // The store keeps the guard from going back to the first frame, which has no value to rebuild.
    f.set_global(&module.add_global("last", Type::LONG, Data::Long(0)), x);
    f.checkpoint(&frame(pair));
    let (is_positive, sum) = (f.compare(Comparison::Ge, x, one), f.binary(Binary::Add, x, one));
    f.guard(is_positive);
    f.return_value(Some(sum));
    f.finish().and_then(|function| module.define(function)).map(|()| method).expect("a valid function")
}

fn calls(criterion: &mut Criterion) {
    for backend in [Backend::Cranelift, Backend::Evaluator] {
        let (module, mut group) = (new_module(), criterion.benchmark_group(format!("{backend:?}")));
        let f = guarded(&module);
        let instance = module.compile(Options { backend, ..Options::default() }).expect("it compiles");
        // SAFETY: the signatures agree.
        let export = unsafe {
            std::mem::transmute::<*const (), extern "C" fn(i64) -> i64>(instance.export(f).expect("an export"))
        };
        group.bench_function("call", |bencher| bencher.iter(|| instance.call(f, &[Data::Long(black_box(1))])));
        group.bench_function("call from C", |bencher| bencher.iter(|| export(black_box(1))));
        group.bench_function("deoptimize", |bencher| {
            bencher.iter(|| instance.call(f, &[Data::Long(0)]).expect_err("a failed guard"))
        });
    }
}

criterion_group!(benches, graphs, calls);
criterion_main!(benches);
