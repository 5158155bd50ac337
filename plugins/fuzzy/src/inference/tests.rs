//! The engine against fuzzylite's recorded outputs, and against that program and Octave where they are installed.

use std::process::Command;

use arena_sdk::Rng;

use super::System;
use crate::player::{self, SHIPPED};

const SMALL: &str = include_str!("../../tests/data/small.fis");
const SHAPES: &str = include_str!("../../tests/data/shapes.fis");
const PLAIN: &str = include_str!("../../tests/data/plain.fis");
const INFINITE: &str = include_str!("../../tests/data/infinite-corner.fis");

#[test]
fn gives_fuzzylites_recorded_outputs() {
    let as_saved_on_windows = SMALL.to_uppercase().replace('\n', " \r\n\r\n").replace('=', " = ");
    for source in [SMALL, &as_saved_on_windows] {
        let system = System::parse(source).unwrap();
        for (inputs, expected) in [
            ([0.2, 2.0], 1.758621),
            ([0.4, 7.0], 1.684059),
            ([0.5, 5.0], 2.0),
            ([0.6, 1.0], 2.542560),
            ([0.9, 9.0], 3.0),
        ] {
            assert!((system.evaluate(&inputs).unwrap() - expected).abs() < 1e-6, "{inputs:?}");
        }
    }
}

const FUZZYLITE: &[&str] = &[
    "fuzzylite",
    "-i",
    "in.fis",
    "-if",
    "fis",
    "-of",
    "fld",
    "-d",
    "in.fld",
    "-decimals",
    "9",
    "-dheader",
    "false",
    "-dinputs",
    "false",
];

const OCTAVE: &[&str] = &[
    "octave-cli",
    "--eval",
    "pkg load fuzzy-logic-toolkit; printf('%.9f\\n', evalfis(load('in.fld'), readfis('in.fis'), 601))",
];

