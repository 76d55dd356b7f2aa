//! Slots of memory, both ways. They go by the names of fields, so the text does not depend on a host's layout.

use super::body::Body;
use super::keywords::Keyword;
use super::print::Printer;
use crate::graph::Inputs;
use crate::host::{ClassId, FieldId, Host, Primitive, Storage};
use crate::ir::Error;
use crate::nodes::{Access, Leaf, Location, NodeId, Op};

/// What stands for the null marker of a flat slot.
const MARKER: &str = "<tag>";

fn fields(host: &dyn Host, class: ClassId) -> impl Iterator<Item = Leaf> {
    (0..host.class(class).fields.len()).map(move |index| Leaf::field(host, host.class(class).field_id(index)))
}

/// What is inside a slot, if it is flat.
fn parts(host: &dyn Host, slot: Leaf) -> Vec<Leaf> {
    let Storage::Flat(class) = slot.storage else { return Vec::new() };
    Leaf::flat_fields(host, class, slot.offset).chain([Leaf::marker(host, class, slot.offset)]).collect()
}

fn whole_slot(access: Access) -> Leaf {
    Leaf { field: None, storage: access.storage, offset: access.offset }
}

impl Printer<'_> {
    /// The names that lead from one of these slots down to the wanted one.
    fn path(&self, slots: Vec<Leaf>, is_wanted: &dyn Fn(Leaf) -> bool) -> Option<String> {
        slots.into_iter().find_map(|slot| {
            let rest = if is_wanted(slot) { String::new() } else { self.path(parts(self.host, slot), is_wanted)? };
            Some(format!(".{}{rest}", slot.field.map_or(MARKER.into(), |field| self.names().field(field))))
        })
    }

    pub(super) fn projection(&self, scalarized: NodeId, leaf: Leaf) -> String {
        let Op::Scalarize(class) = self.graph[scalarized].op else { return ".?".into() };
        self.path(fields(self.host, class).collect(), &|slot| slot == leaf).unwrap_or(".?".into())
    }

    pub(super) fn slot(&self, access: Access, address: &[NodeId]) -> String {
        let own = address.first().and_then(|&base| self.graph[base].stamp.object()?.class);
        let (whole, cast, slot) = match (access.location, address) {
            (Location::Static(address), _) => {
                return format!(
                    "@{}",
                    self.names().global(address, access.storage, &self.graph.static_names[&address])
                );
            }
            (Location::Field(field), &[object]) => {
                let has_field = own.is_some_and(|class| self.host.is_subtype(class, field.holder));
                let cast = (!has_field).then(|| self.class(field.holder));
                (Access::field(self.host, field), cast, format!("{}.{}", self.name(object), self.names().field(field)))
            }
            (Location::Element(storage), &[array, index]) => {
                // The text of an array's class does not say that its elements are stored as a union.
                let is_union = |element| matches!(storage, Storage::Flat(class) if element != Some(class));
                let has_layout = |class| {
                    self.host.class(class).array().is_some_and(|array| !is_union(array.element))
                        && Access::element_of(self.host, class).location == access.location
                };
                let cast = (!own.is_some_and(has_layout)).then(|| self.names().array_of(storage));
                (Access::element(self.host, storage), cast, format!("{}[{}]", self.name(array), self.name(index)))
            }
            _ => {
                let storage =
                    if let Storage::Primitive(primitive) = access.storage { primitive.keyword() } else { "reference" };
                let index = address
                    .get(1)
                    .map_or(String::new(), |&index| format!(" + {} * {}", self.name(index), access.stride));
                let offset = if access.offset == 0 { String::new() } else { format!(" + {}", access.offset) };
                return format!("raw {storage} [{}{index}{offset}]", self.name(address[0]));
            }
        };
        let is_accessed = |slot: Leaf| (slot.storage, slot.offset) == (access.storage, access.offset);
        let part = match (self.path(parts(self.host, whole_slot(whole)), &is_accessed), access.storage) {
            _ if is_accessed(whole_slot(whole)) => String::new(),
            (None, Storage::Primitive(word)) => format!(" as {}", word.keyword()),
            (path, _) => path.unwrap_or_default(),
        };
        let flat = if matches!(access.storage, Storage::Flat(_)) { "flat " } else { "" };
        format!("{flat}{}{slot}{part}", cast.map_or(String::new(), |class| format!("({class}) ")))
    }
}

