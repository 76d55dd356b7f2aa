//! Every method of the JDK whose bytecode this VM does not run, and why.
//!
//! A class `X` may have a class `XPatch` in `jvm/support`. Its methods stand in for those of `X` that this table says
//! are patched, and for any natives of `X` that are easier to write in Java.

use std::sync::Arc;

use self::Replacement::*;
use crate::classfile::{ClassFile, Declaration, Flags, MethodFile, Tables, descriptor};
use crate::dynamic::{Assembler, Opcode};

#[derive(Clone, Copy, PartialEq)]
enum Replacement {
    /// The overloads that the class's patch has.
    Patched,
    /// Returns at once, with false or null if it has a result.
    Skipped,
    /// A native of the VM.
    Native,
    /// The overload for a primitive calls the constructor.
    Constructed,
    /// Throws the error that names this feature.
    Refused(&'static str),
}

#[rustfmt::skip]
const REPLACEMENTS: &[(&str, &[&str], Replacement)] = &[
    // HotSpot writes these constants and properties itself.
    ("jdk/internal/misc/UnsafeConstants", &["<clinit>"], Patched),
    ("jdk/internal/util/SystemProps", &["initProperties"], Patched),

    // There is one thread. It handles references, cleaners and shutdown hooks itself, and nothing handles signals.
    ("java/lang/Terminator", &["setup"], Skipped),
    ("java/lang/ref/Reference$1", &["startThreads", "runFinalization"], Skipped),
    ("java/lang/ref/ReferenceQueue", &["poll", "remove"], Patched),
    ("jdk/internal/ref/CleanerImpl", &["start"], Patched),
    ("java/nio/BufferCleaner", &["startCleaningThreadIfNeeded"], Patched),
    ("java/lang/ApplicationShutdownHooks", &["runHooks"], Patched),
    ("java/lang/ThreadBuilders", &["newVirtualThread"], Refused("threads")),

    // The module system never starts, and the class loaders are made when a program first asks for one.
    ("java/lang/Class", &["getModule", "getClassLoader", "getClassLoader0", "getPackage"], Patched),
    ("java/lang/Class", &["getProtectionDomain", "getResource", "getResourceAsStream"], Patched),
    ("java/lang/ClassLoader", &["getSystemClassLoader"], Patched),
    ("java/lang/Thread", &["getContextClassLoader", "setContextClassLoader"], Patched),
    ("java/lang/Module", &["getResourceAsStream"], Patched),
    ("java/lang/Module", &["ensureNativeAccess"], Skipped),
    ("java/lang/ModuleLayer", &["boot"], Patched),
    ("java/lang/StackTraceElement", &["computeFormat"], Skipped),
    ("java/lang/reflect/Field", &["preSetFinal", "postSetFinal"], Skipped),
    ("jdk/internal/loader/BootLoader", &["definePackage", "findResource", "findResourceAsStream"], Patched),
    ("java/util/ServiceLoader$ModuleServicesLookupIterator", &["iteratorFor"], Patched),
    ("javax/tools/ToolProvider", &["getSystemTool"], Patched),
    ("com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", &["createModule"], Patched),

    // The library's natives are built in, and no others can be loaded.
    ("jdk/internal/loader/BootLoader", &["loadLibrary"], Skipped),
    ("java/lang/Runtime", &["load0", "loadLibrary0"], Patched),

    // This reads a file through the C library, where the VM only makes system calls.
    ("sun/nio/fs/LinuxFileSystem", &["getMountEntries"], Patched),

    // There are no method handles. What the library builds on them is built here without.
    ("java/lang/invoke/MethodHandleNatives", &["<clinit>"], Skipped),
    ("java/lang/invoke/MethodHandles$Lookup", &["resolveOrFail", "resolveOrNull"], Refused("method handles")),
    ("java/lang/invoke/MethodHandles$Lookup", &["findVarHandle", "findStaticVarHandle"], Patched),
    ("java/lang/invoke/MethodHandles$Lookup", &["unreflectVarHandle"], Patched),
    ("java/lang/invoke/VarHandle", &["<clinit>"], Skipped),
    ("java/lang/invoke/VarHandles", &["makeArrayElementHandle", "byteArrayViewHandle"], Patched),
    ("java/lang/invoke/VarHandles", &["makeByteBufferViewHandle"], Patched),
    ("java/lang/invoke/VarHandles", &["memorySegmentViewHandle"], Refused("access to memory segments")),
    ("jdk/internal/reflect/MethodHandleAccessorFactory", &["newFieldAccessor"], Patched),
    ("jdk/internal/reflect/MethodHandleAccessorFactory", &["newSerializableConstructorAccessor"], Patched),
    ("jdk/internal/reflect/Reflection", &["isCallerSensitive"], Skipped),
    ("java/io/ObjectInputStream", &["readAlternative"], Patched),
    ("java/io/ObjectStreamClass", &["canonicalRecordCtr"], Patched),
    ("jdk/internal/misc/ExtendedMapMode", &["<clinit>"], Skipped),
    ("java/lang/StackWalker", &["walk", "forEach", "getCallerClass"], Patched),

    // These would start logging, or reflection, for a program that uses neither.
    ("java/lang/Shutdown", &["logRuntimeExit"], Skipped),
    ("java/lang/Class", &["getEnumConstantsShared"], Patched),

    // A box is a value, so a cache only keeps the compiler from seeing what is in it.
    ("java/lang/Boolean", &["valueOf"], Constructed),
    ("java/lang/Byte", &["valueOf"], Constructed),
    ("java/lang/Character", &["valueOf"], Constructed),
    ("java/lang/Short", &["valueOf"], Constructed),
    ("java/lang/Integer", &["valueOf"], Constructed),
    ("java/lang/Long", &["valueOf"], Constructed),

    // The library expects these to be intrinsics, and its bytecode for them is slow.
    ("java/lang/Math", &["sqrt", "floor", "ceil", "rint", "fma"], Native),
    ("java/lang/StrictMath", &["sqrt", "floor", "ceil", "rint"], Native),
    ("java/lang/Math", &["sin", "cos", "tan", "exp", "log", "log10", "pow"], Patched),
    ("jdk/internal/util/ArraysSupport", &["vectorizedMismatch"], Patched),
    ("jdk/internal/misc/Unsafe", &["getShortUnaligned", "getCharUnaligned", "getIntUnaligned"], Patched),
    ("jdk/internal/misc/Unsafe", &["getLongUnaligned", "putShortUnaligned", "putCharUnaligned"], Patched),
    ("jdk/internal/misc/Unsafe", &["putIntUnaligned", "putLongUnaligned"], Patched),

    // With one thread these are plain accesses, which the compiler can see through, as it cannot through an offset.
    ("java/util/concurrent/atomic/AtomicInteger", &["compareAndSet", "getAndSet", "getAndAdd", "addAndGet"], Patched),
    ("java/util/concurrent/atomic/AtomicInteger", &["getAndIncrement", "incrementAndGet"], Patched),
    ("java/util/concurrent/atomic/AtomicLong", &["compareAndSet", "getAndSet", "getAndAdd", "addAndGet"], Patched),
    ("java/util/concurrent/atomic/AtomicLong", &["getAndIncrement", "incrementAndGet"], Patched),
    ("java/lang/ref/SoftReference", &["get"], Patched),
];

/// Whether a static field changes though it is final, so that the compiler must not fold it.
pub fn is_reassigned(class: &str, field: &str) -> bool {
    class == "java/lang/System" && matches!(field, "in" | "out" | "err")
}

pub fn apply(class: &mut ClassFile, patch: Option<ClassFile>) {
    let rows: Vec<_> = REPLACEMENTS.iter().filter(|(name, ..)| *name == &*class.name).collect();
    if rows.is_empty() && patch.is_none() {
        return;
    }
    let mut replaced = Vec::new();
    for declared in &mut class.methods {
        let listed = rows.iter().find(|(_, names, _)| names.iter().any(|name| declared.is_named(&class.pool, name)));
        let is_native = declared.flags().contains(Flags::NATIVE);
        let Some(how) = listed.map(|&&(.., how)| how).or(is_native.then_some(Patched)) else { continue };
        let method = declared.decode(&class.pool);
        let body = match how {
            Native => {
                method.flags |= Flags::NATIVE;
                Some((None, class.pool.clone()))
            }
            Patched => patch.as_ref().and_then(|patch| {
                let mut others = patch.methods.iter().filter_map(Declaration::decoded);
                let other = others.find(|other| other.name == method.name && other.descriptor == method.descriptor)?;
                Some((Some(other.code.clone()?), patch.pool.clone()))
            }),
            how => generate(how, &class.name, method).map(|mut code| {
                (code.finish(&method.name, &method.descriptor, method.flags).code, Arc::new(code.pool))
            }),
        };
        if let Some((code, pool)) = body {
            (method.code, method.tables, method.pool) = (code, Tables::default(), Some(pool));
            replaced.push(method.name.clone());
        }
    }
    for name in rows.iter().flat_map(|(_, names, _)| *names) {
        debug_assert!(replaced.iter().any(|it| &**it == *name), "nothing replaced {}.{name}", class.name);
    }
}

fn generate(how: Replacement, class: &str, method: &MethodFile) -> Option<Assembler> {
    let mut code = Assembler::default();
    match how {
        Skipped => {
            let result = descriptor::result(&method.descriptor);
            match result.map(descriptor::primitive) {
                Some(Some(_)) => code.int(0),
                Some(None) => code.op(Opcode::Null),
                None => {}
            }
            code.ret(result);
        }
        Refused(feature) => code.refuse(feature),
        Constructed => {
            let ty =
                descriptor::parameters(&method.descriptor).next().filter(|ty| descriptor::primitive(ty).is_some())?;
            code.class_op(Opcode::New, class);
            code.op(Opcode::Dup);
            code.load(ty, 0);
            code.invoke(Opcode::InvokeSpecial, class, "<init>", &format!("({ty})V"));
            code.ret(Some(descriptor::OBJECT));
        }
        Patched | Native => unreachable!("no code is generated for these"),
    }
    Some(code)
}
