//! What the typed builder and a module can express.

use std::cell::RefCell;
use std::rc::Rc;

use exuvia::host::{ClassKind, Position, Primitive, Type};
use exuvia::ir::{Binary, Comparison, Frame, FunctionBuilder, Unary, Value};
use exuvia::module::Data::{self, Double, Int, Long, Null, Object};
use exuvia::module::{Class, Field, Module, Trap};

use crate::{define, function, on_both};

const INT: Type = Type::INT;

fn plus(f: &mut FunctionBuilder, x: Value, amount: i32) -> Value {
    let amount = f.int(amount);
    f.binary(Binary::Add, x, amount)
}

#[test]
fn branches_with_results_nest_in_loops_with_carried_values() {
    let build = |module: &Module| {
        function(module, "f", &[INT], INT, |f, p| {
            let zero = f.int(0);
            f.repeat(&[zero, zero], |f, outer, carried| {
                let goes_on = f.compare(Comparison::Lt, carried[0], p[0]);
                f.leave_unless(outer, goes_on);
                let (four, next) = (f.int(4), plus(f, carried[0], 1));
                let key = f.binary(Binary::Rem, carried[0], four);
                let sums = f.choose(key, 3, &[INT], |f, arm| match arm {
                    0 => vec![plus(f, carried[1], 100)],
                    1 => {
                        f.next_trip(outer, &[next, carried[1]]);
                        Vec::new()
                    }
                    _ => f.repeat(&[carried[1], zero], |f, inner, values| {
                        let goes_on = f.compare(Comparison::Le, values[1], key);
                        f.leave_unless(inner, goes_on);
                        vec![plus(f, values[0], 1), plus(f, values[1], 1)]
                    })[..1]
                        .into(),
                });
                vec![next, sums[0]]
            })[1]
        })
    };
    on_both(build, |instance, f, _| assert_eq!(instance.call(f, &[Int(9)]), Ok(Int(2 * (100 + 3 + 4) + 100))));
}

#[test]
fn a_loop_may_be_entered_in_the_middle_and_blocks_filled_in_any_order() {
    let build = |module: &Module| {
        function(module, "f", &[INT], INT, |f, p| {
            let (n, trail, [odd, even, done]) =
                (f.variable("n", INT), f.variable("trail", INT), [(); 3].map(|()| f.block()));
            let (zero, one) = (f.int(0), f.int(1));
            f.set(n, p[0]);
            f.set(trail, zero);
            let parity = f.binary(Binary::And, p[0], one);
            f.switch(parity, &[(1, odd)], even);
            for (block, digit, other) in [(even, 2, odd), (odd, 1, even)] {
                f.switch_to(block);
                let (before, ten, left) = (f.get(trail), f.int(10), f.get(n));
                let shifted = f.binary(Binary::Mul, before, ten);
                let (after, less) = (plus(f, shifted, digit), plus(f, left, -1));
                f.set(trail, after);
                f.set(n, less);
                let goes_on = f.compare(Comparison::Gt, less, zero);
                f.branch(goes_on, other, done);
            }
            f.switch_to(done);
            f.get(trail)
        })
    };
    on_both(build, |instance, f, _| {
        assert_eq!([3, 4].map(|n| instance.call(f, &[Int(n)])), [Ok(Int(121)), Ok(Int(2121))])
    });
}

#[test]
fn a_finished_graph_has_only_the_phis_that_it_needs() {
    let module = Module::new().unwrap();
    let mut f = module.build(module.declare_function("f", &[INT], Some(INT)));
    let n = f.parameters()[0];
    let results = f.repeat(&[n, n, n], |f, this, values| {
        let goes_on = f.compare(Comparison::Lt, values[0], values[1]);
        f.leave_unless(this, goes_on);
        let same = f.if_else(goes_on, &[INT], |_, _| vec![values[1]]);
        vec![plus(f, values[0], 1), same[0], plus(f, values[2], 2)]
    });
    f.return_value(Some(results[0]));
    let function = f.finish().unwrap();
    let view = function.view(module.host()).unwrap();
    let phis = view.blocks().iter().flat_map(|&block| view.nodes(block)).filter(|&node| view.operation(node) == "phi");
    assert_eq!(phis.count(), 1, "{view}");
}

