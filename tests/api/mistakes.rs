//! Each mistake of a client's comes back as an error, in its own names and at its own position.

use exuvia::Options;
use exuvia::host::{ClassId, Position, Type};
use exuvia::ir::{Binary, Comparison, Frame, FunctionBuilder, SourcePosition, Unary, Value};
use exuvia::module::{Class, Data, Field, Module};

const INT: Type = Type::INT;

struct Case<'a> {
    f: FunctionBuilder<'a>,
    module: &'a Module,
    point: ClassId,
    line: ClassId,
    /// The parameters.
    flag: Value,
    number: Value,
    maybe: Value,
}

impl Case<'_> {
    fn on_line(&mut self, line: u32) {
        self.f.at(SourcePosition { file: "main.toy".into(), line, column: 5 });
    }
}

/// The mistake in a function `area(boolean, int, Point?) -> int`, which starts on line 1 and returns on line 99.
#[track_caller]
fn assert_mistake(expected: &str, build: impl FnOnce(&mut Case)) {
    let module = Module::new().unwrap();
    let point = module.add_class(Class::value("Point", [("x", INT)])).unwrap();
    let line = module.add_class(Class::identity("Line", [("from", Type::NonNull(point))])).unwrap();
    let f =
        module.build(module.declare_function("area", &[Type::BOOLEAN, INT, Type::Reference(Some(point))], Some(INT)));
    let [flag, number, maybe] = f.parameters().try_into().unwrap();
    let mut case = Case { f, module: &module, point, line, flag, number, maybe };
    case.on_line(1);
    build(&mut case);
    case.on_line(99);
    case.f.return_value(Some(number));
    assert_eq!(
        case.f.finish().err().map(|error| error.to_string()).as_deref(),
        Some(format!("main.toy:{expected}").as_str())
    );
}

#[test]
fn types_must_match() {
    assert_mistake("1:5: `add` cannot take int and double", |it| {
        let half = it.f.double(0.5);
        let sum = it.f.binary(Binary::Add, it.number, half);
        // What a mistake has made causes no other.
        it.on_line(2);
        it.f.field(sum, "x");
    });
    assert_mistake("1:5: `sqrt` cannot take int", |it| _ = it.f.unary(Unary::Sqrt, it.number));
    assert_mistake("1:5: `mul` takes numbers, but this is boolean", |it| {
        _ = it.f.binary(Binary::Mul, it.flag, it.flag)
    });
    assert_mistake("1:5: `compare` cannot take Point? and Point?", |it| {
        _ = it.f.compare(Comparison::Lt, it.maybe, it.maybe)
    });
    assert_mistake("1:5: a condition takes boolean, but this is int", |it| {
        _ = it.f.if_else(it.number, &[], |_, _| vec![])
    });
    assert_mistake("1:5: `Line.from` takes Point, but this is Point?", |it| _ = it.f.construct(it.line, &[it.maybe]));
    assert_mistake("1:5: the result of `area` takes int, but this is Point?", |it| it.f.return_value(Some(it.maybe)));
    assert_mistake("1:5: Point? has no field `z`", |it| _ = it.f.field(it.maybe, "z"));
    assert_mistake("1:5: Point? is not an array", |it| _ = it.f.length(it.maybe));
    assert_mistake("1:5: 1 values are needed here, not 0", |it| _ = it.f.if_else(it.flag, &[INT], |_, _| vec![]));
    assert_mistake("1:5: `width` takes int, but this is boolean", |it| {
        let width = it.f.variable("width", INT);
        it.f.set(width, it.flag);
    });
    assert_mistake("1:5: `other` takes 0 arguments, not 1", |it| {
        _ = it.f.call(it.module.declare_function("other", &[], None), &[it.flag])
    });
    assert_mistake("1:5: the conversion takes Wide?, but this is Point?", |it| {
        let wide = it.module.add_class(Class::value("Wide", [("x", Type::LONG)])).unwrap();
        it.f.convert(it.maybe, Type::Reference(Some(wide)));
    });
    assert_mistake("1:5: in a call of `c`: C has no type for Line, which is a reference", |it| {
        // SAFETY: it is never called.
        let c = unsafe { it.module.import_c("c", &[Type::NonNull(it.line)], None, std::ptr::null()) };
        let from = it.f.non_null(it.maybe);
        let line = it.f.construct(it.line, &[from]);
        it.f.call(c, &[line]);
    });
}

