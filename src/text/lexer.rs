//! Text to tokens, and a cursor over those. A statement ends with its line, unless a bracket is open.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use super::keywords::Keyword;
use crate::ir::{Error, SourcePosition};

const MAX_BYTES: usize = 64 << 20;

/// Parsing recurses on brackets.
const MAX_NESTING: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Word,
    /// A name in quotes, which is never a keyword.
    Quoted,
    Number,
    Mark,
    LineEnd,
    End,
}

#[derive(Clone, Copy)]
struct Token {
    sort: Sort,
    start: u32,
    end: u32,
}

pub fn is_word(text: &str) -> bool {
    word_length(text) == text.len() && !text.is_empty()
}

/// A word is an identifier, which may hold `#`, or letters in angle brackets.
fn word_length(text: &str) -> usize {
    let length = |text: &str| text.find(|it: char| !it.is_alphanumeric() && !"_$#".contains(it)).unwrap_or(text.len());
    match text.strip_prefix('<') {
        Some(rest) if length(rest) > 0 && rest[length(rest)..].starts_with('>') => length(rest) + 2,
        _ if text.starts_with(|it: char| it.is_alphabetic() || it == '_') => length(text),
        _ => 0,
    }
}

fn number_length(text: &[u8]) -> usize {
    let continues = |at: usize| match text[at] {
        b'.' => text.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'-' => text[at - 1] == b'e',
        byte => byte.is_ascii_alphanumeric(),
    };
    (1..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
}

/// A name in quotes ends on its line, at the first quote that is not doubled.
fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += 2 + text[end + 1..].find(['"', '\n', '\r'])?;
        text[..end].ends_with('"').then_some(())?;
    }
    Some(end)
}

/// A name as it must be written. A quote in it is doubled, and so that it stays on its line, a control character
/// becomes a space.
pub fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace(char::is_control, " "))
}

pub struct Tokens<'a> {
    file: Arc<str>,
    pub source: &'a str,
    tokens: Vec<Token>,
    line_starts: Vec<u32>,
    /// The index of the next token.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(file: &str, source: &'a str) -> Result<Self, Error> {
        let mut at = source.len() - source.trim_start_matches('\u{FEFF}').len();
        let mut all = Tokens { file: file.into(), source, tokens: Vec::new(), line_starts: vec![at as u32], at: 0 };
        if source.len() > MAX_BYTES {
            return Err(all.error_at_byte(at, format_args!("a file can have at most {} MB", MAX_BYTES >> 20)));
        }
        let mut depth = 0usize;
        while let Some(first) = source[at..].chars().next() {
            let rest = &source[at..];
            let (sort, length) = match first {
                '\n' | '\r' => (Some(Sort::LineEnd), if rest.starts_with("\r\n") { 2 } else { 1 }),
                ';' => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
                _ if first.is_whitespace() => (None, first.len_utf8()),
                '"' => (
                    Some(Sort::Quoted),
                    quoted_length(rest).ok_or_else(|| all.error_at_byte(at, "this quote is not closed"))?,
                ),
                _ if rest.starts_with("->") || rest.starts_with("..") => (Some(Sort::Mark), 2),
                '0'..='9' | '-' => (Some(Sort::Number), number_length(rest.as_bytes())),
                _ if word_length(rest) > 0 => (Some(Sort::Word), word_length(rest)),
                _ if "()[]{},:=.?@&+*~|^$#".contains(first) => (Some(Sort::Mark), 1),
                _ => return Err(all.error_at_byte(at, format_args!("{first:?} has no meaning here"))),
            };
            depth = (depth + usize::from("([".contains(first))).saturating_sub(usize::from(")]".contains(first)));
            if depth > MAX_NESTING {
                return Err(all.error_at_byte(at, format_args!("brackets can nest at most {MAX_NESTING} deep")));
            }
            let is_line_end = sort == Some(Sort::LineEnd);
            all.line_starts.extend(is_line_end.then_some((at + length) as u32));
            let ends_nothing = depth > 0 || all.tokens.last().is_none_or(|last| last.sort == Sort::LineEnd);
            let token = sort.map(|sort| Token { sort, start: at as u32, end: (at + length) as u32 });
            all.tokens.extend(token.filter(|_| !(is_line_end && ends_nothing)));
            at += length;
        }
        all.tokens.extend([Sort::LineEnd, Sort::End].map(|sort| Token { sort, start: at as u32, end: at as u32 }));
        Ok(all)
    }

    fn token(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.token(index).start as usize..self.token(index).end as usize
    }

    pub fn sort_at(&self, index: usize) -> Sort {
        self.token(index).sort
    }

    /// Any line end is `"\n"`.
    pub fn text_at(&self, index: usize) -> &'a str {
        if self.sort_at(index) == Sort::LineEnd { "\n" } else { &self.source[self.bytes(index)] }
    }

    pub fn sort(&self) -> Sort {
        self.sort_at(self.at)
    }

    pub fn peek(&self) -> &'a str {
        self.text_at(self.at)
    }

    pub fn advance(&mut self) -> &'a str {
        self.at += 1;
        self.text_at(self.at - 1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Error> {
        match text {
            _ if self.eat(text) => Ok(()),
            "\n" => Err(self.expected("the end of the line")),
            _ => Err(self.expected(format_args!("`{text}`"))),
        }
    }

    pub fn skip_line(&mut self) {
        while self.sort() != Sort::End && self.advance() != "\n" {}
    }

    pub fn name(&mut self, what: &str) -> Result<Cow<'a, str>, Error> {
        match self.sort() {
            Sort::Word => Ok(self.advance().into()),
            Sort::Quoted => {
                let text = self.advance();
                Ok(text[1..text.len() - 1].replace("\"\"", "\"").into())
            }
            _ => Err(self.expected(what)),
        }
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T, Error> {
        let number = self.peek().parse().ok().filter(|_| self.sort() == Sort::Number);
        number.inspect(|_| self.at += 1).ok_or_else(|| self.expected(what))
    }

    pub fn keyword<K: Keyword>(&mut self) -> Result<K, Error> {
        K::from_keyword(self.peek()).inspect(|_| self.at += 1).ok_or_else(|| {
            self.expected(format_args!(
                "one of {}",
                K::ALL.iter().map(|it| it.keyword()).collect::<Vec<_>>().join(", ")
            ))
        })
    }

    pub fn position(&self, index: usize) -> SourcePosition {
        self.position_of_byte(self.bytes(index).start)
    }

    fn position_of_byte(&self, byte: usize) -> SourcePosition {
        let line = self.line_starts.partition_point(|&start| start as usize <= byte);
        let column = self.source[self.line_starts[line - 1] as usize..byte].chars().count() + 1;
        SourcePosition { file: self.file.clone(), line: line as u32, column: column as u32 }
    }

    fn error_at_byte(&self, byte: usize, message: impl Display) -> Error {
        Error::new(message).at(Some(self.position_of_byte(byte)))
    }

    pub fn error_at(&self, index: usize, message: impl Display) -> Error {
        self.error_at_byte(self.bytes(index).start, message)
    }

    /// Places an error of the module's at a token.
    pub fn locate<T>(&self, index: usize, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| error.at(Some(self.position(index))))
    }

    pub fn expected(&self, what: impl Display) -> Error {
        let found = match self.sort() {
            _ if self.at + 2 >= self.tokens.len() => "the end of the file".into(),
            Sort::LineEnd => "the end of the line".into(),
            _ => format!("`{:.40}`", self.peek()),
        };
        self.error_at(self.at, format_args!("expected {what}, but found {found}"))
    }
}
