//! Class hierarchy analysis.

use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::host::{ClassId, Host, Initialization, MethodId};

/// Something that holds until the VM defines a class or an initializer fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// A call of `method` runs `target` on every instance of `class`.
    OnlyTarget { class: ClassId, method: MethodId, target: MethodId },
    /// The class's running initializer does not fail.
    Initializes(ClassId),
}

impl Assumption {
    /// Whether it is still true now that `defined` exists.
    pub fn admits(self, host: &dyn Host, defined: ClassId) -> bool {
        match self {
            Assumption::OnlyTarget { class, method, target } => {
                !has_instances_of(host, defined, class) || host.select(defined, method) == Some(target)
            }
            Assumption::Initializes(_) => true,
        }
    }
}

fn has_instances_of(host: &dyn Host, class: ClassId, ty: ClassId) -> bool {
    !host.class(class).is_abstract && host.is_subtype(class, ty)
}

/// What the classes up to some id select for a call.
#[derive(Clone, Copy, Default)]
struct Targets {
    classes_seen: u32,
    first: Option<MethodId>,
    several: bool,
}

#[derive(Default)]
pub struct Hierarchy {
    latest: AtomicU32,
    targets: Mutex<FxHashMap<(ClassId, MethodId), Targets>>,
}

impl Hierarchy {
    pub fn define(&self, class: ClassId) {
        self.latest.fetch_max(class.0, Ordering::Release);
    }

    pub fn contains(&self, class: ClassId) -> bool {
        (1..=self.latest.load(Ordering::Acquire)).contains(&class.0)
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + use<> {
        (1..=self.latest.load(Ordering::Acquire)).map(ClassId)
    }

    /// The one method that a call can run on instances of `class`, among the classes defined so far.
    pub fn only_target(&self, host: &dyn Host, class: ClassId, method: MethodId) -> Option<MethodId> {
        let mut all = self.targets.lock();
        let targets = all.entry((class, method)).or_default();
        for defined in self.classes().skip(targets.classes_seen as usize) {
            targets.classes_seen = defined.0;
            if !targets.several && has_instances_of(host, defined, class) {
                let selected = host.select(defined, method);
                targets.several = selected.is_none() || targets.first.is_some_and(|first| Some(first) != selected);
                targets.first = selected;
            }
        }
        targets.first.filter(|_| !targets.several)
    }

    pub fn holds(&self, host: &dyn Host, assumption: Assumption) -> bool {
        match assumption {
            Assumption::OnlyTarget { class, method, target } => self.only_target(host, class, method) == Some(target),
            Assumption::Initializes(class) => {
                host.bytecode().is_none_or(|host| host.initialization(class) != Initialization::Pending)
            }
        }
    }
}