impl Body<'_, '_> {
    /// `.name`, for one of these slots.
    fn member(&mut self, slots: impl IntoIterator<Item = Leaf>) -> Result<Leaf, Error> {
        self.file.tokens.expect(".")?;
        let (at, name, host) = (self.file.tokens.at, self.file.tokens.name("a field")?, self.builder.host);
        let is_named =
            |slot: &Leaf| slot.field.map_or(MARKER, |it| &host.class(it.holder).fields[it.index as usize].name) == name;
        slots
            .into_iter()
            .filter(is_named)
            .last()
            .ok_or_else(|| self.file.tokens.error_at(at, format_args!("there is no field `{name}` here")))
    }

    pub(super) fn field_of(&mut self, class: Option<ClassId>) -> Result<FieldId, Error> {
        let host = self.builder.host;
        Ok(self.member(class.into_iter().flat_map(|class| fields(host, class)))?.field.expect("a field of a class"))
    }

    fn inner_members(&mut self, mut slot: Leaf) -> Result<Leaf, Error> {
        while self.file.tokens.peek() == "." {
            slot = self.member(parts(self.builder.host, slot))?;
        }
        Ok(slot)
    }

    pub(super) fn projection(&mut self, scalarized: NodeId) -> Result<Leaf, Error> {
        let Op::Scalarize(class) = self.builder.graph[scalarized].op else {
            return Err(self.file.tokens.error_at(self.file.tokens.at - 1, "only a `scalarize` can be projected"));
        };
        let field = self.member(fields(self.builder.host, class))?;
        self.inner_members(field)
    }

    /// Takes a keyword, unless it is the name of the object whose slot this is.
    fn eat_prefix(&mut self, word: &str) -> bool {
        let tokens = &mut self.file.tokens;
        ![".", "["].contains(&tokens.text_at(tokens.at + 1)) && tokens.eat(word)
    }

    pub(super) fn slot(&mut self) -> Result<(Access, Inputs), Error> {
        if self.eat_prefix("raw") {
            return self.raw_slot();
        } else if self.file.tokens.eat("@") {
            let global = self.file.global()?;
            return Ok((self.builder.static_access(&global), Inputs::new()));
        }
        self.eat_prefix("flat");
        let cast = self
            .file
            .tokens
            .eat("(")
            .then(|| self.file.class().and_then(|class| self.file.tokens.expect(")").map(|()| class)));
        let (host, at, base) = (self.builder.host, self.file.tokens.at, self.operand()?);
        let class = cast.transpose()?.or_else(|| self.builder.graph[base].stamp.object()?.class);
        let (whole, address) = if self.file.tokens.eat("[") {
            let class = class.filter(|&class| host.class(class).array().is_some());
            let class = class.ok_or_else(|| {
                self.file
                    .tokens
                    .error_at(at, "this is not known to be an array; put its class before it, as in `(int[])`")
            })?;
            let index = self.operand()?;
            self.file.tokens.expect("]")?;
            (Access::element_of(host, class), Inputs::from_slice(&[base, index]))
        } else {
            (Access::field(host, self.field_of(class)?), Inputs::from_slice(&[base]))
        };
        let mut part = self.inner_members(whole_slot(whole))?;
        if let Storage::Flat(class) = whole.storage
            && part.storage == whole.storage
            && self.file.tokens.eat("as")
        {
            let word: Primitive = self.file.tokens.keyword()?;
            if host.class(class).flat.and_then(|flat| flat.atomic_size(host.class(class))) != Some(word.size()) {
                return Err(self
                    .file
                    .tokens
                    .error_at(self.file.tokens.at - 1, "the slot is not one word of this size"));
            }
            part.storage = Storage::Primitive(word);
        }
        Ok((whole.narrowed(part), address))
    }

    fn raw_slot(&mut self) -> Result<(Access, Inputs), Error> {
        let storage = if self.file.tokens.eat("reference") {
            Storage::Reference
        } else {
            Storage::Primitive(self.file.tokens.keyword()?)
        };
        self.file.tokens.expect("[")?;
        let (mut access, mut address) = (Access::raw(storage, 0), Inputs::from_slice(&[self.operand()?]));
        if self.file.tokens.peek() == "+" && self.file.tokens.text_at(self.file.tokens.at + 2) == "*" {
            self.file.tokens.advance();
            address.push(self.operand()?);
            self.file.tokens.advance();
            access.stride = self.file.tokens.number::<std::num::NonZeroU16>("a stride")?.get().into();
        }
        if self.file.tokens.eat("+") {
            access.offset = self.file.tokens.number::<u16>("an offset below 65536")?.into();
        }
        self.file.tokens.expect("]").map(|()| (access, address))
    }
}
