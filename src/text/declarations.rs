//! Prints what a graph refers to, so that its text stands alone.

use rustc_hash::FxHashSet;

use super::print::{Printer, list};
use crate::host::{ClassId, ClassKind, HEADER_SIZE, Intrinsic, Storage, Type};
use crate::ir::View;

/// A file that holds the function. Globals and objects start as zeroes in it, and other functions have no body.
pub fn dump(view: &View) -> String {
    let printer = Printer::new(view);
    let function = printer.function();
    let others = printer.others();
    let threads = if view.host.threads().is_some() { "threads\n" } else { "" };
    let speculative = if view.host.has_interpreter() { "speculative\n" } else { "" };
    let declarations = [threads, speculative, &printer.classes(), &others].concat();
    if declarations.is_empty() { function } else { declarations + "\n" + &function }
}

impl Printer<'_> {
    fn others(&self) -> String {
        let (host, mut text) = (self.host, String::new());
        let (globals, objects, methods) = {
            let names = self.names();
            (names.globals.keys.clone(), names.objects.keys.clone(), names.methods.keys.clone())
        };
        for (address, storage) in globals {
            let (name, ty) = (self.names().global(address, storage, ""), Type::stored(storage).name(host));
            let volatile =
                if host.threads().is_some_and(|it| it.is_volatile_static(address)) { "volatile " } else { "" };
            text += &format!("{volatile}global {name}: {ty}\n");
        }
        for (handle, class) in objects {
            let name = self.names().object(handle, class, None);
            text += &format!("object {name} = {}()\n", self.class(class));
        }
        // The first is the function itself.
        for (method, _) in methods.into_iter().skip(1) {
            let (info, name) = (host.method(method), self.names().method(method, false));
            let sort = match info.intrinsic {
                Some(Intrinsic::Leaf(_)) if info.is_static => "foreign",
                _ if info.is_static => "import",
                _ => "method",
            };
            text += &format!("{sort} {}\n", self.header(&name, info.is_static, &host.signature(method)));
        }
        text
    }

    /// The classes that a class's layout and shape depend on.
    fn needs(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let (host, info) = (self.host, self.host.class(class));
        let fields = (0..info.fields.len()).filter_map(move |index| host.field_class(info.field_id(index)));
        info.super_class.into_iter().chain(fields.filter(move |&inner| host.class(inner).is_concrete_value()))
    }

    fn classes(&self) -> String {
        let mut next = 0;
        while let Some(class) = { self.names().classes.keys.get(next).copied() } {
            self.needs(class).for_each(|needed| drop(self.class(needed)));
            next += 1;
        }
        let (all, mut done, mut text) = (self.names().classes.keys.clone(), FxHashSet::default(), String::new());
        let mut work: Vec<_> = all.iter().rev().map(|&class| (class, false)).collect();
        while let Some((class, is_ready)) = work.pop() {
            let (host, info) = (self.host, self.host.class(class));
            let is_interface = |other: ClassId| matches!(host.class(other).kind, ClassKind::Interface);
            let interfaces = all
                .iter()
                .copied()
                .filter(|&other| other != class && is_interface(other) && host.is_subtype(class, other));
            let supertypes =
                info.super_class.filter(|&it| host.class(it).super_class.is_some()).into_iter().chain(interfaces);
            if is_ready {
                text += &self.class_declaration(class, supertypes.collect());
            } else if done.insert(class) {
                let flat = info
                    .fields
                    .iter()
                    .filter_map(|field| if let Storage::Flat(inner) = field.storage { Some(inner) } else { None });
                work.push((class, true));
                work.extend(supertypes.chain(flat).map(|earlier| (earlier, false)));
            }
        }
        text
    }

    fn class_declaration(&self, class: ClassId, supertypes: Vec<ClassId>) -> String {
        let (host, info) = (self.host, self.host.class(class));
        let words = |words: &[(bool, &str)]| {
            words.iter().filter(|(holds, _)| *holds).map(|&(_, word)| word).collect::<String>()
        };
        let (is_value, is_union) = (matches!(info.kind, ClassKind::Value), info.has_overlap(host) == Ok(true));
        let fields = info.fields.iter().enumerate().filter(|(_, field)| field.holder == class).map(|(index, field)| {
            let id = info.field_id(index);
            // Naming every field's class would bring in most of a program.
            let is_named = |&class: &ClassId| {
                self.names().classes.contains(class) || host.class(class).array().is_some_and(|it| it.element.is_none())
            };
            let ty =
                Some(host.field_type(id)).filter(|ty| ty.class().iter().all(is_named)).unwrap_or(Type::Reference(None));
            let modifiers = words(&[
                (field.is_final && !is_value, "final "),
                (
                    field.storage == Storage::Reference && ty.class().is_some_and(|it| host.class(it).flat.is_some()),
                    "boxed ",
                ),
                (host.threads().is_some_and(|threads| threads.is_volatile(id)), "volatile "),
            ]);
            let (name, offset) = (
                self.names().field(id),
                if is_union { format!(" @{}", field.offset - HEADER_SIZE) } else { String::new() },
            );
            format!("{modifiers}{name}: {}{offset}", self.names().ty(ty))
        });
        let fields = Some(list(fields))
            .filter(|fields| !fields.is_empty())
            .map_or(String::new(), |fields| format!("({fields})"));
        let is_interface = matches!(info.kind, ClassKind::Interface);
        let sort = words(&[
            (info.is_abstract && !is_interface, "abstract "),
            (info.is_final && !is_value, "final "),
            (info.is_concrete_value() && info.flat.is_none(), "boxed "),
            (is_interface, "interface"),
            (is_value, "value"),
            (!is_interface && !is_value, "class"),
        ]);
        let colon = if supertypes.is_empty() { "" } else { ": " };
        format!(
            "{sort} {}{fields}{colon}{}\n",
            self.class(class),
            list(supertypes.into_iter().map(|it| self.class(it)))
        )
    }
}
