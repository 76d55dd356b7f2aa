//! All that is particular to x86-64 Linux: the registers of Cranelift's `tail` convention, and the stubs between
//! compiled code and Rust.
//!
//! `r15` holds the thread. Every frame starts with the caller's `rbp` and the return address.

use std::arch::naked_asm;

use crate::host::Kind;

pub const ARGUMENT_REGISTERS: usize = 6;
pub const RESULT_REGISTERS: usize = 8;
pub const FLOAT_REGISTERS: usize = 8;

/// The registers in which a C function returns: `rax`, `rdx`, `xmm0` and `xmm1`.
pub const C_RESULTS: [Kind; 4] = [Kind::Long, Kind::Long, Kind::Double, Kind::Double];

/// Bits of a call's status, which is its first integer result.
pub const THREW: u64 = 1;
pub const INVALIDATED: u64 = 2;

/// Where in the thread a slow path leaves its result, and where it finds its function and two arguments.
pub const SLOW_RESULT_OFFSET: usize = crate::host::NULL_READ_LIMIT as usize;
pub const SLOW_REQUEST_OFFSET: usize = SLOW_RESULT_OFFSET + 16;

/// The argument or result registers, in the order in which they are assigned.
#[derive(Default)]
#[repr(C)]
pub struct Registers {
    pub integers: [u64; RESULT_REGISTERS],
    pub floats: [u64; FLOAT_REGISTERS],
}

/// The start of a frame.
#[repr(C)]
pub struct FrameLink {
    pub caller: *mut FrameLink,
    pub return_address: usize,
}

/// What a thunk calls, with the thread, the thunk's data, the arguments to replace by results, and the stub's frame.
pub type Handler = unsafe extern "C" fn(*const (), *const (), *mut Registers, *mut FrameLink);

macro_rules! floats {
    (load $base:literal) => {
        concat!(".irp n,0,1,2,3,4,5,6,7\nmovsd xmm\\n, [", $base, " + 64 + 8 * \\n]\n.endr")
    };
    (store $base:literal) => {
        concat!(".irp n,0,1,2,3,4,5,6,7\nmovsd [", $base, " + 64 + 8 * \\n], xmm\\n\n.endr")
    };
}

macro_rules! integers {
    (load $base:literal, $names:literal) => {
        concat!(".set .Lat, 0\n.irp r,", $names, "\nmov \\r, [", $base, " + .Lat]\n.set .Lat, .Lat + 8\n.endr")
    };
    (store $base:literal, $names:literal) => {
        concat!(".set .Lat, 0\n.irp r,", $names, "\nmov [", $base, " + .Lat], \\r\n.set .Lat, .Lat + 8\n.endr")
    };
}

/// Calls compiled code with these registers, and leaves its results in them.
///
/// # Safety
/// `code` follows the `tail` convention with no stack arguments, and the registers hold what it expects.
#[unsafe(naked)]
pub unsafe extern "C" fn enter(thread: *const (), code: usize, registers: *mut Registers) {
    naked_asm!(
        "push rbp; mov rbp, rsp; push r15; push rdx",
        "mov r15, rdi; mov rax, rsi; mov r11, rdx",
        integers!(load "r11", "rdi,rsi,rdx,rcx,r8,r9"),
        floats!(load "r11"),
        "call rax; pop r11",
        integers!(store "r11", "rax,rcx,rdx,rsi,rdi,r8,r9,r10"),
        floats!(store "r11"),
        "pop r15; pop rbp; ret",
    )
}

