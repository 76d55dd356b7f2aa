//! Runs a case of `tests/java/golden` on two VMs in step, one of which only interprets.

use std::path::PathBuf;
use std::process::Command;

use exuvia::host::{ClassInfo, MethodInfo};
use exuvia_jvm::{Jvm, Mode, Options};

/// `run` is called with each number below this before anything is compiled.
const WARM_UP: i64 = 400;

fn jar() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../tests/java/golden.jar"].iter().collect()
}

fn is_outlined(class: &ClassInfo, method: &MethodInfo) -> bool {
    matches!(&*method.name, "demo" | "outlined") || class.name.ends_with("$Outlined")
}

pub struct Case {
    class: &'static str,
    compiled: Jvm,
    interpreted: Jvm,
    dumps: Vec<(&'static str, String)>,
}

/// What one call did.
pub struct Run {
    bytes: u64,
    deoptimizations: u64,
}

impl Case {
    /// A case whose `demo` and `run` are compiled.
    pub fn new(class: &'static str) -> Case {
        Case::warm(class).compile(false)
    }

    /// The same without escape analysis in `demo`.
    pub fn economy(class: &'static str) -> Case {
        Case::warm(class).compile(true)
    }

    fn warm(class: &'static str) -> Case {
        let vm = || Jvm::new(Options { mode: Mode::Manual, class_path: vec![jar()], ..Options::default() }).unwrap();
        let case = Case { class, compiled: vm(), interpreted: vm(), dumps: Vec::new() };
        case.run_all(0..WARM_UP);
        case
    }

    fn compile(mut self, economy: bool) -> Case {
        self.dumps = self.compile_method(self.class, "demo", economy).dumps;
        self.compile_method(self.class, "run", false);
        self
    }

    fn compile_method(&self, class: &str, method: &str, economy: bool) -> exuvia::Report {
        let options = exuvia::Options {
            economy,
            verify: true,
            dump: true,
            never_inline: Some(is_outlined),
            ..Default::default()
        };
        self.compiled.compile(class, method, options).unwrap()
    }

    /// Compiles a method of the case's class, or of a class inside it.
    pub fn and_compile(self, inner: &str, method: &str) -> Case {
        self.compile_method(&format!("{}{inner}", self.class), method, false);
        self
    }

    /// The graph of `demo` after a phase.
    pub fn graph(&self, phase: &str) -> Graph {
        Graph::of(&self.dumps.iter().find(|(name, _)| *name == phase).unwrap().1)
    }

    /// Calls `run`, which must give what the interpreter does.
    #[track_caller]
    pub fn run(&self, argument: i64) -> Run {
        self.run_all(argument..argument + 1)
    }

    #[track_caller]
    pub fn run_all(&self, arguments: std::ops::Range<i64>) -> Run {
        let before = self.compiled.stats();
        for argument in arguments {
            let [actual, expected] =
                [&self.compiled, &self.interpreted].map(|vm| vm.call(self.class, "run", &[argument]).unwrap());
            assert_eq!(actual, expected, "run({argument})");
        }
        let after = self.compiled.stats();
        Run {
            bytes: after.bytes_allocated - before.bytes_allocated,
            deoptimizations: after.deoptimizations - before.deoptimizations,
        }
    }
}

impl Run {
    /// It stayed in compiled code, and allocated this many objects of this size.
    #[track_caller]
    pub fn allocates(self, count: u64, size: u64) {
        assert_eq!((self.bytes, self.deoptimizations), (count * size, 0), "bytes and deoptimizations");
    }

    #[track_caller]
    pub fn allocates_nothing(self) {
        self.allocates(0, 0);
    }

    #[track_caller]
    pub fn deoptimizes(self) {
        assert!(self.deoptimizations > 0);
    }
}

pub struct Graph(pub String);

impl Graph {
    /// The blocks of a dump, without its declarations.
    fn of(dump: &str) -> Graph {
        Graph(dump.split_once("{\n").unwrap().1.rsplit_once('}').unwrap().0.into())
    }

    /// How many lines hold this text.
    pub fn count(&self, text: &str) -> usize {
        self.0.lines().filter(|line| line.contains(text)).count()
    }

    /// The first line that holds this text.
    #[track_caller]
    pub fn line_of(&self, text: &str) -> usize {
        self.0.lines().position(|line| line.contains(text)).unwrap_or_else(|| panic!("no {text} in\n{}", self.0))
    }
}

/// Runs a program whose loop is entered in the middle, and gives the graph of that loop's last compilation.
///
/// It must print what the interpreter does, and allocate only for the trips before the entry.
pub fn enter_loop(class: &str, method: &str) -> Graph {
    let run = |options: &[&str]| {
        let stats = tempfile::NamedTempFile::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_exuvia"));
        let output = command
            .args(options)
            .args(["--core", "--stats"])
            .arg(stats.path())
            .arg("-cp")
            .arg(jar())
            .arg(class)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        (output, serde_json::from_reader::<_, serde_json::Value>(stats.reopen().unwrap()).unwrap())
    };
    let ((expected, _), (actual, stats)) = (run(&["-Xint"]), run(&["-Xbatch", "--verify", "--dump", method]));
    assert_eq!(actual.stdout, expected.stdout);
    assert!(stats["osr_entries"].as_u64().unwrap() > 0 && stats["bailouts"] == 0, "{stats}");
    assert!(stats["bytes_allocated"].as_u64().unwrap() < 250_000, "{stats}");
    let dumps = String::from_utf8(actual.stderr).unwrap();
    let graphs = dumps.split("=== ").filter_map(|dump| dump.split_once(") after reads\n"));
    Graph::of(graphs.last().expect("a compiled loop").1)
}
