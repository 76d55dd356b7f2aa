//! Every native method, by its class and name.

use std::time::Duration;

use super::memory::{self, place};
use super::reflection::{self, class};
use super::{NATIVE, Native, members, null_message, properties, system, text, zip};
use crate::classes::State;
use crate::exceptions::Exception;
use crate::heap::Object;
use crate::interpreter::Bits;
use crate::objects::ArrayCopy;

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

#[rustfmt::skip]
pub fn lookup(holder: &str, name: &str, descriptor: &str) -> Option<Native> {
    const ZIP_IN: &str = "java/util/zip/Inflater";
    const ZIP_OUT: &str = "java/util/zip/Deflater";
    Some(match (holder.strip_prefix("java/lang/").unwrap_or(holder), name) {
        ("Object", "getClass") => native!(|vm, this @ 0: Object| vm.mirror_of(vm.class_of(this))?),
        ("Object", "clone") => native!(|vm, this @ 0: Object| vm.clone_object(this)?),
        ("Object", "notify" | "notifyAll") => native!(|_, this @ 0: Object| system::require_lock(this)?),
        ("Object", "wait0") | (NATIVE, "await") => native!(|vm, this @ 0: Object, millis @ 1: u64| system::wait(vm, this, millis)?),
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
        ("Runtime", "gc") | (NATIVE, "collect") => native!(|vm| vm.heap.collect_all(&|visit| vm.visit_roots(visit))),
        (NATIVE, "write") => native!(|vm, fd @ 0: i32, bytes @ 1: Object, offset @ 2: u32, length @ 3: u32| {
            system::write(vm, fd, &bytes.elements()[offset as usize..][..length as usize])
        }),
        (NATIVE, "flush") => native!(|vm| vm.console.flush()),
        (NATIVE, "property") => native!(|vm, name @ 0: Object| {
            vm.new_optional_string(properties::all(vm).get(&vm.text_of(name)).map(String::as_str))?
        }),
        (NATIVE, "properties") => native!(|vm| {
            vm.new_strings(&properties::all(vm).into_iter().flat_map(<[_; 2]>::from).collect::<Vec<_>>())?
        }),
        (NATIVE, "account") => native!(|vm, file @ 0: Object, column @ 1: u32, key @ 2: Object| {
            let columns = properties::account(&vm.text_of(file), column as usize, &vm.text_of(key));
            columns.map_or(Ok(Object::NULL), |columns| vm.new_strings(&columns))?
        }),
        ("ProcessEnvironment", "environ") => native!(|vm| system::all_environment(vm)?),
        (NATIVE, "nanosSinceEpoch") => native!(|_| system::nanos_since_epoch()),
        (NATIVE, "sleep") => native!(|vm, nanos @ 0: u64| system::sleep(vm, Duration::from_nanos(nanos))?),
        (NATIVE, "systemCall") => native!(|vm, number @ 0: i32, a @ 1: u64, base @ 3: Object, b @ 4: u64, c @ 6: u64,
            d @ 8: u64, e @ 10: u64, f @ 12: u64| {
            system::system_call(vm, number, [a, place(base, b).0 as u64, c, d, e, f])
        }),
        (NATIVE, "realPath") => native!(|_, base @ 0: Object, offset @ 1: u64, result @ 3: u64| {
            system::real_path(place(base, offset), place(Object::NULL, result))
        }),
        (NATIVE, "errorText") => native!(|vm, number @ 0: i32| vm.new_string(&system::error_text(number))?),
        (NATIVE, "unsupported") => native!(|vm, feature @ 0: Object| {
            vm.materialize(Exception::unsupported(&vm.text_of(feature)))
        }),
        (NATIVE, "takeCleared") => native!(|vm| vm.heap.take_cleared()),
        ("ref/Reference", "get0") => native!(|vm, this @ 0: Object| vm.field(this, "referent").read::<Object>()),
        ("Thread", "holdsLock") => native!(|_, object @ 0: Object| object.non_null()?.is_locked()),
        ("jdk/internal/misc/PreviewFeatures", "isPreviewEnabled") => native!(|_| true),

        // These tell HotSpot something that this VM need not know, or ask for something that it does not have.
        (_, "registerNatives" | "initIDs" | "initNative")
        | ("Shutdown", "beforeHalt")
        | ("Thread", "yield0" | "setPriority0" | "interrupt0" | "clearInterruptEvent" | "setNativeName")
        | ("Thread", "findScopedValueBindings" | "ensureMaterializedForStackWalk")
        | ("Module", "defineModule0" | "addReads0" | "addExports0" | "addExportsToAll0" | "addExportsToAllUnnamed0")
        | ("ProcessImpl", "init")
        | ("ref/Finalizer", "isFinalizationEnabled")
        | ("ref/Reference", "hasReferencePendingList")
        | ("jdk/internal/loader/BootLoader", "setBootLoaderUnnamedModule0")
        | ("jdk/internal/jimage/NativeImageBuffer", "getNativeMap")
        | ("jdk/internal/misc/CDS", "getCDSConfigStatus" | "initializeFromArchive" | "getRandomSeedForDumping")
        | ("jdk/internal/misc/ScopedMemoryAccess", "closeScope0")
        | ("jdk/internal/misc/VM", "initialize")
        | ("jdk/internal/vm/ContinuationSupport", "isSupported0")
        | ("java/net/InetAddress" | "java/net/Inet4Address" | "java/net/Inet6Address", "init")
        | ("java/net/InetAddress", "isIPv4Available" | "isIPv6Supported")
        | ("java/nio/MappedMemoryUtils", "isLoaded0" | "load0" | "unload0")
        | ("java/io/Console", "ttyStatus")
        | ("sun/nio/ch/FileDispatcherImpl", "init0")
        | ("sun/nio/ch/NativeThread" | "sun/nio/ch/UnixDispatcher" | "sun/nio/fs/LinuxNativeDispatcher", "init")
        | ("sun/nio/ch/NativeThread", "supportPendingSignals0") => native!(|_| 0),

        (NATIVE, "load") => native!(|_, base @ 0: Object, offset @ 1: u64, size @ 3: u32| {
            memory::load(place(base, offset), size)
        }),
        (NATIVE, "store") => native!(|_, base @ 0: Object, offset @ 1: u64, size @ 3: u32, bits @ 4: u64| {
            memory::store(place(base, offset), size, bits)
        }),
        (NATIVE, "loadInt") => native!(|_, base @ 0: Object, offset @ 1: u64| memory::load(place(base, offset), 4)),
        (NATIVE, "loadLong") => native!(|_, base @ 0: Object, offset @ 1: u64| memory::load(place(base, offset), 8)),
        (NATIVE, "storeInt") => native!(|_, base @ 0: Object, offset @ 1: u64, bits @ 3: u64| {
            memory::store(place(base, offset), 4, bits)
        }),
        (NATIVE, "storeLong") => native!(|_, base @ 0: Object, offset @ 1: u64, bits @ 3: u64| {
            memory::store(place(base, offset), 8, bits)
        }),
        (NATIVE, "peek") => Native::Peek(memory::peek),
        (NATIVE, "poke") => Native::Poke(memory::poke),
        (NATIVE, "loadReference") => native!(|vm, base @ 0: Object, offset @ 1: u64| {
            memory::load_reference(vm, base, offset)?
        }),
        (NATIVE, "storeReference") => native!(|vm, base @ 0: Object, offset @ 1: u64, value @ 3: Object| {
            memory::store_reference(vm, base, offset, value)?
        }),
        (NATIVE, "copy") =>
            native!(|_, from @ 0: Object, start @ 1: u64, to @ 3: Object, offset @ 4: u64, size @ 6: u64| {
            place(from, start).copy_to(place(to, offset), size as usize)
        }),
        (NATIVE, "fill") => native!(|_, base @ 0: Object, offset @ 1: u64, size @ 3: u64, byte @ 5: u32| {
            place(base, offset).fill(byte as u8, size as usize)
        }),
        (NATIVE, "mismatch") =>
            native!(|_, left @ 0: Object, start @ 1: u64, right @ 3: Object, offset @ 4: u64, size @ 6: u64| {
            memory::mismatch(place(left, start).slice(size as usize), place(right, offset).slice(size as usize))
        }),
        (NATIVE, "reallocate") => native!(|_, address @ 0: u64, size @ 2: u64| memory::reallocate(address, size)),
        (NATIVE, "fieldOffset") => native!(|vm, holder @ 0: Object, name @ 1: Object| {
            memory::field_offset(class(vm, holder)?, &vm.text_of(name))
        }),

        (NATIVE, "openInflater") => native!(|vm, is_raw @ 0: bool| vm.zip_streams.open_inflater(is_raw)),
        (NATIVE, "openDeflater") => native!(|vm, level @ 0: i32, strategy @ 1: i32, is_raw @ 2: bool| {
            vm.zip_streams.open_deflater(level, strategy, is_raw)
        }),
        (NATIVE, "zipStep") => native!(|vm, stream @ 0: u64, from @ 2: Object, start @ 3: u64, length @ 5: u32,
            to @ 6: Object, offset @ 7: u64, room @ 9: u32, flush @ 10: i32| {
            let (input, output) = (place(from, start), place(to, offset));
            vm.zip_streams.step(stream, input.slice(length as usize), output.bytes_mut(room as usize), flush)
        }),
        (NATIVE, "setZipLevel") => native!(|vm, stream @ 0: u64, level @ 2: i32| vm.zip_streams.set_level(stream, level)),
        (ZIP_IN | ZIP_OUT, "getAdler") => native!(|vm, stream @ 0: u64| vm.zip_streams.checksum(stream)),
        (ZIP_IN | ZIP_OUT, "reset") => native!(|vm, stream @ 0: u64| vm.zip_streams.reset(stream)),
        (ZIP_IN | ZIP_OUT, "end") => native!(|vm, stream @ 0: u64| vm.zip_streams.close(stream)),
        (NATIVE, "crc32") => native!(|_, sum @ 0: u32, base @ 1: Object, offset @ 2: u64, length @ 4: u32| {
            zip::crc32(sum, place(base, offset).slice(length as usize))
        }),
        (NATIVE, "adler32") => native!(|_, sum @ 0: u32, base @ 1: Object, offset @ 2: u64, length @ 4: u32| {
            zip::adler32(sum, place(base, offset).slice(length as usize))
        }),

        (NATIVE, "environment") => native!(|vm, name @ 0: Object| system::environment(vm, &vm.text_of(name))?),

        ("Throwable", "fillInStackTrace") => native!(|vm, this @ 0: Object| vm.fill_in_stack_trace(this, &[])?),
        ("NullPointerException", "getExtendedNPEMessage") => native!(|vm, this @ 0: Object| {
            vm.new_optional_string(null_message::of(vm, this).as_deref())?
        }),
        ("StackTraceElement", "initStackTraceElements") => native!(|vm, elements @ 0: Object, trace @ 1: Object| {
            vm.decode_trace(elements, trace)?
        }),

        ("Class", "isInstance") => native!(|vm, this @ 0: Object, object @ 1: Object| {
            reflection::is_instance(vm, this, object)
        }),
        (NATIVE, "supertypes") => native!(|vm, mirror @ 0: Object| reflection::supertypes(vm, mirror)?),
        ("Class", "isAssignableFrom") | (NATIVE, "isAssignable") => native!(|vm, this @ 0: Object, other @ 1: Object| {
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
            vm.mirrored(class).class().is_some_and(|it| !it.is_library && reflection::asserts(vm, &it.info.name))
        }),
        ("Class", "getPrimitiveClass") => native!(|vm, name @ 0: Object| {
            reflection::primitive_class(vm, &vm.text_of(name))?
        }),
        ("Class", "forName0") | (NATIVE, "forName") => native!(|vm, name @ 0: Object, initialize @ 1: bool| {
            reflection::for_name(vm, &vm.text_of(name.non_null()?), initialize)?
        }),
        ("reflect/Array", "getLength") => native!(|vm, array @ 0: Object| {
            reflection::array_length(vm, array.non_null()?)?
        }),
        ("reflect/Array", "newArray") => native!(|vm, element @ 0: Object, length @ 1: i32| {
            reflection::new_array(vm, element.non_null()?, length)?
        }),
        (NATIVE, "enumConstants") => native!(|vm, class @ 0: Object| reflection::enum_constants(vm, class)?),
        (NATIVE, "isLibrary") => native!(|vm, mirror @ 0: Object| {
            vm.mirrored(mirror).class().is_none_or(|it| it.is_library)
        }),
        (NATIVE, "initialize") => native!(|vm, mirror @ 0: Object| vm.initialize(class(vm, mirror)?)?),
        (NATIVE, "isInitialized") => native!(|vm, mirror @ 0: Object| class(vm, mirror)?.state() == State::Initialized),
        (NATIVE, "allocate") => native!(|vm, mirror @ 0: Object| members::allocate(vm, class(vm, mirror)?)?),
        (NATIVE, "define") => native!(|vm, name @ 0: Object, bytes @ 1: Object| {
            vm.mirror_of(vm.define_supplied(&vm.text_of(name), bytes.elements())?)?
        }),
        (NATIVE, "classFile") => native!(|vm, mirror @ 0: Object| members::class_file(vm, class(vm, mirror)?)?),
        (NATIVE, "methodSlot") => native!(|vm, holder @ 0: Object, name @ 1: Object, descriptor @ 2: Object| {
            members::method_slot(class(vm, holder)?, &vm.text_of(name), &vm.text_of(descriptor))?
        }),
        (NATIVE, "invoke") =>
            native!(|vm, holder @ 0: Object, slot @ 1: u32, receiver @ 2: Object, arguments @ 3: Object| {
            members::invoke(vm, class(vm, holder)?.method_at(slot as usize), receiver, arguments)?
        }),
        (NATIVE, "placeOf") => native!(|vm, holder @ 0: Object, name @ 1: Object| {
            members::new_place(vm, class(vm, holder)?, &vm.text_of(name))?
        }),
        (NATIVE, "frameClass") => native!(|vm, trace @ 0: Object, index @ 1: u32| {
            reflection::frame_class(vm, trace, index)?
        }),
        ("jdk/internal/reflect/Reflection", "getCallerClass") => native!(|vm| members::caller(vm)?),
        (NATIVE, "libraryFile") => native!(|vm, name @ 0: Object| {
            vm.new_optional_bytes(vm.loader.library.read(&vm.text_of(name)).ok().flatten().as_deref())?
        }),
        (NATIVE, "providers") => native!(|vm, service @ 0: Object| {
            vm.new_strings(&vm.loader.library.jdk().map_or(Vec::new(), |jdk| jdk.providers(&vm.text_of(service))))?
        }),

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
        ("Math" | "StrictMath", "sqrt") => leaf!(f64::sqrt),
        ("Math" | "StrictMath", "floor") => leaf!(f64::floor),
        ("Math" | "StrictMath", "ceil") => leaf!(f64::ceil),
        ("Math" | "StrictMath", "rint") => leaf!(f64::round_ties_even),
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
