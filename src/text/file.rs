//! Parses a file's declarations. Anything may be named before it is declared.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::body::Body;
use super::checks::{Golden, Run};
use super::lexer::{Sort, Tokens};
use crate::graph::Level;
use crate::host::{ClassKind, Constant, MethodId, StaticField, Type};
use crate::ir::{Error, FIRST_PHASE, Function};
use crate::module::{Class, Data, Field, Module, Pose};
use crate::pipeline;

/// As in the JVM.
const MAX_PARAMETERS: usize = 255;

const MODIFIERS: [&str; 4] = ["abstract", "final", "boxed", "volatile"];

/// The words that start an item.
const SORTS: &str = "threads speculative class value interface global object import foreign function method run expect";

/// Finds the C function that a `foreign` declaration names.
pub type Symbols<'a> = &'a dyn Fn(&str) -> Option<*const ()>;

/// A parsed file.
pub struct File {
    /// All that it declares and defines.
    pub module: Module,
    pub(super) contents: Contents,
}

#[derive(Default)]
pub(super) struct Contents {
    methods: FxHashMap<String, MethodId>,
    /// Each function, with the bytes that define it.
    pub functions: Vec<(Function, Range<usize>)>,
    pub runs: Vec<Run>,
    pub goldens: Vec<Golden>,
}

/// A function whose body is yet to be parsed. Places are indices of tokens.
pub struct Definition {
    pub method: MethodId,
    pub header: usize,
    /// The names of its parameters.
    pub parameters: Vec<Option<usize>>,
    pub phase: &'static str,
    pub level: Level,
    pub body: Range<usize>,
}

pub struct Reader<'r, 's> {
    pub tokens: &'r mut Tokens<'s>,
    pub module: &'r Module,
    pub methods: &'r mut FxHashMap<String, MethodId>,
    pub globals: &'r mut FxHashMap<String, StaticField>,
    pub objects: &'r mut FxHashMap<String, Constant>,
}

/// A declaration or a check: where it starts, its first word after any modifiers, and the tokens in its braces.
struct Item<'s> {
    start: usize,
    sort: &'s str,
    body: Option<Range<usize>>,
}

fn items<'s>(tokens: &mut Tokens<'s>) -> Result<Vec<Item<'s>>, Error> {
    let mut items = Vec::new();
    while tokens.sort() != Sort::End {
        let start = tokens.at;
        while MODIFIERS.iter().any(|word| tokens.eat(word)) {}
        let (sort, mut body) = (tokens.peek(), None);
        if sort != "\n" && !SORTS.split(' ').any(|known| known == sort) {
            return Err(tokens.expected("a declaration, `run` or `expect`"));
        }
        tokens.skip_line();
        if tokens.text_at(tokens.at.saturating_sub(2)) == "{" && sort != "\n" {
            let first = tokens.at;
            while tokens.peek() != "}" {
                if tokens.sort() == Sort::End {
                    return Err(tokens.error_at(first - 2, "this `{` is not closed, or a bracket after it is not"));
                }
                tokens.skip_line();
            }
            body = Some(first..tokens.at);
            tokens.advance();
            tokens.expect("\n")?;
        }
        items.push(Item { start, sort, body });
    }
    Ok(items)
}

