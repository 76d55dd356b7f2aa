//! Tells the graph's notes which instruction is being parsed.

use std::sync::Arc;

use super::Method;
use crate::graph::Note;
use crate::host::Position;

impl Method<'_, '_> {
    /// Puts the nodes that follow at an instruction of this method.
    #[inline]
    pub(super) fn locate(&mut self, bci: u32) {
        if self.parser.options.explain || self.parser.options.draw {
            let notes = &mut self.builder.graph.notes;
            let callers = self.caller.and_then(|caller| notes.of(caller.state)).map_or(&[][..], |note| &note.trace);
            notes.current = Some(Arc::new(Note::at([&[Position { method: self.id, bci }], callers].concat().into())));
        }
    }

    pub(super) fn amend_note(&mut self, amend: impl FnOnce(&mut Note)) {
        self.builder.graph.notes.current.iter_mut().map(Arc::make_mut).next().map(amend);
    }

    /// Keeps the note for the current path, whose `return` or `throw` is built when all paths have been parsed.
    pub(super) fn note_exit(&mut self) {
        if let Some(note) = &self.builder.graph.notes.current {
            self.parser.exit_notes.insert(self.builder.block(), note.clone());
        }
    }
}
