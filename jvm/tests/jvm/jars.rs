//! The committed jars were built from the committed sources.

use libtest_mimic::Trial;
use sha2::{Digest, Sha256};

use crate::support::{files, jar_entry, path, trial};

pub fn trials() -> Vec<Trial> {
    let suites = std::fs::read_dir(path("tests/java")).unwrap().map(Result::unwrap).filter(|it| it.path().is_dir());
    let suites = suites.map(|suite| format!("tests/java/{}", suite.file_name().display()));
    let folders =
        ["jvm/core", "jvm/support", "tests/jdk/library", "tests/jdk/programs", "benches/kernels", "examples/java"]
            .map(String::from)
            .into_iter()
            .chain(suites);
    folders.map(|folder| trial(&format!("jars::{folder}"), move || is_fresh(&folder))).collect()
}

fn is_fresh(name: &str) {
    let folder = path(name);
    let line = |source: &std::path::PathBuf| {
        let hash: String =
            Sha256::digest(std::fs::read(source).unwrap()).iter().map(|it| format!("{it:02x}")).collect();
        format!("{hash}  {}\n", source.strip_prefix(&folder).unwrap().display())
    };
    let hashes: String = files(&folder, "java").iter().map(line).collect();
    let recorded = jar_entry(&folder.with_extension("jar"), "META-INF/sources.sha256");
    assert!(hashes.as_bytes() == recorded, "{name}.jar is stale: run tools/build-jars");
}
