//! Builds libraries from C.

use std::process::Command;

use super::{Folder, repository};

/// A library whose one bot, `name`, plays any game. `top` is at file scope, and `act` is the body
/// of the function that chooses a move.
pub(crate) fn c_bot(name: &str, top: &str, act: &str) -> String {
    format!(
        r#"#define _GNU_SOURCE 1
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        #include "arena.h"
        {top}
        static arena_action act(arena_player *me, arena_words view, arena_legal legal) {{ {act} }}
        static const arena_bot bots[] = {{{{.name = "{name}", .games = "any", .act = act}}}};
        ARENA_EXPORT("1", bots)"#
    )
}

impl Folder {
    /// Compiles `source`, which may include `arena.h`, to the library `name`.
    #[track_caller]
    pub(crate) fn compile(&self, name: &str, source: &str, options: &[&str]) {
        self.compile_with("cc", &format!("{name}.c"), name, source, options);
    }

    /// The same for C++.
    #[track_caller]
    pub(crate) fn compile_cpp(&self, name: &str, source: &str, options: &[&str]) {
        self.compile_with("c++", &format!("{name}.cpp"), name, source, options);
    }

    #[track_caller]
    fn compile_with(&self, compiler: &str, file: &str, name: &str, source: &str, options: &[&str]) {
        self.write(file, source);
        let mut compile = Command::new(compiler);
        compile.current_dir(self.path("")).args(["-shared", "-fPIC", "-o", name, file]);
        compile.args(options).arg("-I").arg(repository().join("plugin-api/abi/include"));
        assert!(compile.status().unwrap().success(), "{source}");
    }
}
