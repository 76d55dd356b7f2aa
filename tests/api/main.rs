//! The library as its clients use it.

mod building;
mod foreign;
mod generated;
mod mistakes;
mod phases;
mod text;

use exuvia::host::{MethodId, Type};
use exuvia::ir::{FunctionBuilder, Value};
use exuvia::module::{Instance, Module};
use exuvia::{Backend, Options};

/// The evaluator before any phase, and then machine code.
fn both_backends() -> [Options; 2] {
    let compiled = Options { verify: true, ..Options::default() };
    [Options { backend: Backend::Evaluator, stop_after: Some("parse"), ..compiled }, compiled]
}

/// Builds a module for each backend, and checks it.
fn on_both<T>(build: impl Fn(&Module) -> T, check: impl Fn(&Instance, T, bool)) {
    for options in both_backends() {
        let module = Module::new().unwrap();
        let built = build(&module);
        check(&module.compile(options).unwrap(), built, options.backend == Backend::Cranelift);
    }
}

/// Defines a function that returns what `body` gives.
fn function(
    module: &Module,
    name: &str,
    parameters: &[Type],
    result: Type,
    body: impl FnOnce(&mut FunctionBuilder, &[Value]) -> Value,
) -> MethodId {
    let function = module.declare_function(name, parameters, Some(result));
    define(module, function, body);
    function
}

fn define(module: &Module, function: MethodId, body: impl FnOnce(&mut FunctionBuilder, &[Value]) -> Value) {
    let mut f = module.build(function);
    let parameters = f.parameters().to_vec();
    let result = body(&mut f, &parameters);
    f.return_value(Some(result));
    module.define(f.finish().unwrap()).unwrap();
}
