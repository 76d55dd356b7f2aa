//! The native methods of the class library, in one table.

mod intrinsics;
mod reflection;
mod system;
mod text;

pub use self::intrinsics::intrinsic;
use crate::classes::MethodRef;
use crate::exceptions::Java;
use crate::heap::Object;
use crate::interpreter::{Bits, Slots};
use crate::objects::ArrayCopy;
use crate::vm::Vm;

#[derive(Clone, Copy)]
pub enum Native {
    /// Takes its arguments from its frame, where the collector keeps them current.
    General(fn(&Vm, Slots) -> Java<u64>),
    /// These touch nothing, so compiled code calls them directly.
    Clock(extern "C" fn() -> i64),
    Unary(extern "C" fn(f64) -> f64),
    Binary(extern "C" fn(f64, f64) -> f64),
    Ternary(extern "C" fn(f64, f64, f64) -> f64),
    TernaryFloat(extern "C" fn(f32, f32, f32) -> f32),
}

impl Native {
    #[inline]
    pub fn call(self, vm: &Vm, arguments: Slots) -> Java<u64> {
        Ok(match self {
            Native::General(function) => function(vm, arguments)?,
            Native::Clock(function) => function().to_bits(),
            Native::Unary(function) => function(arguments.get(0)).to_bits(),
            Native::Binary(function) => function(arguments.get(0), arguments.get(2)).to_bits(),
            Native::Ternary(function) => function(arguments.get(0), arguments.get(2), arguments.get(4)).to_bits(),
            Native::TernaryFloat(function) => {
                function(arguments.get(0), arguments.get(1), arguments.get(2)).to_bits().into()
            }
        })
    }

    fn leaf_address(self) -> Option<usize> {
        match self {
            Native::General(_) => None,
            Native::Clock(function) => Some(function as usize),
            Native::Unary(function) => Some(function as usize),
            Native::Binary(function) => Some(function as usize),
            Native::Ternary(function) => Some(function as usize),
            Native::TernaryFloat(function) => Some(function as usize),
        }
    }
}

/// A general native, from its arguments with their slots and types, and its result.
macro_rules! native {
    (|$vm:pat_param $(, $name:ident @ $slot:literal: $ty:ty)*| $result:expr) => {
        Native::General(|$vm, _arguments| {
            $(let $name: $ty = _arguments.get($slot);)*
            Ok(Bits::to_bits($result))
        })
    };
}

/// A leaf native that calls a Rust function.
macro_rules! leaf {
    ($variant:ident, $function:path, ($($name:ident),*), $ty:ty) => {{
        extern "C" fn leaf($($name: $ty),*) -> $ty {
            $function($($name),*)
        }
        Native::$variant(leaf)
    }};
    ($function:path) => {
        leaf!(Unary, $function, (x), f64)
    };
}

pub fn find(method: MethodRef) -> Option<Native> {
    method.holder.is_core.then(|| lookup(&method.holder.name, &method.info.name, &method.descriptor))?
}

