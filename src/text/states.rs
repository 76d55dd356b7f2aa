//! Frames and the records of exits, both ways.

use super::body::Body;
use super::print::{Printer, list};
use crate::graph::Inputs;
use crate::host::{Kind, Position};
use crate::ir::Error;
use crate::nodes::{FrameShape, NodeId, Op, Resume};
use crate::runtime::{Exit, FrameRecipe};
use crate::scalarize::{Choice, Ingredient, ObjectRecipe, Recipe};

/// The lists that can follow a frame's locals.
const SECTIONS: [&str; 3] = ["stack", "locks", "in"];

impl Printer<'_> {
    fn frame_of(&self, position: Position, resume: Resume, locals: String, sections: [String; 3]) -> String {
        let resume = match resume {
            Resume::Execute => "",
            Resume::AfterCall => "after ",
            Resume::Throw => "throw ",
        };
        let sections = SECTIONS.iter().zip(sections).filter(|(_, values)| !values.is_empty());
        let sections: String = sections.map(|(name, values)| format!(" {name} [{values}]")).collect();
        format!("{resume}{} [{locals}]{sections}", self.position(position))
    }

    pub(super) fn frame(&self, shape: FrameShape, inputs: &[NodeId]) -> String {
        let (locals, rest) = inputs.split_at(shape.locals.into());
        let (stack, rest) = rest.split_at(shape.stack.into());
        let (locks, caller) = rest.split_at(shape.locks.into());
        self.frame_of(
            shape.position,
            shape.resume,
            self.values(locals),
            [stack, locks, caller].map(|it| self.values(it)),
        )
    }

    fn ingredient(&self, value: Ingredient) -> String {
        match value {
            Ingredient::Constant(constant) => self.constant(constant),
            Ingredient::Word(word) => format!("${word}"),
            Ingredient::Object(index) => format!("#{index}"),
            Ingredient::Choice(index) => format!("|{index}"),
            Ingredient::Bits(_) | Ingredient::Bit(..) => "_".into(),
        }
    }

    pub(super) fn exit(&self, Exit { recipe, frames, status, traces }: &Exit) -> String {
        let all = |values: &[Ingredient]| list(values.iter().map(|&value| self.ingredient(value)));
        let mut text = status.map_or(String::new(), |word| format!(" status ${word}"));
        for FrameRecipe { position, resume, locals, stack, locks } in frames {
            text += &format!(
                " frame {}",
                self.frame_of(*position, *resume, all(locals), [all(stack), all(locks), String::new()])
            );
        }
        for (index, object) in recipe.objects.iter().enumerate() {
            let (class, fields, tag, pointer) =
                (self.class(object.class), all(&object.fields), all(&[object.tag]), all(&[object.pointer]));
            text += &if index < recipe.with_identity {
                format!(" object {class}({fields}) pointer {pointer} locks {}", object.locks)
            } else {
                format!(" value {class}({fields}) tag {tag}")
            };
        }
        for Choice { values, other } in &recipe.choices {
            let values =
                list(values.iter().map(|&(class, value)| format!("{} {}", self.class(class), self.ingredient(value))));
            text += &format!(" choice [{values}] else {}", self.ingredient(*other));
        }
        for (exception, frames) in traces {
            text += &format!(" traced {} {}", self.ingredient(*exception), self.positions(frames));
        }
        text
    }
}

impl Body<'_, '_> {
    /// A frame's place, and its locals, stack, locks and caller.
    fn frame_of<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<(Position, Resume, [Vec<T>; 4]), Error> {
        let resume = match () {
            () if self.file.tokens.eat("after") => Resume::AfterCall,
            () if self.file.tokens.eat("throw") => Resume::Throw,
            () => Resume::Execute,
        };
        let (position, mut lists) =
            (self.position()?, [self.list("[", "]", &item)?, Vec::new(), Vec::new(), Vec::new()]);
        for (list, name) in lists[1..].iter_mut().zip(SECTIONS) {
            if self.file.tokens.eat(name) {
                *list = self.list("[", "]", &item)?;
            }
        }
        if resume == Resume::Throw && lists[1].len() != 1 {
            return Err(self.file.tokens.expected("a stack that holds only the exception"));
        }
        Ok((position, resume, lists))
    }

    pub(super) fn frame(&mut self) -> Result<(Op, Inputs), Error> {
        let (at, (position, resume, lists)) = (self.file.tokens.at, self.frame_of(Self::operand)?);
        let [Ok(locals), Ok(stack), Ok(locks), _] = lists.each_ref().map(|list| u16::try_from(list.len())) else {
            return Err(self.file.tokens.error_at(at, "a frame can have at most 65535 slots of each sort"));
        };
        Ok((Op::Frame(FrameShape { position, resume, locals, stack, locks }), lists.concat().into()))
    }

