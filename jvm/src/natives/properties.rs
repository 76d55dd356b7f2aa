//! The system properties that a program starts with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::JAVA_VERSION;
use crate::vm::Vm;

const FIXED: &[(&str, &str)] = &[
    ("java.version", JAVA_VERSION),
    ("java.specification.version", JAVA_VERSION),
    ("java.vm.specification.version", JAVA_VERSION),
    ("java.vm.specification.name", "Java Virtual Machine Specification"),
    ("java.vm.name", "exuvia"),
    ("java.vm.info", "mixed mode"),
    ("java.vm.vendor", "exuvia"),
    ("java.vm.version", env!("CARGO_PKG_VERSION")),
    ("java.io.tmpdir", "/tmp"),
    ("java.library.path", ""),
    // The common pool then has no threads, and the caller runs its tasks.
    ("java.util.concurrent.ForkJoinPool.common.parallelism", "0"),
    ("os.name", "Linux"),
    ("os.arch", "amd64"),
    ("sun.arch.data.model", "64"),
    ("sun.cpu.endian", "little"),
    ("file.encoding", "UTF-8"),
    ("native.encoding", "UTF-8"),
    ("stdin.encoding", "UTF-8"),
    ("stdout.encoding", "UTF-8"),
    ("stderr.encoding", "UTF-8"),
    ("sun.jnu.encoding", "UTF-8"),
    ("file.separator", "/"),
    ("path.separator", ":"),
    ("line.separator", "\n"),
];

pub fn all(vm: &Vm) -> BTreeMap<String, String> {
    let text = |path: PathBuf| path.display().to_string();
    let (language, country) = locale();
    let user = account("/etc/passwd", 2, &rustix::process::getuid().as_raw().to_string());
    let user_column = |index: usize| user.as_ref()?.get(index).cloned();
    let found = [
        ("java.home", vm.loader.library.jdk().map(|jdk| text(jdk.home.clone()))),
        ("java.class.path", std::env::join_paths(&vm.options.class_path).ok().map(|path| text(path.into()))),
        ("os.version", Some(rustix::system::uname().release().to_string_lossy().into())),
        ("user.dir", Some(std::env::current_dir().map_or("?".into(), text))),
        ("user.home", user_column(5).or_else(|| std::env::var("HOME").ok()).or(Some("?".into()))),
        ("user.name", user_column(0).or(Some("?".into()))),
        ("user.language", Some(language)),
        ("user.country", country),
    ];
    let found = found.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
    let fixed = FIXED.iter().map(|&(name, value)| (name.into(), value.into()));
    fixed.chain(found).chain(vm.options.properties.clone()).collect()
}

/// The columns of the first line of a file such as `/etc/passwd` that has the key in a column.
pub fn account(file: &str, column: usize, key: &str) -> Option<Vec<String>> {
    let accounts = std::fs::read_to_string(file).ok()?;
    let line = accounts.lines().find(|line| line.split(':').nth(column) == Some(key))?;
    Some(line.split(':').map(String::from).collect())
}

/// The language and the country in a setting such as `de_CH.UTF-8`.
fn locale() -> (String, Option<String>) {
    let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    let setting = settings.find(|setting| !setting.is_empty()).unwrap_or_default();
    let name = setting.split(['.', '@']).next().unwrap_or_default();
    match name.split_once('_') {
        Some((language, country)) => (language.into(), Some(country.into())),
        None if matches!(name, "" | "C" | "POSIX") => ("en".into(), None),
        None => (name.into(), None),
    }
}
