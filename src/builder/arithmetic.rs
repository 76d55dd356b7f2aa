//! Canonical forms of arithmetic. A constant is the right operand, and subtracting one is adding its negation.

use super::Builder;
use crate::host::{Constant, Kind, Primitive};
use crate::nodes::{Binary, Condition, Division, NodeId, Op, Range, Stamp, Unary};

impl Builder<'_> {
    /// The node, or the constant that it is known to be.
    fn number(&mut self, op: Op, inputs: &[NodeId], stamp: Stamp) -> NodeId {
        match stamp.constant() {
            Some(constant) => self.constant(constant),
            None => self.floating(op, inputs, stamp),
        }
    }

    /// The number, or the constant that a test has shown it to be here.
    fn sharpest(&mut self, x: NodeId) -> NodeId {
        let known = self.graph.facts_at(x, self.current).next().and_then(|fact| fact.stamp.constant());
        known.map_or(x, |constant| self.constant(constant))
    }

    pub fn unary(&mut self, op: Unary, x: NodeId) -> NodeId {
        if let Some(result) = self.graph.constant(x).and_then(|x| op.fold(x)) {
            return self.constant(result);
        }
        let (kind, range) = (self.graph.kind(x), self.stamp(x).range());
        let undone = match op {
            Unary::Negate | Unary::Reinterpret => Some(op),
            Unary::Convert(Primitive::Int) => Some(Unary::Convert(Primitive::Long)),
            _ => None,
        };
        let stamp = op.stamp(self.graph[x].stamp);
        if let Some([inner]) = undone.and_then(|undone| self.graph.operands_of(x, Op::Unary(undone)))
            && self.graph[inner].stamp.kind() == stamp.kind()
        {
            return inner;
        }
        match op {
            Unary::Convert(to) if to.kind() == kind && range.is_none_or(|range| range.is_within(Range::of(to))) => x,
            Unary::Abs if range.is_some_and(Range::is_natural) => x,
            _ => self.number(Op::Unary(op), &[x], stamp),
        }
    }

    pub fn convert(&mut self, x: NodeId, to: Primitive) -> NodeId {
        self.unary(Unary::Convert(to), x)
    }

    /// An operation with a constant, which has the operand's kind unless it is a distance.
    pub fn with(&mut self, op: Binary, x: NodeId, constant: i64) -> NodeId {
        let y = self.integer(if op.is_shift() { Kind::Int } else { self.graph.kind(x) }, constant);
        self.binary(op, x, y)
    }

    pub fn binary(&mut self, op: Binary, mut x: NodeId, mut y: NodeId) -> NodeId {
        (x, y) = (self.sharpest(x), self.sharpest(y));
        let (left, right) = (self.graph.constant(x), self.graph.constant(y));
        if let Some(result) = left.zip(right).and_then(|(x, y)| op.fold(x, y)) {
            return self.constant(result);
        }
        let kind = self.graph.kind(x);
        // Which of two NaNs results depends on the order, so floating-point operands move only past a number.
        let swaps = match left {
            _ if !op.is_associative_on_integers() || right.is_some() => false,
            Some(constant) => constant.as_floating().is_none_or(|number| !number.is_nan()),
            None => !kind.is_floating() && x > y,
        };
        if swaps {
            (x, y) = (y, x);
        }
        let simpler = match self.graph.constant(y) {
            Some(constant) if kind.is_floating() => self.simplify_floating(op, x, constant),
            Some(constant) => constant.as_integer().and_then(|constant| self.simplify_with_constant(op, x, constant)),
            None if kind.is_floating() => None,
            None => self.simplify_integers(op, x, y),
        };
        simpler
            .unwrap_or_else(|| self.number(Op::Binary(op), &[x, y], op.stamp(self.graph[x].stamp, self.graph[y].stamp)))
    }

    fn simplify_floating(&mut self, op: Binary, x: NodeId, constant: Constant) -> Option<NodeId> {
        let number = constant.as_floating()?;
        let is_modest_power_of_two = number.to_bits() << 12 == 0 && (1e-30..1e30).contains(&number.abs());
        match op {
            Binary::Mul if number == 2.0 => Some(self.binary(Binary::Add, x, x)),
            Binary::Div if is_modest_power_of_two => {
                let inverse = self.constant(Constant::floating(constant.kind(), 1.0 / number));
                Some(self.binary(Binary::Mul, x, inverse))
            }
            _ => None,
        }
    }

    /// The operands of a node that is `op` with a constant.
    pub(super) fn with_constant(&self, node: NodeId, op: Binary) -> Option<(NodeId, i64)> {
        let [x, y] = self.graph.operands_of(node, Op::Binary(op))?;
        Some((x, self.graph.integer(y)?))
    }

    fn simplify_with_constant(&mut self, op: Binary, x: NodeId, constant: i64) -> Option<NodeId> {
        let (kind, range) = (self.graph.kind(x), self.range(x));
        let bits = i64::from(kind.bits());
        if op.is_associative_on_integers()
            && let Some((inner, first)) = self.with_constant(x, op)
        {
            let both = op.fold(Constant::integer(kind, first), Constant::integer(kind, constant))?;
            return Some(self.with(op, inner, both.as_integer()?));
        }
        // Steps of `x * a + b` in a row each start from the first `x`, so that none waits for the one before.
        if op == Binary::Add
            && let Some((sum, factor)) = self.with_constant(x, Binary::Mul)
            && let Some((inner, term)) = self.with_constant(sum, Binary::Add)
        {
            let product = self.with(Binary::Mul, inner, factor);
            return Some(self.with(Binary::Add, product, term.wrapping_mul(factor).wrapping_add(constant)));
        }
        let is_low_mask = constant > 0 && constant.wrapping_add(1) & constant == 0;
        Some(match (op, constant) {
            (Binary::Sub, _) => self.with(Binary::Add, x, constant.wrapping_neg()),
            (Binary::Add | Binary::Or | Binary::Xor, 0) | (Binary::Mul, 1) | (Binary::And, -1) => x,
            (Binary::And, _) if is_low_mask && range.is_within(Range::new(0, constant)) => x,
            (Binary::Mul, -1) => self.unary(Unary::Negate, x),
            (Binary::Mul, 2..) if constant.count_ones() == 1 => self.with(Binary::Shl, x, constant.ilog2().into()),
            (Binary::Min, _) if range.high <= constant => x,
            (Binary::Max, _) if range.low >= constant => x,
            (_, 0) if op.is_shift() => x,
            _ if op.is_shift() && !(0..bits).contains(&constant) => self.with(op, x, constant & (bits - 1)),
            _ => return None,
        })
    }

    fn simplify_integers(&mut self, op: Binary, x: NodeId, y: NodeId) -> Option<NodeId> {
        let kind = self.graph.kind(x);
        match op {
            Binary::Sub | Binary::Xor if x == y => Some(self.zero(kind)),
            Binary::And | Binary::Or | Binary::Min | Binary::Max if x == y => Some(x),
            Binary::Order(_) if x == y => Some(self.int(0)),
            Binary::Sub if self.graph.integer(x) == Some(0) => Some(self.unary(Unary::Negate, y)),
            Binary::Sub => match self.graph.operands_of(x, Op::Binary(Binary::Add))? {
                [kept, same] | [same, kept] if same == y => Some(kept),
                _ => None,
            },
            _ => None,
        }
    }

    /// Integer division by something that is not zero here.
    pub fn divide(&mut self, op: Division, x: NodeId, y: NodeId) -> NodeId {
        if let Some(result) = self.graph.constant(x).zip(self.graph.constant(y)).and_then(|(x, y)| op.fold(x, y)) {
            return self.constant(result);
        }
        let kind = self.graph.kind(x);
        match (op, self.graph.integer(y)) {
            (Division::Quotient, Some(sign @ (1 | -1))) => return self.with(Binary::Mul, x, sign),
            (_, Some(divisor @ 2..)) if divisor.count_ones() == 1 && self.range(x).is_natural() => {
                return match op {
                    Division::Quotient => self.with(Binary::Shr, x, divisor.ilog2().into()),
                    Division::Remainder => self.with(Binary::And, x, divisor - 1),
                };
            }
            _ => {}
        }
        let anchor = self.divisor_proof(y).unwrap_or(self.here());
        let [dividend, divisor] = [x, y].map(|operand| self.graph[operand].stamp.range().expect("an integer"));
        self.number(Op::Divide(op), &[x, y, anchor], Stamp::integer(kind, op.range(kind, dividend, divisor)))
    }

    /// The anchor below which an integer is known not to be zero.
    pub fn divisor_proof(&self, y: NodeId) -> Option<NodeId> {
        self.proof(y, |stamp| stamp.range().is_some_and(|range| !range.contains(0))).or_else(|| {
            let zero = self.find(Op::Constant(Constant::zero(self.graph.kind(y))), &[])?;
            let is_zero = self.find(Op::Compare(Condition::Equal), &[y, zero])?;
            self.proof(is_zero, |stamp| stamp.constant() == Some(Constant::Int(0)))
        })
    }

    pub fn select(&mut self, condition: NodeId, x: NodeId, y: NodeId) -> NodeId {
        let (condition, positive) = self.simplify_condition(condition);
        let (x, y) = if positive { (x, y) } else { (y, x) };
        match (self.decide(condition), self.graph.constant(x), self.graph.constant(y)) {
            _ if x == y => x,
            (Some(holds), ..) => [y, x][usize::from(holds)],
            (_, Some(Constant::Int(1)), Some(Constant::Int(0))) => condition,
            (_, Some(Constant::Int(0)), Some(Constant::Int(1))) => self.not(condition),
            _ if let Some(compared) = self.graph.operands_of(condition, Op::Compare(Condition::Less))
                && (compared == [x, y] || compared == [y, x])
                && !self.graph.kind(x).is_floating() =>
            {
                self.binary(if compared[0] == x { Binary::Min } else { Binary::Max }, x, y)
            }
            _ => self.number(Op::Select, &[condition, x, y], self.graph[x].stamp.union(self.host, self.graph[y].stamp)),
        }
    }
}