#[test]
fn functions_call_each_other_and_share_globals_and_imports() {
    let build = |module: &Module| {
        let pair = module.add_class(Class::value("Pair", [("a", INT), ("b", INT)])).unwrap();
        let start = module.add_global("start", Type::NonNull(pair), Object(pair, vec![Int(100), Int(20)]));
        let (calls, seen) = (module.add_global("calls", INT, Int(0)), Rc::new(RefCell::new(Vec::new())));
        let (bias, log) = (module.import_data("bias", Box::into_raw(Box::new(3))), seen.clone());
        let note = module.import("note", &[Type::NonNull(pair)], Some(INT), move |arguments| {
            log.borrow_mut().push(arguments[0].clone());
            Ok(Int(4000))
        });
        let [ping, pong] = ["ping", "pong"].map(|name| module.declare_function(name, &[INT], Some(INT)));
        for (own, other, field) in [(ping, pong, "a"), (pong, ping, "b")] {
            define(module, own, |f, p| {
                let (count, zero) = (f.global(&calls), f.int(0));
                let (count, is_last) = (plus(f, count, 1), f.compare(Comparison::Eq, p[0], zero));
                f.set_global(&calls, count);
                f.if_else(is_last, &[INT], |f, is_last| {
                    let (start, pointer, less) = (f.global(&start), f.global(&bias), plus(f, p[0], -1));
                    let (x, y) = match is_last {
                        // SAFETY: the box is never freed.
                        true => (f.call(note, &[start]).unwrap(), unsafe { f.read(pointer, INT) }),
                        false => (f.call(other, &[less]).unwrap(), f.field(start, field)),
                    };
                    vec![f.binary(Binary::Add, x, y)]
                })[0]
            });
        }
        (ping, calls, pair, seen)
    };
    on_both(build, |instance, (ping, calls, pair, seen), _| {
        assert_eq!(instance.call(ping, &[Int(3)]), Ok(Int(4223)));
        assert_eq!((instance.global(&calls), seen.take()), (Ok(Int(4)), vec![Object(pair, vec![Int(100), Int(20)])]));
        let Err(Trap::Threw(exception)) = instance.call(ping, &[Int(-1)]) else { panic!("it ends") };
        assert_eq!(exception.display(instance.host()), "StackOverflow()");
    });
}

#[test]
fn checks_throw_and_handlers_see_the_variables_of_that_moment() {
    let build = |module: &Module| {
        let (ints, failure) =
            (module.array_of(INT).unwrap(), module.add_class(Class::identity("Failure", [("code", INT)])).unwrap());
        let refuse = module.import("refuse", &[INT], None, move |arguments| match arguments[0] {
            Int(7) => Err(Object(failure, vec![Int(7)])),
            _ => Ok(Data::Void),
        });
        function(module, "f", &[Type::Reference(Some(ints)), INT], INT, |f, p| {
            let (stage, handler) = (f.variable("stage", INT), f.block());
            f.on_throw(Some(handler));
            let reach = |f: &mut FunctionBuilder, number| {
                let number = f.int(number);
                f.set(stage, number);
            };
            reach(f, -1);
            let element = f.element(p[0], p[1]);
            reach(f, -2);
            let quotient = f.binary(Binary::Div, p[1], element);
            reach(f, -3);
            f.call(refuse, &[element]);
            f.return_value(Some(quotient));

            f.switch_to(handler);
            f.on_throw(None);
            let exception = f.exception();
            let is_null_pointer = f.is_instance(exception, module.class_named("NullPointer").unwrap());
            f.if_else(is_null_pointer, &[INT], |f, rethrows| {
                if rethrows {
                    f.throw(exception);
                }
                vec![f.get(stage)]
            })[0]
        })
    };
    on_both(build, |instance, f, _| {
        let array = Object(instance.host().signature(f).parameters[0].class().unwrap(), [0, 1, 7].map(Int).into());
        assert_eq!(
            [3, 0, 2, 1].map(|index| instance.call(f, &[array.clone(), Int(index)]).unwrap()),
            [-1, -2, -3, 1].map(Int)
        );
        assert!(matches!(instance.call(f, &[Null, Int(0)]), Err(Trap::Threw(_))));
    });
}

