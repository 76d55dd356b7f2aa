//! Calling conventions, which are data.
//!
//! A value travels as its tag, its leaves and the pointer that it may already have. A reference whose type has a few
//! value classes travels as the tag and leaves of each, and one pointer. Tags pack into one word. Words beyond the
//! registers go through a buffer in the thread, which the other side empties before it does anything else, so the
//! stack has no arguments and one hand-written stub can adapt every convention.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Shape, alternatives_of};
use super::{Choice, Ingredient, ObjectRecipe, Recipe};
use crate::host::{ClassId, Host, Kind, MAX_LEAVES, Storage, Type};
use crate::nodes::{Classes, Erased, ErasedSlot, Routine, Specialized, Target};
use crate::speculation::Hierarchy;
use crate::target::{ARGUMENT_REGISTERS, FLOAT_REGISTERS, RESULT_REGISTERS};

/// The size of the thread's buffer.
pub const OVERFLOW_WORDS: usize = 1024;

/// Values are taken apart until a call has this many words, which leaves room for 255 more parameters.
const SCALARIZED_WORDS: usize = OVERFLOW_WORDS - 256 - 2 * MAX_LEAVES;

/// Erased fields are taken apart only among this many words, so that they fit that room too.
const ERASED_WORDS: usize = 32;

/// Where a word travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Integer(usize),
    Float(usize),
    Overflow(usize),
}

/// How the arguments, or the result, of a call travel.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Passing {
    pub values: Vec<Ingredient>,
    pub recipe: Recipe,
    /// One for each word of the recipe.
    pub places: Vec<Place>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Convention {
    pub parameters: Passing,
    /// The status comes before it, in the first integer register.
    pub result: Passing,
    /// What it has been specialized for.
    pub erased: Erased,
}

/// How one value is passed.
enum Passed {
    Whole(Kind),
    /// As its fields, and whether it may be null.
    Fields(Shape, bool),
    OneOf(Vec<Shape>),
}

#[derive(Default)]
struct Planner {
    passing: Passing,
    /// The word that takes the next tag, and the bit.
    tags: Option<(u32, u8)>,
    pointers: Vec<usize>,
    erased: Erased,
    /// The classes whose erased fields are being planned.
    enclosing: Vec<ClassId>,
}

fn shapes_of(host: &dyn Host, classes: Classes) -> Option<Vec<Shape>> {
    classes.iter().map(|class| Shape::of(host, class)).collect::<Option<Vec<_>>>().filter(|shapes| !shapes.is_empty())
}

impl Planner {
    fn plan(
        host: &dyn Host,
        values: impl IntoIterator<Item = Passed>,
        integers: std::ops::Range<usize>,
        erased: Erased,
    ) -> Passing {
        let mut planner = Planner { erased, ..Planner::default() };
        for passed in values {
            let value = match passed {
                Passed::Whole(kind) => Ingredient::Word(planner.passing.recipe.add_word(kind)),
                _ if planner.passing.recipe.words.len() >= SCALARIZED_WORDS => {
                    Ingredient::Word(planner.passing.recipe.add_word(Kind::Reference))
                }
                Passed::Fields(shape, nullable) => {
                    let pointer = planner.pointer();
                    planner.value(host, &shape, nullable, pointer)
                }
                Passed::OneOf(shapes) => planner.choice(host, &shapes),
            };
            planner.passing.values.push(value);
        }
        let Planner { mut passing, pointers, .. } = planner;
        let words = &passing.recipe.words;
        let (mut integers, mut floats, mut overflow) = (integers, 0..FLOAT_REGISTERS, 0..);
        passing.places = vec![Place::Overflow(0); words.len()];
        // A pointer that comes with its leaves is seldom read, so it gets a register last.
        for word in (0..words.len()).filter(|word| !pointers.contains(word)).chain(pointers.iter().copied()) {
            let register = if words[word].is_floating() {
                floats.next().map(Place::Float)
            } else {
                integers.next().map(Place::Integer)
            };
            passing.places[word] = register.or_else(|| overflow.next().map(Place::Overflow)).expect("an endless range");
        }
        passing
    }

    fn tag(&mut self) -> Ingredient {
        let (word, bit) =
            self.tags.filter(|&(_, bit)| bit < 31).unwrap_or_else(|| (self.passing.recipe.add_word(Kind::Int), 0));
        self.tags = Some((word, bit + 1));
        Ingredient::Bit(word, bit)
    }

    fn pointer(&mut self) -> Ingredient {
        self.pointers.push(self.passing.recipe.words.len());
        Ingredient::Word(self.passing.recipe.add_word(Kind::Reference))
    }

    fn choice(&mut self, host: &dyn Host, shapes: &[Shape]) -> Ingredient {
        let other = self.pointer();
        let values = shapes.iter().map(|shape| (shape.class, self.value(host, shape, true, other))).collect();
        self.passing.recipe.add_choice(Choice { values, other })
    }

    /// A field that a shape does not take apart, unless the call knows what it holds.
    fn leaf(&mut self, host: &dyn Host, class: ClassId, index: usize) -> Ingredient {
        let info = host.class(class);
        let has_room = self.passing.recipe.words.len() < ERASED_WORDS && !self.enclosing.contains(&class);
        let slot = ErasedSlot::field(info.field_id(index)).filter(|_| has_room);
        let Some(shapes) = slot.and_then(|slot| shapes_of(host, self.erased.classes(slot))) else {
            return Ingredient::Word(self.passing.recipe.add_word(info.fields[index].storage.kind()));
        };
        self.enclosing.push(class);
        let choice = self.choice(host, &shapes);
        self.enclosing.pop();
        choice
    }