/// Calls a C function with these words, each in the next register of its kind or else on the stack. Gives
/// [`C_RESULTS`].
///
/// # Safety
/// The function takes these arguments.
pub unsafe fn call_c(function: usize, words: impl Iterator<Item = (u64, Kind)>) -> [u64; C_RESULTS.len()] {
    #[unsafe(naked)]
    unsafe extern "C" fn call(function: usize, registers: *mut Registers, stack: *const u64, count: usize) {
        naked_asm!(
            "push rbp; mov rbp, rsp; push rsi; push rsi; mov r10, rdi; mov r11, rsi",
            "test cl, 1; jz 2f; push rax",
            "2: jrcxz 3f; push qword ptr [rdx + 8 * rcx - 8]; dec rcx; jmp 2b",
            "3:",
            integers!(load "r11", "rdi,rsi,rdx,rcx,r8,r9"),
            floats!(load "r11"),
            "call r10; mov r11, [rbp - 8]",
            integers!(store "r11", "rax,rcx,rdx"),
            floats!(store "r11"),
            "leave; ret",
        )
    }
    let (mut registers, mut stack) = (Registers::default(), Vec::new());
    let mut free = [registers.integers[..ARGUMENT_REGISTERS].iter_mut(), registers.floats.iter_mut()];
    for (word, kind) in words {
        free[usize::from(kind.is_floating())].next().map_or_else(|| stack.push(word), |register| *register = word);
    }
    // SAFETY: passed on from the caller.
    unsafe { call(function, &raw mut registers, stack.as_ptr(), stack.len()) };
    [registers.integers[0], registers.integers[2], registers.floats[0], registers.floats[1]]
}

/// The reverse of [`enter`]. A thunk jumps here with its data in `rax` and its handler in `r10`.
#[unsafe(naked)]
unsafe extern "C" fn leave() {
    naked_asm!(
        "push rbp; mov rbp, rsp; sub rsp, 128",
        integers!(store "rsp", "rdi,rsi,rdx,rcx,r8,r9"),
        floats!(store "rsp"),
        "mov rdi, r15; mov rsi, rax; mov rdx, rsp; mov rcx, rbp; call r10",
        integers!(load "rsp", "rax,rcx,rdx,rsi,rdi,r8,r9,r10"),
        floats!(load "rsp"),
        "leave; ret",
    )
}

/// Code that compiled code calls as if it were a method, or C as a function, and that runs `handler`.
pub fn thunk(handler: Handler, data: *const ()) -> Vec<u8> {
    let [handler, data, leave] = [handler as usize, data as usize, leave as *const () as usize].map(usize::to_le_bytes);
    let [to_rax, to_r10, to_r11] = [[0x48, 0xB8], [0x49, 0xBA], [0x49, 0xBB]];
    let jump_to_r11 = [0x41, 0xFF, 0xE3];
    [&to_rax[..], &data, &to_r10, &handler, &to_r11, &leave, &jump_to_r11].concat()
}

/// Calls `function(thread, x, y, frame)` as the thread requests, and leaves the result there. Preserves every register.
///
/// # Safety
/// Only compiled code calls it.
#[unsafe(naked)]
pub unsafe extern "C" fn slow_path() {
    naked_asm!(
        "push rbp; mov rbp, rsp; sub rsp, 336",
        integers!(store "rsp", "rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11"),
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\nmovups [rsp + 80 + 16 * \\n], xmm\\n\n.endr",
        "mov rdi, r15; mov rsi, [r15 + {request} + 8]; mov rdx, [r15 + {request} + 16]; mov rcx, rbp",
        "call [r15 + {request}]; mov [r15 + {result}], rax",
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\nmovups xmm\\n, [rsp + 80 + 16 * \\n]\n.endr",
        integers!(load "rsp", "rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11"),
        "leave; ret",
        request = const SLOW_REQUEST_OFFSET,
        result = const SLOW_RESULT_OFFSET,
    )
}

/// Where a call returns to when its caller's code has been invalidated. It adds that to the status, and goes on at
/// the address that the slow path after the thread's result gives.
///
/// # Safety
/// It is only ever returned to.
#[unsafe(naked)]
pub unsafe extern "C" fn invalidated_return() {
    naked_asm!(
        "or eax, {bit}; push qword ptr [r15 + {result} + 8]; pop qword ptr [r15 + {request}]",
        "call {slow_path}; jmp [r15 + {result}]",
        request = const SLOW_REQUEST_OFFSET,
        bit = const INVALIDATED,
        result = const SLOW_RESULT_OFFSET,
        slow_path = sym slow_path,
    )
}

/// The lowest address of the current thread's stack.
pub fn stack_end() -> usize {
    let (mut attributes, mut end, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read only once they are filled in.
    unsafe {
        assert_eq!(
            libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()),
            0,
            "the thread has a stack"
        );
        libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut end, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    end as usize
}
