//! When to compile, and what to do with the code.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use exuvia::bytecode::{Instruction, Invoke};
use exuvia::host::{Frame, Link};
use exuvia::{Code, Jit, Report, Task, TaskEntry};

use super::counter::{CALL, Counter, Tier};
use super::queue::{Finished, Job, Worker};
use crate::classes::{MethodRef, Resolver};
use crate::interpreter::{Loop, Routine};
use crate::options::{Mode, Options};
use crate::stats::Stats;
use crate::vm::Vm;

/// A method is hot after this many calls, of which its loops' trips make up a share.
const HOT_CALLS: i32 = 600;
const HOT_TRIPS: i32 = 6000;
const HOT_TRIPS_UNDER_STRESS: i32 = 3;
/// A loop that has needed this many calls of its method to grow hot is a short one.
const SHORT_LOOP_CALLS: u32 = 8;

/// Entering compiled code, and making objects of the values that come back, costs as much as interpreting this much.
const CHEAP_BYTECODES: usize = 100;

/// How much is interpreted between two looks for finished code.
const POLL_PERIOD: i32 = 250;

pub struct Tiering {
    /// `None` inside if the system would not start a thread.
    worker: OnceCell<Option<Worker>>,
    jit: Arc<Jit>,
    method_budget: i32,
    hot_trips: i32,
    /// Those of the command line, or of the last compilation that was asked for by name.
    options: Cell<exuvia::Options>,
    pub(super) stats: RefCell<Stats>,
}

impl Tiering {
    pub fn new(jit: Arc<Jit>, options: &Options) -> Tiering {
        let mut compiler = options.compiler;
        compiler.verify |= options.stress.is_on();
        compiler.stress |= options.stress.deopt;
        let hot_calls = options.compile_threshold.map_or(HOT_CALLS, i32::from);
        let hot_trips = (HOT_TRIPS * hot_calls / HOT_CALLS).max(1);
        Tiering {
            worker: OnceCell::new(),
            jit,
            method_budget: if options.mode == Mode::Eager { 0 } else { hot_calls * CALL },
            hot_trips: if options.stress.osr { HOT_TRIPS_UNDER_STRESS } else { hot_trips },
            options: Cell::new(compiler),
            stats: RefCell::default(),
        }
    }

    pub fn method_counter(&self) -> Counter {
        Counter::new(self.method_budget, 0)
    }

    pub fn loop_counter(&self) -> Counter {
        Counter::new(self.loop_period(), self.hot_trips)
    }

    fn loop_period(&self) -> i32 {
        self.hot_trips.min(POLL_PERIOD)
    }

    /// Starts counting again, so that the profile has caught up before the next compilation.
    fn reset(&self, counter: &Counter, entry: &TaskEntry) {
        counter.tier.replace(Tier::Interpreted);
        counter.budget.set(if let TaskEntry::Loop(_) = entry { self.loop_period() } else { self.method_budget });
        counter.trips_left.set(self.hot_trips);
    }
}

impl Vm {
    /// Counts a call, and gives the code that should take it.
    #[inline]
    pub fn count_call(&self, routine: &'static Routine) -> Option<Rc<Code>> {
        let counter = &routine.counter;
        counter.code().or_else(|| (!counter.try_count_call()).then(|| self.method_is_warm(routine))?)
    }

    #[cold]
    fn method_is_warm(&self, routine: &'static Routine) -> Option<Rc<Code>> {
        let counter = &routine.counter;
        if self.options.mode == Mode::Manual {
            counter.budget.set(i32::MAX);
            return None;
        }
        counter.budget.set(POLL_PERIOD);
        routine.method.heat.add(POLL_PERIOD as u32);
        if counter.is_interpreted() {
            self.submit(Task { method: routine.method.id, entry: TaskEntry::Method });
        }
        self.install_finished();
        counter.code()
    }

    /// Counts a period of trips round a loop, and gives the code that should take over.
    pub fn count_trips(&self, routine: &Routine, site: &Loop, frame: impl FnOnce() -> Frame) -> Option<Rc<Code>> {
        let (counter, method_budget, period) = (&site.counter, &routine.counter.budget, self.tiering.loop_period());
        if counter.code().is_none() {
            counter.budget.set(period);
            counter.trips_left.set((counter.trips_left.get() - period).max(0));
            method_budget.set((method_budget.get() - period).max(0));
            routine.method.heat.add(period as u32);
            if counter.trips_left.get() == 0 && counter.is_interpreted() && self.options.mode != Mode::Manual {
                if self.prefers_method(routine) {
                    counter.trips_left.set(self.tiering.hot_trips);
                } else {
                    // SAFETY: the frame is the interpreter's own, and nothing has collected since it was copied.
                    self.submit(unsafe { self.tiering.jit.loop_task(&frame()) });
                }
                // Compiled loops count nothing, so the method would otherwise stay cold.
                if !self.options.stress.osr {
                    method_budget.set(0);
                }
            }
            self.install_finished();
        }
        counter.code().inspect(|_| self.report_loop_entry(routine.method, site.bci))
    }

    /// Whether a hot loop can wait, since its method is called often enough for the method's own code to take over.
    fn prefers_method(&self, routine: &Routine) -> bool {
        let is_queued = matches!(*routine.counter.tier.borrow(), Tier::Queued);
        let is_due = routine.counter.is_interpreted() && routine.counter.budget.get() > 0;
        (is_queued || is_due) && routine.method.invocations.get() >= SHORT_LOOP_CALLS && !self.options.stress.osr
    }

