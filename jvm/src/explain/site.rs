//! The records that `--explain` prints and `--stats` writes.

use std::fmt;

use exuvia::allocations::Verdict;
use serde_json::{Value, json};

/// The objects of one class that one source line has made.
#[derive(Clone, Debug)]
pub struct AllocationSite {
    /// Their class, as in `java.lang.String` or `int[]`.
    pub class: String,
    /// The application's innermost line on the stack, or else the library's. `None` if no Java code was running.
    pub line: Option<Line>,
    /// The line in the class library that has made them for it, if one has.
    pub library_line: Option<Line>,
    /// Whether the line makes new objects, and does not only box values that came as fields.
    pub is_new: bool,
    /// What became of them once the code had warmed up.
    pub verdict: Verdict,
    /// Why they were allocated, the most bytes first.
    pub reasons: Vec<Reason>,
}

/// One cause of a site's allocations.
#[derive(Clone, Debug)]
pub struct Reason {
    /// A word for the cause, which `docs/explain.md` lists.
    pub kind: &'static str,
    /// The cause, as a phrase about the object.
    pub text: String,
    /// Where it is, and then the inlined calls that lead there.
    pub trace: Vec<Line>,
    /// The application's line that has led there, if neither the trace nor the site names it.
    pub caller: Option<Line>,
    /// What the programmer could do about it.
    pub hint: Option<String>,
    /// What it means for the site. A cause that ends when the code has warmed up has [`Verdict::Removed`].
    pub verdict: Verdict,
    /// The bytes that it has cost, headers included.
    pub bytes: u64,
    /// The objects that it has cost.
    pub objects: u64,
}

/// A line of source code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    /// The file with its package, as in `java/lang/String.java`, or else the class.
    pub path: String,
    /// Its number, if the class file has it.
    pub number: Option<u16>,
    /// The method, as `Class.method`.
    pub method: String,
    /// Whether it belongs to the class library or to the VM.
    pub is_library: bool,
}

impl AllocationSite {
    /// The bytes that were really allocated.
    pub fn bytes(&self) -> u64 {
        self.reasons.iter().map(|reason| reason.bytes).sum()
    }

    /// The objects that were really allocated.
    pub fn objects(&self) -> u64 {
        self.reasons.iter().map(|reason| reason.objects).sum()
    }

    pub(crate) fn to_json(&self) -> Value {
        let reasons = self.reasons.iter().map(|reason| {
            json!({
                "kind": reason.kind,
                "text": reason.text,
                "trace": reason.trace.iter().map(Line::to_json).collect::<Vec<_>>(),
                "caller": reason.caller.as_ref().map(Line::to_json),
                "hint": reason.hint,
                "verdict": name_of(reason.verdict),
                "bytes": reason.bytes,
                "objects": reason.objects,
            })
        });
        json!({
            "class": self.class,
            "line": self.line.as_ref().map(Line::to_json),
            "library_line": self.library_line.as_ref().map(Line::to_json),
            "is_new": self.is_new,
            "verdict": name_of(self.verdict),
            "bytes": self.bytes(),
            "objects": self.objects(),
            "reasons": reasons.collect::<Vec<_>>(),
        })
    }
}

pub(super) fn name_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Removed => "removed",
        Verdict::Rare => "rare",
        Verdict::Kept => "kept",
    }
}

impl Line {
    /// `File.java:LINE`.
    pub fn source(&self) -> String {
        let file = self.path.rsplit('/').next().unwrap_or_default();
        self.number.map_or_else(|| file.into(), |number| format!("{file}:{number}"))
    }

    pub(super) fn to_json(&self) -> Value {
        json!({ "source": self.source(), "path": self.path, "number": self.number, "method": self.method, "is_library": self.is_library })
    }
}

/// As a stack trace has it.
impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}({})", self.method, self.source())
    }
}
