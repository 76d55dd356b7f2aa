//! Natives for clocks, waiting, output, system calls and the environment.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use exuvia::host::Fault;

use crate::exceptions::{Exception, Java};
use crate::heap::{Address, Object};
use crate::vm::Vm;

const STANDARD_OUTPUT: i32 = 1;

pub extern "C" fn nano_time() -> i64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as i64
}

pub extern "C" fn current_time_millis() -> i64 {
    nanos_since_epoch() / 1_000_000
}

/// With one thread, this is all that `notify` has to do.
pub fn require_lock(object: Object) -> Java<()> {
    if object.is_locked() { Ok(()) } else { Err(Exception::not_owner()) }
}

pub fn wait(vm: &Vm, object: Object, millis: u64) -> Java<()> {
    require_lock(object)?;
    sleep(vm, Duration::from_millis(millis))
}

/// No time at all stands for ever.
pub fn sleep(vm: &Vm, time: Duration) -> Java<()> {
    if time.is_zero() {
        return Err(Exception::unsupported("threads, so nothing could end this wait"));
    }
    vm.console.flush();
    std::thread::sleep(time);
    Ok(())
}

pub fn nanos_since_epoch() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64)
}

/// Gives zero or the negated error number.
pub fn write(vm: &Vm, fd: i32, bytes: &[u8]) -> i32 {
    if fd == STANDARD_OUTPUT {
        return -vm.console.write_out(bytes);
    }
    vm.console.write_error(bytes);
    0
}

pub fn environment(vm: &Vm, name: &str) -> Result<Object, Fault> {
    vm.new_optional_string(std::env::var_os(name).as_ref().map(|value| value.to_string_lossy()).as_deref())
}

/// The environment, with each name followed by its value.
pub fn all_environment(vm: &Vm) -> Java<Object> {
    let texts: Vec<_> = std::env::vars_os().flat_map(<[_; 2]>::from).collect();
    vm.new_array_with(vm.array_of(vm.known().bytes)?, texts.len(), |index| {
        Ok(vm.new_optional_bytes(Some(texts[index].as_encoded_bytes()))?)
    })
}

/// Makes a Linux system call, and gives its result or the negated error number.
pub fn system_call(vm: &Vm, number: i32, [a, b, c, d, e, f]: [u64; 6]) -> i64 {
    // The call may wait, or write where the console does.
    vm.console.flush();
    // SAFETY: only the support classes call this, with memory that the library has checked or allocated.
    match unsafe { libc::syscall(number.into(), a, b, c, d, e, f) } {
        -1 => last_error().into(),
        result => result,
    }
}

/// Resolves a C string into a buffer of `PATH_MAX` bytes, and gives zero or the negated error number.
pub fn real_path(path: Address, result: Address) -> i32 {
    // SAFETY: only the support classes call this, with such a string and such a buffer.
    if unsafe { libc::realpath(path.0 as *const _, result.0 as *mut _) }.is_null() { last_error() } else { 0 }
}

fn last_error() -> i32 {
    -std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EIO)
}

/// What `strerror` says.
pub fn error_text(number: i32) -> String {
    let text = std::io::Error::from_raw_os_error(number).to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}
