//! The engine against fuzzylite: its recorded outputs, and the program itself where it is installed.

use std::process::Command;

use arena_sdk::Rng;

use super::System;
use crate::player::SHIPPED;

const SMALL: &str = include_str!("../../tests/data/small.fis");
const SHAPES: &str = include_str!("../../tests/data/shapes.fis");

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

/// The largest difference from fuzzylite over 300 random inputs.
fn difference_from_fuzzylite(source: &str) -> f64 {
    let system = System::parse(source).unwrap();
    let mut rng = Rng::new(1);
    let mut point = |_| -> Vec<f64> {
        let within = |[low, high]: [f64; 2]| low + rng.unit() * (high - low);
        system.inputs.iter().map(|input| input.range).map(within).collect()
    };
    let points: Vec<_> = (0..300).map(&mut point).collect();
    let rows =
        points.iter().map(|point| point.iter().map(|x| format!("{x} ")).collect::<String>() + "\n");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.fis"), source).unwrap();
    std::fs::write(folder.path().join("in.fld"), rows.collect::<String>()).unwrap();
    let arguments = "-i in.fis -if fis -of fld -d in.fld -decimals 9 -dheader false -dinputs false";
    let ran =
        Command::new("fuzzylite").args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let outputs = String::from_utf8(ran.stdout).unwrap();
    assert_eq!(outputs.lines().count(), points.len(), "{outputs}");
    let differences = points.iter().zip(outputs.lines()).map(|(point, theirs)| {
        let theirs: f64 = theirs.trim().parse().unwrap();
        assert!(theirs.is_finite(), "no rule covers {point:?}");
        (system.evaluate(point).unwrap() - theirs).abs()
    });
    differences.fold(0.0, f64::max)
}

#[test]
#[ignore = "needs the program fuzzylite"]
fn agrees_with_fuzzylite() {
    let other_operators = SHAPES
        .replace("'min'", "'prod'")
        .replace("OrMethod='max'", "OrMethod='probor'")
        .replace("AggMethod='max'", "AggMethod='probor'");
    let defuzzified = ["som", "lom"].map(|method| SHAPES.replace("centroid", method));
    for source in
        SHIPPED.into_iter().chain([SHAPES, &other_operators, &defuzzified[0], &defuzzified[1]])
    {
        let difference = difference_from_fuzzylite(source);
        assert!(difference < 1e-5, "{difference} in\n{source}");
    }
}

#[test]
fn a_bad_file_gets_its_line() {
    for (from, to, reason) in [
        ("mamdani", "sugeno", "line 3: expected mamdani"),
        ("NumRules=3", "NumRules=4", "line 6: [rules] has 3 rules"),
        ("[0 0 0.3 0.7]", "[0 0 0,3 0,7]", "line 17: trapmf takes 4 numbers, not 6"),
        ("[0 0 0.3 0.7]", "[0 0 0.7 0.3]", "line 17: trapmf's numbers must not fall"),
        ("'trapmf',[0 0", "'blob',[0 0", "line 17: the shape must be one of trimf"),
        ("Range=[0 1]", "Range=[0 nan]", "line 15: `nan` is not a number"),
        ("2 0, 3", "3 0, 3", "line 36: 3 is no term of a variable that has 2"),
        ("2 0, 3", "2, 3", "line 36: expected 2 input terms"),
        ("[Input2]", "[Input3]", "[input2] is missing"),
        ("[System]", "hello", "line 1: expected [System]"),
    ] {
        let error = System::parse(&SMALL.replace(from, to)).unwrap_err();
        assert!(error.starts_with(reason), "{error}");
    }
}
