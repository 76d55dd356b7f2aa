//! Values as their fields: which types are taken apart, how they cross calls, and where they get a pointer after all.

mod check;
mod convention;
mod lower;
mod operations;
mod receive;
mod recipe;
mod shape;
mod sources;
mod specialize;

pub use check::check_calls;
pub use convention::{Convention, Conventions, OVERFLOW_WORDS, Passing, Place};
pub use lower::lower_values;
pub use operations::{expand_equality, expand_hash};
pub use receive::Receiver;
pub use recipe::{Choice, Ingredient, ObjectRecipe, Recipe};
pub use shape::{alternatives, have_one_shape, least_leaves};
pub use sources::Sources;
pub use specialize::Specializer;
