//! The program's standard output and error.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};

const BUFFER_SIZE: usize = 32 << 10;

/// Writes a line of the VM's own to standard error, whether or not that is open.
macro_rules! log {
    ($($arguments:tt)*) => {{
        let _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($arguments)*) + "\n").as_bytes());
    }};
}
pub(crate) use log;

/// What a program wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// To `System.out`.
    pub stdout: Vec<u8>,
    /// To `System.err`.
    pub stderr: Vec<u8>,
}

/// Standard output is buffered, and flushed before standard error is written, so the two keep their order.
/// As in Java, a failure to write is ignored.
pub struct Console {
    pending: RefCell<Output>,
    captures: bool,
    is_terminal: bool,
}

impl Console {
    pub fn new(captures: bool) -> Console {
        Console { pending: RefCell::default(), captures, is_terminal: io::stdout().is_terminal() }
    }

    pub fn write_out(&self, bytes: &[u8]) {
        self.pending.borrow_mut().stdout.extend(bytes);
        if self.is_terminal || self.pending.borrow().stdout.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    pub fn write_error(&self, bytes: &[u8]) {
        self.pending.borrow_mut().stderr.extend(bytes);
        self.flush();
    }

    pub fn flush(&self) {
        let Output { stdout, stderr } = &mut *self.pending.borrow_mut();
        if !self.captures && stdout.len() + stderr.len() > 0 {
            let _ = io::stdout().write_all(stdout.drain(..).as_slice()).and_then(|()| io::stdout().flush());
            let _ = io::stderr().write_all(stderr.drain(..).as_slice());
        }
    }

    pub fn take(&self) -> Output {
        self.pending.take()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.flush();
    }
}
