//! The phrase for each cause.

use exuvia::allocations::{Allocation, Cause, Escape, Obstacle, Origin, Slot, Source, Verdict};
use exuvia::host::{ClassId, FieldId, MethodId, Position};

use super::site::{Line, Reason};
use crate::classfile::descriptor;
use crate::vm::Vm;

/// How far a method has got.
pub(super) enum Tier<'a> {
    /// It has been compiled, by itself or inlined.
    Compiled,
    Refused(&'a str),
    /// It is hot, and has no code yet.
    Queued,
    Cold,
    Native,
    /// Nothing is compiled.
    Off,
}

impl Reason {
    fn new(kind: &'static str, verdict: Verdict, text: impl Into<String>) -> Reason {
        Reason { kind, text: text.into(), trace: Vec::new(), caller: None, hint: None, verdict, bytes: 0, objects: 0 }
    }

    /// One that lasts for as long as a method is interpreted. `text` is given the clause that says how long that is.
    fn while_interpreted(tier: &Tier, text: impl FnOnce(&str) -> String) -> Reason {
        let never = |why: &str| Reason::new("never_compiled", Verdict::Kept, why);
        let reason = match tier {
            Tier::Compiled => Reason::new("warm_up", Verdict::Removed, "was not compiled yet"),
            Tier::Refused(why) => never(&format!("was never compiled, since the compiler gave up: {why}")),
            Tier::Queued => never("was never compiled, since the run ended while it waited for the compiler"),
            Tier::Cold => never("was never compiled, since it did not run often enough"),
            Tier::Off => never("was never compiled, since the compiler is off"),
            Tier::Native => Reason::new("native", Verdict::Kept, "is native"),
        };
        Reason { text: text(&reason.text), ..reason }
    }
}

impl Vm {
    pub(super) fn line(&self, Position { method, bci }: Position) -> Line {
        let method = self.universe.method(method);
        let class = method.holder;
        let package = &class.name[..class.name.rfind('/').map_or(0, |slash| slash + 1)];
        let file = class.attributes.source_file.as_ref().map(|file| format!("{package}{file}"));
        Line {
            path: file.unwrap_or_else(|| class.name.replace('/', ".")),
            number: method.line_at(bci),
            method: method.to_string(),
            is_library: class.is_library || method.is_hidden(),
        }
    }

    /// A class as source code names it, but for the `$` of a nested one.
    pub(super) fn class_name(&self, class: ClassId) -> String {
        let class = self.universe.class(class);
        if class.array.is_some() { descriptor::source_name(&class.name) } else { class.info.name.clone() }
    }

    /// The shortest name that a programmer would know a class by.
    pub(super) fn short_name(&self, class: ClassId) -> String {
        let simple = self.universe.class(class).simple_name();
        if simple.is_empty() { self.class_name(class) } else { simple.into() }
    }

    pub(super) fn field_name(&self, FieldId { holder, index }: FieldId) -> String {
        let holder = &self.universe.class(holder).info;
        format!("{}.{}", holder.name, holder.fields[index as usize].name)
    }

    fn slot_name(&self, slot: &Slot) -> String {
        match slot {
            Slot::Field(field) => format!("the field {}", self.field_name(*field)),
            Slot::Static(name) => format!("the static field {name}"),
            Slot::Element => "an array element".into(),
        }
    }

    /// Why compiled code allocates. `caller` has called that code.
    pub(super) fn escape(
        &self,
        record: &Allocation,
        escape: &Escape,
        origin: &Origin,
        caller: Option<Position>,
    ) -> Reason {
        let root = self.universe.method(escape.trace[escape.trace.len() - 1].method);
        let (kind, cause) = match &escape.cause {
            Cause::Stored(slot) => ("stored", format!("stored to {}", self.slot_name(slot))),
            &Cause::Passed { callee, refusal } => {
                let callee = self.universe.method(callee);
                let is_native = callee.info.code.is_none() && !callee.is_abstract();
                let why = if is_native { "is native".into() } else { format!("was not inlined ({refusal})") };
                ("passed", format!("passed to {callee}, which {why}"))
            }
            Cause::Returned => ("returned", format!("returned from {root}")),
            Cause::Thrown => ("thrown", format!("thrown out of {root}")),
            Cause::Merged => ("merged", "merged with other objects where paths meet".into()),
            Cause::VariableLength => ("variable_length", "its length is not a constant".into()),
            Cause::TooLong => ("too_long", "too long to be kept in registers".into()),
            Cause::VariableIndex => ("variable_index", "accessed at an index that is not a constant".into()),
            Cause::Copied => ("copied", "used in an array copy that the runtime does".into()),
            Cause::Hashed => ("hashed", "asked for its identity hash".into()),
            Cause::Compared => ("compared", "compared with == by the runtime".into()),
            Cause::TraceRead => ("trace_read", "asked for its stack trace".into()),
            Cause::TooDeep => ("too_deep", "made of values that nest too deeply".into()),
            Cause::NotAnalysed => ("not_analysed", "compiled without escape analysis".into()),
            Cause::Operand(operation) => ("operand", format!("needed on the heap by the operation {operation}")),
        };
        let arrival = match (origin.source, caller) {
            (Source::New, _) => String::new(),
            (Source::Parameter, Some(caller)) => {
                format!("passed in as fields from {}, then ", self.line(caller).source())
            }
            (Source::Parameter, None) => "passed in as fields, then ".into(),
            (Source::Result, _) => "returned as fields by a call, then ".into(),
            (Source::Read, _) => "read from flat storage, then ".into(),
        };
        let through =
            escape.through.as_ref().map(|slot| format!("held in {} of an object that is ", self.slot_name(slot)));
        let obstacle = match escape.obstacle {
            Some(Obstacle::Erased) if self.universe.class(record.class).is_hidden() => "",
            Some(Obstacle::Erased) => {
                &format!("; that is not declared as {}, so it is boxed", self.short_name(record.class))
            }
            Some(Obstacle::TooWide) => "; it is too wide to go as fields",
            Some(Obstacle::Recursive) => "; its class is recursive",
            Some(Obstacle::Receiver) => "; a receiver needs a pointer there",
            None => "",
        };
        let merge = escape
            .merge
            .as_ref()
            .map(|merge| format!("; on the way it merges with other objects at {}", self.line(merge[0]).source()));
        let text = format!("{arrival}{}{cause}{obstacle}{}", through.unwrap_or_default(), merge.unwrap_or_default());
        let shown = escape.trace.iter().filter(|position| !self.universe.method(position.method).is_hidden());
        Reason {
            trace: shown.map(|&position| self.line(position)).collect(),
            hint: self.hint(record.class, escape),
            ..Reason::new(kind, record.verdict, text)
        }
    }

