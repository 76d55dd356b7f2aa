//! Parses the small things that declarations and bodies share: names, types, stamps, numbers and data.

use super::file::Reader;
use super::keywords::Keyword;
use super::lexer::{Sort, Tokens};
use crate::host::{ClassId, Constant, MethodId, Primitive, StaticField, Type};
use crate::ir::Error;
use crate::module::Data;
use crate::nodes::{ObjectStamp, Range, Stamp};

fn number(text: &str) -> Option<Constant> {
    if let Some(digits) = text.strip_prefix("NaN#") {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        return Some(if digits.len() <= 8 { Constant::Float(bits as u32) } else { Constant::Double(bits) });
    }
    let (digits, is_long) = text.strip_suffix('L').map_or((text, false), |digits| (digits, true));
    if let Some(digits) = digits.strip_prefix("0x") {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        return if is_long {
            Some(Constant::Long(bits as i64))
        } else {
            Some(Constant::Int(u32::try_from(bits).ok()? as i32))
        };
    }
    if digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        return if is_long { digits.parse().ok().map(Constant::Long) } else { digits.parse().ok().map(Constant::Int) };
    }
    let float = || Some(Constant::Float(text.strip_suffix('f')?.parse::<f32>().ok()?.to_bits()));
    text.parse::<f64>().ok().map(|value| Constant::Double(value.to_bits())).or_else(float)
}

/// Items between brackets, with commas between them and perhaps after the last.
pub fn list<'s, P, T>(
    parser: &mut P,
    tokens: fn(&mut P) -> &mut Tokens<'s>,
    [open, close]: [&str; 2],
    mut item: impl FnMut(&mut P) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    tokens(parser).expect(open)?;
    let mut items = Vec::new();
    while !tokens(parser).eat(close) {
        items.push(item(parser)?);
        if tokens(parser).peek() != close && !tokens(parser).eat(",") {
            return Err(tokens(parser).expected(format_args!("`,` or `{close}`")));
        }
    }
    Ok(items)
}

impl Reader<'_, '_> {
    pub fn list<T>(
        &mut self,
        brackets: [&str; 2],
        item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        list(self, |reader| &mut reader.tokens, brackets, item)
    }

    /// Names with dots between them.
    pub fn path(&mut self, what: &str) -> Result<Vec<String>, Error> {
        let mut parts = vec![self.tokens.name(what)?.into()];
        while self.tokens.eat(".") {
            parts.push(self.tokens.name(what)?.into());
        }
        Ok(parts)
    }

    fn unknown(&self, at: usize, what: &str, name: &str) -> Error {
        self.tokens.error_at(at, format_args!("there is no {what} `{name}`"))
    }

    pub fn method(&mut self) -> Result<MethodId, Error> {
        let (at, name) = (self.tokens.at, self.path("a function")?.join("."));
        self.methods.get(&name).copied().ok_or_else(|| self.unknown(at, "function", &name))
    }

    pub fn global(&mut self) -> Result<StaticField, Error> {
        let (at, name) = (self.tokens.at, self.tokens.name("a global")?);
        self.globals.get(&*name).cloned().ok_or_else(|| self.unknown(at, "global", &name))
    }

    pub fn object(&mut self) -> Result<(String, Constant), Error> {
        let (at, name) = (self.tokens.at, self.tokens.name("an object")?);
        self.objects
            .get(&*name)
            .map(|&object| (name.to_string(), object))
            .ok_or_else(|| self.unknown(at, "object", &name))
    }

    pub fn class(&mut self) -> Result<ClassId, Error> {
        let at = self.tokens.at;
        self.bare_type()?.class().ok_or_else(|| self.tokens.error_at(at, "expected a class, but found a primitive"))
    }

