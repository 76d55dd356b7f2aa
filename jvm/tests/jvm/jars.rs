//! The committed jars were built from the committed sources.

use libtest_mimic::Trial;
use sha2::{Digest, Sha256};

use crate::support::{GENERATED_JAR, files, jar_entry, path, trial};

pub fn trials() -> Vec<Trial> {
    let suites = std::fs::read_dir(path("tests/java")).unwrap().map(Result::unwrap).filter(|it| it.path().is_dir());
    let suites = suites.map(|suite| format!("tests/java/{}", suite.file_name().display()));
    let folders =
        ["jvm/core", "jvm/support", "tests/jdk/library", "tests/jdk/programs", "benches/kernels", "examples/java"];
    let folders = folders.map(String::from).into_iter().chain(suites);
    let jars = folders.map(|folder| (format!("{folder}.jar"), folder, "java"));
    let jars = jars.chain([(GENERATED_JAR.into(), "tools/generator".into(), "py")]);
    jars.map(|(jar, folder, kind)| trial(&format!("jars::{folder}"), move || is_fresh(&jar, &folder, kind))).collect()
}

fn is_fresh(jar: &str, folder: &str, extension: &str) {
    let folder = path(folder);
    let line = |source: &std::path::PathBuf| {
        let hash: String =
            Sha256::digest(std::fs::read(source).unwrap()).iter().map(|it| format!("{it:02x}")).collect();
        format!("{hash}  {}\n", source.strip_prefix(&folder).unwrap().display())
    };
    let hashes: String = files(&folder, extension).iter().map(line).collect();
    let recorded = jar_entry(&path(jar), "META-INF/sources.sha256");
    assert!(hashes.as_bytes() == recorded, "{jar} is stale: run tools/build-jars");
}