    fn ingredient(&mut self) -> Result<Ingredient, Error> {
        let tokens = &mut self.file.tokens;
        Ok(match () {
            () if tokens.eat("_") => Ingredient::Bits(0),
            () if tokens.eat("$") => Ingredient::Word(tokens.number("an index")?),
            () if tokens.eat("#") => Ingredient::Object(tokens.number("an index")?),
            () if tokens.eat("|") => Ingredient::Choice(tokens.number("an index")?),
            () => Ingredient::Constant(
                self.constant()?.ok_or_else(|| self.file.tokens.expected("a constant or an index"))?,
            ),
        })
    }

    fn ingredient_after(&mut self, word: &str) -> Result<Ingredient, Error> {
        self.file.tokens.expect(word).and_then(|()| self.ingredient())
    }

    /// The record of an exit that stores words of these kinds.
    pub(super) fn exit(&mut self, words: Vec<Kind>) -> Result<Exit, Error> {
        let (at, mut exit) =
            (self.file.tokens.at, Exit { recipe: Recipe { words, ..Recipe::default() }, ..Exit::default() });
        if self.file.tokens.eat("status") {
            self.file.tokens.expect("$")?;
            exit.status = Some(self.file.tokens.number("an index")?);
        }
        while self.file.tokens.eat("frame") {
            let (position, resume, [locals, stack, locks, _]) = self.frame_of(Self::ingredient)?;
            exit.frames.push(FrameRecipe { position, resume, locals, stack, locks });
        }
        for sort in ["object", "value"] {
            exit.recipe.with_identity = exit.recipe.objects.len();
            while self.file.tokens.eat(sort) {
                let (class, fields) = (self.file.class()?, self.list("(", ")", Self::ingredient)?);
                let mut object =
                    ObjectRecipe { class, tag: Ingredient::Bits(1), pointer: Ingredient::Bits(0), fields, locks: 0 };
                if sort == "value" {
                    object.tag = self.ingredient_after("tag")?;
                } else {
                    object.pointer = self.ingredient_after("pointer")?;
                    object.locks = self
                        .file
                        .tokens
                        .expect("locks")
                        .and_then(|()| self.file.tokens.number::<u16>("a count"))?
                        .into();
                }
                exit.recipe.add_object(object);
            }
        }
        while self.file.tokens.eat("choice") {
            let values = self.list("[", "]", |body| Ok((body.file.class()?, body.ingredient()?)))?;
            let other = self.ingredient_after("else")?;
            exit.recipe.add_choice(Choice { values, other });
        }
        while self.file.tokens.eat("traced") {
            exit.traces.push((self.ingredient()?, self.list("[", "]", Self::position)?));
        }
        if self.is_whole(&exit) {
            Ok(exit)
        } else {
            Err(self.file.tokens.error_at(at, "this record lacks a frame, or something that it names"))
        }
    }

    fn is_whole(&self, Exit { recipe, frames, status, traces }: &Exit) -> bool {
        let is_there = |&value: &Ingredient| match value {
            Ingredient::Word(word) => (word as usize) < recipe.words.len(),
            Ingredient::Object(index) => (index as usize) < recipe.objects.len(),
            Ingredient::Choice(index) => (index as usize) < recipe.choices.len(),
            _ => true,
        };
        let host = self.builder.host;
        let fits = |object: &ObjectRecipe| {
            let info = host.class(object.class);
            let entries_fit = match info.array() {
                Some(array) => object.fields.iter().all(|&value| holds(recipe, value, array.storage.kind())),
                None => {
                    info.fields.len() == object.fields.len()
                        && info
                            .fields
                            .iter()
                            .zip(&object.fields)
                            .all(|(field, &value)| holds(recipe, value, field.storage.kind()))
                }
            };
            entries_fit && !info.is_abstract && holds(recipe, object.pointer, Kind::Reference)
        };
        let slots = frames.iter().flat_map(|frame| [&frame.locals, &frame.stack, &frame.locks]).flatten();
        let parts = recipe.objects.iter().flat_map(|object| object.fields.iter().chain([&object.tag, &object.pointer]));
        let choices = recipe
            .choices
            .iter()
            .flat_map(|choice| choice.values.iter().map(|(_, value)| value).chain([&choice.other]));
        !frames.is_empty()
            && slots
                .chain(parts)
                .chain(choices)
                .chain(traces.iter().map(|(exception, _)| exception))
                .chain(&status.map(Ingredient::Word))
                .all(is_there)
            && recipe.objects.iter().all(fits)
    }
}

fn holds(recipe: &Recipe, value: Ingredient, kind: Kind) -> bool {
    recipe.kind_of(value).is_none_or(|own| own == kind)
}
