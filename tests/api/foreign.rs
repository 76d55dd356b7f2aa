//! The C ABI in both directions, against Rust's own, with a struct of each class.

use exuvia::host::{Primitive, Type};
use exuvia::ir::{Binary, FunctionBuilder, Value};
use exuvia::module::{Class, Data, Field, Module, Trap};

use crate::{function, on_both};

/// A `repr(C)` type that a module has too.
trait Shared: Copy + PartialEq + std::fmt::Debug {
    fn ty(module: &Module) -> Type;

    /// A value whose numbers count up from `next`.
    fn sample(next: &mut i8) -> Self;

    /// The value with each number doubled.
    fn doubled(self) -> Self;
}

macro_rules! numbers {
    ($($rust:ty = $primitive:ident),*) => {$(
        impl Shared for $rust {
            fn ty(_: &Module) -> Type {
                Type::Primitive(Primitive::$primitive)
            }

            fn sample(next: &mut i8) -> Self {
                *next += 1;
                (*next).into()
            }

            fn doubled(self) -> Self {
                self + self
            }
        }
    )*};
}
numbers!(i8 = Byte, i16 = Short, i32 = Int, i64 = Long, f32 = Float, f64 = Double);

macro_rules! structs {
    ($($test:ident: $name:ident { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        struct $name { $($field: $ty),* }

        impl Shared for $name {
            fn ty(module: &Module) -> Type {
                let add = || module.add_class(Class::value(stringify!($name), [$((stringify!($field), <$ty>::ty(module))),*])).unwrap();
                Type::NonNull(module.class_named(stringify!($name)).unwrap_or_else(add))
            }

            fn sample(next: &mut i8) -> Self {
                $name { $($field: Shared::sample(next)),* }
            }

            fn doubled(self) -> Self {
                $name { $($field: self.$field.doubled()),* }
            }
        }

        #[test]
        fn $test() {
            both_ways::<$name>();
        }
    )*};
}

structs! {
    one_integer_word: Narrow { a: i8, b: i16, c: i32 }
    one_floating_word: Floats { a: f32, b: f32 }
    an_integer_and_a_float_in_one_word: Packed { a: f32, b: i32 }
    two_integer_words: Longs { a: i64, b: i8 }
    two_floating_words: Doubles { a: f64, b: f32 }
    integer_then_floating: IntegerFirst { a: i32, b: f64 }
    floating_then_integer: FloatingFirst { a: f32, b: f32, c: i16 }
    nested: Nested { a: Floats, b: Narrow }
    in_memory: Large { a: i64, b: f64, c: Nested, d: i8 }
}

#[test]
fn plain_numbers() {
    both_ways::<i8>();
    both_ways::<f32>();
    both_ways::<i64>();
}

/// Leaves one register of each kind free for `x`, so a struct of two such words goes on the stack. `y` then shows that
/// the register was not lost, and `z` that the stack is in order.
type Crowded<T> = extern "C" fn(i64, i64, i64, i64, i64, f64, f64, f64, f64, f64, f64, f64, T, i32, f32, T) -> T;

#[rustfmt::skip]
extern "C" fn crowded<T: Shared>(
    a: i64, _: i64, _: i64, _: i64, e: i64, f: f64, _: f64, _: f64, _: f64, _: f64, _: f64, l: f64, x: T, y: i32, z: f32, last: T,
) -> T {
    assert_eq!((a, e, f, l, x, y, z), (1, 5, 6.0, 12.0, T::sample(&mut -9), -13, 14.0));
    last.doubled()
}

extern "C" fn alone<T: Shared>(x: T) -> T {
    x.doubled()
}

/// Doubles each number, which it can do only if each is in its right field.
fn double_all(f: &mut FunctionBuilder, module: &Module, value: Value) -> Value {
    let ty = f.type_of(value).unwrap();
    let Some(class) = ty.class() else {
        let sum = f.binary(Binary::Add, value, value);
        return f.convert(sum, ty);
    };
    let fields = module.host().class(class).fields.iter().map(|field| {
        let field = f.field(value, &field.name);
        double_all(f, module, field)
    });
    let fields: Vec<_> = fields.collect();
    f.construct(class, &fields)
}

/// Rust calls an export, which doubles and calls an import, which doubles again.
fn both_ways<T: Shared>() {
    let build = |module: &Module| {
        let ty = T::ty(module);
        let many = [&[Type::LONG; 5][..], &[Type::DOUBLE; 7], &[ty, Type::INT, Type::FLOAT, ty]].concat();
        [(&[ty][..], alone::<T> as *const ()), (&many, crowded::<T> as _)].map(|(parameters, code)| {
            // SAFETY: the signatures agree.
            let import = unsafe { module.import_c("import", parameters, Some(ty), code) };
            function(module, "export", parameters, ty, |f, p| {
                let (&last, rest) = p.split_last().unwrap();
                let doubled = double_all(f, module, last);
                f.call(import, &[rest, &[doubled]].concat()).unwrap()
            })
        })
    };
    on_both(build, |instance, functions, is_compiled| {
        let [one, many] = functions.map(|function| instance.export(function).unwrap());
        // SAFETY: as above.
        let (one, many) = unsafe {
            (
                std::mem::transmute::<*const (), extern "C" fn(T) -> T>(one),
                std::mem::transmute::<*const (), Crowded<T>>(many),
            )
        };
        let (x, last) = (T::sample(&mut -9), T::sample(&mut -4));
        assert_eq!(one(x), x.doubled().doubled());
        assert_eq!(
            many(1, 2, 3, 4, 5, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, x, -13, 14.0, last),
            last.doubled().doubled()
        );
        assert_eq!(instance.take_trap(), None);
        assert!(!is_compiled || instance.bytes_allocated() == 0);
    });
}

#[test]
fn a_union_goes_in_an_integer_register_if_any_member_does() {
    #[repr(C)]
    union Bits {
        number: f64,
        bits: i64,
    }
    extern "C" fn next_up(x: Bits) -> Bits {
        // SAFETY: both members take any bits.
        Bits { bits: unsafe { x.number }.to_bits() as i64 + 1 }
    }
    let build = |module: &Module| {
        let fields = [Field::at("number", Type::DOUBLE, 0), Field::at("bits", Type::LONG, 0)];
        let class = module.add_class(Class::value("Bits", fields)).unwrap();
        // SAFETY: the signatures agree.
        let import =
            unsafe { module.import_c("next_up", &[Type::NonNull(class)], Some(Type::NonNull(class)), next_up as _) };
        function(module, "f", &[Type::DOUBLE], Type::DOUBLE, |f, p| {
            let larva = f.allocate(class);
            f.set_field(larva, "number", p[0]);
            let before = f.initialize(larva);
            let after = f.call(import, &[before]).unwrap();
            f.field(after, "number")
        })
    };
    on_both(build, |instance, f, _| {
        assert_eq!(instance.call(f, &[Data::Double(1.0)]), Ok(Data::Double(1.0f64.next_up())))
    });
}

#[test]
fn structs_are_read_and_written_behind_pointers() {
    let build = |module: &Module| {
        function(module, "f", &[Type::Pointer], Type::Pointer, |f, p| {
            let size = f.long(size_of::<Large>() as i64);
            // SAFETY: the caller passes two.
            let (first, next) = (unsafe { f.read(p[0], Large::ty(module)) }, f.offset(p[0], size));
            let doubled = double_all(f, module, first);
            // SAFETY: as above.
            unsafe { f.write(next, doubled) };
            next
        })
    };
    on_both(build, |instance, f, _| {
        let mut both = [Large::sample(&mut -3), Large::sample(&mut 20)];
        let result = instance.call(f, &[Data::Long(both.as_mut_ptr() as i64)]);
        assert_eq!((result, both[1]), (Ok(Data::Long(&raw const both[1] as i64)), both[0].doubled()));
    });
}

#[test]
fn an_export_that_throws_returns_zero_and_keeps_the_exception() {
    let build =
        |module: &Module| function(module, "f", &[Type::INT; 2], Type::INT, |f, p| f.binary(Binary::Div, p[0], p[1]));
    on_both(build, |instance, f, _| {
        // SAFETY: the signatures agree.
        let divide =
            unsafe { std::mem::transmute::<*const (), extern "C" fn(i32, i32) -> i32>(instance.export(f).unwrap()) };
        assert_eq!((divide(7, 0), divide(7, 2)), (0, 3));
        assert!(matches!(instance.take_trap(), Some(Trap::Threw(_))));
        assert_eq!(instance.take_trap(), None);
    });
}