    fn bare_type(&mut self) -> Result<Type, Error> {
        let at = self.tokens.at;
        let mut ty = match Primitive::from_keyword(self.tokens.peek()) {
            Some(_) => Type::Primitive(self.tokens.keyword()?),
            None if self.tokens.eat("pointer") => Type::Pointer,
            None => {
                let name = self.tokens.name("a type")?;
                Type::NonNull(self.module.class_named(&name).ok_or_else(|| self.unknown(at, "class", &name))?)
            }
        };
        while self.tokens.peek() == "[" && self.tokens.text_at(self.tokens.at + 1) == "]" {
            self.tokens.at += 2;
            ty = Type::NonNull(self.tokens.locate(at, self.module.array_of(ty))?);
        }
        Ok(ty)
    }

    pub fn ty(&mut self) -> Result<Type, Error> {
        Ok(match self.bare_type()? {
            Type::NonNull(class) if self.tokens.eat("?") => Type::Reference(Some(class)),
            ty => ty,
        })
    }

    /// A stamp, and whether it is a bare `int` or `long`, which leaves the range to follow from the operands.
    pub fn stamp(&mut self) -> Result<(Stamp, bool), Error> {
        if self.tokens.eat("null") {
            return Ok((Stamp::Object(ObjectStamp::NULL), false));
        }
        let [larval, exact, array] = ["larval", "exact", "array"].map(|word| self.tokens.eat(word));
        let (host, at, ty) = (self.module.host(), self.tokens.at, self.ty()?);
        if let Some(class) = ty.class() {
            let object = if exact { ObjectStamp::exactly(host, class) } else { ObjectStamp::of(host, class) };
            let object = ObjectStamp { larval, array: array || object.array, ..object };
            return Ok((Stamp::Object(if ty == Type::NonNull(class) { object.non_null() } else { object }), false));
        }
        if larval || exact || array {
            return Err(self.tokens.error_at(at, "expected a class, but found a primitive"));
        }
        let is_integer = [Type::INT, Type::LONG].contains(&ty);
        if !is_integer || !self.tokens.eat("[") {
            return Ok((Stamp::declared(host, ty), is_integer));
        }
        let (all, tokens) = (Range::all(ty.kind()), &mut self.tokens);
        let low = if tokens.peek() == ".." { all.low } else { tokens.number("a bound")? };
        tokens.expect("..")?;
        let range = Range::new(low, if tokens.peek() == "]" { all.high } else { tokens.number("a bound")? });
        if range.is_empty() || !range.is_within(all) {
            return Err(tokens.error_at(at, "this range is empty, or too wide for its type"));
        }
        tokens.expect("]").map(|()| (Stamp::integer(ty.kind(), range), false))
    }

    /// A number or null, if one is next.
    pub fn literal(&mut self) -> Result<Option<Constant>, Error> {
        let text = self.tokens.peek();
        if self.tokens.eat("null") {
            return Ok(Some(Constant::Null));
        } else if self.tokens.sort() != Sort::Number
            && !["inf", "inff", "NaN", "NaNf"].contains(&text)
            && !text.starts_with("NaN#")
        {
            return Ok(None);
        }
        let constant = number(text)
            .ok_or_else(|| self.tokens.expected("a number that fits its type, such as 1, 1L, 1.0 or 1.0f"))?;
        self.tokens.advance();
        Ok(Some(constant))
    }

    pub fn data(&mut self) -> Result<Data, Error> {
        Ok(match self.literal()? {
            Some(constant) => Data::of_constant(constant),
            None if self.tokens.eat("_") => Data::Void,
            None if self.tokens.eat("^") => Data::Cycle(self.tokens.number("a level")?),
            None => Data::Object(self.class()?, self.list(["(", ")"], Self::data)?),
        })
    }

    /// What a global starts as if nothing is said.
    pub fn zero(&self, ty: Type) -> Data {
        match ty {
            Type::NonNull(class) => Data::Object(class, Vec::new()),
            _ => Data::of_constant(Constant::zero(ty.kind())),
        }
    }
}
