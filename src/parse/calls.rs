//! Calls: finding what they run, and inlining it.

use super::{Exits, Method};
use crate::host::{Call, ClassKind, Dispatch, Link, MethodId};
use crate::nodes::{NodeId, ObjectStamp, Reason, Speculation, Stamp, Target, TypeTest};
use crate::speculation::Assumption;
use crate::{Bailout, Inlining};

/// Where not all receivers can be tested for, one must have this share of the calls to be worth a test.
const WORTHWHILE_SHARE: f64 = 0.3;

impl Method<'_, '_> {
    pub(super) fn invoke(&mut self, next: u32) -> Result<(), Bailout> {
        let call = match self.link() {
            Some(Link::Call(call)) if call.dispatch != Dispatch::Static => call,
            Some(Link::Call(call)) if self.is_initialized(self.host.method(call.method).holder) => call,
            _ => {
                self.unresolved();
                return Ok(());
            }
        };
        let parameters = self.host.signature(call.method).parameters;
        let mut arguments: Vec<_> = parameters.iter().rev().map(|ty| self.frame.pop(ty.kind())).collect();
        arguments.reverse();
        if call.dispatch != Dispatch::Static {
            self.check_not_null(arguments[0]);
        }
        self.dispatch(call, &arguments)?;

        if self.host.method(call.method).is_constructor()
            && self.builder.graph[arguments[0]].stamp.object().is_some_and(|object| object.larval)
        {
            self.initialize(arguments[0], next)?;
        }
        Ok(())
    }

    /// Ends an object's larval state in this frame, for all its aliases, on each way out of its constructor.
    fn initialize(&mut self, larva: NodeId, next: u32) -> Result<(), Bailout> {
        self.merge_completions(next)?;
        let object = self.builder.initialized(larva);
        self.frame.slots_mut().filter(|slot| **slot == larva).for_each(|slot| *slot = object);
        Ok(())
    }

    fn dispatch(&mut self, call: Call, arguments: &[NodeId]) -> Result<(), Bailout> {
        if call.dispatch != Dispatch::Virtual {
            return self.call_known(call.method, arguments);
        }
        let (host, receiver) = (self.host, arguments[0]);
        let holder = host.method(call.method).holder;
        self.guard_likely_class(receiver);
        let stamp = self.builder.object(receiver);
        if let Some(target) = stamp.exact_class().and_then(|class| host.select(class, call.method)) {
            return self.call_known(target, arguments);
        }

        let class = stamp.class.filter(|&class| host.is_subtype(class, holder)).unwrap_or(holder);
        let seen = self.seen_types(receiver).unwrap_or_default();
        // Anything may stand where an interface is declared, so that needs a test, and a profiled class is as cheap.
        let is_proven = stamp.is_a(host, class) || !matches!(host.class(class).kind, ClassKind::Interface);
        let guess = self.guess(Reason::UnexpectedClass);
        if (is_proven || (seen.classes.len() != 1 && guess.is_some()))
            && let Some(target) = self.parser.hierarchy.only_target(host, class, call.method)
        {
            if let Some(guess) = guess.filter(|_| !is_proven) {
                let implements = self.builder.type_test(receiver, TypeTest::instance_of(class));
                self.builder.guard(implements, true, guess);
            }
            self.parser.assume(Assumption::OnlyTarget { class, method: call.method, target });
            self.builder.assume(receiver, Stamp::Object(ObjectStamp::of(host, host.method(target).holder)));
            return self.call_known(target, arguments);
        }

        let total = seen.classes.iter().map(|&(_, count)| f64::from(count)).sum::<f64>() + f64::from(seen.others);
        let (mut remaining, frequency) = (total, self.frequency);
        for (index, &(class, count)) in seen.classes.iter().enumerate() {
            let count = f64::from(count);
            let is_worthwhile = seen.others == 0 || count >= total * WORTHWHILE_SHARE;
            let Some(target) = host.select(class, call.method).filter(|_| is_worthwhile) else { break };
            let has_class = self.builder.type_test(receiver, TypeTest::exactly(class));
            if let Some(guess) = guess.filter(|_| seen.others == 0 && index + 1 == seen.classes.len()) {
                self.builder.guard(has_class, true, guess);
            }
            let (matches, differs) = self.builder.branch(has_class, (count / (remaining + 1.0)) as f32);
            self.builder.resume(matches);
            self.frequency = frequency * count / total.max(1.0);
            self.call_known(target, arguments)?;
            self.builder.resume(differs);
            remaining -= count;
            self.frequency = frequency * remaining / total.max(1.0);
        }
        if self.builder.is_reachable() {
            self.note(call.method, Some("several receivers"));
            self.call_out(Target::Virtual(call.method), call.method, arguments);
        }
        Ok(())
    }

    /// Prefers what this compilation has stored to a profile that other callers have mixed.
    fn guard_likely_class(&mut self, receiver: NodeId) {
        let guess = Speculation { hoisted: true, ..Speculation::new(self.position(), Reason::UnexpectedClass) };
        if let Some(class) = self.parser.fresh.likely_class(receiver).filter(|_| self.parser.log.allows(guess))
            && self.seen_types(receiver).is_some_and(|seen| seen.others > 0 || seen.classes.len() > 1)
        {
            let has_class = self.builder.type_test(receiver, TypeTest::exactly(class));
            self.builder.guard(has_class, true, guess);
        }
    }

    fn call_known(&mut self, method: MethodId, arguments: &[NodeId]) -> Result<(), Bailout> {
        if let Some(intrinsic) = self.host.method(method).intrinsic {
            self.intrinsic(intrinsic, method, arguments);
        }
        if !self.builder.is_reachable() {
            return Ok(());
        }
        let refusal = self.refusal_to_inline(method, arguments);
        self.note(method, refusal);
        if refusal.is_some() {
            self.call_out(Target::Direct(method), method, arguments);
            return Ok(());
        }

        let (caller, outer_receivers) = (self.as_caller(), self.parser.receivers.len());
        self.parser.receivers.extend(arguments.first());
        let mut callee = Method::new(self.parser, self.builder, method, Some(caller), self.frequency)?;
        callee.enter(arguments)?;
        let Exits { mut returns, throws } = callee.parse()?;
        self.parser.receivers.truncate(outer_receivers);
        self.locate(self.bci);
        // A callee's counts mix all its callers and need not add up, so its returns share this call's frequency.
        let total: f64 = returns.iter().map(|exit| exit.frequency).sum();
        returns.iter_mut().for_each(|exit| exit.frequency *= self.frequency / total.max(f64::MIN_POSITIVE));
        self.completions.extend(returns);
        let nothing = self.builder.null();
        let exception = self.builder.join(throws, nothing);
        self.throw(exception);
        Ok(())
    }

    fn call_out(&mut self, target: Target, method: MethodId, arguments: &[NodeId]) {
        let result = self.call(target, arguments, Stamp::of_result(self.host, method));
        self.complete(result);
    }

    fn note(&mut self, callee: MethodId, refusal: Option<&'static str>) {
        self.amend_note(|note| note.refusal = refusal);
        let (site, depth) = (self.position(), self.parser.active.len() - 1);
        self.parser.report.inlining.push(Inlining { site, callee, depth, refusal });
    }
}
