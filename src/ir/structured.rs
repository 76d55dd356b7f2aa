//! Branches with results and loops with carried values, made of blocks and variables. They nest at will, and mix with
//! plain jumps.

use super::{Block, FunctionBuilder, Value, Variable, fail};
use crate::host::Type;

/// A loop that [`FunctionBuilder::repeat`] is building.
#[derive(Clone, Debug)]
pub struct Loop {
    header: Block,
    exit: Block,
    carried: Vec<Variable>,
}

/// How likely a loop is taken to end on each trip.
const EXIT_PROBABILITY: f32 = 0.05;

impl FunctionBuilder<'_> {
    /// Sets the variables and jumps. Where control cannot reach, the values do not matter.
    fn pass(&mut self, variables: &[Variable], values: &[Value], block: Block) {
        if self.is_dead {
            return;
        }
        self.attempt(|_| match variables.len() == values.len() {
            true => Ok(()),
            false => fail!("{} values are needed here, not {}", variables.len(), values.len()),
        });
        variables.iter().zip(values).for_each(|(&variable, &value)| self.set(variable, value));
        self.jump(block);
    }

    fn gather(
        &mut self,
        arms: &[Block],
        results: &[Type],
        mut arm: impl FnMut(&mut Self, usize) -> Vec<Value>,
        was_dead: bool,
    ) -> Vec<Value> {
        let (join, mut is_dead) = (self.block(), true);
        let variables: Vec<_> =
            (1..).zip(results).map(|(number, &ty)| self.variable(&format!("result {number}"), ty)).collect();
        for (index, &block) in arms.iter().enumerate() {
            self.switch_to(block);
            let values = arm(self, index);
            is_dead &= self.is_dead;
            self.pass(&variables, &values, join);
        }
        self.switch_to(join);
        self.is_dead = is_dead || was_dead;
        variables.into_iter().map(|variable| self.get(variable)).collect()
    }

    /// Runs one of `count` arms: the one whose index an `int` is, or else the last. `arm` builds each, and gives values
    /// of the types of `results`, unless it has jumped or returned. Those of the arm that ran are the results.
    pub fn choose(
        &mut self,
        key: Value,
        count: usize,
        results: &[Type],
        arm: impl FnMut(&mut Self, usize) -> Vec<Value>,
    ) -> Vec<Value> {
        let (arms, was_dead) = (Vec::from_iter((0..count).map(|_| self.block())), self.is_dead);
        match arms.split_last() {
            Some((&default, cases)) => self.switch(key, &Vec::from_iter((0..).zip(cases.iter().copied())), default),
            None => drop(self.attempt::<()>(|_| fail!("a choice needs an arm"))),
        }
        self.gather(&arms, results, arm, was_dead)
    }

    /// The same for the two values of a `boolean`. The arm for `true` is built first.
    pub fn if_else(
        &mut self,
        condition: Value,
        results: &[Type],
        mut arm: impl FnMut(&mut Self, bool) -> Vec<Value>,
    ) -> Vec<Value> {
        let (arms, was_dead) = ([self.block(), self.block()], self.is_dead);
        self.branch(condition, arms[0], arms[1]);
        self.gather(&arms, results, |this, index| arm(this, index == 0), was_dead)
    }

    /// Runs `body` until it leaves. It gets the values that the loop carries, which start as `initial` and keep their
    /// types, and gives those for the next trip. The results are the carried values of the trip that left.
    pub fn repeat(
        &mut self,
        initial: &[Value],
        body: impl FnOnce(&mut Self, &Loop, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let mut variable = |(number, &value)| {
            self.variable(&format!("carried value {number}"), self.type_of(value).unwrap_or(Type::INT))
        };
        let carried = (1..).zip(initial).map(&mut variable).collect();
        let (this, was_dead) = (Loop { carried, header: self.block(), exit: self.block() }, self.is_dead);
        self.next_trip(&this, initial);
        self.switch_to(this.header);
        let values: Vec<_> = this.carried.iter().map(|&variable| self.get(variable)).collect();
        let next = body(self, &this, &values);
        self.next_trip(&this, &next);
        self.switch_to(this.exit);
        self.is_dead = was_dead;
        values
    }

    /// Starts the next trip of a loop around this point, with these carried values.
    pub fn next_trip(&mut self, of: &Loop, values: &[Value]) {
        self.pass(&of.carried, values, of.header);
    }

    /// Leaves a loop around this point.
    pub fn leave(&mut self, of: &Loop) {
        self.jump(of.exit);
    }

    /// Leaves a loop around this point unless a `boolean` is true.
    pub fn leave_unless(&mut self, of: &Loop, condition: Value) {
        let (rest, was_dead) = (self.block(), self.is_dead);
        self.branch_with(condition, 1.0 - EXIT_PROBABILITY, rest, of.exit);
        self.switch_to(rest);
        self.is_dead = was_dead;
    }
}
