//! The interface of WebAssembly bots.

use crate::releases;
use crate::support::{Folder, line, repository};

#[test]
fn a_module_with_every_import_and_export_of_each_release_plays() {
    let frozen = releases().into_iter().map(|release| release.join("module.wat"));
    for path in
        frozen.filter(|it| it.exists()).chain([repository().join("plugin-api/abi/module.wat")])
    {
        let folder = Folder::new();
        folder.assemble("first.wasm", &std::fs::read_to_string(&path).unwrap());
        let league = folder.json("league ipd:rounds=3 ./first.wasm ad --cycles 1");
        assert_eq!(line(&league, "ad")["score"], 5.0, "{}", path.display());
    }
}
