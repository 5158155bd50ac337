//! What the tests of bad bots share.

use std::path::Path;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Folder, repository};

/// The league as it would be printed if `bots` had never been entered.
pub(crate) fn without(mut league: Value, bots: &[&str]) -> Value {
    let standings = league["standings"].as_array_mut().unwrap();
    standings.retain(|line| bots.iter().all(|bot| line["bot"] != *bot));
    league
}

/// Waits for `condition`. The deadline only keeps a failing test from hanging.
#[track_caller]
pub(crate) fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "never came true: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Folder {
    /// Checks that in `league` the bot `bad`, entered by `entry`, is disqualified at its second
    /// fault for `reason`, and that the rest is `clean`.
    #[track_caller]
    pub(crate) fn blames(&self, league: &str, entry: &str, reason: &str, clean: &Value) {
        let ran = self.ok(&format!("{league} {entry} --max-faults 1 --format json"));
        assert!(ran.stderr.contains(reason), "{entry}: {}", ran.stderr);
        let found: Value = serde_json::from_str(&ran.stdout).unwrap();
        let last = found["standings"].as_array().unwrap().last().unwrap();
        assert_eq!(
            [&last["bot"], &last["disqualified"], &last["faults"], &last["score"]],
            [&json!("bad"), &json!(true), &json!(2), &Value::Null],
            "{entry}"
        );
        assert_eq!(&without(found, &["bad"]), clean, "{entry}");
    }

    /// The league, which must be the same with one job, with three, and when it is resumed half way.
    #[track_caller]
    pub(crate) fn same_in_any_run(&self, league: &str, cycles: u32) -> Value {
        let league = format!("league {league} --seed 1");
        let found = self.json(&format!("{league} --cycles {cycles} -j 1"));
        assert_eq!(found, self.json(&format!("{league} --cycles {cycles} -j 3")), "{league}");
        std::fs::remove_file(self.path("half.db")).ok();
        self.ok(&format!("{league} --cycles {} --out half.db", cycles / 2));
        let resumed = self.ok(&format!("league half.db --cycles {cycles} --format json"));
        assert!(!resumed.stderr.contains("changed"), "{league}: {}", resumed.stderr);
        assert_eq!(found, serde_json::from_str::<Value>(&resumed.stdout).unwrap(), "{league}");
        found
    }

    /// The number of living processes that run in this folder.
    pub(crate) fn processes(&self) -> usize {
        let own = self.path("").canonicalize().unwrap();
        let all = Path::new("/proc").read_dir().unwrap().flatten();
        all.filter(|process| process.path().join("cwd").read_link().is_ok_and(|cwd| cwd == own))
            .count()
    }

    /// Writes a Python bot with the helper beside it. `body` is that of its class.
    pub(crate) fn python_bot(&self, path: &str, body: &str) {
        let helper = Path::new(path).with_file_name("arena_bot.py");
        self.copy(&repository().join("plugin-api/python/arena_bot.py"), helper.to_str().unwrap());
        let body = body.replace('\n', "\n    ");
        let class = format!("class Bot(arena_bot.Bot):\n    {body}");
        self.write(path, format!("import os, time, arena_bot\n{class}\narena_bot.run(Bot)\n"));
    }

    /// Builds a library that runs the C statements `code` as it is loaded.
    pub(crate) fn library_that_runs(&self, name: &str, code: &str) {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
             char arena_plugin_v1_early[256];\n\
             __attribute__((constructor)) static void early(void) {{ {code} }}\n"
        );
        self.compile(name, &source, &[]);
    }
}