    /// The same cause, for an origin whose objects cannot be told from those of the record's first.
    pub(super) fn counted_elsewhere(&self, reason: Reason, record: &Allocation) -> Reason {
        let first = self.line(record.origins[0].trace[0]).source();
        Reason { text: format!("{} (counted with those of {first}, which it merges with)", reason.text), ..reason }
    }

    /// Adds where an object is returned to, and why that call stayed one.
    pub(super) fn returned_from_call(
        &self,
        reason: Reason,
        record: &Allocation,
        call: Position,
        refusal: Option<&str>,
    ) -> Reason {
        let callee = record.origins[0].trace.last().expect("a trace is not empty").method;
        let why = refusal.map(|refusal| format!(" ({refusal})")).unwrap_or_default();
        Reason {
            text: format!("{}; the call at {} was not inlined{why}", reason.text, self.line(call).source()),
            hint: reason.hint.or_else(|| self.hint_to_inline(callee, refusal?)),
            ..reason
        }
    }

    /// `is_passing` says that the object is removed where the method is inlined.
    pub(super) fn returned_to_interpreter(
        &self,
        returned: Reason,
        call: Position,
        tier: &Tier,
        is_passing: bool,
    ) -> Reason {
        let caller = self.universe.method(call.method);
        let reason = Reason::while_interpreted(tier, |clause| format!("returned to {caller}, which {clause}"));
        let verdict = match tier {
            Tier::Refused(_) => returned.verdict,
            _ if is_passing => Verdict::Removed,
            _ => returned.verdict.min(reason.verdict),
        };
        Reason { verdict, ..reason }
    }

    pub(super) fn interpreted(&self, method: MethodId, tier: &Tier, was_compiled: bool) -> Reason {
        let method = self.universe.method(method);
        if matches!(tier, Tier::Compiled) && !was_compiled {
            let text = format!("interpreted: this part of {method} was never compiled");
            return Reason::new("never_compiled", Verdict::Kept, text);
        }
        Reason::while_interpreted(tier, |clause| format!("interpreted: {method} {clause}"))
    }

    pub(super) fn copied_by_interpreter(&self, method: MethodId, tier: &Tier) -> Reason {
        let method = self.universe.method(method);
        Reason::while_interpreted(tier, |clause| {
            format!("read from flat storage by the interpreter: {method} {clause}")
        })
    }

    pub(super) fn boxed_argument(&self, callee: MethodId, tier: &Tier) -> Reason {
        let callee = self.universe.method(callee);
        // The method that an abstract one selects has no code yet at the first calls.
        let tier = if callee.is_abstract() { &Tier::Compiled } else { tier };
        Reason::while_interpreted(tier, |clause| format!("boxed as an argument of {callee}, which {clause}"))
    }

    pub(super) fn boxed_result(&self, callee: MethodId, caller: &Tier) -> Reason {
        let callee = self.universe.method(callee);
        Reason::while_interpreted(caller, |clause| {
            format!("boxed as the result of {callee}, for a caller that {clause}")
        })
    }

    pub(super) fn rebuilt(&self) -> Reason {
        Reason::new("deoptimized", Verdict::Removed, "rebuilt when compiled code went back to the interpreter")
    }

    pub(super) fn made_natively(&self, native: MethodId) -> Reason {
        Reason::new("native", Verdict::Kept, format!("made by the native method {}", self.universe.method(native)))
    }

    pub(super) fn made_by_vm(&self, class: ClassId) -> Reason {
        let is_thrown = self.universe.class(class).ancestry().any(|it| &*it.name == "java/lang/Throwable");
        let purpose = if is_thrown { "to be thrown" } else { "for a constant, a class, a message or a stack trace" };
        Reason::new("vm", Verdict::Kept, format!("made by the VM, {purpose}"))
    }

    pub(super) fn nested_array(&self) -> Reason {
        Reason::new("nested_array", Verdict::Kept, "part of an array of several dimensions, which the runtime makes")
    }

    pub(super) fn unknown_flat_array(&self) -> Reason {
        let reason =
            Reason::new("unknown_array", Verdict::Kept, "read from a flat array whose class is not known there");
        Reason { hint: Some("declare the array with the class of its elements".into()), ..reason }
    }
}
