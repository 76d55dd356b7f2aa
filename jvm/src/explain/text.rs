//! What `--explain` prints.

use std::fmt::Write;

use exuvia::allocations::Verdict;

use super::site::{AllocationSite, Line, Reason};

/// The most sites that remain in a summary, as many that are removed, and the most reasons for each.
const SITES: usize = 30;
const REASONS: usize = 4;

/// A site is large from this share of the bytes on, unless it is as small as those of a JDK's start-up.
const LARGE_SHARE: f64 = 0.01;
const LARGE_BYTES: u64 = 250_000;

/// A site of the library is hot if compiled code has made this many objects there, or else if it is removed and its
/// warm-up has made that many.
const HOT_OBJECTS: u64 = 10_000;
const WARM_UP_OBJECTS: u64 = 200;

/// How much an [`explanation`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The sites that matter most, and the sum of the others.
    Summary,
    /// Every site and every reason.
    All,
}

/// What `--explain` prints of these sites.
pub fn explanation(sites: &[AllocationSite], detail: Detail) -> String {
    let is_complete = detail == Detail::All;
    let total = sites.iter().map(AllocationSite::bytes).sum();
    let mut room = [if is_complete { usize::MAX } else { SITES }; 2];
    let mut text = format!("{} allocated. The sites, largest first:\n", size(total));
    let (mut others, mut other_bytes, mut was_brief) = (0, 0, false);
    for site in sites {
        let is_removed = site.verdict == Verdict::Removed;
        let room = &mut room[usize::from(is_removed)];
        if *room == 0 || !(is_complete || is_notable(site, total)) {
            (others, other_bytes) = (others + 1, other_bytes + site.bytes());
            continue;
        }
        *room -= 1;
        let is_brief = is_removed && site.is_new && !is_complete;
        let gap = if std::mem::replace(&mut was_brief, is_brief) && is_brief { "" } else { "\n" };
        let source = site.line.as_ref().map_or("(no line)".into(), |line| line.source());
        let after = if is_brief && site.bytes() > 0 { " after warm-up" } else { "" };
        let _ = writeln!(
            text,
            "{gap}{:>9}  {source}  {}  {}{after}",
            size(site.bytes()),
            site.class,
            verdict(site.verdict)
        );
        if !is_brief {
            // A class that the VM has generated has no file.
            let written = site.library_line.iter().filter(|line| line.path.ends_with(".java"));
            written.for_each(|line| _ = writeln!(text, "{:11}made in {line}", ""));
            write_reasons(&mut text, &site.reasons, detail);
        }
    }
    if others > 0 {
        let _ = writeln!(text, "\n{:>9}  at {others} more, which --explain=all lists", size(other_bytes));
    }
    text
}

/// Whether a programmer is likely to care about a site, in a run that has allocated `total` bytes.
pub(super) fn is_notable(site: &AllocationSite, total: u64) -> bool {
    let is_own = site.line.as_ref().is_some_and(|line| !line.is_library);
    let is_direct = site.library_line.is_none() && site.reasons.first().is_none_or(|reason| reason.kind != "vm");
    let is_large = site.bytes() >= LARGE_BYTES.max((total as f64 * LARGE_SHARE) as u64);
    let is_hot = |reason: &Reason| !reason.trace.is_empty() && reason.objects >= HOT_OBJECTS;
    match site.verdict {
        _ if is_large => true,
        Verdict::Removed => is_own && site.is_new && (is_direct || site.objects() >= WARM_UP_OBJECTS),
        Verdict::Kept if site.bytes() == 0 => false,
        _ => is_own && ((site.is_new && is_direct) || site.reasons.iter().any(is_hot)),
    }
}

fn write_reasons(text: &mut String, reasons: &[Reason], detail: Detail) {
    let (mut hints, most) = (Vec::new(), if detail == Detail::All { usize::MAX } else { REASONS });
    for reason in reasons.iter().take(most) {
        let _ = writeln!(text, "{:>19}  {}", size(reason.bytes), reason.text);
        let lines = trace(&reason.trace, detail)
            .into_iter()
            .chain(reason.caller.iter().map(|line| format!("called from {line}")));
        lines.for_each(|line| _ = writeln!(text, "{:23}{line}", ""));
        if let Some(hint) = reason.hint.as_ref().filter(|hint| !hints.contains(hint)) {
            let _ = writeln!(text, "{:21}hint: {hint}", "");
            hints.push(hint);
        }
    }
    if let Some(rest @ [_, ..]) = reasons.get(most..) {
        let _ = writeln!(text, "{:>19}  for {} more", size(rest.iter().map(|it| it.bytes).sum()), rest.len());
    }
}

/// A summary has only the ends of a long way through the library.
fn trace(lines: &[Line], detail: Detail) -> Vec<String> {
    let mut rows = Vec::new();
    for run in lines.chunk_by(|a, b| a.is_library && b.is_library && detail == Detail::Summary) {
        for (index, line) in run.iter().enumerate() {
            match index {
                1 if run.len() > 3 => rows.push(format!("... {} more in the library", run.len() - 2)),
                2.. if index < run.len() - 1 => {}
                _ => rows.push(format!("{} {line}", if rows.is_empty() { "at" } else { "inlined at" })),
            }
        }
    }
    rows
}

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Removed => "removed",
        Verdict::Rare => "moved to a rare path",
        Verdict::Kept => "kept",
    }
}

pub(super) fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    // Rounding must not give 1000.0 of a unit.
    let unit = units.into_iter().find(|&(scale, _)| bytes as f64 >= scale * 0.99995);
    unit.map_or(format!("{bytes} B"), |(scale, name)| format!("{:.1} {name}", bytes as f64 / scale))
}
