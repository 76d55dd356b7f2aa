//! Running the compiler, here or on its own thread.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use exuvia::{Compiled, Jit, Task};
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::classes::MethodRef;
use crate::entry;

pub struct Job {
    pub method: MethodRef,
    pub task: Task,
    pub options: exuvia::Options,
}

pub struct Finished {
    pub job: Job,
    /// The code, or why there is none.
    pub outcome: Result<Compiled, String>,
    pub time: Duration,
}

impl Job {
    /// A fault in the compiler costs only this method its speed.
    pub fn run(self, jit: &Jit) -> Finished {
        let started = Instant::now();
        let outcome = match panic::catch_unwind(AssertUnwindSafe(|| jit.compile(self.task.clone(), self.options))) {
            Ok(outcome) => outcome.map_err(|bailout| bailout.to_string()),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(format!("the compiler panicked: {}", message.unwrap_or("no message")))
            }
        };
        Finished { job: self, outcome, time: started.elapsed() }
    }
}

/// The compiler's thread, which takes the method that has run most of late. Dropping it waits for the job in hand.
pub struct Worker {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    /// Lets the Java thread look for results without the lock.
    has_finished: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Each job, with the part of its method's heat that no longer counts.
    waiting: Vec<(Job, u32)>,
    finished: Vec<Finished>,
    is_closed: bool,
}

impl Worker {
    pub fn start(jit: Arc<Jit>) -> std::io::Result<Worker> {
        let shared = Arc::<Shared>::default();
        let own = shared.clone();
        let builder = std::thread::Builder::new().name("compiler".into()).stack_size(entry::SLACK);
        Ok(Worker { shared, thread: Some(builder.spawn(move || own.work(&jit))?) })
    }

    pub fn submit(&self, job: Job) {
        self.shared.state.lock().waiting.push((job, 0));
        self.shared.changed.notify_one();
    }

    #[inline]
    pub fn has_finished(&self) -> bool {
        self.shared.has_finished.load(Ordering::Relaxed)
    }

    pub fn take_finished(&self) -> Vec<Finished> {
        let mut state = self.shared.state.lock();
        self.shared.has_finished.store(false, Ordering::Relaxed);
        std::mem::take(&mut state.finished)
    }
}

impl Shared {
    fn work(&self, jit: &Jit) {
        let mut state = self.state.lock();
        while !state.is_closed {
            let recent = |(job, past): &(Job, u32)| job.method.heat.get() - past;
            let Some(hottest) = (0..state.waiting.len()).max_by_key(|&it| recent(&state.waiting[it])) else {
                self.changed.wait(&mut state);
                continue;
            };
            let (job, _) = state.waiting.remove(hottest);
            state.waiting.iter_mut().for_each(|waiting| waiting.1 += recent(waiting) / 2);
            let finished = MutexGuard::unlocked(&mut state, || job.run(jit));
            state.finished.push(finished);
            self.has_finished.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.state.lock().is_closed = true;
        self.shared.changed.notify_one();
        // The thread catches the compiler's panics, and has nothing else to report.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