#[test]
fn types_with_one_structure_convert_for_nothing_and_stay_distinct() {
    let build = |module: &Module| {
        let value =
            |name, fields: &[(&str, Type)]| module.add_class(Class::value(name, fields.iter().copied())).unwrap();
        let [metres, feet] = ["Metres", "Feet"].map(|name| value(name, &[("amount", Type::DOUBLE)]));
        let [a, b] = [("A", metres), ("B", feet)]
            .map(|(name, unit)| value(name, &[("count", INT), ("each", Type::Reference(Some(unit)))]));
        let total = function(module, "total", &[Type::NonNull(b)], Type::DOUBLE, |f, p| {
            let (count, each) = (f.field(p[0], "count"), f.field(p[0], "each"));
            let (count, amount) = (f.convert(count, Type::DOUBLE), f.field(each, "amount"));
            f.binary(Binary::Mul, count, amount)
        });
        let make = |f: &mut FunctionBuilder, class, unit, amount| {
            let (count, amount) = (f.int(2), f.double(amount));
            let each = f.construct(unit, &[amount]);
            f.construct(class, &[count, each])
        };
        let converts = function(module, "converts", &[Type::BOOLEAN], Type::DOUBLE, |f, p| {
            let merged = f.if_else(p[0], &[Type::NonNull(b)], |f, first| {
                vec![if first { make(f, a, metres, 1.5) } else { make(f, b, feet, 2.5) }]
            });
            let variable = f.variable("v", Type::NonNull(a));
            f.set(variable, merged[0]);
            let assigned = f.get(variable);
            f.call(total, &[assigned]).unwrap()
        });
        let differs = function(module, "differs", &[], Type::BOOLEAN, |f, _| {
            let (x, y) = (make(f, a, metres, 1.0), make(f, b, feet, 1.0));
            let converted = f.convert(x, Type::NonNull(b));
            let (wrong, right) = (
                [f.compare(Comparison::Eq, x, y), f.is_instance(x, b), f.is_instance(converted, a)],
                [f.compare(Comparison::Eq, converted, y), f.is_instance(converted, b)],
            );
            let all: Vec<_> = wrong.into_iter().map(|it| f.not(it)).chain(right).collect();
            all.into_iter().reduce(|x, y| f.binary(Binary::And, x, y)).unwrap()
        });
        (converts, differs)
    };
    on_both(build, |instance, (converts, differs), is_compiled| {
        assert_eq!([1, 0].map(|first| instance.call(converts, &[Int(first)])), [Ok(Double(3.0)), Ok(Double(5.0))]);
        assert_eq!(instance.call(differs, &[]), Ok(Int(1)));
        assert_eq!(instance.bytes_allocated() == 0, is_compiled);
    });
}

#[test]
fn overlapping_fields_alias() {
    let build = |module: &Module| {
        let at = Field::at;
        let fields =
            [at("number", Type::DOUBLE, 0), at("sign", Type::Primitive(Primitive::Byte), 7), at("low", INT, 0)];
        let union = module.add_class(Class::value("Union", fields)).unwrap();
        function(module, "f", &[Type::DOUBLE], Type::DOUBLE, |f, p| {
            let (larva, sign) = (f.allocate(union), f.int(0xC0));
            let sign = f.convert(sign, Type::Primitive(Primitive::Byte));
            f.set_field(larva, "number", p[0]);
            f.set_field(larva, "sign", sign);
            let value = f.initialize(larva);
            f.field(value, "number")
        })
    };
    on_both(build, |instance, f, _| assert_eq!(instance.call(f, &[Double(2.5)]), Ok(Double(-2.5))));
}

#[test]
fn cyclic_types_and_methods_work_across_collections() {
    let build = |module: &Module| {
        let interface = Class { kind: ClassKind::Interface, ..Class::identity("Tree", [] as [Field; 0]) };
        let (tree, node) = (module.add_class(interface).unwrap(), module.declare_class("Node").unwrap());
        let (nodes, ty) = (module.array_of(Type::NonNull(node)).unwrap(), Type::NonNull(tree));
        let leaf = module
            .add_class(Class { supertypes: vec![tree], ..Class::value("Leaf", [("weight", Type::LONG)]) })
            .unwrap();
        let fields = [("left", ty), ("right", ty), ("spare", Type::NonNull(nodes))];
        module.add_class(Class { supertypes: vec![tree], ..Class::value("Node", fields) }).unwrap();
        let [weigh, of_leaf, of_node] =
            [tree, leaf, node].map(|class| module.declare_method(class, "weigh", &[], Some(Type::LONG)));
        define(module, of_leaf, |f, p| f.field(p[0], "weight"));
        define(module, of_node, |f, p| {
            let [left, right] =
                ["left", "right"].map(|side| f.field(p[0], side)).map(|side| f.call_virtual(weigh, &[side]).unwrap());
            f.binary(Binary::Add, left, right)
        });
        let grow = module.declare_function("grow", &[INT], Some(ty));
        define(module, grow, |f, p| {
            f.choose(p[0], 2, &[ty], |f, arm| {
                let (less, weight) = (plus(f, p[0], -1), f.long(3));
                if arm == 0 {
                    return vec![f.construct(leaf, &[weight])];
                }
                let parts = [f.call(grow, &[less]).unwrap(), f.call(grow, &[less]).unwrap(), f.new_array(nodes, p[0])];
                vec![f.construct(node, &parts)]
            })[0]
        });
        function(module, "f", &[INT], Type::LONG, |f, p| {
            let tree = f.call(grow, p).unwrap();
            f.call_virtual(weigh, &[tree]).unwrap()
        })
    };
    on_both(build, |instance, f, _| {
        assert_eq!(instance.call(f, &[Int(15)]), Ok(Long(3 << 15)));
        assert!(instance.bytes_allocated() > 3 << 20);
    });
}

