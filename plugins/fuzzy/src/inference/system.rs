//! A system of rules, and how it turns inputs into an output.

use super::shape::Shape;

/// The output's range is cut into this many equal slices, and each is sampled at its middle.
const SLICES: usize = 100;

type Samples = [f64; SLICES];

#[derive(Debug)]
pub(crate) struct System {
    pub(super) inputs: Vec<Variable>,
    pub(super) output: Variable,
    /// Each output term at each slice.
    pub(super) sampled: Vec<Samples>,
    pub(super) rules: Vec<Rule>,
    pub(super) and: Operator,
    pub(super) or: Operator,
    pub(super) implication: Operator,
    pub(super) aggregation: Operator,
    pub(super) defuzzifier: Defuzzifier,
}

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) range: [f64; 2],
    pub(super) terms: Vec<Shape>,
    pub(super) term_names: Vec<String>,
}

/// "The variable is (not) (very) this term."
#[derive(Clone, Copy, Debug)]
pub(super) struct Clause {
    pub(super) term: usize,
    pub(super) hedge: Hedge,
    pub(super) is_negated: bool,
}

/// As fuzzylite defines them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Hedge {
    None,
    Seldom,
    Somewhat,
    Very,
    Extremely,
    VeryVery,
    Any,
}

#[derive(Debug)]
pub(super) struct Rule {
    /// With the input that each tests.
    pub(super) conditions: Vec<(usize, Clause)>,
    pub(super) needs_all: bool,
    pub(super) weight: f64,
    pub(super) conclusion: Clause,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Min,
    Product,
    Max,
    Sum,
    ProbabilisticOr,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Defuzzifier {
    Centroid,
    Bisector,
    SmallestOfMaximum,
    MiddleOfMaximum,
    LargestOfMaximum,
}

impl System {
    /// Moves the border between each term of `input` and the next by its entry of `shifts`.
    pub(crate) fn move_borders(&mut self, input: usize, shifts: &[f64]) {
        let shift = |border: Option<usize>| border.and_then(|it| shifts.get(it)).copied();
        let terms = &mut self.inputs[input].terms;
        let borders = terms.len() - 1;
        for (index, term) in terms.iter_mut().enumerate() {
            let sides = [index.checked_sub(1), (index < borders).then_some(index)];
            term.move_flanks(sides.map(|border| shift(border).unwrap_or(0.0)));
        }
    }

    /// The crisp output, or `None` if no rule applies. Inputs are held within their ranges.
    pub(crate) fn evaluate(&self, inputs: &[f64]) -> Option<f64> {
        let mut aggregate = [0.0; SLICES];
        for rule in &self.rules {
            // In a conclusion, a hedge weighs on the rule's strength and not on the term.
            let strength = self.strength(rule, inputs);
            let strength = if strength > 0.0 { rule.conclusion.hedge.apply(strength) } else { 0.0 };
            if strength > 0.0 {
                for (total, &sample) in
                    aggregate.iter_mut().zip(&self.sampled[rule.conclusion.term])
                {
                    let implied = self.implication.apply(strength, rule.conclusion.degree(sample));
                    *total = self.aggregation.apply(*total, implied);
                }
            }
        }
        self.defuzzifier.slice(&aggregate).map(|slice| self.output.middle_of(slice))
    }

    /// The output term that fits `crisp` best; the earliest of equals.
    pub(crate) fn nearest_term(&self, crisp: f64) -> usize {
        let misfit = |term: &usize| -self.output.terms[*term].at(crisp);
        (0..self.output.terms.len()).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(0)
    }

    fn strength(&self, rule: &Rule, inputs: &[f64]) -> f64 {
        let (operator, mut strength) =
            if rule.needs_all { (self.and, 1.0) } else { (self.or, 0.0) };
        for &(input, clause) in &rule.conditions {
            let Variable { range: [low, high], terms, .. } = &self.inputs[input];
            let membership = terms[clause.term].at(inputs[input].clamp(*low, *high));
            strength = operator.apply(strength, clause.degree(clause.hedge.apply(membership)));
            if rule.needs_all && strength == 0.0 {
                break;
            }
        }
        strength * rule.weight
    }
}

impl Variable {
    fn middle_of(&self, slice: f64) -> f64 {
        let [low, high] = self.range;
        low + (slice + 0.5) * (high - low) / SLICES as f64
    }

    pub(super) fn sample(&self) -> Vec<Samples> {
        let sample =
            |term: &Shape| std::array::from_fn(|slice| term.at(self.middle_of(slice as f64)));
        self.terms.iter().map(sample).collect()
    }
}

impl Clause {
    fn degree(self, membership: f64) -> f64 {
        if self.is_negated { 1.0 - membership } else { membership }
    }
}

impl Hedge {
    fn apply(self, degree: f64) -> f64 {
        // The upper half of some is the lower, turned about the middle.
        let about_middle = |lower: fn(f64) -> f64| {
            if degree <= 0.5 { lower(degree) } else { 1.0 - lower(1.0 - degree) }
        };
        match self {
            Self::None => degree,
            Self::Seldom => about_middle(|degree| (degree / 2.0).sqrt()),
            Self::Somewhat => degree.sqrt(),
            Self::Very => degree * degree,
            Self::Extremely => about_middle(|degree| 2.0 * degree * degree),
            Self::VeryVery => num_traits::pow(degree, 4),
            Self::Any => 1.0,
        }
    }
}

impl Operator {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Min => a.min(b),
            Self::Product => a * b,
            Self::Max => a.max(b),
            Self::Sum => a + b,
            Self::ProbabilisticOr => a + b - a * b,
        }
    }
}

impl Defuzzifier {
    /// The position, in slices, that stands for the whole of `aggregate`.
    fn slice(self, aggregate: &Samples) -> Option<f64> {
        let area = Some(aggregate.iter().sum::<f64>()).filter(|&area| area > 0.0)?;
        let slices = || aggregate.iter().enumerate().map(|(slice, &height)| (slice as f64, height));
        let peaks = || {
            let peak = aggregate.iter().copied().fold(0.0, f64::max);
            slices().filter(move |&(_, height)| height >= peak - 1e-9).map(|(slice, _)| slice)
        };
        match self {
            Self::Centroid => {
                Some(slices().map(|(slice, height)| slice * height).sum::<f64>() / area)
            }
            Self::Bisector => {
                let mut left = 0.0;
                let mut passes_half = |&(_, height): &(f64, f64)| {
                    left += height;
                    left >= area / 2.0
                };
                slices().find(&mut passes_half).map(|(slice, _)| slice)
            }
            Self::SmallestOfMaximum => peaks().next(),
            Self::MiddleOfMaximum => Some(peaks().sum::<f64>() / peaks().count() as f64),
            Self::LargestOfMaximum => peaks().next_back(),
        }
    }
}