/// The largest difference from what the `peer` command prints, over so many random inputs.
fn difference_from(peer: &[&str], source: &str, count: usize) -> f64 {
    let system = System::parse(source).unwrap();
    let points = random_points(&system, count);
    let rows =
        points.iter().map(|point| point.iter().map(|x| format!("{x} ")).collect::<String>() + "\n");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.fis"), source).unwrap();
    std::fs::write(folder.path().join("in.fld"), rows.collect::<String>()).unwrap();
    let ran = Command::new(peer[0]).args(&peer[1..]).current_dir(&folder).output().unwrap();
    let [outputs, errors] = [ran.stdout, ran.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(outputs.lines().count(), count, "{outputs}{errors}");
    let differences = points.iter().zip(outputs.lines()).map(|(point, theirs)| {
        let theirs: f64 = theirs.trim().parse().unwrap();
        assert!(theirs.is_finite(), "no rule covers {point:?}");
        (system.evaluate(point).unwrap() - theirs).abs()
    });
    differences.fold(0.0, f64::max)
}

fn random_points(system: &System, count: usize) -> Vec<Vec<f64>> {
    let mut rng = Rng::new(1);
    let point = |_| {
        let within = |[low, high]: [f64; 2]| low + rng.unit() * (high - low);
        system.inputs.iter().map(|input| input.range).map(within).collect()
    };
    (0..count).map(point).collect()
}

#[test]
#[ignore = "needs the program fuzzylite"]
fn agrees_with_fuzzylite() {
    let other_operators = SHAPES
        .replace("'min'", "'prod'")
        .replace("OrMethod='max'", "OrMethod='probor'")
        .replace("AggMethod='max'", "AggMethod='probor'");
    let defuzzified = ["som", "lom"].map(|method| SHAPES.replace("centroid", method));
    let hedged = ["1.01 -2.05, 1", "1.2 1.3, 1.2", "-1.4 0.99, 1.05"]
        .map(|rule| SHAPES.replace("1 1, 1", rule));
    let others = [
        other_operators,
        SMALL.replace("OrMethod='max'", "OrMethod=''"),
        SMALL.replace("[0 0 10]", "[-inf 4 10]").replace("[0.3 0.7 1 1]", "[0.3 0.7 0.8 inf]"),
    ];
    let changed = others.iter().chain(&defuzzified).chain(&hedged).map(String::as_str);
    for source in SHIPPED.into_iter().chain([SHAPES, INFINITE]).chain(changed) {
        let difference = difference_from(FUZZYLITE, source, 300);
        assert!(difference < 1e-5, "{difference} in\n{source}");
    }
}

#[test]
#[ignore = "needs Octave and its fuzzy logic toolkit"]
fn the_shipped_systems_open_in_octave() {
    for source in SHIPPED {
        // It samples the output at other points.
        let difference = difference_from(OCTAVE, source, 20);
        assert!(difference < 0.01, "{difference} in\n{source}");
    }
}

/// What a system for before the flop advises, with its hand's one border moved by `shift`.
fn advice(source: &str, shift: f64, points: &[Vec<f64>]) -> Result<Vec<usize>, String> {
    let inputs =
        [("hand", vec![shift]), ("position", vec![]), ("opponent", vec![]), ("stack", vec![])];
    let system = player::read(source, &inputs)?;
    Ok(points.iter().map(|point| system.nearest_term(system.evaluate(point).unwrap())).collect())
}

#[test]
fn the_same_system_written_otherwise_advises_the_same() {
    let points = random_points(&System::parse(PLAIN).unwrap(), 100);
    // Its two terms cross at 5.5.
    let expected = Vec::from_iter(points.iter().map(|point| usize::from(point[0] > 5.5)));
    let inputs_exchanged = (PLAIN.replace("Input1", "Input_").replace("Input4", "Input1"))
        .replace("Input_", "Input4")
        .replace("1 0 0 0,", "0 0 0 1,")
        .replace("2 0 0 0,", "0 0 0 2,");
    let other_names =
        PLAIN.replace("'raise'", "'bet'").replace("larger_raise", "raise").replace("hand", "mão");
    let reordered = include_str!("../../tests/data/terms-reordered.fis");
    for source in [PLAIN, INFINITE, reordered, &inputs_exchanged, &other_names] {
        assert_eq!(advice(source, 0.0, &points).as_ref(), Ok(&expected), "{source}");
    }
    for unclear in
        [reordered.replace("all_in", "shove"), inputs_exchanged.replace("position", "seat")]
    {
        assert!(advice(&unclear, 0.0, &points).unwrap_err().contains("is out of its place"));
    }
}

#[test]
fn a_border_moves_by_its_shift() {
    let points = [5.3, 5.7, 6.3, 6.7].map(|hand| vec![hand, 0.0, 0.0, 0.0]);
    assert_eq!(
        [0.0, 1.0].map(|shift| advice(PLAIN, shift, &points).unwrap()),
        [[0, 1, 1, 1], [0, 0, 0, 1]]
    );
}

#[test]
fn a_bad_file_gets_its_line() {
    for (from, to, reason) in [
        ("mamdani", "sugeno", "line 3: expected mamdani"),
        ("NumRules=3", "NumRules=4", "line 6: [rules] has 3 rules"),
        ("[0 0 0.3 0.7]", "[0 0 0,3 0,7]", "line 17: trapmf takes 4 numbers, not 6"),
        ("[0 0 0.3 0.7]", "[0 0 0.7 0.3]", "line 17: trapmf's numbers must be in rising order"),
        ("'trapmf',[0 0", "'blob',[0 0", "line 17: the shape must be one of trimf"),
        ("Range=[0 1]", "Range=[0 nan]", "line 15: `nan` is not a number"),
        ("2 0, 3", "3 0, 3", "line 36: 3 is no term of a variable that has 2"),
        ("2 0, 3", "2.7 0, 3", "line 36: 2.7 is no hedge"),
        ("Range=[0 1]", "Range=[0 inf]", "line 15: expected [low high], both finite"),
        ("'trapmf',[0 0", "'pimf',[-inf 0", "line 17: only trimf and trapmf may have infinite"),
        ("AndMethod='min'", "AndMethod=''", "line 7: expected min or prod"),
        ("NumOutputs=1", "NumOutputs=2", "line 5: a system may have only one output"),
        ("2 0, 3", "2, 3", "line 36: expected 2 input terms"),
        ("[Input2]", "[Input3]", "[input2] is missing"),
        ("[System]", "hello", "line 1: expected [System]"),
    ] {
        let error = System::parse(&SMALL.replace(from, to)).unwrap_err();
        assert!(error.starts_with(reason), "{error}");
    }
}
