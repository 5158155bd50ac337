//! Membership functions, under their MATLAB names.

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    /// Rises from the first corner to the second, and falls from the third to the fourth.
    Trapezoid([f64; 4]),
    /// The same with S-shaped flanks.
    Spline([f64; 4]),
    /// Width and centre of the left flank, then of the right.
    Gaussian([f64; 4]),
    /// Width, slope and centre.
    Bell([f64; 3]),
    /// Slope and centre.
    Sigmoid([f64; 2]),
    SigmoidDifference([f64; 4]),
    SigmoidProduct([f64; 4]),
}

/// Each name, with the number of its parameters.
const KNOWN: [(&str, usize); 11] = [
    ("trimf", 3),
    ("trapmf", 4),
    ("smf", 2),
    ("zmf", 2),
    ("pimf", 4),
    ("gaussmf", 2),
    ("gauss2mf", 4),
    ("gbellmf", 3),
    ("sigmf", 2),
    ("dsigmf", 4),
    ("psigmf", 4),
];

impl Shape {
    pub(super) fn new(name: &str, parameters: &[f64]) -> Result<Self, String> {
        const FAR: f64 = f64::INFINITY;
        let shape = match (name, parameters) {
            ("trimf", &[a, b, c]) => Self::Trapezoid([a, b, b, c]),
            ("trapmf", &[a, b, c, d]) => Self::Trapezoid([a, b, c, d]),
            ("smf", &[a, b]) => Self::Spline([a, b, FAR, FAR]),
            ("zmf", &[c, d]) => Self::Spline([-FAR, -FAR, c, d]),
            ("pimf", &[a, b, c, d]) => Self::Spline([a, b, c, d]),
            ("gaussmf", &[width, centre]) => Self::Gaussian([width, centre, width, centre]),
            ("gauss2mf", &[a, b, c, d]) => Self::Gaussian([a, b, c, d]),
            ("gbellmf", &[a, b, c]) => Self::Bell([a, b, c]),
            ("sigmf", &[a, b]) => Self::Sigmoid([a, b]),
            ("dsigmf", &[a, b, c, d]) => Self::SigmoidDifference([a, b, c, d]),
            ("psigmf", &[a, b, c, d]) => Self::SigmoidProduct([a, b, c, d]),
            _ => {
                return Err(match KNOWN.iter().find(|(known, _)| *known == name) {
                    Some((_, count)) => {
                        format!("{name} takes {count} numbers, not {}", parameters.len())
                    }
                    None => format!(
                        "the shape must be one of {}",
                        KNOWN.map(|(name, _)| name).join(", ")
                    ),
                });
            }
        };
        match shape {
            Self::Trapezoid(corners) if !corners.is_sorted() => {
                Err(format!("{name}'s numbers must be in rising order"))
            }
            // A flank with an infinite foot never falls.
            Self::Trapezoid([a, b, c, d]) => Ok(Self::Trapezoid([
                a,
                if a == -FAR { a } else { b },
                if d == FAR { d } else { c },
                d,
            ])),
            _ if parameters.iter().any(|number| number.is_infinite()) => {
                Err("only trimf and trapmf may have infinite numbers".to_owned())
            }
            Self::Spline([a, b, c, d]) if a > b || c > d => {
                Err(format!("{name}'s numbers must be in rising order"))
            }
            Self::Gaussian([0.0, ..] | [_, _, 0.0, _]) | Self::Bell([0.0, ..]) => {
                Err(format!("{name}'s width must not be 0"))
            }
            _ => Ok(shape),
        }
    }

    /// Moves the left flank and the right. A shape with one centre moves by their mean.
    pub(super) fn move_flanks(&mut self, [left, right]: [f64; 2]) {
        match self {
            Self::Trapezoid([a, b, c, d]) | Self::Spline([a, b, c, d]) => {
                (*a, *b, *c, *d) = (*a + left, *b + left, *c + right, *d + right);
            }
            Self::Gaussian([_, from, _, to])
            | Self::SigmoidDifference([_, from, _, to])
            | Self::SigmoidProduct([_, from, _, to]) => (*from, *to) = (*from + left, *to + right),
            Self::Bell([_, _, centre]) => *centre += left.midpoint(right),
            Self::Sigmoid([slope, centre]) => *centre += if *slope > 0.0 { left } else { right },
        }
    }

    pub(super) fn at(&self, x: f64) -> f64 {
        let sigmoid = |slope: f64, centre: f64| 1.0 / (1.0 + libm::exp(-slope * (x - centre)));
        let flank =
            |width: f64, beyond: f64| libm::exp(-0.5 * num_traits::pow(beyond.max(0.0) / width, 2));
        let smooth =
            |t: f64| if t <= 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * num_traits::pow(1.0 - t, 2) };
        match *self {
            Self::Trapezoid([a, b, c, d]) => ramp(x, a, b).min(ramp(-x, -d, -c)),
            Self::Spline([a, b, c, d]) => smooth(ramp(x, a, b)) * smooth(ramp(-x, -d, -c)),
            Self::Gaussian([left, from, right, to]) => flank(left, from - x) * flank(right, x - to),
            Self::Bell([width, slope, centre]) => {
                1.0 / (1.0 + libm::pow(((x - centre) / width).abs(), 2.0 * slope))
            }
            Self::Sigmoid([slope, centre]) => sigmoid(slope, centre),
            Self::SigmoidDifference([a, b, c, d]) => (sigmoid(a, b) - sigmoid(c, d)).abs(),
            Self::SigmoidProduct([a, b, c, d]) => sigmoid(a, b) * sigmoid(c, d),
        }
    }
}

/// 0 up to `foot` and 1 from `top`, which may be the same point.
fn ramp(x: f64, foot: f64, top: f64) -> f64 {
    if x >= top {
        1.0
    } else if x <= foot {
        0.0
    } else {
        (x - foot) / (top - foot)
    }
}