    fn value(&mut self, host: &dyn Host, shape: &Shape, nullable: bool, pointer: Ingredient) -> Ingredient {
        let tag = if nullable { self.tag() } else { Ingredient::Bits(1) };
        let fields =
            shape.fields.iter().zip(&host.class(shape.class).fields).enumerate().map(|(index, (inner, field))| {
                match inner {
                    Some(inner) => {
                        let pointer =
                            if field.storage == Storage::Reference { self.pointer() } else { Ingredient::Bits(0) };
                        self.value(host, inner, true, pointer)
                    }
                    None => self.leaf(host, shape.class, index),
                }
            });
        let fields = fields.collect();
        self.passing.recipe.add_object(ObjectRecipe { class: shape.class, tag, pointer, fields, locks: 0 })
    }
}

impl Passing {
    /// Whether each value is one word, in order.
    pub fn is_plain(&self) -> bool {
        self.recipe.objects.is_empty()
    }

    /// The kind of each value.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.values.iter().map(|&value| match value {
            Ingredient::Word(word) => self.recipe.words[word as usize],
            _ => Kind::Reference,
        })
    }
}

/// The convention of each call target. It is fixed when it is first asked for, and equal ones are one object.
pub struct Conventions {
    hierarchy: Arc<Hierarchy>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    by_target: FxHashMap<Target, Arc<Convention>>,
    distinct: FxHashSet<Arc<Convention>>,
}

impl Convention {
    fn new(
        host: &dyn Host,
        parameters: impl IntoIterator<Item = Passed>,
        result: Option<Passed>,
        erased: Erased,
    ) -> Self {
        Convention {
            parameters: Planner::plan(host, parameters, 0..ARGUMENT_REGISTERS, erased),
            result: Planner::plan(host, result, 1..RESULT_REGISTERS, erased),
            erased,
        }
    }

    /// One word for each value.
    pub fn plain(host: &dyn Host, parameters: impl IntoIterator<Item = Kind>, result: Option<Kind>) -> Self {
        Convention::new(host, parameters.into_iter().map(Passed::Whole), result.map(Passed::Whole), Erased::default())
    }

    fn of_method(host: &dyn Host, hierarchy: &Hierarchy, call: Specialized) -> Self {
        let Specialized { method, is_virtual: is_dispatched, erased } = call;
        let (info, signature) = (host.method(method), host.signature(method));
        let passed = |ty: Type| {
            let Some(class) = ty.class() else { return Passed::Whole(ty.kind()) };
            let one_of = || shapes_of(host, alternatives_of(host, hierarchy, class)?);
            let fields = Shape::of(host, class).map(|shape| Passed::Fields(shape, ty != Type::NonNull(class)));
            fields.or_else(|| one_of().map(Passed::OneOf)).unwrap_or(Passed::Whole(Kind::Reference))
        };
        // Dispatch needs the header, and a constructor's stores need the object.
        let receiver = || Shape::of(host, info.holder).filter(|_| !is_dispatched && !info.is_constructor());
        let known = |slot| Some(Passed::Fields(Shape::of(host, erased.classes(slot).iter().next()?)?, true));
        let open = |slot| shapes_of(host, erased.classes(slot)).map(Passed::OneOf);
        let specialized =
            |index: u8| known(ErasedSlot::Parameter(index)).or_else(|| open(ErasedSlot::OpenParameter(index)));
        let parameters = signature.parameters.iter().enumerate().map(|(index, &ty)| match index {
            _ if let Some(passed) = index.try_into().ok().and_then(specialized) => passed,
            0 if !info.is_static => {
                receiver().map_or(Passed::Whole(Kind::Reference), |shape| Passed::Fields(shape, false))
            }
            _ => passed(ty),
        });
        Convention::new(host, parameters, open(ErasedSlot::Result).or_else(|| signature.result.map(passed)), erased)
    }

    fn of_routine(host: &dyn Host, routine: Routine) -> Self {
        match routine {
            Routine::Raise(_) => Convention::plain(host, [Kind::Int; 2], None),
            Routine::NewMultiArray(_, lengths) => {
                Convention::plain(host, vec![Kind::Int; lengths.into()], Some(Kind::Reference))
            }
            Routine::LoadFlatElement => Convention::plain(host, [Kind::Reference, Kind::Int], Some(Kind::Reference)),
        }
    }
}

impl Conventions {
    pub fn new(hierarchy: Arc<Hierarchy>) -> Self {
        Conventions { hierarchy, known: Mutex::default() }
    }

    pub fn of(&self, host: &dyn Host, target: Target) -> Arc<Convention> {
        if let Some(convention) = self.known.lock().by_target.get(&target) {
            return convention.clone();
        }
        let usual = |method, is_virtual| Specialized { method, is_virtual, erased: Erased::default() };
        let convention = Arc::new(match target {
            Target::Direct(method) => Convention::of_method(host, &self.hierarchy, usual(method, false)),
            Target::Virtual(method) => Convention::of_method(host, &self.hierarchy, usual(method, true)),
            Target::Specialized(call) => Convention::of_method(host, &self.hierarchy, call),
            Target::Routine(routine) => Convention::of_routine(host, routine),
        });
        let mut known = self.known.lock();
        let convention = known.distinct.get(&convention).cloned().unwrap_or(convention);
        known.distinct.insert(convention.clone());
        known.by_target.entry(target).or_insert(convention).clone()
    }
}
