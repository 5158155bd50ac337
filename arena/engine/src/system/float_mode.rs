//! How this thread rounds, whether it flushes tiny numbers to zero, and which operations trap.
//! A library can change all that without calling any function.

#![expect(unsafe_code, reason = "only assembly can read these registers")]

/// Whether the mode is the one in which every process starts. It takes a few cycles.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn is_default() -> bool {
    /// The low bits of MXCSR only record which exceptions have happened.
    const SSE_CONTROL: u32 = !0x3F;
    let (mut sse, mut x87) = (0_u32, 0_u16);
    // SAFETY: each instruction stores one register in a variable of its size.
    unsafe {
        std::arch::asm!(
            "stmxcsr [{}]",
            "fnstcw [{}]",
            in(reg) &raw mut sse,
            in(reg) &raw mut x87,
            options(nostack, preserves_flags),
        );
    }
    // The initial values in the System V ABI for AMD64, section 3.4.1.
    sse & SSE_CONTROL == 0x1F80 && x87 == 0x037F
}

/// Whether the mode is the one in which every process starts. It takes a few cycles.
#[cfg(target_arch = "aarch64")]
#[inline]
pub(crate) fn is_default() -> bool {
    let control: u64;
    // SAFETY: it only reads a register.
    unsafe { std::arch::asm!("mrs {}, fpcr", out(reg) control, options(nostack, preserves_flags)) };
    control == 0
}

/// On other processors, only the functions of `fenv.h` are noticed, by their names.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) fn is_default() -> bool {
    true
}
