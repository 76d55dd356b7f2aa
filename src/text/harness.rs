//! Runs the checks of a file in every way that it can be compiled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::checks::{Expected, Run};
use super::file::{Contents, File, Symbols};
use super::lexer::{Sort, Tokens};
use super::names::Names;
use super::print::{Printer, list};
use crate::host::{Host, MethodId, Position};
use crate::ir::{Error, FIRST_PHASE, Function, Phase, SourcePosition, View};
use crate::module::{Data, Trap};
use crate::pipeline::phases;
use crate::{Backend, Options};

/// What starts a comment that expects an error on its line.
const EXPECTED_ERROR: &str = "; error:";

/// Checks file tests.
///
/// Each `run` is made with the evaluator after every phase, and with Cranelift with and without optimization. It is
/// made again on what the text after each phase parses back to. A test names no backend.
pub struct Harness<'a> {
    /// Finds what `foreign` declarations name.
    pub symbols: Symbols<'a>,
    /// Phases of the caller's own, such as verifiers.
    pub phases: Vec<Arc<dyn Phase>>,
    /// Whether an `expect` that differs is rewritten in [`Checked::source`], and is no error.
    pub update: bool,
}

/// What a file that passes has shown.
#[derive(Debug, Default)]
pub struct Checked {
    /// Each `run`, with its outcome.
    pub runs: Vec<String>,
    /// For each phase, all functions as they are after it.
    pub graphs: Vec<(&'static str, String)>,
    /// The file with its `expect` blocks as they should be.
    pub source: String,
}

struct Printed {
    function: String,
    blocks: String,
    /// Whether it names only what the file declares. Folding can make new constants.
    is_declared: bool,
}

/// Prints each graph that it sees.
#[derive(Default)]
struct Recorder(Mutex<BTreeMap<(MethodId, &'static str), Printed>>);

impl Phase for Recorder {
    fn name(&self) -> &'static str {
        "record"
    }

    fn follows(&self, _: &str) -> bool {
        true
    }

    fn run(&self, graph: &View) -> Result<Option<Function>, Error> {
        let printer = Printer::new(graph);
        let (function, blocks) = (printer.function(), printer.blocks());
        let is_declared =
            printer.names().objects.keys.iter().all(|(handle, _)| printer.graph.static_names.contains_key(&handle.0));
        // A method may be compiled again, for a second entry.
        self.0.lock().entry((graph.method(), graph.phase())).or_insert(Printed { function, blocks, is_declared });
        Ok(None)
    }
}

fn describe(host: &dyn Host, outcome: &Result<Data, Trap>) -> String {
    let mut names = Names::new(host);
    match outcome {
        Ok(result) => format!("= {}", names.data(result)),
        Err(Trap::Threw(exception)) => format!("throws {}", names.data(exception)),
        Err(Trap::Deoptimized(frames)) => {
            let frame = |(Position { method, bci }, slots): &(_, Vec<Data>)| {
                format!("{}@{bci} [{}]", names.method(*method, false), list(slots.iter().map(|slot| names.data(slot))))
            };
            format!("deoptimizes {}", list(frames.iter().map(frame)))
        }
        Err(Trap::Invalid(error)) => format!("fails: {error}"),
    }
}

fn mismatch(position: &SourcePosition, message: std::fmt::Arguments) -> Error {
    Error::new(message).at(Some(position.clone()))
}

/// Replaces ranges, which are in order.
fn splice<'a>(source: &str, edits: impl IntoIterator<Item = (&'a Range<usize>, &'a str)>) -> String {
    let (mut text, mut end) = (String::new(), 0);
    for (bytes, replacement) in edits {
        text.extend([&source[end..bytes.start], replacement]);
        end = bytes.end;
    }
    text + &source[end..]
}

fn words(text: &str) -> Result<Vec<&str>, Error> {
    let tokens = Tokens::new("", text)?;
    let all = (0..).take_while(|&at| tokens.sort_at(at) != Sort::End).map(|at| tokens.text_at(at));
    Ok(all.filter(|&word| word != "\n").collect())
}

impl Harness<'_> {
    /// Checks a file. The error is its first mistake that it does not expect, or its first check that fails.
    ///
    /// # Safety
    /// As for [`File::parse`].
    pub unsafe fn check(&self, name: &str, source: &str) -> Result<Checked, Error> {
        let lines = source.replace("\r\n", "\n");
        let expected = (1..)
            .zip(lines.split(['\n', '\r']))
            .find_map(|(line, text)| Some((line, text.split_once(EXPECTED_ERROR)?.1.trim())));
        match (
            Checker { harness: self, name, update: self.update && expected.is_none(), outcomes: Vec::new() }
                .check(source),
            expected,
        ) {
            (Err(error), Some((line, message)))
                if error.position.as_ref().is_some_and(|it| it.line == line) && error.message.contains(message) =>
            {
                Ok(Checked { source: source.into(), ..Checked::default() })
            }
            (Ok(_), Some((line, _))) => Err(mismatch(
                &SourcePosition { file: name.into(), line, column: 1 },
                format_args!("this error does not happen"),
            )),
            (outcome, _) => outcome,
        }
    }
}

