//! Field and method descriptors. All but the two validators expect a valid one.

use exuvia::host::{Kind, Primitive};

/// A primitive type and its names.
pub struct PrimitiveType {
    pub primitive: Primitive,
    pub descriptor: &'static str,
    pub keyword: &'static str,
    pub wrapper: &'static str,
}

pub const PRIMITIVES: [PrimitiveType; 8] = {
    const fn of(primitive: Primitive, [descriptor, keyword, wrapper]: [&'static str; 3]) -> PrimitiveType {
        PrimitiveType { primitive, descriptor, keyword, wrapper }
    }
    [
        of(Primitive::Boolean, ["Z", "boolean", "java/lang/Boolean"]),
        of(Primitive::Byte, ["B", "byte", "java/lang/Byte"]),
        of(Primitive::Char, ["C", "char", "java/lang/Character"]),
        of(Primitive::Short, ["S", "short", "java/lang/Short"]),
        of(Primitive::Int, ["I", "int", "java/lang/Integer"]),
        of(Primitive::Long, ["J", "long", "java/lang/Long"]),
        of(Primitive::Float, ["F", "float", "java/lang/Float"]),
        of(Primitive::Double, ["D", "double", "java/lang/Double"]),
    ]
};

pub const OBJECT: &str = "Ljava/lang/Object;";
pub const STRING: &str = "Ljava/lang/String;";

pub fn names_of(primitive: Primitive) -> &'static PrimitiveType {
    &PRIMITIVES[primitive as usize]
}

pub fn primitive(field: &str) -> Option<Primitive> {
    PRIMITIVES.iter().find(|entry| entry.descriptor == field).map(|entry| entry.primitive)
}

/// The primitive that a type wraps, if it does.
pub fn unboxed(field: &str) -> Option<Primitive> {
    PRIMITIVES.iter().find(|entry| Some(entry.wrapper) == class_name(field)).map(|entry| entry.primitive)
}

pub fn kind(field: &str) -> Kind {
    primitive(field).map_or(Kind::Reference, Primitive::kind)
}

/// The class or array class that a reference type names.
pub fn class_name(field: &str) -> Option<&str> {
    if field.starts_with('[') { Some(field) } else { field.strip_prefix('L')?.strip_suffix(';') }
}

/// The type of a class or array class.
pub fn of_class(name: &str) -> String {
    if name.starts_with('[') { name.to_owned() } else { format!("L{name};") }
}

pub fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = &method[1..];
    std::iter::from_fn(move || take_field(&mut rest))
}

pub fn parameter_slots(method: &str) -> usize {
    parameters(method).map(|parameter| kind(parameter).slots()).sum()
}

/// The result type, unless it is `void`.
pub fn result(method: &str) -> Option<&str> {
    after_parameters(method).filter(|&result| result != "V")
}

pub fn is_field(text: &str) -> bool {
    let mut rest = text;
    take_field(&mut rest).is_some() && rest.is_empty()
}

pub fn is_method(text: &str) -> bool {
    after_parameters(text).is_some_and(|result| result == "V" || is_field(result))
}

/// A type as Java source spells it.
pub fn source_name(field: &str) -> String {
    let element = field.trim_start_matches('[');
    let name = primitive(element).map(|primitive| names_of(primitive).keyword).or(class_name(element));
    name.unwrap_or("void").replace('/', ".") + &"[]".repeat(field.len() - element.len())
}

/// A method as Java source spells it.
pub fn source_method(name: &str, method: &str) -> String {
    let parameters: Vec<_> = parameters(method).map(source_name).collect();
    format!("{} {name}({})", source_name(result(method).unwrap_or("V")), parameters.join(", "))
}

fn after_parameters(method: &str) -> Option<&str> {
    let mut rest = method.strip_prefix('(')?;
    while take_field(&mut rest).is_some() {}
    rest.strip_prefix(')')
}

fn take_field<'a>(text: &mut &'a str) -> Option<&'a str> {
    let element = text.trim_start_matches('[');
    let length = match element.bytes().next()? {
        b'L' => element.find(';').filter(|&end| end > 1)? + 1,
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => 1,
        _ => return None,
    };
    let dimensions = text.len() - element.len();
    let field;
    (field, *text) = (dimensions <= 255).then(|| text.split_at(dimensions + length))?;
    Some(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_splits_into_its_types() {
        let method = "(J[[La/B;Z)[I";
        assert_eq!(parameters(method).collect::<Vec<_>>(), ["J", "[[La/B;", "Z"]);
        assert_eq!(parameter_slots(method), 4);
        assert_eq!(source_method("f", method), "int[] f(long, a.B[][], boolean)");
    }

    #[test]
    fn malformed_descriptors_are_rejected() {
        assert!(["", "V", "L;", "La", "II", "["].iter().all(|text| !is_field(text)));
        assert!(["", "()", "(V)V", "(I", "()VV", "I"].iter().all(|text| !is_method(text)));
    }
}
