//! Class initialization, as in JVMS 5.5, and the checks on strict static fields.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::class::Field;
use super::{Class, ClassRef, MethodRef, Place, Resolver, State};
use crate::classfile::{Entry, Flags};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::{Address, Object};
use crate::vm::Vm;

/// The strict static fields of the classes that are being initialized.
#[derive(Default)]
pub struct StrictStatics(RefCell<FxHashMap<Address, (&'static Field, Progress)>>);

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unset,
    Written,
    Read,
}

impl StrictStatics {
    /// Checks an access, and says whether later ones need checking too.
    pub fn check(&self, address: Address, is_write: bool) -> Java<bool> {
        let mut fields = self.0.borrow_mut();
        let Some((field, progress)) = fields.get_mut(&address) else { return Ok(false) };
        *progress = match (is_write, *progress) {
            (false, Progress::Unset) => return Err(misuse(field, "is read before it is set")),
            (true, Progress::Read) if field.file.flags.contains(Flags::FINAL) => {
                return Err(misuse(field, "is final, and set after it was read"));
            }
            (false, _) => Progress::Read,
            (true, _) => Progress::Written,
        };
        Ok(true)
    }

    fn begin(&self, class: ClassRef) {
        let progress = |field: &Field| if field.file.constant.is_some() { Progress::Written } else { Progress::Unset };
        self.0.borrow_mut().extend(class.strict_statics().map(|(address, field)| (address, (field, progress(field)))));
    }

    fn end(&self, class: ClassRef) -> Java<()> {
        let ended: Vec<_> =
            class.strict_statics().filter_map(|(address, _)| self.0.borrow_mut().remove(&address)).collect();
        let unset = ended.into_iter().find(|(_, progress)| *progress == Progress::Unset);
        unset.map_or(Ok(()), |(field, _)| Err(misuse(field, "is unset after initialization")))
    }
}

fn misuse(field: &Field, problem: &str) -> Throw {
    Exception::IllegalStateException.with(format!("Strict static \"{}\" {problem}", field.file.name))
}

impl Class {
    /// Whether no program could tell that it was initialized as soon as it was loaded.
    pub(super) fn has_trivial_initialization(&'static self) -> bool {
        self.initializer().is_none()
            && self.unverified().is_none()
            && self.strict_statics().next().is_none()
            && self.string_constants().next().is_none()
            && !self.locks_mirror()
            && self.initialized_first().all(|class| class.state() == State::Initialized)
    }

    fn locks_mirror(&'static self) -> bool {
        self.methods_with(|flags| flags.contains(Flags::STATIC | Flags::SYNCHRONIZED)).next().is_some()
    }

    pub fn strict_statics(&'static self) -> impl Iterator<Item = (Address, &'static Field)> {
        self.statics().filter(|(_, field)| field.file.flags.contains(Flags::STRICT))
    }

    fn string_constants(&'static self) -> impl Iterator<Item = (Address, &'static [u16])> {
        self.statics().filter_map(|(address, field)| match self.pool.get(field.file.constant?) {
            Entry::String(units) => Some((address, &**units)),
            _ => None,
        })
    }

    fn statics(&'static self) -> impl Iterator<Item = (Address, &'static Field)> {
        self.fields.iter().filter_map(|field| match field.place {
            Place::Static(address) => Some((address, field)),
            Place::Instance(_) => None,
        })
    }

    fn initializer(&'static self) -> Option<MethodRef> {
        self.declared_method("<clinit>", "()V")
    }

    /// The superclass, and the interfaces that have default methods.
    fn initialized_first(&'static self) -> impl Iterator<Item = ClassRef> {
        let has_defaults = |class: &ClassRef| {
            class.methods_with(|it| !it.intersects(Flags::ABSTRACT | Flags::STATIC)).next().is_some()
        };
        let interfaces = self.all_interfaces.iter().copied().filter(has_defaults);
        self.super_class.into_iter().chain(interfaces).filter(|_| !self.is_interface())
    }
}

impl Vm {
    pub fn initialize(&self, class: ClassRef) -> Java<()> {
        match class.state() {
            // There is one thread, so it is this one that is initializing the class.
            State::Initialized | State::Initializing => return Ok(()),
            State::Failed => return Err(self.failed_earlier(class)),
            State::Loaded => self.verify(class).map(|()| class.set_state(State::Initializing))?,
        }
        let outcome = self.run_initializers(class);
        class.set_state(if outcome.is_ok() { State::Initialized } else { State::Failed });
        self.interpreter.initialization_ended(class);
        outcome.map_err(|throw| {
            self.thread().initialization_failed(self, class.id);
            let error = self.materialize(throw);
            class.failure.get_or_init(|| self.universe.globals.lock().add_reference(error));
            Throw::Object(error)
        })
    }

    /// The error has what the initializer threw as its cause.
    fn failed_earlier(&self, class: ClassRef) -> Throw {
        let error = Exception::NoClassDefFoundError.with(format!("Could not initialize class {}", class.info.name));
        Throw::Object(self.wrap(error, class.failure.get().expect("the class has failed").read()))
    }

    /// Initializes a class ahead of its first use, if no program could tell.
    pub fn initialize_unnoticed(&self, class: ClassRef) {
        if class.state() == State::Loaded && self.verify(class).is_ok() {
            class.initialized_first().for_each(|first| self.initialize_unnoticed(first));
            if class.has_trivial_initialization() {
                class.set_state(State::Initialized);
            }
        }
    }

    fn run_initializers(&self, class: ClassRef) -> Java<()> {
        for (address, units) in class.string_constants() {
            address.write(self.string(units)?.read::<Object>());
        }
        // The compiler cannot make a mirror, and may be given such a method before it has run.
        if class.locks_mirror() {
            self.mirror_of(class)?;
        }
        class.initialized_first().try_for_each(|first| self.initialize(first))?;
        self.strict_statics.begin(class);
        let ran = class.initializer().map_or(Ok(0), |initializer| self.invoke(initializer, &[]));
        let all_set = self.strict_statics.end(class);
        ran.map_err(Throw::Object).and(all_set).map_err(|throw| self.as_error(throw))
    }

    fn as_error(&self, throw: Throw) -> Throw {
        let thrown = self.materialize(throw);
        if self.class_of(thrown).ancestry().any(|class| &*class.name == "java/lang/Error") {
            return Throw::Object(thrown);
        }
        Throw::Object(self.wrap(Exception::ExceptionInInitializerError.bare(), thrown))
    }
}