#[test]
fn a_variable_must_be_set_on_every_path() {
    assert_mistake("7:5: `width` may be read before it is set", |it| {
        let (width, number) = (it.f.variable("width", INT), it.number);
        // The compiler could fold this branch, but whether a program is valid must not depend on that.
        let always = it.f.boolean(true);
        it.f.if_else(always, &[], |f, holds| {
            holds.then(|| f.set(width, number));
            vec![]
        });
        it.on_line(7);
        it.f.get(width);
    });
}

#[test]
fn a_value_is_used_only_where_it_has_been_computed() {
    assert_mistake("3:5: this uses a value on a path that has not computed it", |it| {
        let handler = it.f.block();
        it.f.on_throw(Some(handler));
        let quotient = it.f.binary(Binary::Div, it.number, it.number);
        it.f.return_value(Some(quotient));
        it.f.switch_to(handler);
        it.on_line(3);
        it.f.return_value(Some(quotient));
    });
    assert_mistake("1:5: no exception has been caught here", |it| _ = it.f.exception());
    assert_mistake("1:5: this belongs to another function", |it| {
        let foreign = it.module.build(it.module.declare_function("other", &[], None)).int(1);
        it.f.unary(Unary::Negate, foreign);
    });
}

#[test]
fn a_return_must_not_be_missing() {
    assert_mistake("4:5: `area` can reach its end here, but must return int", |it| {
        let [open, rest] = [it.f.block(), it.f.block()];
        it.f.branch(it.flag, open, rest);
        it.f.switch_to(open);
        it.on_line(4);
        it.f.switch_to(rest);
    });
    assert_mistake("1:5: `area` must return int", |it| it.f.return_value(None));
}

#[test]
fn an_initialized_value_cannot_be_changed() {
    assert_mistake("1:5: `Point.x` cannot be set: the value is initialized", |it| {
        it.f.set_field(it.maybe, "x", it.number)
    });
    assert_mistake("5:5: this `Point` may be initialized already, so it can no longer be changed", |it| {
        let larva = it.f.allocate(it.point);
        it.f.if_else(it.flag, &[], |f, holds| {
            holds.then(|| f.initialize(larva));
            vec![]
        });
        it.on_line(5);
        it.f.set_field(larva, "x", it.number);
    });
}

#[test]
fn a_larval_object_has_no_other_use() {
    let larval = "1:5: this `Point` is larval: it can only have its fields set, until it is initialized";
    assert_mistake(larval, |it| {
        let larva = it.f.allocate(it.point);
        it.f.field(larva, "x");
    });
    assert_mistake(larval, |it| {
        let larva = it.f.allocate(it.point);
        it.f.construct(it.line, &[larva]);
    });
    assert_mistake("1:5: `Line.from` cannot be null, but may not have been set", |it| {
        let larva = it.f.allocate(it.line);
        it.f.initialize(larva);
    });
}

#[test]
fn a_guard_needs_a_frame_that_no_effect_has_passed() {
    assert_mistake("6:5: this needs a checkpoint, after the last store or call and after paths have met", |it| {
        let method = it.module.declare_function("other", &[], None);
        it.f.checkpoint(&[Frame { position: Position { method, bci: 0 }, locals: vec![], stack: vec![] }]);
        it.f.call(method, &[]);
        it.on_line(6);
        it.f.guard(it.flag);
    });
}

#[test]
fn a_module_must_be_whole() {
    let mistake = |build: &dyn Fn(&Module)| {
        let module = Module::new().unwrap();
        build(&module);
        module.compile(Options::default()).err().unwrap().to_string()
    };
    assert_eq!(
        mistake(&|module| _ = module.declare_function("f", &[], None)),
        "the function `f` is declared, but not defined"
    );
    assert_eq!(mistake(&|module| _ = module.declare_class("Later")), "the class `Later` is declared, but not defined");
    assert_eq!(
        mistake(&|module| _ = module.add_global("g", INT, Data::Null)),
        "in the initializer of `g`: expected int, but found null"
    );

    let fields = [Field::at("number", Type::LONG, 0), Field::at("object", Type::Reference(None), 0)];
    let overlap = Module::new().unwrap().add_class(Class::identity("Union", fields)).unwrap_err();
    assert_eq!(overlap.to_string(), "Union.object overlaps number, but a reference can overlap nothing");
}
