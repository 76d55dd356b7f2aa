//! Builds the values that come in the words of a convention.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Choice, Ingredient, ObjectRecipe, Passing};
use crate::builder::Builder;
use crate::graph::Inputs;
use crate::host::Kind;
use crate::nodes::{Binary, Leaf, NodeId, ObjectStamp, Op, Stamp};

pub struct Receiver<'a> {
    passing: &'a Passing,
    /// The call whose results are read, or `None` for the entry's arguments.
    call: Option<NodeId>,
    words: FxHashMap<u32, NodeId>,
    /// Each value that has been assembled, with the pointer that came with it.
    pub pointers: Vec<(NodeId, NodeId)>,
}

impl<'a> Receiver<'a> {
    pub fn new(passing: &'a Passing, call: Option<NodeId>) -> Self {
        Receiver { passing, call, words: FxHashMap::default(), pointers: Vec::new() }
    }

    /// The parameter with this index, or the result.
    pub fn value(&mut self, builder: &mut Builder, index: usize, stamp: Stamp) -> NodeId {
        self.ingredient(builder, self.passing.values[index], stamp)
    }

    fn word(&mut self, builder: &mut Builder, word: u32, stamp: Stamp) -> NodeId {
        let op = if self.call.is_some() { Op::ResultWord(word as u16) } else { Op::Argument(word as u16) };
        *self.words.entry(word).or_insert_with(|| builder.fixed(op, self.call.as_slice(), stamp))
    }

    fn ingredient(&mut self, builder: &mut Builder, ingredient: Ingredient, stamp: Stamp) -> NodeId {
        match ingredient {
            Ingredient::Word(word) => self.word(builder, word, stamp),
            Ingredient::Bit(word, bit) => {
                let tags = self.word(builder, word, Stamp::any(Kind::Int));
                let shifted = builder.with(Binary::Ushr, tags, bit.into());
                builder.with(Binary::And, shifted, 1)
            }
            // The tag of a receiver, and the pointer of a flat field.
            Ingredient::Bits(1) => builder.int(1),
            Ingredient::Bits(_) | Ingredient::Constant(_) => builder.null(),
            Ingredient::Object(index) => self.object(builder, &self.passing.recipe.objects[index as usize]),
            Ingredient::Choice(index) => self.choice(builder, index, stamp),
        }
    }

    fn object(&mut self, builder: &mut Builder, object: &ObjectRecipe) -> NodeId {
        let (host, info) = (builder.host, builder.host.class(object.class));
        let pointer = self.ingredient(builder, object.pointer, Stamp::Object(ObjectStamp::exactly(host, object.class)));
        let tag = self.ingredient(builder, object.tag, Stamp::BOOLEAN);
        let fields = object.fields.iter().enumerate().map(|(index, &field)| {
            self.ingredient(builder, field, Stamp::of_leaf(host, Leaf::field(host, info.field_id(index))))
        });
        let (fields, null): (Inputs, _) = (fields.collect(), builder.null());
        let value = builder.assemble(object.class, tag, null, &fields);
        self.pointers.push((value, pointer));
        value
    }

    /// Tests the tags of a choice a word at a time.
    fn has_no_tag(&mut self, builder: &mut Builder, choice: &Choice) -> NodeId {
        let mut masks = BTreeMap::<u32, i64>::new();
        for &(_, part) in &choice.values {
            let Ingredient::Object(part) = part else { unreachable!("the parts of a choice are values") };
            let Ingredient::Bit(word, bit) = self.passing.recipe.objects[part as usize].tag else {
                unreachable!("each part of a choice has a tag")
            };
            *masks.entry(word).or_default() |= 1 << bit;
        }
        let mut any = builder.int(0);
        for (word, mask) in masks {
            let tags = self.word(builder, word, Stamp::any(Kind::Int));
            let own = builder.with(Binary::And, tags, mask);
            any = builder.binary(Binary::Or, any, own);
        }
        builder.equals(any, 0)
    }

    /// All parts of a choice share one pointer, which belongs to the part whose tag is set.
    fn choice(&mut self, builder: &mut Builder, index: u32, stamp: Stamp) -> NodeId {
        let (choice, null) = (&self.passing.recipe.choices[index as usize], builder.null());
        let pointer =
            self.ingredient(builder, choice.other, Stamp::Object(stamp.object().expect("a reference").or_null()));
        let mut values = Inputs::new();
        for &(_, part) in &choice.values {
            let value = self.ingredient(builder, part, stamp);
            let is_present = builder.is_not_null(value);
            self.pointers.pop();
            self.pointers.push((value, builder.select(is_present, pointer, null)));
            values.push(value);
        }
        let has_no_tag = self.has_no_tag(builder, choice);
        let other = builder.select(has_no_tag, pointer, null);
        builder.either(other, self.passing.recipe.classes(index), &values)
    }
}
