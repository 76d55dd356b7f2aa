//! Which locals each block needs, and which may be read before they are set.
//!
//! Each is followed from its reads back to where it is set, so the work is the size of the answer.

use rustc_hash::FxHashMap;

use super::builder::{Action, Local, Role};
use super::{Error, FunctionBuilder, fail};

/// The most locals that all blocks together may need.
const SIZE_LIMIT: usize = 50_000_000;

impl FunctionBuilder<'_> {
    /// For each of these blocks, which are all that can run, the locals that it needs, in ascending order.
    pub(super) fn live_locals(&self, reachable: &[u32]) -> Result<Vec<Vec<Local>>, Error> {
        let (mut predecessors, mut reads) = (vec![Vec::new(); self.blocks.len()], Vec::new());
        // The last block that has set or forgotten each local, and which of the two it did.
        let mut latest = vec![None; self.locals.len()];
        for &block in reachable {
            self.blocks[block as usize].successors.iter().for_each(|&next| predecessors[next as usize].push(block));
            for step in &self.blocks[block as usize].steps {
                for &local in &step.operands {
                    match latest[local as usize] {
                        Some((own, true)) if own == block => {}
                        Some((own, false)) if own == block => {
                            return Err(self.locate(self.unset(local, true), step.position));
                        }
                        _ => reads.push((local, step.position, block)),
                    }
                }
                step.result
                    .into_iter()
                    .for_each(|local| latest[local as usize] = Some((block, matches!(step.action, Action::Build(_)))));
            }
        }
        let mut is_shared = vec![false; self.locals.len()];
        reads.iter().for_each(|&(local, ..)| is_shared[local as usize] = true);
        let steps =
            reachable.iter().flat_map(|&block| self.blocks[block as usize].steps.iter().map(move |step| (block, step)));
        let leaves_set: FxHashMap<_, _> = steps
            .filter_map(|(block, step)| {
                Some((
                    (block, step.result.filter(|&it| is_shared[it as usize])?),
                    matches!(step.action, Action::Build(_)),
                ))
            })
            .collect();

        reads.sort_unstable();
        let (mut live, mut work, mut size) = (vec![Vec::new(); self.blocks.len()], Vec::new(), 0);
        for (local, position, block) in reads {
            work.push(block);
            while let Some(block) = work.pop() {
                if live[block as usize].last() == Some(&local) {
                    continue;
                } else if block == 0 {
                    return Err(self.locate(self.unset(local, false), position));
                }
                live[block as usize].push(local);
                size += 1;
                for &from in &predecessors[block as usize] {
                    match leaves_set.get(&(from, local)) {
                        Some(true) => {}
                        Some(false) => return Err(self.locate(self.unset(local, true), position)),
                        None => work.push(from),
                    }
                }
            }
            if size > SIZE_LIMIT {
                fail!(
                    "`{}` has too many variables that are live in too many blocks",
                    self.host.method(self.method).name
                );
            }
        }
        Ok(live)
    }

    fn unset(&self, local: Local, is_forgotten: bool) -> Error {
        Error::new(match &self.locals[local as usize].1 {
            Role::Variable(name) => format!("`{name}` may be read before it is set"),
            Role::Field(field) => format!("{} cannot be null, but may not have been set", self.field_name(*field)),
            Role::Exception => "no exception has been caught here".into(),
            Role::Larva(class, _) if is_forgotten => {
                format!(
                    "this `{}` may be initialized already, so it can no longer be changed",
                    self.host.class(*class).name
                )
            }
            Role::Value | Role::Larva(..) => "this uses a value on a path that has not computed it".into(),
        })
    }
}