#[rustfmt::skip]
fn lookup(class: &str, name: &str, descriptor: &str) -> Option<Native> {
    const NATIVE: &str = "jdk/internal/exuvia/Native";
    Some(match (class.strip_prefix("java/lang/").unwrap_or(class), name) {
        ("Object", "getClass") => native!(|vm, this @ 0: Object| vm.mirror_of(vm.class_of(this))?),
        ("Object", "clone") => native!(|vm, this @ 0: Object| vm.clone_object(this)?),
        ("Object", "notify" | "notifyAll") => native!(|_, this @ 0: Object| system::require_lock(this)?),
        ("Object", "wait0") => native!(|vm, this @ 0: Object, millis @ 1: u64| system::wait(vm, this, millis)?),
        ("Object", "hashCode") | ("System", "identityHashCode") => native!(|vm, object @ 0: Object| vm.hash_of(object)),

        ("System", "arraycopy") =>
            native!(|vm, from @ 0: Object, from_index @ 1: i32, to @ 2: Object, to_index @ 3: i32, length @ 4: i32| {
            vm.copy_array(ArrayCopy { from, from_index, to, to_index, length })?
        }),
        ("System", "nanoTime") => Native::Clock(system::nano_time),
        ("System", "currentTimeMillis") => Native::Clock(system::current_time_millis),
        ("Shutdown", "halt0") => Native::General(|vm, arguments| vm.native_stack.halt(arguments.get(0))),
        ("Runtime", "availableProcessors") => native!(|_| 1),
        ("Runtime", "freeMemory") => native!(|vm| (vm.heap.usage().committed - vm.heap.usage().used) as u64),
        ("Runtime", "totalMemory") => native!(|vm| vm.heap.usage().committed as u64),
        ("Runtime", "maxMemory") => native!(|vm| vm.options.max_heap as u64),
        ("Runtime", "gc") => native!(|vm| vm.heap.collect_all(&|visit| vm.visit_roots(visit))),
        (NATIVE, "write") => native!(|vm, fd @ 0: i32, bytes @ 1: Object, offset @ 2: u32, length @ 3: u32| {
            system::write(vm, fd, &bytes.elements()[offset as usize..][..length as usize])
        }),
        (NATIVE, "flush") => native!(|vm| vm.console.flush()),
        (NATIVE, "property") => native!(|vm, name @ 0: Object| system::property(vm, &vm.text_of(name))?),
        (NATIVE, "environment") => native!(|vm, name @ 0: Object| system::environment(vm, &vm.text_of(name))?),

        ("Throwable", "fillInStackTrace") => native!(|vm, this @ 0: Object| vm.fill_in_stack_trace(this)?),
        ("StackTraceElement", "initStackTraceElements") => native!(|vm, elements @ 0: Object, trace @ 1: Object| {
            vm.decode_trace(elements, trace)?
        }),

        ("Class", "isInstance") => native!(|vm, this @ 0: Object, object @ 1: Object| {
            reflection::is_instance(vm, this, object)
        }),
        ("Class", "isAssignableFrom") => native!(|vm, this @ 0: Object, other @ 1: Object| {
            reflection::is_assignable(vm, this, other.non_null()?)
        }),
        ("Class", "getSuperclass") => native!(|vm, this @ 0: Object| reflection::superclass(vm, this)?),
        ("Class", "getInterfaces0") => native!(|vm, this @ 0: Object| reflection::interfaces(vm, this)?),
        ("Class", "getDeclaringClass0") => native!(|vm, this @ 0: Object| reflection::declaring_class(vm, this)?),
        ("Class", "getEnclosingMethod0") => native!(|vm, this @ 0: Object| reflection::enclosing_method(vm, this)?),
        ("Class", "getSimpleBinaryName0") => native!(|vm, this @ 0: Object| reflection::simple_binary_name(vm, this)?),
        ("Class", "initClassName") => native!(|vm, this @ 0: Object| reflection::name(vm, this)?),
        ("Class", "isHidden") => native!(|vm, this @ 0: Object| {
            vm.mirrored(this).class().is_some_and(|it| it.is_hidden())
        }),
        ("Class", "isRecord0") => native!(|vm, this @ 0: Object| {
            vm.mirrored(this).class().is_some_and(|it| it.attributes.is_record)
        }),
        ("Class", "desiredAssertionStatus0") => native!(|vm, class @ 0: Object| {
            vm.options.assertions && vm.mirrored(class).class().is_some_and(|it| !it.is_core)
        }),
        ("Class", "getPrimitiveClass") => native!(|vm, name @ 0: Object| {
            reflection::primitive_class(vm, &vm.text_of(name))?
        }),
        ("Class", "forName0") => native!(|vm, name @ 0: Object, initialize @ 1: bool| {
            reflection::for_name(vm, &vm.text_of(name.non_null()?), initialize)?
        }),
        ("reflect/Array", "getLength") => native!(|vm, array @ 0: Object| {
            reflection::array_length(vm, array.non_null()?)?
        }),
        ("reflect/Array", "newArray") => native!(|vm, element @ 0: Object, length @ 1: i32| {
            reflection::new_array(vm, element.non_null()?, length)?
        }),
        (NATIVE, "enumConstants") => native!(|vm, class @ 0: Object| reflection::enum_constants(vm, class)?),

        ("String", "intern") => native!(|vm, this @ 0: Object| {
            vm.add_interned(&vm.units_of(this), this).read::<Object>()
        }),
        (NATIVE, "doubleToString") => native!(|vm, value @ 0: f64| vm.new_string(&text::decimal(value))?),
        (NATIVE, "floatToString") => native!(|vm, value @ 0: f32| vm.new_string(&text::decimal(value))?),
        (NATIVE, "parseDouble") => native!(|vm, decimal @ 0: Object| text::parse::<f64>(vm.text_of(decimal))?),
        (NATIVE, "parseFloat") => native!(|vm, decimal @ 0: Object| text::parse::<f32>(vm.text_of(decimal))?),
        (NATIVE, "generalCategory") => native!(|_, point @ 0: u32| text::general_category(point)),
        (NATIVE, "isAlphabetic") => native!(|_, point @ 0: u32| char::from_u32(point).is_some_and(char::is_alphabetic)),
        (NATIVE, "isLowerCase") => native!(|_, point @ 0: u32| char::from_u32(point).is_some_and(char::is_lowercase)),
        (NATIVE, "isUpperCase") => native!(|_, point @ 0: u32| char::from_u32(point).is_some_and(char::is_uppercase)),
        (NATIVE, "toLowerCase") => native!(|vm, string @ 0: Object| {
            vm.new_string_of(&text::map_case(&vm.units_of(string), str::to_lowercase))?
        }),
        (NATIVE, "toUpperCase") => native!(|vm, string @ 0: Object| {
            vm.new_string_of(&text::map_case(&vm.units_of(string), str::to_uppercase))?
        }),

        ("Float", "floatToRawIntBits" | "intBitsToFloat")
        | ("Double", "doubleToRawLongBits" | "longBitsToDouble") => native!(|_, bits @ 0: u64| bits),
        ("Math", "sqrt") => leaf!(f64::sqrt),
        ("Math", "floor") => leaf!(f64::floor),
        ("Math", "ceil") => leaf!(f64::ceil),
        ("Math", "rint") => leaf!(f64::round_ties_even),
        ("Math", "fma") if descriptor == "(FFF)F" => leaf!(TernaryFloat, f32::mul_add, (x, y, z), f32),
        ("Math", "fma") => leaf!(Ternary, f64::mul_add, (x, y, z), f64),
        (NATIVE, "sin") => leaf!(f64::sin),
        (NATIVE, "cos") => leaf!(f64::cos),
        (NATIVE, "tan") => leaf!(f64::tan),
        (NATIVE, "asin") => leaf!(f64::asin),
        (NATIVE, "acos") => leaf!(f64::acos),
        (NATIVE, "atan") => leaf!(f64::atan),
        (NATIVE, "sinh") => leaf!(f64::sinh),
        (NATIVE, "cosh") => leaf!(f64::cosh),
        (NATIVE, "tanh") => leaf!(f64::tanh),
        (NATIVE, "exp") => leaf!(f64::exp),
        (NATIVE, "expm1") => leaf!(f64::exp_m1),
        (NATIVE, "log") => leaf!(f64::ln),
        (NATIVE, "log10") => leaf!(f64::log10),
        (NATIVE, "log1p") => leaf!(f64::ln_1p),
        (NATIVE, "cbrt") => leaf!(f64::cbrt),
        (NATIVE, "atan2") => leaf!(Binary, f64::atan2, (y, x), f64),
        (NATIVE, "pow") => leaf!(Binary, f64::powf, (x, y), f64),
        (NATIVE, "hypot") => leaf!(Binary, f64::hypot, (x, y), f64),
        _ => return None,
    })
}
