//! Random typed programs. The evaluator after each phase and machine code must all agree. `EXUVIA_PROGRAMS` asks for
//! more.

use exuvia::host::{ClassId, MethodId, Primitive, StaticField, Type};
use exuvia::ir::{Binary, Comparison, FunctionBuilder, Loop, Value, Variable};
use exuvia::module::{Class, Data, Module};
use exuvia::{Backend, Options};
use fastrand::Rng;

const INT: Type = Type::INT;
const NUMBERS: [Type; 4] = [INT, Type::LONG, Type::DOUBLE, Type::Primitive(Primitive::Byte)];

/// What all functions of a program share.
struct Program<'m> {
    module: &'m Module,
    random: Rng,
    types: Vec<Type>,
    globals: Vec<StaticField>,
    functions: Vec<MethodId>,
}

struct Body<'p, 'm> {
    program: &'p mut Program<'m>,
    variables: Vec<(Variable, Type)>,
    loops: Vec<Loop>,
}

impl Program<'_> {
    fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
        items[random.usize(..items.len())].clone()
    }

    fn any_type(&mut self) -> Type {
        Self::pick(&mut self.random, &self.types)
    }

    fn fields(&self, class: ClassId) -> Vec<(String, Type)> {
        let (host, info) = (self.module.host(), self.module.host().class(class));
        (0..info.fields.len())
            .map(|index| (info.fields[index].name.clone(), host.field_type(info.field_id(index))))
            .collect()
    }

    fn generate(module: &Module, seed: u64) -> (MethodId, Vec<StaticField>) {
        let mut this = Program {
            module,
            random: Rng::with_seed(seed),
            types: NUMBERS.into(),
            globals: Vec::new(),
            functions: Vec::new(),
        };
        this.types.push(Type::Reference(Some(Module::OBJECT)));
        for index in 0..4 {
            let name = format!("C{index}");
            let own = Type::Reference(Some(module.declare_class(&name).unwrap()));
            let fields = (0..this.random.usize(1..4))
                .map(|field| (["a", "b", "c"][field], if this.random.u8(..8) == 0 { own } else { this.any_type() }));
            let fields: Vec<_> = fields.collect();
            let class = module
                .add_class(if index == 2 { Class::identity(&name, fields) } else { Class::value(&name, fields) })
                .unwrap();
            this.types.extend([own, Type::NonNull(class), Type::Reference(Some(module.array_of(own).unwrap()))]);
        }
        let nullable: Vec<_> = this.types.iter().copied().filter(|ty| matches!(ty, Type::Reference(_))).collect();
        this.globals = (0..3)
            .map(|index| module.add_global(&format!("g{index}"), Self::pick(&mut this.random, &nullable), Data::Null))
            .collect();
        for index in 0..3 {
            let parameters = if index == 2 { vec![INT] } else { vec![INT, this.any_type(), this.any_type()] };
            let (result, name) = (this.any_type(), format!("f{index}"));
            let function = module.declare_function(&name, &parameters, Some(result));
            let (mut f, mut body) =
                (module.build(function), Body { program: &mut this, variables: Vec::new(), loops: Vec::new() });
            f.parameters().to_vec().into_iter().zip(parameters).for_each(|(value, ty)| body.declare(&mut f, ty, value));
            body.statements(&mut f, 3);
            let value = body.expression(&mut f, result, 3);
            f.return_value(Some(value));
            module.define(f.finish().unwrap()).unwrap();
            this.functions.push(function);
        }
        (this.functions[2], this.globals)
    }
}

impl Body<'_, '_> {
    fn below(&mut self, limit: u8) -> u8 {
        self.program.random.u8(..limit)
    }

    fn declare(&mut self, f: &mut FunctionBuilder, ty: Type, value: Value) {
        self.variables.push((f.variable("v", ty), ty));
        f.set(self.variables[self.variables.len() - 1].0, value);
    }

    /// An index that is seldom out of bounds.
    fn index(&mut self, f: &mut FunctionBuilder) -> Value {
        let (number, mask) = (self.expression(f, INT, 1), f.int(if self.below(8) == 0 { 3 } else { 1 }));
        f.binary(Binary::And, number, mask)
    }

