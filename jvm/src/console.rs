//! The program's standard output and error.

use std::cell::{Cell, OnceCell};
use std::io::{self, Write};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

const BUFFER_SIZE: usize = 32 << 10;
/// A program that writes no more often than this is not worth a buffer, and the thread that empties it.
const UNBUFFERED_WRITES: u32 = 64;
/// Nothing stays in the buffer for longer, so that progress shows, and a program that is killed has lost little.
const LATENCY: Duration = Duration::from_millis(20);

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
pub struct Console {
    shared: Arc<Mutex<Pending>>,
    writes: Cell<u32>,
    /// Whether the system has started the thread that flushes, once that has been tried.
    is_buffered: OnceCell<bool>,
}

#[derive(Default)]
struct Pending {
    output: Output,
    captures: bool,
    /// The error number with which standard output has failed, or zero.
    error: i32,
}

impl Console {
    pub fn new(captures: bool) -> Console {
        let shared = Arc::new(Mutex::new(Pending { captures, ..Pending::default() }));
        Console { shared, writes: Cell::new(0), is_buffered: OnceCell::new() }
    }

    /// Gives the error number with which this write or an earlier one failed, or zero.
    pub fn write_out(&self, bytes: &[u8]) -> i32 {
        let mut pending = self.shared.lock();
        pending.output.stdout.extend(bytes);
        self.writes.update(|writes| writes.saturating_add(1));
        let is_busy = self.writes.get() > UNBUFFERED_WRITES && !pending.captures;
        let is_buffered = is_busy && *self.is_buffered.get_or_init(|| start_flushing(Arc::downgrade(&self.shared)));
        if !is_buffered || pending.output.stdout.len() >= BUFFER_SIZE {
            pending.flush();
        }
        pending.error
    }

    pub fn write_error(&self, bytes: &[u8]) {
        let mut pending = self.shared.lock();
        pending.output.stderr.extend(bytes);
        pending.flush();
    }

    pub fn flush(&self) {
        self.shared.lock().flush();
    }

    pub fn take(&self) -> Output {
        std::mem::take(&mut self.shared.lock().output)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Pending {
    fn flush(&mut self) {
        let Output { stdout, stderr } = &mut self.output;
        if !self.captures && stdout.len() + stderr.len() > 0 {
            if let Err(error) = io::stdout().write_all(stdout.drain(..).as_slice()).and_then(|()| io::stdout().flush())
            {
                self.error = error.raw_os_error().unwrap_or(libc::EIO);
            }
            // There is nowhere to report this.
            let _ = io::stderr().write_all(stderr.drain(..).as_slice());
        }
    }
}

/// The thread ends with the console.
fn start_flushing(shared: Weak<Mutex<Pending>>) -> bool {
    let flush = move || {
        while shared.upgrade().map(|pending| pending.lock().flush()).is_some() {
            std::thread::sleep(LATENCY);
        }
    };
    std::thread::Builder::new().name("console".into()).spawn(flush).is_ok()
}
