//! The file tests in `tests/ir`. `EXUVIA_UPDATE=1` rewrites their `expect` blocks, which must then be read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use exuvia::ir::{Error, Function, Phase, View};
use exuvia::text::Harness;
use libtest_mimic::{Arguments, Failed, Trial};

unsafe extern "C" {
    fn hypot();
    fn lldiv();
}

fn symbol(name: &str) -> Option<*const ()> {
    [("hypot", hypot as *const ()), ("lldiv", lldiv as _)]
        .into_iter()
        .find(|&(own, _)| own == name)
        .map(|(_, code)| code)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    all.sort();
    all.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn check(path: &Path, phases: Vec<Arc<dyn Phase>>, update: bool) -> Result<(), Failed> {
    let source = std::fs::read_to_string(path)?;
    // SAFETY: the files are our own.
    let checked = unsafe { Harness { symbols: &symbol, phases, update }.check(&path.to_string_lossy(), &source) };
    let checked = checked.map_err(|error| error.to_string())?;
    if checked.source != source {
        std::fs::write(path, checked.source)?;
    }
    Ok(())
}

/// Notes the operations that it sees.
#[derive(Default)]
struct Census(Mutex<BTreeSet<&'static str>>);

impl Phase for Census {
    fn name(&self) -> &'static str {
        "census"
    }

    fn follows(&self, _: &str) -> bool {
        true
    }

    fn run(&self, graph: &View) -> Result<Option<Function>, Error> {
        let nodes = graph.blocks().iter().flat_map(|&block| graph.nodes(block));
        self.0.lock().unwrap().extend(nodes.map(|node| graph.operation(node)));
        Ok(None)
    }
}

fn every_operation_has_a_file_test(paths: &[PathBuf]) -> Result<(), Failed> {
    let census = Arc::new(Census::default());
    for path in paths.iter().filter(|path| !path.parent().unwrap().ends_with("errors")) {
        check(path, vec![census.clone()], false)?;
    }
    let seen = census.0.lock().unwrap();
    let missing: Vec<_> = exuvia::text::operations().filter(|operation| !seen.contains(operation)).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("no file in tests/ir has {missing:?}").into()) }
}

fn the_manuals_examples_pass() -> Result<(), Failed> {
    let manual = std::fs::read_to_string("docs/ir.md")?;
    let examples: Vec<_> = manual.split("```ir\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!examples.is_empty());
    let harness = Harness { symbols: &symbol, phases: Vec::new(), update: false };
    // SAFETY: the manual is our own.
    Ok(examples.iter().try_for_each(|example| unsafe { harness.check("docs/ir.md", example) }.map(drop))?)
}

fn main() {
    let (paths, update) = (files(Path::new("tests/ir")), std::env::var_os("EXUVIA_UPDATE").is_some());
    let trial = |path: PathBuf| Trial::test(path.display().to_string(), move || check(&path, Vec::new(), update));
    let mut trials: Vec<_> = paths.iter().cloned().map(trial).collect();
    trials.push(Trial::test("every_operation_has_a_file_test", move || every_operation_has_a_file_test(&paths)));
    trials.push(Trial::test("the_manuals_examples_pass", the_manuals_examples_pass));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
