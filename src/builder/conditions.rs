//! Conditions, which are the integers 0 and 1: their canonical forms, what decides them, and what they teach.

use super::Builder;
use crate::host::{Constant, Kind, Primitive};
use crate::nodes::{Binary, Condition, NodeId, ObjectStamp, Op, Order, Range, Stamp, TypeTest, Unary};

impl Builder<'_> {
    pub fn not(&mut self, condition: NodeId) -> NodeId {
        self.with(Binary::Xor, condition, 1)
    }

    pub fn and(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.binary(Binary::And, x, y)
    }

    pub fn equal(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.compare(Condition::Equal, x, y)
    }

    pub fn equals(&mut self, x: NodeId, constant: i64) -> NodeId {
        let y = self.integer(self.graph.kind(x), constant);
        self.equal(x, y)
    }

    /// The test, or its outcome if that is known here.
    pub(super) fn test(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let condition = self.floating(op, inputs, Stamp::BOOLEAN);
        self.decide(condition).map_or(condition, |holds| self.int(holds.into()))
    }

    pub fn compare(&mut self, condition: Condition, mut x: NodeId, mut y: NodeId) -> NodeId {
        let rank = |node| (self.graph.constant(node).is_some(), node);
        if condition == Condition::Equal && rank(x) > rank(y) {
            (x, y) = (y, x);
        }
        let simpler = match self.graph.kind(x) {
            Kind::Reference => self.simplify_same_pointer(x, y),
            Kind::Int | Kind::Long => self.simplify_comparison(condition, x, y),
            Kind::Float | Kind::Double => None,
        };
        simpler.unwrap_or_else(|| self.test(Op::Compare(condition), &[x, y]))
    }

    fn simplify_same_pointer(&mut self, x: NodeId, y: NodeId) -> Option<NodeId> {
        if x == y {
            return Some(self.int(1));
        }
        // Other pointers are compared only where one side has identity, so a value is never the same object.
        if let Some((parts, other)) = self.parts(x).zip(Some(y)).or_else(|| self.parts(y).zip(Some(x))) {
            let same = self.equal(parts.other, other);
            return Some(parts.values.iter().fold(same, |same, &value| {
                let is_absent = self.is_null(value);
                self.and(same, is_absent)
            }));
        }
        let (a, b) = (self.object(x), self.object(y));
        let is_virtual = |node: NodeId| matches!(self.graph[node].op, Op::Virtual(_) | Op::Assemble(_));
        let is_new = |node: NodeId| matches!(self.graph[node].op, Op::New(_) | Op::NewArray(_));
        let is_value = |stamp: ObjectStamp| stamp.value_class(self.host).is_some();
        let differ = is_virtual(x) || is_virtual(y) || (is_new(x) && is_new(y)) || is_value(a) != is_value(b);
        if differ || a.is_null() || b.is_null() || a.excludes(self.host, b) {
            let (x, y) = (self.is_null(x), self.is_null(y));
            Some(self.and(x, y))
        } else {
            None
        }
    }

    fn simplify_comparison(&mut self, condition: Condition, x: NodeId, y: NodeId) -> Option<NodeId> {
        let widened = |node| {
            let [inner] = self.graph.operands_of(node, Op::Unary(Unary::Convert(Primitive::Long)))?;
            (self.graph.kind(inner) == Kind::Int).then_some(inner)
        };
        if let (Some(x), Some(y)) = (widened(x), widened(y)) {
            return Some(self.compare(condition, x, y));
        }
        for (node, other, is_left) in [(x, y, true), (y, x, false)] {
            let Some(constant) = self.graph.constant(other) else { continue };
            let holds_for = |value: i64| {
                let (value, constant) = (Range::exactly(value), Range::exactly(constant.as_integer()?));
                if is_left { condition.decide(value, constant) } else { condition.decide(constant, value) }
            };
            match (self.graph[node].op, &self.graph[node].inputs[..]) {
                (Op::Binary(Binary::Order(order)), &[a, b]) => {
                    return Some(self.ordered(order, a, b, [holds_for(-1)?, holds_for(0)?, holds_for(1)?]));
                }
                (Op::Select, &[test, a, b]) => {
                    if let Some((a, b)) = self.graph.integer(a).zip(self.graph.integer(b)) {
                        let (a, b) = (self.int(holds_for(a)?.into()), self.int(holds_for(b)?.into()));
                        return Some(self.select(test, a, b));
                    }
                }
                _ if self.graph[node].stamp == Stamp::BOOLEAN => {
                    let (a, b) = (self.int(holds_for(1)?.into()), self.int(holds_for(0)?.into()));
                    return Some(self.select(node, a, b));
                }
                _ => {}
            }
        }
        // `hash & (length - 1)` is within any array that is not empty.
        if condition == Condition::Below
            && let Some(operands) = self.graph.operands_of::<2>(x, Op::Binary(Binary::And))
            && operands.iter().any(|&mask| self.with_constant(mask, Binary::Add) == Some((y, -1)))
            && self.range(y).is_natural()
        {
            let zero = self.zero(self.graph.kind(y));
            return Some(self.compare(Condition::Less, zero, y));
        }
        None
    }

    /// The condition that a three-way comparison has one of the wanted results, given for -1, 0 and 1.
    fn ordered(&mut self, order: Order, x: NodeId, y: NodeId, wanted: [bool; 3]) -> NodeId {
        // A comparison is false for NaN, so test for the results that NaN does not give.
        let negated = wanted[if order == Order::NanHigh { 2 } else { 0 }];
        let is_floating = matches!(order, Order::NanLow | Order::NanHigh);
        let less = if order == Order::Unsigned { Condition::Below } else { Condition::Less };
        let condition = match wanted.map(|result| result != negated) {
            [true, false, false] => self.compare(less, x, y),
            [false, false, true] => self.compare(less, y, x),
            [false, true, false] => self.equal(x, y),
            [true, true, false] => self.compare(Condition::LessOrEqual, x, y),
            [false, true, true] if is_floating => self.compare(Condition::LessOrEqual, y, x),
            [false, true, true] => {
                let smaller = self.compare(less, x, y);
                self.not(smaller)
            }
            _ => self.int(0),
        };
        if negated { self.not(condition) } else { condition }
    }

    /// The condition without its negation, and whether it had none. A type test may be simpler here than where it
    /// was made.
    pub(super) fn simplify_condition(&mut self, condition: NodeId) -> (NodeId, bool) {
        let strip = |builder: &Self, node| match builder.with_constant(node, Binary::Xor) {
            Some((inner, 1)) => (inner, false),
            _ => (node, true),
        };
        let (condition, positive) = strip(self, condition);
        let Op::TypeTest(test) = self.graph[condition].op else { return (condition, positive) };
        let simpler = self.type_test(self.graph[condition].inputs[0], test);
        let (condition, still_positive) = strip(self, simpler);
        (condition, positive == still_positive)
    }

    /// The outcome of a test of this form, if one was made and is known here.
    fn recalled(&self, op: Op, inputs: &[NodeId]) -> Option<bool> {
        self.range(self.find(op, inputs)?).constant().map(|outcome| outcome != 0)
    }

    /// The outcome of a condition, if it is known here.
    pub(super) fn decide(&self, condition: NodeId) -> Option<bool> {
        self.decide_within(condition, 4)
    }

    /// Looks through this many levels of logic.
    fn decide_within(&self, condition: NodeId, depth: u32) -> Option<bool> {
        let range = Some(self.range(condition)).filter(|range| range.is_within(Range::BOOLEAN))?;
        if let Some(outcome) = range.constant() {
            return Some(outcome != 0);
        }
        match (self.graph[condition].op, &self.graph[condition].inputs[..]) {
            (Op::IsNull, &[object]) => {
                let object = self.object(object);
                (object.is_null() || object.is_non_null()).then_some(object.is_null())
            }
            (Op::Binary(op @ (Binary::And | Binary::Or)), &[x, y]) if depth > 0 => {
                let (outcomes, decisive) = ([x, y].map(|part| self.decide_within(part, depth - 1)), op == Binary::Or);
                if outcomes.contains(&Some(decisive)) { Some(decisive) } else { outcomes[0].and(outcomes[1]) }
            }
            (Op::Binary(Binary::Xor), &[x, y]) if depth > 0 && self.graph.integer(y) == Some(1) => {
                self.decide_within(x, depth - 1).map(|holds| !holds)
            }
            (Op::TypeTest(test), inputs) => {
                let strict = self.recalled(Op::TypeTest(TypeTest { accepts_null: false, ..test }), inputs);
                strict.filter(|&passed| passed)
            }
            (Op::Compare(condition), &[x, y]) => match self.graph.kind(x) {
                Kind::Int | Kind::Long => self.decide_integers(condition, x, y),
                _ => {
                    let [x, y] = [x, y].map(|operand| self.graph.constant(operand).and_then(Constant::as_floating));
                    Some(condition.fold_floating(x?, y?))
                }
            },
            _ => None,
        }
    }

    fn decide_integers(&self, condition: Condition, x: NodeId, y: NodeId) -> Option<bool> {
        if x == y {
            return Some(condition == Condition::Equal);
        }
        let (xs, ys) = (self.range(x), self.range(y));
        let recalled = |condition, x, y| self.recalled(Op::Compare(condition), &[x, y]);
        let is_less = |x, y| {
            recalled(Condition::Less, x, y) == Some(true)
                || (recalled(Condition::Below, x, y) == Some(true) && self.range(y).is_natural())
        };
        // `i - 1 < n` follows from `i <= n`, unless the subtraction wraps.
        let steps_below = || {
            self.with_constant(x, Binary::Add).is_some_and(|(base, step)| {
                let at_most = || base == y || is_less(base, y) || recalled(Condition::Less, y, base) == Some(false);
                step < 0 && self.range(base).is_natural() && at_most()
            })
        };
        condition.decide(xs, ys).or_else(|| match condition {
            Condition::Equal => (is_less(x, y) || is_less(y, x)).then_some(false),
            Condition::Less if is_less(y, x) => Some(false),
            Condition::Less => (is_less(x, y) || steps_below()).then_some(true),
            Condition::Below => (xs.is_natural() && (is_less(x, y) || steps_below())).then_some(true),
            Condition::LessOrEqual => None,
        })
    }

    /// Records the outcome of a condition, and what follows from it.
    pub fn learn(&mut self, condition: NodeId, holds: bool) {
        let mut work = smallvec::SmallVec::<[_; 4]>::from_slice(&[(condition, holds)]);
        while let Some((condition, holds)) = work.pop() {
            self.assume(condition, Stamp::Int(Range::exactly(holds.into())));
            let conjunction = if holds { Binary::And } else { Binary::Or };
            let is_condition = |node: NodeId| self.graph[node].stamp == Stamp::BOOLEAN;
            match (self.graph[condition].op, &self.graph[condition].inputs[..]) {
                (Op::IsNull, &[object]) => {
                    self.assume(
                        object,
                        Stamp::Object(if holds { ObjectStamp::NULL } else { ObjectStamp::ANY.non_null() }),
                    );
                }
                (Op::TypeTest(test), &[object, _]) if holds => {
                    self.assume(object, Stamp::Object(ObjectStamp::passing(self.host, test)));
                }
                (Op::TypeTest(test), &[object, _]) if test.accepts_null => {
                    self.assume(object, Stamp::Object(ObjectStamp::ANY.non_null()));
                }
                (Op::Compare(comparison), &[x, y]) if self.graph[x].stamp.range().is_some() => {
                    let (kind, (xs, ys)) = (self.graph.kind(x), comparison.refine(holds, self.range(x), self.range(y)));
                    self.assume(x, Stamp::integer(kind, xs));
                    self.assume(y, Stamp::integer(kind, ys));
                }
                (Op::Binary(op), &[x, y]) if op == conjunction && is_condition(x) && is_condition(y) => {
                    let unknown = [x, y].into_iter().filter(|&part| self.range(part).constant().is_none());
                    work.extend(unknown.map(|part| (part, holds)));
                }
                (Op::Binary(Binary::Xor), &[x, y]) if is_condition(x) && self.graph.integer(y) == Some(1) => {
                    work.push((x, !holds));
                }
                _ => {}
            }
        }
    }
}