struct Checker<'a> {
    harness: &'a Harness<'a>,
    name: &'a str,
    update: bool,
    /// How each run ended the first time.
    outcomes: Vec<String>,
}

impl Checker<'_> {
    fn parse(&self, source: &str) -> Result<File, Error> {
        // SAFETY: passed on from the caller of `check`.
        unsafe { File::parse(self.name, source, self.harness.symbols) }
    }

    /// The same, with the caller's phases.
    fn parse_for_caller(&self, source: &str) -> Result<File, Error> {
        let file = self.parse(source)?;
        self.harness.phases.iter().for_each(|phase| file.module.add_phase(phase.clone()));
        Ok(file)
    }

    fn check(mut self, source: &str) -> Result<Checked, Error> {
        // The evaluator is first, so that machine code runs only what has a meaning.
        for phase in phases() {
            let options = Options { backend: Backend::Evaluator, stop_after: Some(phase), ..Options::default() };
            self.run(self.parse_for_caller(source)?, options, &format!("evaluated after {phase}"), None)?;
        }
        let (unoptimized, recorder) =
            (Options { stop_after: Some(FIRST_PHASE), ..Options::default() }, Arc::<Recorder>::default());
        self.run(self.parse_for_caller(source)?, unoptimized, "compiled without optimization", None)?;
        let contents =
            self.run(self.parse_for_caller(source)?, Options::default(), "compiled", Some(recorder.clone()))?;
        let (printed, mut checked) = (recorder.0.lock(), Checked::default());

        for phase in phases() {
            // A phase that had nothing to do leaves the graph of the one before.
            let latest = |function: &Function| {
                let earlier = phases().take_while(|&other| other != phase).chain([phase]);
                earlier
                    .filter_map(|phase| printed.get(&(function.method, phase)))
                    .last()
                    .or(printed.get(&(function.method, function.phase)))
            };
            let graphs: Vec<_> =
                contents.functions.iter().filter_map(|(function, bytes)| Some((bytes, latest(function)?))).collect();
            if printed.keys().any(|&(_, other)| other == phase) && graphs.iter().all(|(_, graph)| graph.is_declared) {
                self.parse_back(
                    &splice(source, graphs.iter().map(|&(bytes, graph)| (bytes, graph.function.trim_end()))),
                    &graphs,
                    phase,
                )?;
            }
            checked
                .graphs
                .push((phase, graphs.iter().map(|(_, graph)| &*graph.function).collect::<Vec<_>>().join("\n")));
        }
        let mut edits = Vec::new();
        for golden in &contents.goldens {
            let Some(Printed { blocks, .. }) = printed.get(&(golden.method, golden.phase)) else {
                return Err(mismatch(&golden.position, format_args!("{} does not run on this function", golden.phase)));
            };
            if words(blocks)? != words(&source[golden.bytes.clone()])? {
                if !self.update {
                    return Err(mismatch(
                        &golden.position,
                        format_args!("the graph after {} is:\n{}", golden.phase, blocks.trim_end()),
                    ));
                }
                edits.push((&golden.bytes, blocks.replace('\n', if source.contains("\r\n") { "\r\n" } else { "\n" })));
            }
        }
        checked.source = splice(source, edits.iter().map(|(bytes, text)| (*bytes, &**text)));
        checked.runs =
            contents.runs.iter().zip(&self.outcomes).map(|(run, outcome)| format!("{} {outcome}", run.call)).collect();
        Ok(checked)
    }

    fn parse_back(&mut self, source: &str, graphs: &[(&Range<usize>, &Printed)], phase: &str) -> Result<(), Error> {
        let fault = |error| Error::new(format_args!("the text after {phase} does not parse back: {error}\n{source}"));
        let file = self.parse(source).map_err(fault)?;
        for (function, (_, printed)) in file.bodies().zip(graphs) {
            let again = function.view(file.module.host())?.to_string();
            if again != printed.function {
                return Err(fault(Error::new(format_args!("it becomes\n{again}"))));
            }
        }
        self.run(file, Options::default(), &format!("parsed back after {phase}"), None).map(drop).map_err(fault)
    }

    fn run(
        &mut self,
        file: File,
        options: Options,
        how: &str,
        recorder: Option<Arc<Recorder>>,
    ) -> Result<Contents, Error> {
        let (File { module, contents }, is_first, counts_bytes) = (file, self.outcomes.is_empty(), recorder.is_some());
        recorder.into_iter().for_each(|recorder| module.add_phase(recorder));
        let instance = module.compile(Options { verify: true, ..options });
        let instance =
            instance.map_err(|error| error.at(Some(SourcePosition { file: self.name.into(), line: 1, column: 1 })))?;
        for (index, run) in contents.runs.iter().enumerate() {
            if !is_first && matches!(run.expected, Some(Expected::Fails(_))) {
                continue;
            }
            let (outcome, bytes) = instance.call_measured(run.method, &run.arguments);
            let found = describe(instance.host(), &outcome);
            if is_first {
                check_outcome(instance.host(), run, &outcome)?;
                self.outcomes.push(found);
            } else if found != self.outcomes[index] {
                return Err(mismatch(
                    &run.position,
                    format_args!("{} {}, but {how} it {found}", run.call, self.outcomes[index]),
                ));
            }
            if let Some(expected) = run.bytes.filter(|&expected| counts_bytes && expected != bytes) {
                return Err(mismatch(
                    &run.position,
                    format_args!("{} allocates {bytes} bytes, not {expected}", run.call),
                ));
            }
        }
        Ok(contents)
    }
}

fn check_outcome(host: &dyn Host, run: &Run, outcome: &Result<Data, Trap>) -> Result<(), Error> {
    let found = describe(host, outcome);
    let expected = match (&run.expected, outcome) {
        (Some(Expected::Fails(part)), Err(Trap::Invalid(error))) if error.message.contains(part) => return Ok(()),
        (Some(Expected::Fails(part)), _) => format!("fails: {part}"),
        (_, Err(Trap::Invalid(_))) => return Err(mismatch(&run.position, format_args!("{} {found}", run.call))),
        (None, _) => return Ok(()),
        (Some(Expected::Returns(result)), _) => describe(host, &Ok(result.clone())),
        (Some(Expected::Throws(exception)), _) => describe(host, &Err(Trap::Threw(exception.clone()))),
        (Some(Expected::Deoptimizes(frames)), _) => describe(host, &Err(Trap::Deoptimized(frames.clone()))),
    };
    if found == expected {
        Ok(())
    } else {
        Err(mismatch(&run.position, format_args!("{} {found}, but the test expects: {expected}", run.call)))
    }
}
