//! `invokedynamic` without method handles.
//!
//! For each bootstrap method that `javac` uses, the VM writes a static method that does what the call site would.
//! The interpreter and the compiler then see an ordinary call.

mod assembler;
mod concat;
mod handles;
mod lambda;
mod records;
mod switches;

use std::sync::Arc;

use exuvia::host::Constant;

pub use self::assembler::{Assembler, Opcode};
pub use self::handles::is_signature_polymorphic;
use crate::classes::MethodRef;
use crate::classfile::{Dynamic, Entry, Flags, HandleKind, Member, Pool};
use crate::exceptions::{Exception, Java, Throw};
use crate::vm::Vm;

impl Vm {
    pub fn link_call_site(&self, caller: MethodRef, index: u16) -> Java<MethodRef> {
        let site = match caller.pool.get(index) {
            Entry::CallSite(site) => site,
            Entry::Method(call) => return self.link_access_mode(call),
            _ => return Err(malformed()),
        };
        let (bootstrap, mut arguments) = Arguments::of(&caller.pool, site)?;
        let mut code = Assembler::default();
        match (&*bootstrap.class, &*bootstrap.name) {
            ("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory") => {
                return self.link_lambda(caller.holder, site, &mut arguments);
            }
            ("java/lang/invoke/StringConcatFactory", "makeConcat") => concat::all(&mut code, site)?,
            ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants") => {
                concat::by_recipe(&mut code, site, &mut arguments)?;
            }
            ("java/lang/runtime/ObjectMethods", "bootstrap") => {
                records::method(&mut code, site, self.load(arguments.class()?)?, &mut arguments)?;
            }
            ("java/lang/runtime/SwitchBootstraps", name @ ("typeSwitch" | "enumSwitch")) => {
                switches::select(&mut code, site, name == "enumSwitch", &mut arguments)?;
            }
            (class, name) => {
                let feature = format!("invokedynamic with the bootstrap method {}.{name}", class.replace('/', "."));
                return Err(Exception::unsupported(&feature));
            }
        }
        let method = code.finish(&format!("{}${index}", site.name), &site.descriptor, Flags::STATIC | Flags::PRIVATE);
        Ok(caller.holder.add_method(method, Arc::new(code.pool)))
    }
}

/// The static arguments of a bootstrap method that are yet to be read.
struct Arguments<'a> {
    pool: &'a Pool,
    rest: std::slice::Iter<'a, u16>,
}

impl<'a> Arguments<'a> {
    /// The bootstrap method of a call site or a constant, and its arguments.
    fn of(pool: &'a Pool, dynamic: &Dynamic) -> Java<(&'a Member, Arguments<'a>)> {
        let bootstrap = pool.bootstraps.get(usize::from(dynamic.bootstrap)).ok_or_else(malformed)?;
        let Entry::MethodHandle(_, member) = pool.get(bootstrap.handle) else { return Err(malformed()) };
        Ok((pool.member(*member).ok_or_else(malformed)?, Arguments { pool, rest: bootstrap.arguments.iter() }))
    }

    fn is_empty(&self) -> bool {
        self.rest.len() == 0
    }

    fn next(&mut self) -> Java<&'a Entry> {
        self.rest.next().map(|&index| self.pool.get(index)).ok_or_else(malformed)
    }

    fn int(&mut self) -> Java<i32> {
        if let Entry::Number(Constant::Int(value)) = self.next()? { Ok(*value) } else { Err(malformed()) }
    }

    fn string(&mut self) -> Java<&'a [u16]> {
        if let Entry::String(units) = self.next()? { Ok(units) } else { Err(malformed()) }
    }

    fn class(&mut self) -> Java<&'a str> {
        if let Entry::Class(name) = self.next()? { Ok(name) } else { Err(malformed()) }
    }

    fn method_type(&mut self) -> Java<&'a str> {
        if let Entry::MethodType(descriptor) = self.next()? { Ok(descriptor) } else { Err(malformed()) }
    }

    fn handle(&mut self) -> Java<Handle<'a>> {
        let &Entry::MethodHandle(kind, index) = self.next()? else { return Err(malformed()) };
        Ok(Handle { kind, entry: self.pool.get(index), member: self.pool.member(index).ok_or_else(malformed)? })
    }
}

#[derive(Clone, Copy)]
struct Handle<'a> {
    kind: HandleKind,
    entry: &'a Entry,
    member: &'a Member,
}

fn malformed() -> Throw {
    Exception::BootstrapMethodError.with("a call site does not fit its bootstrap method")
}
