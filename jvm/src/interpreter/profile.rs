//! What the interpreter records. The Java thread writes it, and the compiler copies it at any time.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use exuvia::bytecode::{ElementKind, Flow, Instruction, Invoke, Operands};
use exuvia::host::{ClassId, Profile, SiteProfile, TypeProfile};

use crate::exceptions::Java;

const CLASSES_PER_SITE: usize = 4;

/// A saturating counter with one writer.
#[derive(Default)]
pub struct Count(AtomicU32);

impl Count {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn add(&self, amount: u32) {
        self.0.store(self.get().saturating_add(amount), Relaxed);
    }
}

#[derive(Default)]
pub struct Branch {
    taken: Count,
    not_taken: Count,
    history: AtomicU64,
}

impl Branch {
    #[inline(always)]
    pub fn record(&self, is_taken: bool) {
        (if is_taken { &self.taken } else { &self.not_taken }).add(1);
        self.history.store(self.history.load(Relaxed) << 1 | u64::from(is_taken), Relaxed);
    }
}

/// An `if_acmp`, with the classes of its first operand.
#[derive(Default)]
pub struct Sameness {
    pub branch: Branch,
    pub types: Types,
}

pub struct Switch {
    keys: Box<[i32]>,
    counts: Box<[Count]>,
}

impl Switch {
    /// Counts a key, and gives the index of its case. The default comes last.
    #[inline(always)]
    pub fn record(&self, key: i32) -> usize {
        let if_dense = self.keys.first().map_or(0, |first| key.wrapping_sub(*first) as u32 as usize);
        let case = match self.keys.get(if_dense) {
            Some(&found) if found == key => if_dense,
            _ => self.keys.binary_search(&key).unwrap_or(self.keys.len()),
        };
        self.counts[case].add(1);
        case
    }
}

#[derive(Default)]
pub struct Types {
    /// Class ids, or zero in a free row.
    classes: [AtomicU32; CLASSES_PER_SITE],
    counts: [Count; CLASSES_PER_SITE],
    others: Count,
    saw_null: AtomicBool,
}

impl Types {
    /// Counts a class, and gives its row if it has one.
    #[inline(always)]
    pub fn record(&self, class: ClassId) -> Option<usize> {
        for row in 0..CLASSES_PER_SITE {
            match self.classes[row].load(Relaxed) {
                id if id == class.0 => {}
                0 => self.classes[row].store(class.0, Relaxed),
                _ => continue,
            }
            self.counts[row].add(1);
            return Some(row);
        }
        self.others.add(1);
        None
    }

    #[inline(always)]
    pub fn record_null(&self) {
        self.saw_null.store(true, Relaxed);
    }

    fn snapshot(&self) -> Option<TypeProfile> {
        let rows = self.classes.iter().zip(&self.counts).map(|(id, count)| (ClassId(id.load(Relaxed)), count.get()));
        let classes: Vec<_> = rows.filter(|&(class, count)| class.0 != 0 && count != 0).collect();
        let saw_null = self.saw_null.load(Relaxed);
        (saw_null || !classes.is_empty()).then(|| TypeProfile { classes, others: self.others.get(), saw_null })
    }
}

/// An answer for each class in a site's profile, so that one search both counts and dispatches.
pub struct InlineCache<T> {
    pub types: &'static Types,
    answers: [Cell<Option<T>>; CLASSES_PER_SITE],
}

impl<T: Copy> InlineCache<T> {
    pub fn new(types: &'static Types) -> Self {
        InlineCache { types, answers: Default::default() }
    }

    #[inline(always)]
    pub fn get(&self, class: ClassId, compute: impl FnOnce() -> T) -> T {
        match self.try_get(class, || Ok(compute())) {
            Ok(answer) => answer,
            Err(_) => unreachable!("the computation cannot fail"),
        }
    }

    #[inline(always)]
    pub fn try_get(&self, class: ClassId, compute: impl FnOnce() -> Java<T>) -> Java<T> {
        let cached = self.types.record(class).map(|row| &self.answers[row]);
        match cached.and_then(Cell::get) {
            Some(answer) => Ok(answer),
            None => Self::miss(cached, compute),
        }
    }

    #[inline(never)]
    fn miss(cached: Option<&Cell<Option<T>>>, compute: impl FnOnce() -> Java<T>) -> Java<T> {
        compute().inspect(|&answer| cached.into_iter().for_each(|cell| cell.set(Some(answer))))
    }
}

pub enum Site {
    Branch(Branch),
    Sameness(Sameness),
    Switch(Switch),
    Types(Types),
}

impl Site {
    fn of(instruction: &Instruction) -> Option<Site> {
        use Instruction::*;
        Some(match instruction {
            If(Operands::References, ..) => Site::Sameness(Sameness::default()),
            If(..) => Site::Branch(Branch::default()),
            Switch { cases, .. } => Site::Switch(self::Switch {
                keys: cases.iter().map(|&(key, _)| key).collect(),
                counts: (0..=cases.len()).map(|_| Count::default()).collect(),
            }),
            Invoke(self::Invoke::Virtual | self::Invoke::Interface, _)
            | CheckCast(_)
            | InstanceOf(_)
            | LoadElement(ElementKind::Reference)
            | StoreElement(ElementKind::Reference) => Site::Types(Types::default()),
            _ => return None,
        })
    }

    /// `None` if the instruction has not run.
    fn snapshot(&self) -> Option<SiteProfile> {
        let branch = |branch: &Branch, types| {
            let (taken, not_taken) = (branch.taken.get(), branch.not_taken.get());
            let history = branch.history.load(Relaxed);
            (taken != 0 || not_taken != 0).then_some(SiteProfile::Branch { taken, not_taken, history, types })
        };
        match self {
            Site::Branch(counts) => branch(counts, None),
            Site::Sameness(site) => branch(&site.branch, site.types.snapshot()),
            Site::Switch(switch) => {
                let counts: Vec<_> = switch.counts.iter().map(Count::get).collect();
                counts.iter().any(|&count| count != 0).then_some(SiteProfile::Switch(counts))
            }
            Site::Types(types) => types.snapshot().map(SiteProfile::Types),
        }
    }
}

pub struct MethodProfile {
    /// By ascending offset.
    sites: Box<[(u32, Site)]>,
    /// For each offset, whether an exception was seen there.
    threw: Box<[AtomicBool]>,
}

impl MethodProfile {
    pub fn new(flow: &Flow) -> MethodProfile {
        let instructions = (0..flow.blocks().len()).flat_map(|block| flow.instructions(block));
        let length = flow.blocks().last().map_or(0, |block| block.end);
        MethodProfile {
            sites: instructions.filter_map(|(bci, instruction)| Some((bci, Site::of(instruction)?))).collect(),
            threw: (0..length).map(|_| AtomicBool::default()).collect(),
        }
    }

    pub fn site(&self, bci: u32) -> &Site {
        &self.sites[self.sites.partition_point(|&(other, _)| other < bci)].1
    }

    pub fn types(&self, bci: u32) -> &Types {
        let Site::Types(types) = self.site(bci) else { unreachable!("the instruction profiles an operand") };
        types
    }

    pub fn record_exception(&self, bci: u32) {
        self.threw[bci as usize].store(true, Relaxed);
    }

    pub fn snapshot(&self, invocations: u32) -> Profile {
        Profile {
            invocations,
            sites: self.sites.iter().filter_map(|(bci, site)| Some((*bci, site.snapshot()?))).collect(),
            threw: (0..).zip(&self.threw).filter(|(_, threw)| threw.load(Relaxed)).map(|(bci, _)| bci).collect(),
        }
    }
}
