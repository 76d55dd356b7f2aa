//! Mistakes, in the client's own terms.

use std::fmt;
use std::sync::Arc;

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
