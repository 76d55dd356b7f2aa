//! Variable handles and reflective field access, as ordinary code that the compiler inlines.
//!
//! A handle holds a `Place`, which loads and stores boxed values. A box is a value and a handle is mostly a constant, so
//! an access compiles to the plain load or store.

use std::sync::Arc;

use super::assembler::{Assembler, Opcode, slots_of};
use crate::classes::{ClassRef, MethodRef};
use crate::classfile::descriptor::{self, OBJECT};
use crate::classfile::{ClassFile, FieldFile, Flags, Member};
use crate::exceptions::{Exception, Java};
use crate::vm::Vm;

const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const PLAIN_HANDLE: &str = "java/lang/invoke/PlainHandle";

/// The methods of `PlainHandle`, with how many values each takes. With one thread, an access mode does what the first
/// of these does that its name starts with.
const OPERATIONS: [(&str, usize); 10] = [
    ("getAndSet", 1),
    ("getAndAdd", 1),
    ("getAndBitwiseOr", 1),
    ("getAndBitwiseAnd", 1),
    ("getAndBitwiseXor", 1),
    ("compareAndExchange", 2),
    ("compareAndSet", 2),
    ("weakCompareAndSet", 2),
    ("get", 0),
    ("set", 1),
];

/// Whether a method takes whatever arguments a call gives it, as in JVMS 2.9.3.
pub fn is_signature_polymorphic(class: ClassRef, name: &str) -> bool {
    matches!(&*class.name, VAR_HANDLE | "java/lang/invoke/MethodHandle")
        && class.methods_named(name).any(|method| {
            method.flags.contains(Flags::NATIVE) && method.descriptor.starts_with("([Ljava/lang/Object;)")
        })
}

impl Vm {
    /// The method that a call of an access mode runs, with the types that the call names.
    pub(super) fn link_access_mode(&self, call: &Member) -> Java<MethodRef> {
        let operation = OPERATIONS.iter().find(|(name, _)| &*call.class == VAR_HANDLE && call.name.starts_with(name));
        let &(operation, values) = operation.ok_or_else(|| Exception::unsupported("method handles"))?;
        let parameters: Vec<_> = slots_of(&call.descriptor, 1).collect();
        let coordinates = parameters.len().checked_sub(values).filter(|&count| count <= 2);
        let coordinates = coordinates.ok_or_else(|| Exception::unsupported("variable handles of this shape"))?;

        let mut code = Assembler::default();
        code.load(OBJECT, 0);
        code.class_op(Opcode::CheckCast, PLAIN_HANDLE);
        code.int(coordinates as i32);
        code.invoke(Opcode::InvokeVirtual, PLAIN_HANDLE, "withCoordinates", &format!("(I)L{PLAIN_HANDLE};"));
        let pass = |code: &mut Assembler, &(ty, slot): &(&str, usize)| {
            code.load(ty, slot);
            code.convert(ty, OBJECT);
        };
        match &parameters[..coordinates] {
            [] => code.op(Opcode::Null),
            [base, ..] => pass(&mut code, base),
        }
        match &parameters[..coordinates] {
            [_, index] => {
                pass(&mut code, index);
                code.narrow("I");
            }
            _ => code.int(0),
        }
        parameters[coordinates..].iter().for_each(|value| pass(&mut code, value));
        let erased = format!("({OBJECT}I{}){OBJECT}", OBJECT.repeat(values));
        code.invoke(Opcode::InvokeVirtual, PLAIN_HANDLE, operation, &erased);
        let result = descriptor::result(&call.descriptor);
        result.inspect(|ty| code.narrow(ty));
        code.ret(result);
        let method = code.finish(&call.name, &call.descriptor, Flags::PRIVATE);
        Ok(self.load(VAR_HANDLE)?.add_method(method, Arc::new(code.pool)))
    }

    /// The subclass of `Place` for a field.
    pub fn place_class(&self, holder: ClassRef, field: &FieldFile) -> Java<ClassRef> {
        let name = format!("{}$$Field.{}", holder.name, field.name);
        if let Some(class) = self.universe.loaded(&name) {
            return Ok(class);
        }
        let (is_static, ty) = (field.flags.contains(Flags::STATIC), &*field.descriptor);
        let mut code = Assembler::default();
        let push_holder = |code: &mut Assembler| {
            if !is_static {
                code.load(OBJECT, 1);
                code.class_op(Opcode::CheckCast, &holder.name);
            }
        };
        push_holder(&mut code);
        code.field(if is_static { Opcode::GetStatic } else { Opcode::GetField }, &holder.name, &field.name, ty);
        code.convert(ty, OBJECT);
        code.ret(Some(OBJECT));
        let load = code.finish("load", &format!("({OBJECT}I){OBJECT}"), Flags::PUBLIC);

        push_holder(&mut code);
        code.load(OBJECT, 3);
        code.narrow(ty);
        code.field(if is_static { Opcode::PutStatic } else { Opcode::PutField }, &holder.name, &field.name, ty);
        code.ret(None);
        let store = code.finish("store", &format!("({OBJECT}I{OBJECT})V"), Flags::PUBLIC);

        let file = ClassFile {
            name: name.into(),
            flags: Flags::FINAL | Flags::IDENTITY | Flags::SYNTHETIC,
            super_name: Some("jdk/internal/exuvia/Place".into()),
            methods: vec![load.into(), store.into()],
            pool: Arc::new(code.pool),
            ..ClassFile::default()
        };
        self.define_generated(file, holder.is_library)
    }
}

impl Assembler {
    /// Converts an object to a type. A box of any narrower primitive will do for a primitive.
    fn narrow(&mut self, ty: &str) {
        let Some(primitive) = descriptor::primitive(ty) else { return self.convert(OBJECT, ty) };
        self.invoke(
            Opcode::InvokeStatic,
            "jdk/internal/exuvia/Boxes",
            &format!("as{primitive:?}"),
            &format!("({OBJECT}){ty}"),
        );
    }
}
