//! The files for other tools: graphs, the page and the map for `perf`. `tests/browser.rs` opens the page.

use std::collections::HashMap;

use libtest_mimic::Trial;

use crate::support::{MARKUP, Run, exuvia, markup_classes, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        dot_has_each_phase_and_quotes_names,
        bgv_has_the_lines_of_the_text_form,
        the_page_holds_the_source_as_data,
        a_file_that_cannot_be_written_stops_the_run_before_it_starts,
        the_perf_map_names_compiled_code,
    ]
}

/// Runs `Markup` with an option that names a file, and gives what the file holds.
fn written(options: &str, name: &str) -> (Run, Vec<u8>) {
    let folder = markup_classes();
    let file = folder.path().join(name);
    let run = Run::of(&format!("-Xbatch {options} {} -cp {} Markup", file.display(), folder.path().display()));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    (run, std::fs::read(file).unwrap())
}

fn dot_has_each_phase_and_quotes_names() {
    let dot = String::from_utf8(written("--dump Markup.step --graphs", "graphs.dot").1).unwrap();
    let titles: Vec<_> = dot.lines().filter_map(|line| line.strip_prefix("digraph ")).collect();
    assert!(titles.iter().all(|title| title.starts_with("\"Markup.step after ")), "{titles:?}");
    assert!(titles.contains(&"\"Markup.step after escape\" {"), "{titles:?}");
    for line in dot.lines() {
        assert_eq!(line.replace(r"\\", "").replace("\\\"", "").matches('"').count() % 2, 0, "{line}");
    }
    assert!(dot.contains("<img src=x>") && !dot.contains("&lt"), "{dot}");
}

/// Reads as much of BGV 7.0 as we write, and keeps the text of each pooled object.
struct Reader<'a> {
    bytes: &'a [u8],
    pool: HashMap<usize, String>,
    edge_lists: HashMap<String, usize>,
}

impl Reader<'_> {
    fn number(&mut self, size: usize) -> usize {
        self.bytes.split_off(..size).unwrap().iter().fold(0, |all, &byte| all << 8 | usize::from(byte))
    }

    fn list<T>(&mut self, count_size: usize, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.number(count_size)).map(|_| read(self)).collect()
    }

    fn string(&mut self) -> String {
        String::from_utf8(self.list(4, |it| it.number(1) as u8)).unwrap()
    }

    fn pooled(&mut self) -> String {
        let id = match self.number(1) {
            5 => return String::new(),
            0 => self.number(2),
            _ => {
                let id = self.number(2);
                return self.pool[&id].clone();
            }
        };
        let text = match self.number(1) {
            1 => self.string(),
            2 => (self.pooled(), self.number(4)).0,
            3 => (self.string(), (self.number(1) == 1).then(|| self.list(4, Self::pooled))).0,
            4 => (format!("{}.{}{}", self.pooled(), self.pooled(), self.pooled()), self.number(8)).0,
            6 => {
                let (class, _template) = (self.pooled(), self.string());
                let inputs = self.list(2, |it| (assert_eq!(it.number(1), 1), it.pooled(), it.pooled())).len();
                let outputs = self.list(2, |it| (assert_eq!(it.number(1), 1), it.pooled())).len();
                self.edge_lists.insert(class.clone(), inputs + outputs);
                class
            }
            8 => format!("({}){}", self.list(2, Self::pooled).concat(), self.pooled()),
            9 => format!("{}@{}{} {}", self.pooled(), self.number(4), self.pooled(), self.pooled()),
            tag => panic!("pool tag {tag}"),
        };
        self.pool.insert(id, text.clone());
        text
    }

    fn properties(&mut self) -> HashMap<String, String> {
        let value = |it: &mut Self| if it.number(1) == 0 { it.pooled() } else { it.number(8).to_string() };
        self.list(2, |it| (it.pooled(), value(it))).into_iter().collect()
    }

    /// The name of a graph, and the properties of its nodes.
    fn graph(&mut self) -> (String, Vec<HashMap<String, String>>) {
        let (_id, name, _arguments, _) = (self.number(4), self.string(), self.number(4), self.properties());
        let (nodes, edges): (Vec<_>, Vec<Vec<_>>) = self
            .list(4, |it| {
                let (_id, class, _has_predecessor, properties) =
                    (it.number(4), it.pooled(), it.number(1), it.properties());
                (properties, (0..it.edge_lists[&class]).flat_map(|_| it.list(2, |it| it.number(4))).collect())
            })
            .into_iter()
            .unzip();
        assert!(edges.concat().iter().all(|&node| node < nodes.len()));
        let blocks = self.list(4, |it| (it.number(4), it.list(4, |it| it.number(4)), it.list(4, |it| it.number(4))).1);
        assert_eq!(blocks.concat(), Vec::from_iter(0..nodes.len()));
        (name, nodes)
    }
}

