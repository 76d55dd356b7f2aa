//! The checks in a file: `run` lines and `expect` blocks.

use std::ops::Range;

use super::file::Reader;
use crate::host::{MethodId, Position};
use crate::ir::{Error, SourcePosition};
use crate::module::Data;

pub(super) struct Run {
    pub position: SourcePosition,
    pub call: String,
    pub method: MethodId,
    pub arguments: Vec<Data>,
    pub expected: Option<Expected>,
    pub bytes: Option<u64>,
}

pub(super) enum Expected {
    Returns(Data),
    Throws(Data),
    Deoptimizes(Vec<(Position, Vec<Data>)>),
    /// The evaluator finds that the graph has no meaning, and says something with this in it.
    Fails(String),
}

pub(super) struct Golden {
    pub position: SourcePosition,
    pub method: MethodId,
    pub phase: &'static str,
    /// The lines between its braces.
    pub bytes: Range<usize>,
}

impl Reader<'_, '_> {
    pub(super) fn run(&mut self) -> Result<Run, Error> {
        let (at, method, arguments) = (self.tokens.at, self.method()?, self.list(["(", ")"], Self::data)?);
        let call = self.tokens.source[self.tokens.bytes(at).start..self.tokens.bytes(self.tokens.at - 1).end].into();
        let expected = match () {
            () if self.tokens.eat("=") => Some(Expected::Returns(self.data()?)),
            () if self.tokens.eat("throws") => Some(Expected::Throws(self.data()?)),
            () if self.tokens.eat("fails") => Some(Expected::Fails(self.tokens.name("a message in quotes")?.into())),
            () if self.tokens.eat("deoptimizes") => {
                let mut frames = Vec::new();
                while frames.is_empty() || self.tokens.eat(",") {
                    let method = if self.tokens.peek() == "@" { method } else { self.method()? };
                    let bci = self.tokens.expect("@").and_then(|()| self.tokens.number("an offset"))?;
                    frames.push((Position { method, bci }, self.list(["[", "]"], Self::data)?));
                }
                Some(Expected::Deoptimizes(frames))
            }
            () => None,
        };
        let bytes = self.tokens.eat("allocates").then(|| self.tokens.number("a number of bytes")).transpose()?;
        Ok(Run { position: self.tokens.position(at - 1), call, method, arguments, expected, bytes })
    }

    pub(super) fn golden(&mut self, start: usize, body: Option<Range<usize>>) -> Result<Golden, Error> {
        let method = self.method()?;
        let (phase, _) = self.tokens.expect("after").and_then(|()| self.phase())?;
        self.tokens.expect("{")?;
        let body = body.ok_or_else(|| self.tokens.expected("the end of the line"))?;
        let bytes = self.tokens.bytes(body.start - 1).end..self.tokens.bytes(body.end).start;
        Ok(Golden { position: self.tokens.position(start), method, phase, bytes })
    }
}