impl File {
    /// Parses and verifies a file. `name` is for errors.
    ///
    /// # Safety
    /// The text is as trusted as native code once it is run: it can load and store anywhere, and call the `symbols`.
    pub unsafe fn parse(name: &str, source: &str, symbols: Symbols) -> Result<File, Error> {
        let mut tokens = Tokens::new(name, source)?;
        let items = items(&mut tokens)?;
        let has = |sort| items.iter().any(|item| item.sort == sort);
        let module = Module::posing_as(Pose { has_threads: has("threads"), has_interpreter: has("speculative") })?;
        let (mut contents, mut globals, mut objects): (Contents, _, _) = Default::default();
        let Contents { methods, functions, runs, goldens } = &mut contents;
        let mut reader =
            Reader { tokens: &mut tokens, module: &module, methods, globals: &mut globals, objects: &mut objects };
        let (is_class, mut definitions) =
            (|item: &&Item| ["class", "value", "interface"].contains(&item.sort), Vec::new());
        for item in items.iter().filter(is_class) {
            reader.start(item);
            let name = reader.tokens.name("a name")?;
            reader.tokens.locate(item.start, module.declare_class(&name))?;
        }
        items.iter().filter(is_class).try_for_each(|item| reader.class_declaration(item))?;
        for item in &items {
            match item.sort {
                "threads" | "speculative" => reader.item(item, &[], |_, _| Ok(()))?,
                "global" | "object" => {
                    reader.item(item, &["volatile"], |reader, modifiers| reader.variable(item, modifiers))?
                }
                "import" | "foreign" | "function" | "method" => {
                    definitions.extend(reader.item(item, &[], |reader, _| reader.function(item, symbols))?);
                }
                _ => {}
            }
        }
        for item in &items {
            match item.sort {
                "run" => runs.push(reader.item(item, &[], |reader, _| reader.run())?),
                "expect" => {
                    goldens.push(reader.item(item, &[], |reader, _| reader.golden(item.start, item.body.clone()))?)
                }
                _ => {}
            }
        }
        for definition in &definitions {
            let Reader { tokens, module, methods, globals, objects } = &mut reader;
            let function =
                Body::new(&mut Reader { tokens, module, methods, globals, objects }, definition).parse(definition)?;
            reader.module.define(function.clone())?;
            functions.push((
                function,
                reader.tokens.bytes(definition.header).start..reader.tokens.bytes(definition.body.end).end,
            ));
        }
        Ok(File { module, contents })
    }

    /// The function with this name, which for a method has its class and a dot before it.
    pub fn function(&self, name: &str) -> Option<MethodId> {
        self.contents.methods.get(name).copied()
    }

    /// The bodies, as they are written.
    pub fn bodies(&self) -> impl Iterator<Item = &Function> {
        self.contents.functions.iter().map(|(function, _)| function)
    }
}