    /// Compiles and installs a method at once.
    pub fn compile_now(&self, method: MethodRef, options: exuvia::Options) -> Result<Report, String> {
        self.tiering.options.set(options);
        self.verify(method.holder).map_err(|throw| self.uncaught(throw).to_string())?;
        self.initialize_unnoticed(method.holder);
        if method.invocations.get() == 0 {
            self.link_eagerly(method);
        }
        self.install(self.job(Task { method: method.id, entry: TaskEntry::Method }).run(&self.tiering.jit))
    }

    /// Takes a request from compiled code, which must not collect.
    pub(super) fn requested(&self, task: Task) {
        let is_wanted = match self.counter_of(&task) {
            Some(counter) => counter.is_interpreted() && self.options.mode != Mode::Manual,
            None => self.options.mode != Mode::Manual || self.routine(task.method).counter.code().is_some(),
        };
        if is_wanted {
            self.schedule(task);
        }
    }

    pub(super) fn drop_code(&self, task: &Task) {
        if let Some(counter) = self.counter_of(task).filter(|counter| counter.code().is_some()) {
            self.tiering.reset(counter, &task.entry);
        }
    }

    #[inline]
    pub fn install_finished(&self) {
        if let Some(Some(worker)) = self.tiering.worker.get()
            && worker.has_finished()
        {
            worker.take_finished().into_iter().for_each(|finished| drop(self.install(finished)));
        }
    }

    fn submit(&self, task: Task) {
        if self.options.mode == Mode::Eager {
            self.link_eagerly(self.universe.method(task.method));
        }
        self.schedule(task);
    }

    fn schedule(&self, task: Task) {
        self.counter_of(&task).inspect(|counter| drop(counter.tier.replace(Tier::Queued)));
        let must_wait = self.options.mode != Mode::Background || self.options.stress.osr;
        let start = || Worker::start(self.tiering.jit.clone()).ok();
        match (!must_wait).then(|| self.tiering.worker.get_or_init(start)) {
            Some(Some(worker)) => worker.submit(self.job(task)),
            _ => drop(self.install(self.job(task).run(&self.tiering.jit))),
        }
    }

    fn job(&self, task: Task) -> Job {
        let method = self.universe.method(task.method);
        self.census.iter().for_each(|census| census.add_request(method.id));
        Job { method, task, options: self.with_reports(self.tiering.options.get(), method) }
    }

    fn install(&self, finished: Finished) -> Result<Report, String> {
        self.report(&finished);
        let Finished { job: Job { task, .. }, outcome, .. } = finished;
        let counter = self.counter_of(&task);
        let mut compiled = outcome.inspect_err(|_| drop(counter.map(|counter| counter.tier.replace(Tier::Refused))))?;
        let report = std::mem::take(&mut compiled.report);
        match (self.thread().install(compiled), counter) {
            (Some(code), Some(counter)) => {
                counter.tier.replace(Tier::Compiled(Rc::new(code)));
                counter.budget.set(if self.is_cheaper_to_interpret(&task, &report) { i32::MAX } else { 0 });
            }
            (Some(_), None) => {}
            // Something that it assumed has changed. The profile is still good, so it is hot at the next look.
            (None, Some(counter)) => drop(counter.tier.replace(Tier::Interpreted)),
            (None, None) => self.schedule(task),
        }
        Ok(report)
    }

    /// Whether the interpreter should go on running a method itself, and leave its code to compiled callers.
    fn is_cheaper_to_interpret(&self, task: &Task, report: &Report) -> bool {
        let is_leaf = report.inlining.iter().all(|call| call.refusal.is_none() && call.callee != task.method);
        let is_small = report.bytecodes <= CHEAP_BYTECODES && !self.routine(task.method).has_loops();
        self.options.mode == Mode::Background && matches!(task.entry, TaskEntry::Method) && is_leaf && is_small
    }

    /// The counter that leads to a task's code. An alternate entry has none: only compiled code calls it.
    fn counter_of(&self, task: &Task) -> Option<&'static Counter> {
        let routine = self.routine(task.method);
        match &task.entry {
            TaskEntry::Method => Some(&routine.counter),
            TaskEntry::Loop(entry) => routine.loop_at(entry.bci).map(|site| &site.counter),
            TaskEntry::Alternate(_) => None,
        }
    }

    /// Loads what a method names, so that it can be compiled before it has run. Errors are left for it to meet.
    fn link_eagerly(&self, method: MethodRef) {
        let Ok(flow) = method.analysis() else { return };
        for (_, instruction) in (0..flow.blocks().len()).flat_map(|block| flow.instructions(block)) {
            match (instruction, self.link(method, instruction).ok().flatten()) {
                (Instruction::Invoke(Invoke::Dynamic, _), Some(Link::Call(call))) => {
                    self.link_eagerly(self.universe.method(call.method));
                }
                (_, Some(Link::Call(call))) => self.initialize_unnoticed(self.universe.method(call.method).holder),
                (_, Some(Link::Static(field))) => self.initialize_unnoticed(self.universe.class(field.holder)),
                (_, Some(Link::Class(class))) => self.initialize_unnoticed(self.universe.class(class)),
                _ => {}
            }
        }
        for index in method.code().handlers.iter().filter_map(|handler| handler.catch_type) {
            let _ = self.class_at(method, index);
        }
    }
}