    fn condition(&mut self, f: &mut FunctionBuilder, depth: u32) -> Value {
        let ty = self.program.any_type();
        let (x, y) = (self.expression(f, ty, depth), self.expression(f, ty, depth));
        match (ty.class(), self.below(3)) {
            (None, _) => f.compare(
                Program::pick(&mut self.program.random, &[Comparison::Lt, Comparison::Ge, Comparison::Ne]),
                x,
                y,
            ),
            (_, 0) => f.is_null(x),
            (_, 1) => f.is_instance(x, self.program.any_type().class().unwrap_or(Module::OBJECT)),
            _ => f.compare(Comparison::Eq, x, y),
        }
    }

    fn expression(&mut self, f: &mut FunctionBuilder, ty: Type, depth: u32) -> Value {
        let (host, inner) = (self.program.module.host(), depth.saturating_sub(1));
        let fits = |other: Type| {
            other == ty
                || (matches!(ty, Type::Reference(Some(class)) if class == Module::OBJECT || other == Type::NonNull(class))
                    && other.class().is_some())
        };
        let variables: Vec<_> =
            self.variables.iter().filter(|(_, other)| fits(*other)).map(|&(variable, _)| variable).collect();
        let holder = self.program.any_type();
        let field =
            holder.class().and_then(|class| self.program.fields(class).into_iter().find(|(_, other)| fits(*other)));
        let element = holder
            .class()
            .and_then(|class| host.class(class).array()?.element)
            .filter(|&class| fits(Type::Reference(Some(class))));
        let callee =
            self.program.functions.iter().copied().find(|&callee| fits(host.signature(callee).result.unwrap()));
        let global = self.program.globals.iter().find(|global| fits(global.ty)).cloned();
        let value = match self.below(if depth == 0 { 4 } else { 11 }) {
            0..=2 if !variables.is_empty() => f.get(Program::pick(&mut self.program.random, &variables)),
            4 | 5 if let Some((name, _)) = field => {
                let object = self.expression(f, Type::NonNull(holder.class().unwrap()), inner);
                f.field(object, &name)
            }
            4 | 5 if element.is_some() => {
                let (array, index) = (self.expression(f, holder, inner), self.index(f));
                f.element(array, index)
            }
            6 if let Some(callee) = callee => {
                let arguments: Vec<_> =
                    host.signature(callee).parameters.into_iter().map(|ty| self.expression(f, ty, inner)).collect();
                f.call(callee, &arguments).unwrap()
            }
            7 => {
                let condition = self.condition(f, inner);
                f.if_else(condition, &[ty], |f, _| vec![self.expression(f, ty, inner)])[0]
            }
            8 if let Some(global) = global => f.global(&global),
            _ => self.fresh(f, ty, depth),
        };
        f.convert(value, ty)
    }

    fn fresh(&mut self, f: &mut FunctionBuilder, ty: Type, depth: u32) -> Value {
        let (host, inner) = (self.program.module.host(), depth.saturating_sub(1));
        match ty.class() {
            None if depth == 0 => f.int(self.program.random.i32(-3..9)),
            None => {
                // Which NaN results is not defined, so doubles come from integers.
                let operands = if ty == Type::LONG { ty } else { INT };
                let (x, y) = (self.expression(f, operands, inner), self.expression(f, operands, inner));
                f.binary(
                    Program::pick(
                        &mut self.program.random,
                        &[Binary::Add, Binary::Add, Binary::Sub, Binary::Mul, Binary::Xor, Binary::Max, Binary::Rem],
                    ),
                    x,
                    y,
                )
            }
            Some(_) if matches!(ty, Type::Reference(_)) && self.below(if depth == 0 { 2 } else { 12 }) == 0 => {
                f.zero(ty)
            }
            Some(Module::OBJECT) => {
                let class = self.program.any_type().class().filter(|&class| class != Module::OBJECT && depth > 0);
                class.map(|class| self.expression(f, Type::NonNull(class), inner)).unwrap_or_else(|| f.zero(ty))
            }
            Some(class) if host.class(class).array().is_some() => {
                let length = f.int(self.program.random.i32(2..4));
                f.new_array(class, length)
            }
            Some(class) => {
                let declared = self.program.fields(class);
                let field = |(_, ty)| {
                    if depth == 0 && matches!(ty, Type::Reference(_)) {
                        f.zero(ty)
                    } else {
                        self.expression(f, ty, inner)
                    }
                };
                let fields: Vec<_> = declared.into_iter().map(field).collect();
                f.construct(class, &fields)
            }
        }
    }

