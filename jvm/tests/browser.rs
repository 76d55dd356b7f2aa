//! Opens the page of `--report` in the headless Chromium on `PATH`, and reads what its script has built.

#[path = "jvm/support.rs"]
#[expect(dead_code, unused_imports, unused_macros, reason = "the other tests use the rest")]
mod support;

use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Run, markup_classes};

struct Page {
    file: PathBuf,
    folder: TempDir,
}

impl Page {
    fn of(arguments: &str) -> Page {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("page.html");
        let run = Run::of(&format!("-Xbatch --report {} {arguments}", file.display()));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        Page { file, folder }
    }

    /// The markup of what is shown at this place in the page.
    fn open(&self, fragment: &str) -> String {
        let mut chromium = Command::new("chromium");
        chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        chromium.args(["--disable-background-networking", "--disable-component-update", "--enable-logging=stderr"]);
        chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        chromium.arg(format!("--user-data-dir={}", self.folder.path().join("profile").display()));
        let output = chromium.arg("--dump-dom").arg(format!("file://{}#{fragment}", self.file.display())).output();
        let output = output.expect("these tests need chromium on PATH");
        let (page, log) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && !log.contains(":CONSOLE"), "{log}");
        page.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0.into()
    }
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    page.split_once(&format!("<section id=\"{id}\">")).unwrap().1.split_once("</section>").unwrap().0
}

#[test]
fn the_source_has_each_verdict_at_its_line() {
    let page = Page::of("-cp tests/java/explain.jar Causes").open("");
    let source = section(&page, "source");
    for (code, verdict, cause) in [
        ("new Point(n, 1)", "removed", "removed"),
        ("new Pair(n, 5)", "rare", "stored to the static field sink"),
        ("new Pair(n, 9)", "kept", "which was not inlined (too large)"),
    ] {
        let line = source.split("<div class=\"line ").find(|line| line.contains(code)).unwrap();
        let notes = line.split_once("class=\"note\"").unwrap().1;
        assert!(line.starts_with(verdict) && notes.contains(cause), "{line}");
    }
    assert!(section(&page, "allocations").contains("320.6 MB"));
    assert!(section(&page, "compilations").contains("Causes.main (loop at"));
    assert!(section(&page, "deoptimizations").contains("unreached"));
}

#[test]
fn a_method_is_drawn_with_its_virtual_objects_and_its_code() {
    let page = Page::of("-cp tests/java/explain.jar Causes");
    let first = page.open("");
    let graph = section(&first, "graphs");
    assert!(graph.contains("class=\"row virtual\"") && graph.contains("class=\"row allocation\""));
    let link = section(&first, "compilations").split("href=\"#").find(|it| it.contains("Causes.main (loop")).unwrap();
    let code = page.open(&link.split_once('"').unwrap().0.replace("escape", "code"));
    assert!(section(&code, "graphs").contains("push rbp"));
}

#[test]
fn a_large_method_is_laid_out() {
    let page = Page::of("-cp tests/java/generated.jar LongMethod").open("");
    let count = |text| section(&page, "graphs").matches(text).count();
    assert!(count("class=\"block") > 1000 && count("marker-end") > count("class=\"block"));
}

#[test]
fn names_and_source_stay_text() {
    let classes = markup_classes();
    let page = Page::of(&format!("--source-path tests/java/explain -cp {} Markup", classes.path().display())).open("");
    assert!(!page.contains("<img") && !page.contains("<script"), "{page}");
    for id in ["allocations", "source", "graphs"] {
        assert!(section(&page, id).contains("&lt;img src=x&gt;"), "{id}");
    }
    assert!(section(&page, "source").contains("&lt;/script&gt;&lt;img"));
}
