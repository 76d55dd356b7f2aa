//! How to make objects from machine words. Calling conventions and deoptimization records are both recipes.

use crate::host::{ClassId, Constant, Kind};
use crate::nodes::Classes;

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ingredient {
    /// A fixed tag or pointer, or a slot that is not read again.
    Bits(u64),
    Constant(Constant),
    Word(u32),
    /// One bit of a word, which is how tags are packed.
    Bit(u32, u8),
    /// One of the recipe's objects.
    Object(u32),
    /// One of the recipe's choices.
    Choice(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectRecipe {
    pub class: ClassId,
    /// Zero for null.
    pub tag: Ingredient,
    /// Null, or an equal value that saves making one.
    pub pointer: Ingredient,
    /// Its fields, or the elements of an array.
    pub fields: Vec<Ingredient>,
    /// How often it is locked.
    pub locks: u32,
}

/// The first of some values that is not null, or else another reference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub values: Vec<(ClassId, Ingredient)>,
    pub other: Ingredient,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub choices: Vec<Choice>,
    pub words: Vec<Kind>,
    pub objects: Vec<ObjectRecipe>,
    /// How many of the first objects have identity or are larval. Only those can be part of a cycle.
    pub with_identity: usize,
}

impl Recipe {
    pub fn add_word(&mut self, kind: Kind) -> u32 {
        self.words.push(kind);
        self.words.len() as u32 - 1
    }

    pub fn kind_of(&self, value: Ingredient) -> Option<Kind> {
        match value {
            Ingredient::Bits(_) | Ingredient::Bit(..) => None,
            Ingredient::Constant(constant) => Some(constant.kind()),
            Ingredient::Word(word) => Some(self.words[word as usize]),
            Ingredient::Object(_) | Ingredient::Choice(_) => Some(Kind::Reference),
        }
    }

    pub fn add_choice(&mut self, choice: Choice) -> Ingredient {
        self.choices.push(choice);
        Ingredient::Choice(self.choices.len() as u32 - 1)
    }

    pub fn classes(&self, choice: u32) -> Classes {
        Classes::new(self.choices[choice as usize].values.iter().map(|&(class, _)| class).collect())
            .expect("a few classes")
    }

    pub fn add_object(&mut self, object: ObjectRecipe) -> Ingredient {
        self.objects.push(object);
        Ingredient::Object(self.objects.len() as u32 - 1)
    }
}
