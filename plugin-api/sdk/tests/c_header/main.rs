//! `arena.h` agrees with the Rust side: on the layout of every struct, the value of every constant,
//! and the meaning of every word of every game.

mod readings;

use std::fmt::Write;
use std::fs::{self, File};
use std::mem::offset_of;
use std::path::Path;
use std::process::Command;

use arena_abi::{c, game};
use arena_sdk::holdem::{Category, Deed, Play, Status, Street};
use arena_sdk::onca::{Ending, Side};
use arena_sdk::tactics::Terrain;
use arena_sdk::{Action, matrix};
use readings::Readings;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// Compiles `source` with every warning as an error.
fn compile(standard: &str, source: &Path, options: &[&str]) {
    let (compiler, language) = if standard.contains("++") { ("c++", "c++") } else { ("cc", "c") };
    let status = Command::new(compiler)
        .args([&format!("-std={standard}"), "-x", language, &format!("-I{HERE}/../abi/include")])
        .args(["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"])
        .arg(source)
        .args(options)
        .status();
    assert!(status.unwrap().success(), "{} as {standard}", source.display());
}

/// Expressions in C, and what Rust says that they are.
fn facts() -> Vec<(String, usize)> {
    let mut facts = Vec::new();
    macro_rules! fields {
        ($name:literal, $type:ty: $($field:ident)*) => {
            $(
                field_size(&mut facts, $name, stringify!($field), |it: &$type| &it.$field);
                let field = stringify!($field).trim_start_matches("r#");
                facts.push((format!("offsetof({}, {field})", $name), offset_of!($type, $field)));
            )*
        };
    }
    macro_rules! layout {
        ($name:literal, $type:ty: $($field:ident)*) => {
            facts.push((format!("sizeof({})", $name), size_of::<$type>()));
            fields!($name, $type: $($field)*);
        };
    }
    fn field_size<S, F>(
        facts: &mut Vec<(String, usize)>,
        name: &str,
        field: &str,
        _: fn(&S) -> &F,
    ) {
        let field = field.trim_start_matches("r#");
        facts.push((format!("sizeof((({name} *)0)->{field})"), size_of::<F>()));
    }
    layout!("arena_words", c::Slice<u64>: at count);
    layout!("arena_bytes", c::Slice<u8>: at count);
    layout!("arena_legal", c::Slice<[u64; 2]>: count);
    layout!("arena_range", [u64; 2]:);
    layout!("arena_param", c::Param: name about r#type flags default_value min max options);
    layout!("arena_argument", c::Argument: name text length integer real);
    layout!("arena_entrant", c::Entrant: size bot family rules arguments argument_count shared limits);
    layout!("arena_limits", c::Limits: move_time match_time bank increment memory);
    layout!("arena_player", c::Player: size entrant seat rng state failure host context time_left);
    layout!("arena_outlook", c::Outlook: over had_chance seat actions);
    layout!("arena_host", c::Host: size copy restore release outlook payoff play play_out view);
    layout!("arena_host", c::Host: hand_value equity);
    layout!("arena_facts", game::Facts: size seats most_seats least_payoff most_payoff zero_sum);
    layout!("arena_facts", game::Facts: perfect_information elo sides cycles most_steps step_time);
    layout!("arena_context", game::Context: size arguments argument_count seats shared rng);
    layout!("arena_context", game::Context: failure offer write begin_part action_count);
    layout!("arena_game", game::Game: name about settings setting_count state_size configure start);
    layout!("arena_game", game::Game: to_act legal play view result name_action draw copy release);
    layout!("arena_game", game::Game: play_out leave scene layout tensor index);
    layout!("arena_game_library", game::Library: size game_size param_size game);
    fields!("arena_bot", c::Bot: name about games params param_count state_size);
    layout!("arena_bot", c::Bot: enter start act observe finish leave extension flags);
    layout!("arena_library", c::Library: abi_version size bot_size param_size version bots bot_count);

    let mut constants = |names: &str, values: &[usize]| {
        assert_eq!(names.split(' ').count(), values.len());
        facts.extend(names.split(' ').map(|name| format!("ARENA_{name}")).zip(values.to_vec()));
    };
    use c::Param as P;
    let codes = [P::INTEGER, P::REAL, P::FLAG, P::CHOICE, P::TEXT, P::FILE, P::SECRET];
    constants("INTEGER REAL FLAG CHOICE TEXT FILE SECRET", &codes.map(|it| it as usize));
    let codes = [c::VERSION, P::OPTIONAL, P::NO_GENE];
    constants("ABI_VERSION OPTIONAL NO_GENE", &codes.map(|it| it as usize));
    let moves = [matrix::COOPERATE, matrix::DEFECT, matrix::ROCK, matrix::PAPER, matrix::SCISSORS];
    constants("COOPERATE DEFECT ROCK PAPER SCISSORS", &moves.map(matrix::Move::index));
    let plays = [Play::Fold, Play::Call];
    constants("HOLDEM_FOLD HOLDEM_CALL", &plays.map(|it| Action::from(it).0 as usize));
    constants("PREFLOP FLOP TURN RIVER", &Street::ALL.map(|it| it as usize));
    let deeds = Deed::ALL.map(|it| it as usize);
    constants("DEED_FOLD DEED_CHECK DEED_CALL DEED_BET DEED_RAISE", &deeds);
    let statuses = [Status::Out, Status::Folded, Status::Active, Status::AllIn];
    let names = "HOLDEM_OUT HOLDEM_FOLDED HOLDEM_ACTIVE HOLDEM_ALL_IN";
    constants(names, &statuses.map(|it| it as usize));
    use Category::*;
    let kinds = [
        HighCard,
        Pair,
        TwoPair,
        ThreeOfAKind,
        Straight,
        Flush,
        FullHouse,
        FourOfAKind,
        StraightFlush,
    ];
    let names = "HIGH_CARD PAIR TWO_PAIR THREE_OF_A_KIND STRAIGHT FLUSH FULL_HOUSE FOUR_OF_A_KIND STRAIGHT_FLUSH";
    constants(names, &kinds.map(|it| it as usize));
    constants("JAGUAR DOGS", &[Side::Jaguar, Side::Dogs].map(|it| it.seat().index()));
    let endings = [Ending::Captures, Ending::Trapped, Ending::Repetition, Ending::PlyLimit];
    let names = "ONCA_CAPTURES ONCA_TRAPPED ONCA_REPETITION ONCA_PLY_LIMIT";
    constants(names, &endings.map(|it| it as usize));
    let terrain = [Terrain::Floor, Terrain::Wall, Terrain::Hole];
    constants("FLOOR WALL HOLE", &terrain.map(|it| it as usize));
    // As `readings` numbers them.
    constants("EFFECT_PASS EFFECT_MOVE EFFECT_HEAL EFFECT_ATTACK", &[0, 1, 2, 3]);
    facts
}

fn check_layout(standards: &[&str]) {
    let mut source = String::from("#include \"arena_game.h\"\n");
    for (index, (expression, value)) in facts().iter().enumerate() {
        // An array of negative size is a static assertion in every standard.
        writeln!(source, "typedef char fact{index}[{expression} == {value} ? 1 : -1];").unwrap();
    }
    source += "static arena_bot bots[1];\nARENA_EXPORT(\"1\", bots)\n";
    source += "static arena_game own;\nARENA_EXPORT_GAME(own)\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, source).unwrap();
    for standard in standards {
        compile(standard, file.path(), &["-fsyntax-only"]);
    }
}

fn check_readings(standard: &str, options: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let [program, input] = ["dump", "input"].map(|name| folder.path().join(name));
    let source = Path::new(HERE).join("tests/c_header/dump.c");
    compile(standard, &source, &[options, &["-o", program.to_str().unwrap()]].concat());
    let readings = Readings::of_every_game();
    fs::write(&input, &readings.input).unwrap();
    let ran = Command::new(program).stdin(File::open(input).unwrap()).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let printed = String::from_utf8(ran.stdout).unwrap();
    for (number, (c, rust)) in printed.lines().zip(readings.expected.lines()).enumerate() {
        assert_eq!(c, rust, "line {number}");
    }
    assert_eq!(printed.len(), readings.expected.len());
}

#[test]
fn c_agrees_with_rust() {
    check_layout(&["c99", "c11", "c17", "c2x"]);
    check_readings("c99", &[]);
}

#[test]
#[ignore = "needs a C++ compiler and its sanitizers"]
fn cpp_agrees_with_rust() {
    check_layout(&["c++11", "c++14", "c++17", "c++20"]);
    check_readings("c++11", &["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
}
