//! Natives for clocks, waiting, output and the environment.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use exuvia::host::Fault;

use crate::exceptions::{Exception, Java};
use crate::heap::Object;
use crate::vm::Vm;

const STANDARD_OUTPUT: i32 = 1;

pub extern "C" fn nano_time() -> i64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as i64
}

pub extern "C" fn current_time_millis() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}

/// With one thread, this is all that `notify` has to do.
pub fn require_lock(object: Object) -> Java<()> {
    if object.is_locked() { Ok(()) } else { Err(Exception::not_owner()) }
}

pub fn wait(vm: &Vm, object: Object, millis: u64) -> Java<()> {
    require_lock(object)?;
    if millis == 0 {
        return Err(Exception::unsupported("threads, so nothing could end this wait"));
    }
    vm.console.flush();
    std::thread::sleep(Duration::from_millis(millis));
    Ok(())
}

pub fn write(vm: &Vm, fd: i32, bytes: &[u8]) {
    if fd == STANDARD_OUTPUT { vm.console.write_out(bytes) } else { vm.console.write_error(bytes) }
}

pub fn environment(vm: &Vm, name: &str) -> Result<Object, Fault> {
    vm.new_optional_string(std::env::var_os(name).as_ref().map(|value| value.to_string_lossy()).as_deref())
}

pub fn property(vm: &Vm, name: &str) -> Result<Object, Fault> {
    let value = vm.options.properties.get(name).cloned().or_else(|| built_in_property(vm, name));
    vm.new_optional_string(value.as_deref())
}

fn built_in_property(vm: &Vm, name: &str) -> Option<String> {
    Some(match name {
        "java.version" | "java.specification.version" | "java.vm.specification.version" => crate::JAVA_VERSION.into(),
        "java.vm.name" => "exuvia".into(),
        "java.vm.version" => env!("CARGO_PKG_VERSION").into(),
        "java.class.path" => std::env::join_paths(&vm.options.class_path).ok()?.display().to_string(),
        "java.io.tmpdir" => std::env::temp_dir().display().to_string(),
        "user.dir" => std::env::current_dir().ok()?.display().to_string(),
        "user.home" => std::env::home_dir()?.display().to_string(),
        "os.name" => "Linux".into(),
        "os.arch" => "amd64".into(),
        "file.encoding" | "stdout.encoding" | "stderr.encoding" => "UTF-8".into(),
        "file.separator" => "/".into(),
        "path.separator" => ":".into(),
        "line.separator" => "\n".into(),
        _ => return None,
    })
}
