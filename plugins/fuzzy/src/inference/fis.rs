//! Reads MATLAB's `.fis` format. Case, quotes and spacing are free; `%` and `#` start comment lines.

use std::collections::HashMap;

use super::shape::Shape;
use super::system::{Clause, Defuzzifier, Hedge, Operator, Rule, System, Variable};

const MOST_LINES: usize = 20_000;
const MOST_VARIABLES_OR_TERMS: usize = 100;
const LARGEST_NUMBER: f64 = 1e12;

/// Some text, and the number of its line.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

struct Section<'a> {
    heading: Line<'a>,
    lines: Vec<Line<'a>>,
}

impl System {
    /// The error starts with the line, where there is one.
    pub(crate) fn parse(source: &str) -> Result<Self, String> {
        let source = source.to_lowercase();
        let sections = split(&source)?;
        let section = |name: &str| sections.get(name).ok_or_else(|| format!("[{name}] is missing"));
        let system = section("system")?;
        system.get("type")?.one_of(&[("mamdani", ())])?;
        let outputs = system.get("numoutputs")?;
        if outputs.count()? > 1 {
            return Err(outputs.error("a system may have only one output, which is the action"));
        }
        let inputs = (1..=system.get("numinputs")?.count()?)
            .map(|number| section(&format!("input{number}"))?.variable())
            .collect::<Result<Vec<_>, _>>()?;
        let output = section("output1")?.variable()?;
        let rules = section("rules")?.lines.iter().map(|line| line.rule(&inputs, &output));
        let rules = rules.collect::<Result<Vec<_>, _>>()?;
        let declared = system.get("numrules")?;
        if declared.numbers()? != [rules.len() as f64] {
            return Err(declared.error(format!("[rules] has {} rules", rules.len())));
        }

        let rules = Vec::from_iter(rules.into_iter().flatten());

        use {Defuzzifier as D, Operator as O};
        let conjunctions = [("min", O::Min), ("prod", O::Product)];
        let disjunctions = [("max", O::Max), ("probor", O::ProbabilisticOr), ("sum", O::Sum)];
        let defuzzifiers = [
            ("centroid", D::Centroid),
            ("bisector", D::Bisector),
            ("som", D::SmallestOfMaximum),
            ("mom", D::MiddleOfMaximum),
            ("lom", D::LargestOfMaximum),
        ];
        // fuzzylite leaves out an operator that no rule uses.
        let connective = |key, needs_all, options: &[(&str, Operator)]| {
            let is_used =
                rules.iter().any(|it| it.needs_all == needs_all && it.conditions.len() > 1);
            let line = system.get(key)?;
            if line.word().is_empty() && !is_used { Ok(options[0].1) } else { line.one_of(options) }
        };
        Ok(Self {
            and: connective("andmethod", true, &conjunctions)?,
            or: connective("ormethod", false, &disjunctions[..2])?,
            implication: system.get("impmethod")?.one_of(&conjunctions)?,
            aggregation: system.get("aggmethod")?.one_of(&disjunctions)?,
            defuzzifier: system.get("defuzzmethod")?.one_of(&defuzzifiers)?,
            sampled: output.sample(),
            inputs,
            output,
            rules,
        })
    }
}

fn split(source: &str) -> Result<HashMap<&str, Section<'_>>, String> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for (number, text) in (1..).zip(source.lines()) {
        let line = Line { number, text: text.trim() };
        let heading = line.text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match (heading, sections.last_mut()) {
            _ if number > MOST_LINES => return Err(format!("it has more than {MOST_LINES} lines")),
            _ if line.text.is_empty() || line.text.starts_with(['%', '#']) => {}
            (Some(name), _) => {
                sections.push(Section { heading: line.with(name), lines: Vec::new() })
            }
            (None, Some(section)) => section.lines.push(line),
            (None, None) => return Err(line.error("expected [System]; is this a .fis file?")),
        }
    }
    let mut by_name = HashMap::new();
    for section in sections {
        let heading = section.heading;
        if by_name.insert(heading.text, section).is_some() {
            return Err(heading.error("this section is there twice"));
        }
    }
    Ok(by_name)
}

impl<'a> Section<'a> {
    /// The value of the one line that reads `key=value`.
    fn get(&self, key: &str) -> Result<Line<'a>, String> {
        let mut values = self.lines.iter().filter_map(|line| {
            let (found, value) = line.text.split_once('=')?;
            (found.trim() == key).then(|| line.with(value))
        });
        match (values.next(), values.next()) {
            (Some(value), None) => Ok(value),
            (_, Some(again)) => Err(again.error(format!("`{key}` is there twice"))),
            (None, _) => Err(self.heading.error(format!("this section has no `{key}`"))),
        }
    }

    fn variable(&self) -> Result<Variable, String> {
        let line = self.get("range")?;
        let range = match line.numbers()?[..] {
            [low, high] if low < high && (high - low).is_finite() => [low, high],
            _ => return Err(line.error("expected [low high], both finite")),
        };
        let terms = (1..=self.get("nummfs")?.count()?)
            .map(|number| self.get(&format!("mf{number}"))?.term());
        let (term_names, terms) = terms.collect::<Result<_, _>>()?;
        let name = self.get("name").map(Line::name).unwrap_or_default();
        Ok(Variable { name, range, terms, term_names })
    }
}

