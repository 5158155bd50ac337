//! Makes WebAssembly modules from the text format, which needs no toolchain.

use super::Folder;

/// Where a module's buffer begins. The bytes from 1024 up to here are the test's own.
pub(crate) const BUFFER: u32 = 4096;

const IMPORTS: &str = r#"
    (import "arena_v1" "answer" (func $answer (param i32 i32)))
    (import "arena_v1" "refuse" (func $refuse (param i32 i32)))
    (import "arena_v1" "fail" (func $fail (param i32 i32)))
    (import "arena_v1" "fuel_left" (func $fuel_left (result i64)))
    (import "arena_v1" "copy" (func $copy (param i32) (result i32)))
    (import "arena_v1" "play" (func $play (param i32 i64 i64)))
    (import "arena_v1" "play_out" (func $play_out (param i32 i32 i64) (result i32)))
    (import "arena_v1" "hand_value" (func $hand_value (param i64) (result i32)))
    (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "random_get" (func $random_get (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (import "wasi_snapshot_preview1" "path_open"
        (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))"#;

/// `$spin` takes five fuel for each turn, and `$print` writes some bytes of the memory.
const HELPERS: &str = r#"
    (func $spin (param $turns i32)
        (loop (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))))))
    (func $print (param $at i32) (param $length i32)
        (i32.store (i32.const 1000) (local.get $at))
        (i32.store (i32.const 1004) (local.get $length))
        (drop (call $fd_write (i32.const 1) (i32.const 1000) (i32.const 1) (i32.const 1008))))"#;

/// A module whose one bot, `name`, plays any game. `top` has further parts of the module. `act` is the
/// body of the function that chooses a move, in which `$first` is the first legal one.
pub(crate) fn wasm_bot(name: &str, top: &str, act: &str) -> String {
    wasm_bot_with(name, "", top, act)
}

/// The same, with the JSON of some `params`.
pub(crate) fn wasm_bot_with(name: &str, params: &str, top: &str, act: &str) -> String {
    let manifest =
        format!(r#"{{"bots":[{{"name":"{name}","games":["any"],"params":[{params}]}}]}}"#);
    let length = manifest.len();
    format!(
        r#"(module {IMPORTS} (memory (export "memory") 4) (data (i32.const 0) {manifest:?}) {HELPERS}
        (func (export "arena_v1_manifest") (call $answer (i32.const 0) (i32.const {length})))
        (func (export "arena_v1_buffer") (param i32) (result i32) (i32.const {BUFFER}))
        {top}
        (func $act (export "arena_v1_act") (param $words i32) (param i32) (param $time i64) (result i64)
            (local $first i64) (local $own i32)
            (local.set $first (i64.load offset={BUFFER} (i32.mul (local.get $words) (i32.const 8))))
            {act}))"#
    )
}

impl Folder {
    #[track_caller]
    pub(crate) fn assemble(&self, name: &str, text: &str) {
        self.write(name, wat::parse_str(text).unwrap());
    }

    /// Writes `NAME.wasm`, as [`wasm_bot`] makes it.
    #[track_caller]
    pub(crate) fn wasm_bot(&self, name: &str, top: &str, act: &str) {
        self.assemble(&format!("{name}.wasm"), &wasm_bot(name, top, act));
    }
}
