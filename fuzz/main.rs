//! Gives libFuzzer the target that `FUZZ_TARGET` names, and puts its seeds in `FUZZ_CORPUS`.

#![no_main]

mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

use targets::{TARGETS, Target};

/// With no target named, it lists them.
static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let Ok(name) = env::var("FUZZ_TARGET") else {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0);
    };
    TARGETS.iter().find(|target| target.name == name).expect("no target has that name")
});

fn sow() {
    let seeds = (TARGET.seeds)();
    let Some(corpus) = env::var_os("FUZZ_CORPUS") else { return };
    for (index, seed) in seeds.iter().enumerate() {
        let path = Path::new(&corpus).join(format!("seed-{index}"));
        fs::write(path, seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.read)(input);
});