impl<'a> Line<'a> {
    fn with(self, text: &'a str) -> Self {
        Self { text: text.trim(), ..self }
    }

    fn error(self, reason: impl std::fmt::Display) -> String {
        format!("line {}: {reason}", self.number)
    }

    fn word(self) -> &'a str {
        self.text.trim_matches(['\'', '"']).trim()
    }

    /// Its letters and digits, so that `all_in` and `All-in` are the same.
    fn name(self) -> String {
        self.text.chars().filter(|letter| letter.is_alphanumeric()).collect()
    }

    fn one_of<T: Copy>(self, options: &[(&str, T)]) -> Result<T, String> {
        let found = options.iter().find(|(name, _)| *name == self.word()).map(|&(_, value)| value);
        let names: Vec<_> = options.iter().map(|(name, _)| *name).collect();
        found.ok_or_else(|| self.error(format!("expected {}", names.join(" or "))))
    }

    fn numbers(self) -> Result<Vec<f64>, String> {
        let items = self.text.split([' ', '\t', ',', '[', ']']).filter(|item| !item.is_empty());
        let read = |item: &str| {
            let is_allowed = |number: &f64| number.abs() <= LARGEST_NUMBER || number.is_infinite();
            let number = item.parse().ok().filter(is_allowed);
            number.ok_or_else(|| self.error(format!("`{item:.40}` is not a number within ±1e12")))
        };
        items.map(read).collect()
    }

    fn count(self) -> Result<usize, String> {
        let count =
            self.word().parse().ok().filter(|count| (1..=MOST_VARIABLES_OR_TERMS).contains(count));
        count.ok_or_else(|| {
            self.error(format!("expected a count from 1 to {MOST_VARIABLES_OR_TERMS}"))
        })
    }

    /// `'name':'shape',[numbers]`
    fn term(self) -> Result<(String, Shape), String> {
        let parts = self.text.rsplit_once(':');
        let parts = parts.and_then(|(name, rest)| Some((name, rest.split_once(',')?)));
        let (name, (shape, numbers)) =
            parts.ok_or_else(|| self.error("expected 'name':'shape',[numbers]"))?;
        let shape = Shape::new(self.with(shape).word(), &self.with(numbers).numbers()?);
        Ok((self.with(name).name(), shape.map_err(|why| self.error(why))?))
    }

    /// `terms of the inputs, term of the output (weight) : 1 for AND or 2 for OR`. `None` for a rule
    /// that concludes nothing.
    fn rule(self, inputs: &[Variable], output: &Variable) -> Result<Option<Rule>, String> {
        let plain = self.text.replace(['(', ')', ':'], " ");
        let numbers = Line { text: &plain, ..self }.numbers()?;
        let Some((terms, &[conclusion, weight, connective])) =
            numbers.split_at_checked(inputs.len())
        else {
            let count = inputs.len();
            return Err(
                self.error(format!("expected {count} input terms, then `, output (weight) : 1`"))
            );
        };
        if !(0.0..=1.0).contains(&weight) || ![1.0, 2.0].contains(&connective) {
            return Err(
                self.error("the weight must be from 0 to 1, and the last number 1 (and) or 2 (or)")
            );
        }
        let mut conditions = Vec::new();
        for (input, (&term, variable)) in terms.iter().zip(inputs).enumerate() {
            conditions.extend(self.clause(term, variable)?.map(|clause| (input, clause)));
        }
        let needs_all = connective == 1.0;
        let conclusion = self.clause(conclusion, output)?;
        Ok(conclusion.map(|conclusion| Rule { conditions, needs_all, weight, conclusion }))
    }

    /// Terms count from 1. A negative one is "not", 0 is no test, and a fraction is a hedge.
    fn clause(self, number: f64, variable: &Variable) -> Result<Option<Clause>, String> {
        let count = variable.terms.len();
        if number.abs().floor() > count as f64 {
            return Err(self.error(format!("{number} is no term of a variable that has {count}")));
        }
        let (term, thousandths) = (number.abs() as usize, (number.abs().fract() * 1000.0).round());
        let hedge = match (term, thousandths as u32) {
            (0, 0) => return Ok(None),
            (_, 990) => Hedge::Any,
            (1.., 0) => Hedge::None,
            (1.., 10) => Hedge::Seldom,
            (1.., 50) => Hedge::Somewhat,
            (1.., 200) => Hedge::Very,
            (1.., 300) => Hedge::Extremely,
            (1.., 400) => Hedge::VeryVery,
            _ => {
                let known = "a term and .01, .05, .2, .3 or .4, or else 0.99";
                return Err(self.error(format!("{number} is no hedge; expected {known}")));
            }
        };
        Ok(Some(Clause { term: term.saturating_sub(1), hedge, is_negated: number < 0.0 }))
    }
}