fn bgv_has_the_lines_of_the_text_form() {
    let (run, bytes) = written("--dump Markup.step --graphs", "graphs.bgv");
    let bytes = bytes.strip_prefix(b"BIGV\x07\x00\x00").unwrap();
    let mut reader = Reader { bytes, pool: HashMap::new(), edge_lists: HashMap::new() };
    assert_eq!([reader.pooled(), reader.pooled(), reader.pooled()], ["Markup.step", "Markup.step", "Markup.step(I)I"]);
    let _ = (reader.number(4), reader.properties());
    let graphs: HashMap<_, _> = std::iter::from_fn(|| (reader.number(1) == 1).then(|| reader.graph())).collect();
    assert!(reader.bytes.is_empty());

    let text = run.stderr.split("=== ").find_map(|dump| dump.strip_prefix("Markup.step after escape\n")).unwrap();
    let nodes = &graphs["After escape"];
    let lines: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("  ")).filter(|it| !it.starts_with("jump")).collect();
    assert!(lines.len() > 5 && lines.iter().all(|line| nodes.iter().any(|node| node["label"] == *line)), "{nodes:?}");
    let allocation = nodes.iter().find(|node| node["label"].contains("= new ")).unwrap();
    assert!(allocation["nodeSourcePosition"].starts_with("Markup.step(I)I@"), "{allocation:?}");
}

fn the_page_holds_the_source_as_data() {
    let page = String::from_utf8(written("--source-path tests/java/explain --report", "page.html").1).unwrap();
    let data = page.split_once("id=\"run\">").unwrap().1.split_once("</script>").unwrap().0;
    assert!(!data.contains('<') && !page.contains("<img"));
    let run: serde_json::Value = serde_json::from_str(data).unwrap();
    assert!(run["sources"]["Markup.java"].as_str().unwrap().contains("</script><img"));
    let causes = run["sites"].as_array().unwrap().iter().flat_map(|site| site["reasons"].as_array().unwrap());
    assert_eq!(causes.filter(|reason| reason["text"].as_str().unwrap().ends_with(MARKUP)).count(), 1);
}

fn a_file_that_cannot_be_written_stops_the_run_before_it_starts() {
    for (options, message) in [
        ("--report missing/page.html", "Could not write missing/page.html"),
        ("--report tools", "Could not write tools"),
        ("--graphs missing/graphs.bgv", "Could not write missing/graphs.bgv"),
        ("--graphs graphs.png", "must end in .dot or .bgv"),
        ("--report missing/Main.java", "is not overwritten"),
    ] {
        let run = Run::of(&format!("{options} -cp tests/java/explain.jar Markup"));
        assert!(run.stderr.starts_with("Error: ") && run.stderr.contains(message), "{options}: {}", run.stderr);
        assert_eq!((run.status, &*run.stdout), (Some(1), ""), "{options}");
    }
}

fn the_perf_map_names_compiled_code() {
    let mut command = exuvia();
    command
        .args("-Xbatch --perf-map -cp tests/java/explain.jar Markup".split(' '))
        .stdout(std::process::Stdio::piped());
    let child = command.spawn().unwrap();
    let file = format!("/tmp/perf-{}.map", child.id());
    assert_eq!(child.wait_with_output().unwrap().stdout, b"24012\n");
    let map = std::fs::read_to_string(&file).unwrap();
    std::fs::remove_file(file).unwrap();
    let entry = map.lines().find_map(|line| line.strip_suffix(" Markup.step")).unwrap();
    let numbers: Vec<_> = entry.split(' ').map(|hex| u64::from_str_radix(hex, 16).unwrap()).collect();
    assert!(matches!(numbers[..], [address, 16..0x1000] if address % 64 == 0), "{map}");
}
