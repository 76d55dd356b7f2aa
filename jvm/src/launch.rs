//! Calls from outside: `main`, and static methods by name.

use exuvia::host::Kind;

use crate::classes::{ClassRef, MethodRef};
use crate::classfile::{Flags, descriptor};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::Object;
use crate::interpreter::Bits;
use crate::vm::Vm;
use crate::{Error, Value};

const MAIN_WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";
const UNCAUGHT_STATUS: i32 = 1;

impl Vm {
    pub fn run_main(&self, name: &str, arguments: &[String]) -> Result<i32, Error> {
        let class = self.load(&name.replace('.', "/")).map_err(|throw| {
            let is_missing = throw.message_of(Exception::NoClassDefFoundError) == Some(&name.replace('.', "/"));
            let cause = if is_missing { Exception::ClassNotFoundException.with(name) } else { throw };
            Error::Launch(format!("Could not find or load main class {name}\nCaused by: {}", self.uncaught(cause)))
        })?;
        let is_visible = |method: &MethodRef| !method.flags.contains(Flags::PRIVATE);
        let main =
            [MAIN_WITH_ARGUMENTS, "()V"].into_iter().find_map(|it| class.find_method("main", it).filter(is_visible));
        let main = main.ok_or_else(|| {
            Error::Launch(format!("Main method not found in class {name}; define it as: void main(String[] args)"))
        })?;
        let constructor = class.declared_method("<init>", "()V").filter(|it| is_visible(it) && !class.info.is_abstract);
        if !main.info.is_static && constructor.is_none() {
            let problem =
                "has an instance main method, but no constructor that the launcher can call without arguments";
            return Err(Error::Launch(format!("Class {name} {problem}")));
        }

        let outcome = self.start(class, main, constructor.filter(|_| !main.info.is_static), arguments);
        let status = outcome.map_or_else(|throw| self.report_uncaught(throw), |()| 0);
        // Whatever adds a shutdown hook loads this class.
        if self.universe.loaded("java/lang/Shutdown").is_some() {
            self.tell_jdk("end", "()V", &[]).map_err(|throw| self.uncaught(throw))?;
        }
        Ok(status)
    }

    fn report_uncaught(&self, throw: Throw) -> i32 {
        let exception = self.materialize(throw);
        let class = self.class_of(exception);
        let report = || -> Java<()> {
            if !self.tell_jdk("uncaught", "(Ljava/lang/Throwable;)V", &[exception.to_bits()])? {
                self.console.write_error(b"Exception in thread \"main\" ");
                self.invoke_virtual(exception, "printStackTrace", "()V")?;
            }
            Ok(())
        };
        if self.with_reserve(report).is_err() {
            self.console.write_error(format!("{} (printing it threw another)\n", class.info.name).as_bytes());
        }
        UNCAUGHT_STATUS
    }

    fn start(
        &self,
        class: ClassRef,
        main: MethodRef,
        constructor: Option<MethodRef>,
        arguments: &[String],
    ) -> Java<()> {
        self.initialize(class)?;
        let array = self.heap.hold(self.new_strings(arguments)?);
        let mut slots = Vec::new();
        if let Some(constructor) = constructor {
            let instance = self.heap.hold(self.new_instance(class)?);
            self.invoke(constructor, &[instance.get().to_bits()]).map_err(Throw::Object)?;
            slots.push(instance.get().to_bits());
        }
        if &*main.descriptor == MAIN_WITH_ARGUMENTS {
            slots.push(array.get().to_bits());
        }
        self.invoke(main, &slots).map(drop).map_err(Throw::Object)
    }

    pub fn call_static(&self, class: &str, name: &str, arguments: &[i64]) -> Result<Value, Error> {
        let kinds = |method: MethodRef| descriptor::parameters(&method.descriptor).map(descriptor::kind);
        let method = self.find_method(class, name, |method| {
            let takes_integers = kinds(method).all(|kind| matches!(kind, Kind::Int | Kind::Long));
            method.info.is_static && takes_integers && kinds(method).count() == arguments.len()
        })?;
        let slots =
            kinds(method).zip(arguments).flat_map(|(kind, &value)| std::iter::repeat_n(value as u64, kind.slots()));
        self.call_for_value(method, &slots.collect::<Vec<_>>()).map_err(|throw| self.uncaught(throw))
    }

    fn call_for_value(&self, method: MethodRef, slots: &[u64]) -> Java<Value> {
        self.initialize(method.holder)?;
        let bits = self.invoke(method, slots).map_err(Throw::Object)?;
        Ok(match descriptor::result(&method.descriptor).map(descriptor::kind) {
            None => Value::Void,
            Some(Kind::Int) => Value::Int(Bits::from_bits(bits)),
            Some(Kind::Long) => Value::Long(Bits::from_bits(bits)),
            Some(Kind::Float) => Value::Float(Bits::from_bits(bits)),
            Some(Kind::Double) => Value::Double(Bits::from_bits(bits)),
            Some(Kind::Reference) if bits == 0 => Value::Null,
            Some(Kind::Reference) => Value::Object(self.to_text(Bits::from_bits(bits))?),
        })
    }

    /// The one method that has this name, which may end in a descriptor, and that fits.
    pub fn find_method(&self, class: &str, name: &str, fits: impl Fn(MethodRef) -> bool) -> Result<MethodRef, Error> {
        let holder = self.load(&class.replace('.', "/")).map_err(|throw| self.uncaught(throw))?;
        let is_named = |method: MethodRef| {
            name.strip_prefix(&method.info.name).is_some_and(|rest| rest.is_empty() || *rest == *method.descriptor)
        };
        match holder.methods().filter(|method| is_named(method) && fits(method)).collect::<Vec<_>>()[..] {
            [method] => Ok(method),
            [] => Err(Error::Launch(format!("Class {class} has no suitable method {name}"))),
            _ => Err(Error::Launch(format!("Class {class} has several methods {name}; add a descriptor to the name"))),
        }
    }

    pub fn uncaught(&self, throw: Throw) -> Error {
        let exception = self.materialize(throw);
        let class = self.class_of(exception);
        Error::Exception(self.with_reserve(|| self.to_text(exception)).unwrap_or_else(|_| class.info.name.clone()))
    }

    fn to_text(&self, object: Object) -> Java<String> {
        let string = Object::from_bits(self.invoke_virtual(object, "toString", "()Ljava/lang/String;")?);
        Ok(if string.is_null() { "null".into() } else { self.text_of(string) })
    }
}
