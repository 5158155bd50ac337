//! Builds libraries from C.

use std::process::Command;

use super::{Folder, repository};

impl Folder {
    /// Compiles `source`, which may include `arena.h`, to the library `name`.
    #[track_caller]
    pub(crate) fn compile(&self, name: &str, source: &str, options: &[&str]) {
        let file = format!("{name}.c");
        self.write(&file, source);
        let mut compile = Command::new("cc");
        compile.current_dir(self.path("")).args(["-shared", "-fPIC", "-o", name, &file]);
        compile.args(options).arg("-I").arg(repository().join("plugin-api/abi/include"));
        assert!(compile.status().unwrap().success(), "{source}");
    }
}
