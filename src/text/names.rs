//! A distinct name for each class, method, global and object that a text mentions.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keywords::Keyword;
use super::lexer::{is_word, quote};
use crate::host::{ArrayInfo, ClassId, Constant, FieldId, Handle, Host, MethodId, Primitive, Storage, Type};
use crate::module::{BUILT_IN, Data};

/// Words that could be taken for something else where a name stands.
const RESERVED: [&str; 17] = [
    "pointer",
    "null",
    "exact",
    "exactly",
    "larval",
    "array",
    "virtual",
    "raise",
    "new_multi_array",
    "load_flat_element",
    "after",
    "throw",
    "hoisted",
    "inf",
    "inff",
    "NaN",
    "NaNf",
];

pub fn spell(name: &str) -> String {
    let is_plain = is_word(name) && !RESERVED.contains(&name) && Primitive::from_keyword(name).is_none();
    if is_plain { name.into() } else { quote(name) }
}

/// Things of one sort, in the order in which they were first named.
pub struct Table<K> {
    pub keys: Vec<K>,
    names: FxHashMap<K, String>,
    taken: FxHashSet<String>,
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Table { keys: Vec::new(), names: FxHashMap::default(), taken: FxHashSet::default() }
    }
}

impl<K: Copy + Eq + Hash> Table<K> {
    pub fn contains(&self, key: K) -> bool {
        self.names.contains_key(&key)
    }

    /// A name that is taken gets a number.
    fn name(&mut self, key: K, prefix: &str, wanted: &str) -> String {
        let name = self.names.entry(key).or_insert_with(|| {
            self.keys.push(key);
            let numbered = (2..).map(|number| format!("{wanted}#{number}"));
            let mut names = [wanted.into()].into_iter().chain(numbered).map(|name| format!("{prefix}{}", spell(&name)));
            names.find(|name| self.taken.insert(name.clone())).expect("endless names")
        });
        name.clone()
    }
}

pub struct Names<'a> {
    pub host: &'a dyn Host,
    pub classes: Table<ClassId>,
    /// With whether the name is that of a loop's code.
    pub methods: Table<(MethodId, bool)>,
    pub globals: Table<(usize, Storage)>,
    pub objects: Table<(Handle, ClassId)>,
}

impl<'a> Names<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        let (mut classes, methods, globals, objects): (Table<_>, _, _, _) = Default::default();
        classes.taken.extend(BUILT_IN.map(|(name, _)| name.into()));
        Names { host, classes, methods, globals, objects }
    }

    /// Whether a text needs no declaration of the class.
    pub fn is_built_in(&self, class: ClassId) -> bool {
        let info = self.host.class(class);
        info.super_class.is_none() || BUILT_IN.get(class.0 as usize - 1).is_some_and(|(name, _)| *name == info.name)
    }

    /// A Java class goes by its name without its package or outer class.
    fn simple_name(&self, class: ClassId) -> &'a str {
        let info = self.host.class(class);
        let simple = info.name.rsplit(['.', '$']).next().filter(|last| last.starts_with(char::is_alphabetic));
        let name = simple.filter(|_| self.host.bytecode().is_some()).unwrap_or(&info.name);
        if info.super_class.is_none() { BUILT_IN[0].0 } else { name }
    }

    pub fn class(&mut self, class: ClassId) -> String {
        match self.host.class(class).array() {
            Some(&ArrayInfo { element: Some(element), .. }) => self.class(element) + "[]",
            Some(array) => self.array_of(array.storage),
            None if self.is_built_in(class) => self.simple_name(class).into(),
            None => self.classes.name(class, "", self.simple_name(class)),
        }
    }

    /// An array class whose elements are stored so.
    pub fn array_of(&mut self, storage: Storage) -> String {
        self.ty(Type::stored(storage)).trim_end_matches('?').to_string() + "[]"
    }

    pub fn ty(&mut self, ty: Type) -> String {
        match ty {
            Type::Primitive(primitive) => primitive.keyword().into(),
            Type::Pointer => "pointer".into(),
            Type::Reference(class) => class.map_or(BUILT_IN[0].0.into(), |class| self.class(class)) + "?",
            Type::NonNull(class) => self.class(class),
        }
    }

    pub fn method(&mut self, method: MethodId, is_loop: bool) -> String {
        let info = self.host.method(method);
        let mut parts: Vec<_> = info.name.split('.').collect();
        let name = parts.pop().unwrap_or_default().to_string() + if is_loop { "#loop" } else { "" };
        let mut prefix: String = parts.iter().map(|part| spell(part) + ".").collect();
        if !info.is_static {
            prefix = self.class(info.holder) + "." + &prefix;
        } else if self.host.class(info.holder).super_class.is_some() {
            prefix = spell(self.simple_name(info.holder)) + "." + &prefix;
        }
        self.methods.name((method, is_loop), &prefix, &name)
    }

    /// A field that hides an inherited one gets a number.
    pub fn field(&self, field: FieldId) -> String {
        let (earlier, own) = self.host.class(field.holder).fields.split_at(field.index as usize);
        match earlier.iter().filter(|other| other.name == own[0].name).count() {
            0 => spell(&own[0].name),
            hidden => spell(&format!("{}#{}", own[0].name, hidden + 1)),
        }
    }

    pub fn global(&mut self, address: usize, storage: Storage, name: &str) -> String {
        self.globals.name((address, storage), "", name)
    }

    /// An object without a name of its own is called after its class.
    pub fn object(&mut self, handle: Handle, class: ClassId, name: Option<&str>) -> String {
        let after_class = self.class(class).replace("[]", "_array").replace('"', "");
        self.objects.name((handle, class), "", name.unwrap_or(&after_class))
    }

    pub fn data(&mut self, data: &Data) -> String {
        match data {
            Data::Void => "_".into(),
            Data::Cycle(level) => format!("^{level}"),
            Data::Object(class, parts) => {
                format!(
                    "{}({})",
                    self.class(*class),
                    parts.iter().map(|part| self.data(part)).collect::<Vec<_>>().join(", ")
                )
            }
            _ => number(data.as_constant().expect("a number or null")),
        }
    }
}

/// A number or null.
pub fn number(constant: Constant) -> String {
    match constant {
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(bits) if f32::from_bits(bits).is_nan() && bits != f32::NAN.to_bits() => {
            format!("NaN#{bits:08x}")
        }
        Constant::Float(bits) => format!("{:?}f", f32::from_bits(bits)),
        Constant::Double(bits) if f64::from_bits(bits).is_nan() && bits != f64::NAN.to_bits() => {
            format!("NaN#{bits:016x}")
        }
        Constant::Double(bits) => format!("{:?}", f64::from_bits(bits)),
        Constant::Null | Constant::Object(..) => "null".into(),
    }
}

impl Type {
    /// The type as the text form writes it.
    pub(crate) fn name(self, host: &dyn Host) -> String {
        Names::new(host).ty(self)
    }
}

impl Data {
    /// The data as the text form writes it, such as `Point(1, 2.5)`.
    pub fn display(&self, host: &dyn Host) -> String {
        Names::new(host).data(self)
    }
}
