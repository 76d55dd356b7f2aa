//! Why a compilation fails, and mistakes in the client's own terms.

use std::fmt;
use std::sync::Arc;

use crate::bytecode::BytecodeError;

/// Why a method stays interpreted.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Bailout {
    /// Its bytecode is malformed.
    #[error(transparent)]
    Bytecode(#[from] BytecodeError),
    /// It does something that the compiler does not handle.
    #[error("cannot compile {0}")]
    Unsupported(&'static str),
    /// It passes one of the compiler's limits.
    #[error("{0}")]
    TooLarge(&'static str),
    /// The client's graph or phase is at fault.
    #[error(transparent)]
    Invalid(Error),
    /// There is no room for its code or tables.
    #[error("the code cache is full")]
    OutOfMemory,
    /// The compiler has found a fault in its own work.
    #[error("internal error: {0}")]
    Internal(String),
}

/// A place in the client's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    /// The file's name.
    pub file: Arc<str>,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// A mistake in a program. It prints as `FILE:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where it is, if the client has said.
    pub position: Option<SourcePosition>,
    /// What is wrong.
    pub message: String,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Error { position: None, message: message.to_string() }
    }

    /// The same mistake, at this place unless it has one.
    pub(crate) fn at(self, position: Option<SourcePosition>) -> Self {
        Error { position: self.position.or(position), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.position {
            Some(SourcePosition { file, line, column }) => write!(out, "{file}:{line}:{column}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with this message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;
