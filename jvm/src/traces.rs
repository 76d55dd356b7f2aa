//! Stack traces: recording one in an exception, and decoding it when it is asked for.

use exuvia::host::{Fault, MethodId, Position};

use crate::classfile::Flags;
use crate::heap::{Object, WORD};
use crate::vm::Vm;

const MAX_TRACE_DEPTH: usize = 1024;
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;

impl Vm {
    /// Does `Throwable.fillInStackTrace`, which leaves out itself and the exception's constructors.
    /// Compiled code gives the frames that it has inlined.
    pub fn fill_in_stack_trace(&self, exception: Object, innermost: &[Position]) -> Result<Object, Fault> {
        let class = self.class_of(exception);
        let is_own = |name: &'static str| {
            move |position: &Position| {
                let method = self.universe.method(position.method);
                method.info.name == name && class.is_subtype_of(method.holder)
            }
        };
        self.attach_trace(
            exception,
            innermost
                .iter()
                .copied()
                .chain(self.positions())
                .skip_while(is_own("fillInStackTrace"))
                .skip_while(is_own("<init>")),
        )
    }

    /// A backtrace is a `long[]` with a method id and an offset in each element.
    pub fn attach_trace(&self, exception: Object, positions: impl Iterator<Item = Position>) -> Result<Object, Fault> {
        let shown = positions.filter(|position| !self.universe.method(position.method).is_hidden());
        let trace: Vec<_> = shown.take(MAX_TRACE_DEPTH).map(|position| [position.method.0, position.bci]).collect();
        let exception = self.heap.hold(exception);
        let backtrace = self.new_array_from(self.known().longs, &trace)?;
        self.set_field(exception.get(), "backtrace", backtrace);
        self.field(exception.get(), "depth").write(trace.len() as i32);
        Ok(exception.get())
    }

    /// Fills an array of `StackTraceElement`s from a backtrace.
    pub fn decode_trace(&self, elements: Object, backtrace: Object) -> Result<(), Fault> {
        let trace = backtrace.elements::<[u32; 2]>().to_vec();
        let (length, elements) = (elements.length(), self.heap.hold(elements));
        for (index, [method, bci]) in trace.into_iter().enumerate().take(length) {
            let method = self.universe.method(MethodId(method));
            let element = || elements.get().element(index, WORD).read::<Object>();
            let module = method.holder.attributes.module.as_deref().filter(|_| self.loader.library.jdk().is_some());
            let texts = [
                ("declaringClass", Some(&*method.holder.info.name)),
                ("methodName", Some(&*method.info.name)),
                ("fileName", method.holder.attributes.source_file.as_deref()),
                ("moduleName", module),
            ];
            for (field, text) in texts.into_iter().filter(|(_, text)| text.is_some()) {
                let string = self.new_optional_string(text)?;
                self.set_field(element(), field, string);
            }
            let unknown = if method.flags.contains(Flags::NATIVE) { NATIVE_LINE } else { UNKNOWN_LINE };
            self.field(element(), "lineNumber").write(method.line_at(bci).map_or(unknown, i32::from));
        }
        Ok(())
    }
}