impl<'s> Reader<'_, 's> {
    /// Goes past an item's first word, and gives its modifiers.
    fn start(&mut self, item: &Item) -> Vec<&'s str> {
        self.tokens.at = item.start;
        std::iter::from_fn(|| Some(self.tokens.advance()).filter(|&word| word != item.sort)).collect()
    }

    fn item<T>(
        &mut self,
        item: &Item,
        allowed: &[&str],
        parse: impl FnOnce(&mut Self, &[&str]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let modifiers = self.start(item);
        if let Some(word) = modifiers.iter().find(|word| !allowed.contains(word)) {
            return Err(self.tokens.error_at(item.start, format_args!("`{word}` does not apply to `{}`", item.sort)));
        }
        let parsed = parse(self, &modifiers)?;
        self.tokens.expect("\n").map(|()| parsed)
    }

    fn class_declaration(&mut self, item: &Item) -> Result<(), Error> {
        let class = self.item(item, &["abstract", "final", "boxed"], |reader, modifiers| {
            let name = reader.tokens.name("a name")?.into();
            let fields = if reader.tokens.peek() == "(" { reader.list(["(", ")"], Self::field)? } else { Vec::new() };
            let mut supertypes = Vec::new();
            while reader.tokens.eat(if supertypes.is_empty() { ":" } else { "," }) {
                supertypes.push(reader.class()?);
            }
            let kind = match item.sort {
                "class" => ClassKind::Identity,
                "value" => ClassKind::Value,
                _ => ClassKind::Interface,
            };
            let [is_abstract, is_final, is_boxed, _] = MODIFIERS.map(|word| modifiers.contains(&word));
            Ok(Class { name, kind, supertypes, is_final, is_abstract, is_boxed, fields })
        })?;
        self.tokens.locate(item.start, self.module.add_class(class)).map(drop)
    }

    fn field(&mut self) -> Result<Field, Error> {
        let mut modifiers = Vec::new();
        while MODIFIERS[1..].contains(&self.tokens.peek()) && self.tokens.text_at(self.tokens.at + 1) != ":" {
            modifiers.push(self.tokens.advance());
        }
        let name = self.tokens.name("a field")?.into();
        let ty = self.tokens.expect(":").and_then(|()| self.ty())?;
        let offset = self.tokens.eat("@").then(|| self.tokens.number("an offset")).transpose()?;
        let [_, is_final, is_boxed, is_volatile] = MODIFIERS.map(|word| modifiers.contains(&word));
        Ok(Field { name, ty, offset, is_final, is_boxed, is_volatile })
    }

    fn twice(&self, at: usize, name: &str) -> Error {
        self.tokens.error_at(at, format_args!("`{name}` is declared twice"))
    }

    fn variable(&mut self, item: &Item, modifiers: &[&str]) -> Result<(), Error> {
        let (at, name) = (self.tokens.at, self.tokens.name("a name")?.to_string());
        let is_new = if item.sort == "object" {
            self.tokens.expect("=")?;
            let (class, parts) = (self.class()?, self.list(["(", ")"], Self::data)?);
            self.objects
                .insert(name.clone(), self.module.add_constant(&name, class, Data::Object(class, parts)))
                .is_none()
        } else {
            let ty = self.tokens.expect(":").and_then(|()| self.ty())?;
            let global =
                self.module.add_global(&name, ty, if self.tokens.eat("=") { self.data()? } else { self.zero(ty) });
            modifiers.iter().for_each(|_| self.module.make_volatile(&global));
            self.globals.insert(name.clone(), global).is_none()
        };
        if is_new { Ok(()) } else { Err(self.twice(at, &name)) }
    }

    pub(super) fn phase(&mut self) -> Result<(&'static str, Level), Error> {
        let found = pipeline::phases().find(|phase| self.tokens.eat(phase));
        let phase = found.ok_or_else(|| {
            self.tokens.expected(format_args!("one of {}", pipeline::phases().collect::<Vec<_>>().join(", ")))
        })?;
        Ok((phase, pipeline::level_after(phase)))
    }

    fn function(&mut self, item: &Item, symbols: Symbols) -> Result<Option<Definition>, Error> {
        let at = self.tokens.at;
        let holder = (item.sort == "method")
            .then(|| self.class().and_then(|class| self.tokens.expect(".").map(|()| class)))
            .transpose()?;
        let name = self.path("a name")?.join(".");
        let (mut parameters, types): (Vec<_>, Vec<Type>) = self
            .list(["(", ")"], |reader| {
                let name = (reader.tokens.text_at(reader.tokens.at + 1) == ":").then_some(reader.tokens.at);
                reader.tokens.at += name.map_or(0, |_| 2);
                Ok((name, reader.ty()?))
            })?
            .into_iter()
            .unzip();
        if types.len() > MAX_PARAMETERS {
            return Err(self
                .tokens
                .error_at(at, format_args!("a function can have at most {MAX_PARAMETERS} parameters")));
        }
        let (result, module) = (self.tokens.eat("->").then(|| self.ty()).transpose()?, self.module);
        let (method, path) = match holder {
            Some(holder) => {
                parameters.insert(0, None);
                (
                    module.declare_method(holder, &name, &types, result),
                    format!("{}.{name}", module.host().class(holder).name),
                )
            }
            None if item.sort == "foreign" => {
                // SAFETY: the caller of `parse` vouches for the text. A null address is never called.
                (unsafe { module.import_c(&name, &types, result, symbols(&name).unwrap_or_default()) }, name)
            }
            None => (module.declare_function(&name, &types, result), name),
        };
        if self.methods.insert(path.clone(), method).is_some() {
            return Err(self.twice(at, &path));
        }
        if item.sort == "import" {
            module.bind(method, None);
        }
        if item.sort != "function" && (item.sort != "method" || item.body.is_none()) {
            return Ok(None);
        }
        let (phase, level) = if self.tokens.eat("after") { self.phase()? } else { (FIRST_PHASE, Level::Objects) };
        self.tokens.expect("{")?;
        Ok(item.body.clone().map(|body| Definition { method, header: item.start, parameters, phase, level, body }))
    }
}
