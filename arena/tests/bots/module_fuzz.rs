//! Modules that call the arena with senseless arguments, or whose bytes are damaged.

use arena_games::Rng;

use crate::support::mutants::{self, mutate};
use crate::support::{Folder, line};

const INTERFACE: &str = include_str!("../../../plugin-api/abi/module.wat");

const WASI: &str = r#"
  (import "wasi_snapshot_preview1" "fd_write" (func (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_fdstat_get" (func (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_res_get" (func (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "poll_oneoff" (func (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_sizes_get" (func (param i32 i32) (result i32)))
  (memory"#;

/// Small ones are likely to be valid. The memory ends at 4194304.
const NUMBERS: [i64; 16] =
    [0, 0, 0, 1, 1, 1, 2, 3, 7, 64, 127, 65_536, 4_194_300, 0x7FFF_FFFF, -8, -1];

/// The interface's own module, which makes some calls as it begins one of its functions.
fn reckless(rng: &mut Rng) -> Vec<u8> {
    let text = INTERFACE.replacen("\n  (memory", WASI, 1);
    let imports = Vec::from_iter(text.lines().filter(|line| line.contains("(import")));
    let (memory, takes_a_copy) = (rng.chance(0.2), rng.chance(0.5));
    let mut calls = String::from(if takes_a_copy { "(drop (call 6 (i32.const 0)))" } else { "" });
    calls
        .extend(memory.then(|| format!("(i32.store (i32.const {}) (i32.const -1))", rng.below(9))));
    for _ in 0..=rng.below(3) {
        let number = rng.below(imports.len());
        let (params, result) =
            imports[number].split_once("(result").unwrap_or((imports[number], ""));
        let types = params.split([' ', ')']).filter(|word| matches!(*word, "i32" | "i64"));
        calls.extend(types.map(|kind| format!("({kind}.const {})", rng.pick(&NUMBERS))));
        calls += &format!("(call {number}){}", if result.is_empty() { "" } else { "(drop)" });
    }
    let act = "(param $nanoseconds i64) (result i64)";
    let others =
        [r#""arena_v1_enter") (param $words i32)"#, r#""arena_v1_finish")"#, r#""_initialize")"#];
    let head = if rng.chance(0.7) { act } else { *rng.pick(&others) };
    assert!(text.contains(head));
    wat::parse_str(text.replacen(head, &format!("{head} {calls}"), 1)).unwrap()
}

#[test]
fn whatever_a_module_does_is_its_own_fault_and_ends_no_process() {
    let (folder, mut rng, mut outcomes) = (Folder::new(), Rng::new(1), [0; 2]);
    for round in 0..mutants::count(3) {
        for number in 0..10 {
            let mut bytes = reckless(&mut rng);
            (number == 0).then(|| mutate(&mut bytes, &mut rng));
            folder.write(&format!("{round}/m{number}.wasm"), bytes);
        }
        let game = ["connect-four", "onca:plies=6", "holdem:hands=2"][round % 3];
        let league = folder.json(&format!(
            "league {game} random random:name=idle --entries {round} --gauntlet random --cycles 1 --fuel 9M --out {round}.db"
        ));
        assert_eq!(line(&league, "random")["faults"], 0, "round {round}");
        for own in league["standings"].as_array().unwrap() {
            outcomes[usize::from(own["faults"] != 0)] += 1;
        }
        let told = format!("{league}{}", folder.json(&format!("faults {round}.db --limit 1000")));
        for sign in ["SIG", "panicked", "corrupted"] {
            assert!(!told.contains(sign), "round {round}: {told}");
        }
    }
    assert!(outcomes[0] > 6 && outcomes[1] > 6, "{outcomes:?}");
}
