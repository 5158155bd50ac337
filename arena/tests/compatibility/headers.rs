//! The structs and enums of the C headers only ever gain members at their end.

use crate::support::repository;
use crate::versions;

/// The members of each struct and enum, with no comments and no spaces. A struct's name comes first.
fn declarations(header: &str) -> Vec<String> {
    let code = header.split("/*").map(|part| part.split_once("*/").map_or(part, |it| it.1));
    let code = String::from_iter(code.flat_map(str::split_whitespace));
    let starts = ["typedefstruct", "enum{"].into_iter().flat_map(|it| code.match_indices(it));
    let members = starts.map(|(at, _)| code[at..].split_once('}').unwrap().0);
    members.map(|it| format!("{},", it.trim_end_matches([',', ';'])).replace(';', ",")).collect()
}

#[test]
fn every_released_member_keeps_its_place() {
    for name in ["arena.h", "arena_game.h"] {
        let path = repository().join("plugin-api/abi/include").join(name);
        let today = declarations(&std::fs::read_to_string(path).unwrap());
        for released in versions(name) {
            let released = declarations(&released);
            assert!(released.len() >= 4, "{name}");
            for old in released {
                assert!(today.iter().any(|new| new.starts_with(&old)), "{name} has changed {old}");
            }
        }
    }
}
