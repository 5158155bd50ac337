//! The interface of WebAssembly bots.

use crate::support::{Folder, line, repository};
use crate::versions;

#[test]
fn a_module_with_every_import_and_export_of_each_release_plays() {
    let today = std::fs::read_to_string(repository().join("plugin-api/abi/module.wat")).unwrap();
    for source in versions("module.wat").into_iter().chain([today]) {
        let folder = Folder::new();
        folder.assemble("first.wasm", &source);
        let league = folder.json("league ipd:rounds=3 ./first.wasm ad --cycles 1");
        assert_eq!(line(&league, "ad")["score"], 5.0, "{source}");
    }
}
