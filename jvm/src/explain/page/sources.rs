//! Finds the source files that the page shows.

use std::path::{Component, Path, PathBuf};

use crate::vm::Vm;

/// Where build tools keep sources, below a project's folder.
const USUAL: [&str; 4] = ["", "src", "src/main/java", "src/test/java"];

/// How far above an entry of the class path its project's folder may be, as for `build/classes/java/main`.
const LEVELS: usize = 4;

/// The folders to look in: those that were named, and then the usual ones near the class path.
pub fn folders(named: &[PathBuf], class_path: &[PathBuf]) -> Vec<PathBuf> {
    let entries = class_path.iter().filter_map(|entry| entry.canonicalize().ok());
    let projects = entries.flat_map(|entry| {
        let above = entry.ancestors().take(1 + LEVELS).map(PathBuf::from);
        [entry.with_extension("")].into_iter().chain(above).collect::<Vec<_>>()
    });
    let usual = projects.chain([".".into()]).flat_map(|project| USUAL.map(|folder| project.join(folder)));
    named.iter().cloned().chain(usual).collect()
}

impl Vm {
    /// A class file gives the path, so one that is no plain Java file below a folder is not followed.
    pub(super) fn find_source(&self, folders: &[PathBuf], path: &str) -> Option<String> {
        let file = Path::new(path);
        if !path.ends_with(".java") || !file.components().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        // A file that is run from its source need not be in its package's folder.
        let candidates = [file, Path::new(file.file_name()?)].into_iter();
        let mut candidates = candidates.flat_map(|file| folders.iter().map(move |folder| folder.join(file)));
        let bytes = candidates.find_map(|file| std::fs::read(file).ok());
        let bytes = bytes.or_else(|| Some(self.loader.class_path.read(path).ok()??.into()))?;
        Some(String::from_utf8_lossy(&bytes).into())
    }
}
