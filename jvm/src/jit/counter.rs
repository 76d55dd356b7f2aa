//! How warm a method or a loop is, and what code it has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use exuvia::Code;

/// A call counts as much as this many trips round a loop.
pub const CALL: i32 = 16;

/// The interpreter spends the budget as it runs, and asks the policy what to do when there is none left.
pub struct Counter {
    pub(super) budget: Cell<i32>,
    /// For a loop, how many more trips make it hot. Its budget is only the time until the next look.
    pub(super) trips_left: Cell<i32>,
    pub(super) tier: RefCell<Tier>,
}

#[derive(Clone)]
pub(super) enum Tier {
    Interpreted,
    Queued,
    /// A call shares the code without an atomic operation.
    Compiled(Rc<Code>),
    /// The compiler gave up on it.
    Refused,
}

impl Counter {
    pub(super) fn new(budget: i32, trips_left: i32) -> Counter {
        Counter { budget: Cell::new(budget), trips_left: Cell::new(trips_left), tier: RefCell::new(Tier::Interpreted) }
    }

    #[inline(always)]
    pub fn try_count_call(&self) -> bool {
        self.try_spend(CALL)
    }

    #[inline(always)]
    pub fn try_count_trip(&self) -> bool {
        self.try_spend(1)
    }

    #[inline(always)]
    fn try_spend(&self, cost: i32) -> bool {
        let budget = self.budget.get();
        if budget > 0 {
            self.budget.set(budget - cost);
        }
        budget > 0
    }

    #[inline]
    pub(super) fn code(&self) -> Option<Rc<Code>> {
        if let Tier::Compiled(code) = &*self.tier.borrow() { Some(code.clone()) } else { None }
    }

    pub(super) fn is_interpreted(&self) -> bool {
        matches!(*self.tier.borrow(), Tier::Interpreted)
    }
}