#[test]
fn a_failed_guard_gives_back_the_clients_frames() {
    let build = |module: &Module| {
        let cell = module.add_class(Class::value("Cell", [("content", Type::DOUBLE)])).unwrap();
        let method = module.declare_function("f", &[Type::DOUBLE], Some(Type::DOUBLE));
        define(module, method, |f, p| {
            let frame = |bci, locals: &[Option<Value>], stack: &[Value]| Frame {
                position: Position { method, bci },
                locals: locals.into(),
                stack: stack.into(),
            };
            f.checkpoint(&[frame(0, &[Some(p[0])], &[])]);
            let (value, zero) = (f.construct(cell, p), f.double(0.0));
            let global = module.add_global("g", Type::DOUBLE, Double(0.0));
            f.set_global(&global, p[0]);
            f.checkpoint(&[frame(1, &[None, Some(value)], &[]), frame(2, &[], &[p[0]])]);
            let is_natural = f.compare(Comparison::Ge, p[0], zero);
            f.guard(is_natural);
            f.unary(Unary::Sqrt, p[0])
        });
        (method, cell)
    };
    on_both(build, |instance, (method, cell), _| {
        let frames = [(1, vec![Data::Void, Object(cell, vec![Double(-1.0)])]), (2, vec![Double(-1.0)])];
        let frames = frames.map(|(bci, slots)| (Position { method, bci }, slots));
        assert_eq!(instance.call(method, &[Double(-1.0)]), Err(Trap::Deoptimized(frames.into())));
        assert_eq!(instance.call(method, &[Double(9.0)]), Ok(Double(3.0)));
    });
}

#[test]
fn equality_and_hashes_reach_the_end_of_a_long_chain_of_values() {
    let build = |module: &Module| {
        let list = Type::Reference(Some(module.declare_class("List").unwrap()));
        let class = module.add_class(Class::value("List", [("head", INT), ("tail", list)])).unwrap();
        let chain = function(module, "chain", &[INT], list, |f, p| {
            let (empty, length, one) = (f.zero(list), f.int(50_000), f.int(1));
            let last = f.construct(class, &[p[0], empty]);
            let last = f.convert(last, list);
            f.repeat(&[last, length], |f, this, values| {
                let goes_on = f.compare(Comparison::Ge, values[1], one);
                f.leave_unless(this, goes_on);
                vec![f.construct(class, &[one, values[0]]), plus(f, values[1], -1)]
            })[0]
        });
        // One hash starts inline and the other in the runtime.
        let erase = function(module, "erase", &[Type::Reference(None)], Type::Reference(None), |_, p| p[0]);
        function(module, "f", &[INT; 2], INT, |f, p| {
            let [x, y] = [p[0], p[1]].map(|last| f.call(chain, &[last]).unwrap());
            let y = f.call(erase, &[y]).unwrap();
            let hashes = [x, y].map(|list| f.hash(list));
            let [same, same_hash] =
                [[x, y], hashes].map(|[x, y]| f.compare(Comparison::Eq, x, y)).map(|it| f.convert(it, INT));
            f.binary(Binary::Add, same, same_hash)
        })
    };
    on_both(build, |instance, f, _| {
        assert_eq!([7, 8].map(|last| instance.call(f, &[Int(7), Int(last)])), [Ok(Int(2)), Ok(Int(0))])
    });
}

#[test]
fn an_import_that_panics_or_gives_the_wrong_type_ends_the_call() {
    let build = |module: &Module| {
        let import = module.import("import", &[INT], Some(INT), |arguments| {
            if arguments == [Int(0)] { panic!("on purpose") } else { Ok(Null) }
        });
        function(module, "f", &[INT], INT, |f, p| f.call(import, p).unwrap())
    };
    on_both(build, |instance, f, _| {
        let errors = [0, 1].map(|argument| instance.call(f, &[Int(argument)]).unwrap_err().to_string());
        assert_eq!(
            errors,
            ["in a call of `import`: it panicked", "in a call of `import`: expected int, but found null"]
        );
    });
}
