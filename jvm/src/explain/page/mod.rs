//! What `--report` writes: one HTML file that needs no other.
//!
//! The run goes into it as JSON, and its script sets each name and line as an element's text, never as markup.

mod layout;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use exuvia::Report;
use exuvia::export::{Picture, Role};
use exuvia::host::Position;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::census::{Census, Compilation};
use super::site::{AllocationSite, Line};
use super::text::is_notable;
use crate::vm::Vm;

/// The lines that the page's graphs and tables name by index, since they repeat so often.
struct Lines<'a> {
    vm: &'a Vm,
    indices: FxHashMap<Position, usize>,
    lines: Vec<Line>,
}

impl Lines<'_> {
    fn index(&mut self, position: Position) -> usize {
        *self.indices.entry(position).or_insert_with(|| {
            self.lines.push(self.vm.line(position));
            self.lines.len() - 1
        })
    }
}

impl Vm {
    pub fn page(&self, census: &Census, title: &str, source_path: &[PathBuf]) -> String {
        let (sites, stats) = (self.allocation_sites(census), self.heap.usage());
        let mut lines = Lines { vm: self, indices: Default::default(), lines: Vec::new() };
        let compilations: Vec<_> = census.compilations.borrow().iter().map(|it| compilation(it, &mut lines)).collect();
        let deoptimizations = census.deoptimizations.borrow();
        let deoptimizations = deoptimizations.iter().map(|(&(compiled, position, reason), count)| {
            let line = lines.index(position);
            json!({ "method": self.universe.method(compiled).to_string(), "line": line, "reason": reason, "count": count })
        });
        let deoptimizations: Vec<_> = deoptimizations.collect();

        let named = sites.iter().flat_map(|site| &site.line).chain(&lines.lines);
        let paths: BTreeSet<_> = named.filter(|line| !line.is_library).map(|line| line.path.as_str()).collect();
        let folders = sources::folders(source_path, &self.options.class_path);
        let sources: BTreeMap<_, _> = paths.into_iter().map(|path| (path, self.find_source(&folders, path))).collect();
        let site = |site: &AllocationSite| {
            let mut json = site.to_json();
            json["is_notable"] = is_notable(site, stats.allocated).into();
            json
        };
        let run = json!({
            "title": title,
            "bytes": stats.allocated,
            "collections": stats.collections,
            "sites": sites.iter().map(site).collect::<Vec<_>>(),
            "sources": sources,
            "compilations": compilations,
            "deoptimizations": deoptimizations,
            "lines": lines.lines.iter().map(Line::to_json).collect::<Vec<_>>(),
        });
        // Only a `<` could end the element that holds it, and JSON has that in strings alone.
        let run = run.to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            run = run
        )
    }
}

fn compilation(compilation: &Compilation, lines: &mut Lines) -> Value {
    let Compilation { method, title, finished, time, outcome } = compilation;
    let (vm, nothing) = (lines.vm, Report::default());
    let report = outcome.as_ref().unwrap_or(&nothing);
    let calls = report.inlining.iter().filter(|_| !report.pictures.is_empty());
    let calls = calls.map(|call| {
        json!([call.depth, vm.universe.method(call.callee).to_string(), lines.index(call.site), call.refusal])
    });
    json!({
        "calls": calls.collect::<Vec<_>>(),
        "title": title,
        "line": lines.index(Position { method: *method, bci: 0 }),
        "is_library": vm.universe.method(*method).holder.is_library,
        "finished_ms": finished.as_secs_f64() * 1e3,
        "time_ms": time.as_secs_f64() * 1e3,
        "bailout": outcome.as_ref().err(),
        "bytecodes": report.bytecodes,
        "code_size": report.code_size,
        "graphs": report.pictures.iter().map(|picture| graph(picture, lines)).collect::<Vec<_>>(),
        "code": report.dumps.last().map_or("", |(_, code)| code),
    })
}

fn graph(picture: &Picture, lines: &mut Lines) -> Value {
    let has_row = |&node: &usize| !matches!(picture.nodes[node].role, Role::Begin | Role::Phi | Role::Literal);
    let rows = picture.blocks.iter().map(|block| {
        let nodes = block.nodes.clone().filter(has_row).map(|node| &picture.nodes[node]);
        let nodes = nodes.map(|node| (node.text.as_str(), node.role, node.trace.as_deref()));
        let jump = block.jump.as_deref().map(|jump| (jump, Role::Control, None));
        [(block.header.as_str(), Role::Begin, None)].into_iter().chain(nodes).chain(jump).collect::<Vec<_>>()
    });
    let rows: Vec<_> = rows.collect();
    let sizes = rows.iter().map(|rows| layout::size_of(rows.iter().map(|&(text, role, _)| (text, role))));
    let layout = layout::arrange(&picture.blocks, sizes.collect());
    let blocks = picture.blocks.iter().zip(&rows).zip(layout.boxes).map(|((block, rows), bounds)| {
        let rows = rows.iter().map(|&(text, role, trace)| {
            let trace: Vec<_> = trace.into_iter().flatten().map(|&position| lines.index(position)).collect();
            json!([text, format!("{role:?}").to_lowercase(), trace])
        });
        json!({ "box": bounds, "frequency": block.frequency as f32, "rows": rows.collect::<Vec<_>>() })
    });
    let edges = layout.edges.iter().map(|edge| json!([edge.is_back, edge.probability, edge.points]));
    json!({ "phase": picture.phase, "blocks": blocks.collect::<Vec<_>>(), "edges": edges.collect::<Vec<_>>() })
}
