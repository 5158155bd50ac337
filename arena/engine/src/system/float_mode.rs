//! How this thread rounds, and whether it flushes tiny numbers to zero. A library can change that
//! without calling any function.

use std::hint::black_box;

/// Whether the mode is the one in which every process starts. It tries three sums, which takes a
/// tenth of the time of reading x86's register MXCSR.
#[inline]
pub(crate) fn is_default() -> bool {
    const STEP: f32 = f32::EPSILON;
    const TINY: f32 = f32::from_bits(1);
    const TERMS: [[f32; 4]; 2] = [[1.0, 1.0, TINY, 0.0], [0.25 * STEP, 0.75 * STEP, TINY, 0.0]];
    const SUMS: [u32; 4] = [1_f32.to_bits(), (1.0 + STEP).to_bits(), 2, 0];
    let [left, right] = black_box(&TERMS);
    // With no branch between them, the four are one instruction.
    let is_right = |lane: usize| (left[lane] + right[lane]).to_bits() == SUMS[lane];
    (0..4).fold(true, |all, lane| all & is_right(lane)) & has_default_x87()
}

/// C's `long double` has a mode of its own there.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "only assembly can read this register")]
#[inline]
fn has_default_x87() -> bool {
    let mut control = 0_u16;
    // SAFETY: it stores one register in a variable of its size.
    unsafe {
        std::arch::asm!("fnstcw [{}]", in(reg) &raw mut control, options(nostack, preserves_flags))
    };
    // The initial value in the System V ABI for AMD64, section 3.4.1.
    control == 0x037F
}

#[cfg(not(target_arch = "x86_64"))]
fn has_default_x87() -> bool {
    true
}

/// Whether machine `code` has an instruction that sets the mode, or bytes that look like one.
pub(crate) fn may_be_set_by(code: &[u8]) -> bool {
    if cfg!(target_arch = "x86_64") {
        // LDMXCSR is `0F AE /2` with an operand in memory; VLDMXCSR has the end of a VEX prefix first.
        let is_load = |it: &[u8]| it[1] == 0xAE && it[2] & 0x38 == 0x10 && it[2] < 0xC0;
        code.windows(3).any(|it| is_load(it) && matches!(it[0], 0x0F | 0x78 | 0xF8))
    } else if cfg!(target_arch = "aarch64") {
        // MSR FPCR, from any register.
        code.as_chunks().0.iter().any(|&word| u32::from_le_bytes(word) & !0x1F == 0xD51B_4400)
    } else {
        true
    }
}