    fn statements(&mut self, f: &mut FunctionBuilder, depth: u32) {
        let scope = self.variables.len();
        (0..=self.below(4)).for_each(|_| self.statement(f, depth));
        self.variables.truncate(if depth == 3 { usize::MAX } else { scope });
    }

    fn statement(&mut self, f: &mut FunctionBuilder, depth: u32) {
        let (host, (variable, ty)) =
            (self.program.module.host(), Program::pick(&mut self.program.random, &self.variables));
        let info = ty.class().map(|class| host.class(class));
        match self.below(if depth == 0 { 6 } else { 11 }) {
            0 => {
                let global = Program::pick(&mut self.program.random, &self.program.globals);
                let value = self.expression(f, global.ty, 2);
                f.set_global(&global, value);
            }
            1 | 2 if let Some(array) = info.and_then(|info| info.array()) => {
                let (array, index, value) =
                    (f.get(variable), self.index(f), self.expression(f, Type::Reference(array.element), 2));
                f.set_element(array, index, value);
            }
            1 | 2 if info.is_some_and(|info| !info.is_concrete_value() && !info.fields.is_empty()) => {
                let (name, ty) = {
                    let fields = self.program.fields(ty.class().unwrap());
                    Program::pick(&mut self.program.random, &fields)
                };
                let (object, value) = (f.get(variable), self.expression(f, ty, 2));
                f.set_field(object, &name, value);
            }
            1..4 => {
                let value = self.expression(f, ty, 3);
                f.set(variable, value);
            }
            6 => {
                let condition = self.condition(f, 1);
                f.if_else(condition, &[], |f, holds| {
                    self.statements(f, depth - 1);
                    if let Some(this) = self.loops.last().cloned().filter(|_| holds) {
                        f.leave(&this);
                    }
                    Vec::new()
                });
            }
            7 | 8 => {
                let (trips, one) = (f.int(self.program.random.i32(1..5)), f.int(1));
                let trips = [self.index(f), trips].into_iter().reduce(|x, y| f.binary(Binary::Add, x, y)).unwrap();
                f.repeat(&[trips], |f, this, left| {
                    let goes_on = f.compare(Comparison::Ge, left[0], one);
                    f.leave_unless(this, goes_on);
                    self.loops.push(this.clone());
                    self.statements(f, depth - 1);
                    self.loops.pop();
                    vec![f.binary(Binary::Sub, left[0], one)]
                });
            }
            9 | 10 => {
                let (handler, rest) = (f.block(), f.block());
                let outer = f.on_throw(Some(handler));
                self.statements(f, depth - 1);
                f.jump(rest);
                f.on_throw(outer);
                f.switch_to(handler);
                self.statements(f, 0);
                f.jump(rest);
                f.switch_to(rest);
            }
            _ => {
                let ty = self.program.any_type();
                let value = self.expression(f, ty, 3);
                self.declare(f, ty, value);
            }
        }
    }
}

/// What each call gave, and left in the globals.
fn behaviour(seed: u64, options: Options) -> Vec<String> {
    let module = Module::new().unwrap();
    let (main, globals) = Program::generate(&module, seed);
    let instance =
        module.compile(Options { verify: true, ..options }).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    let observe = |argument| {
        let outcome = instance.call(main, &[Data::Int(argument)]);
        format!("{outcome:?} {:?}", globals.iter().map(|global| instance.global(global)).collect::<Vec<_>>())
    };
    [0, 1, 2, 7, -1].map(observe).into()
}

#[test]
fn all_stages_and_backends_agree() {
    let count = std::env::var("EXUVIA_PROGRAMS").map_or(60, |count| count.parse().unwrap());
    let evaluated = |phase| Options { backend: Backend::Evaluator, stop_after: Some(phase), ..Options::default() };
    let mut returns = 0;
    for seed in 0..count {
        let expected = behaviour(seed, evaluated("parse"));
        assert!(!expected.iter().any(|outcome| outcome.contains(", in `")), "seed {seed}: {expected:#?}");
        returns += expected.iter().filter(|outcome| outcome.starts_with("Ok")).count() as u64;
        let others = ["escape", "reads", "values", "lower"].map(evaluated).into_iter();
        for options in others.chain([false, true].map(|economy| Options { economy, ..Options::default() })) {
            assert_eq!(behaviour(seed, options), expected, "seed {seed} with {options:?}");
        }
    }
    assert!(returns > 2 * count, "only {returns} calls returned");
}
