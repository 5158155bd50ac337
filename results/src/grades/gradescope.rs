//! One student's grade as the `results.json` of a Gradescope autograder.

use serde_json::{Value, json};

use super::{CheckGrade, Status, StudentGrade};

impl StudentGrade {
    /// `remarks` has a further text for each check. All are marked as plain text, since a bot wrote some of it.
    pub fn for_gradescope(&self, remarks: &[String]) -> Value {
        let test = |(check, remark): (&CheckGrade, &String)| {
            let (measure, score, needed) = (check.measure(), check.score_text(), check.at_least);
            let result = match check.score {
                Some(_) => format!(
                    "Your {measure} in {} matches is {score}, and {needed} is needed: {}.",
                    check.matches,
                    check.verdict()
                ),
                None => "This check was not played.".to_owned(),
            };
            json!({
                "name": check.name,
                "name_format": "text",
                "score": check.points,
                "max_score": check.possible,
                "status": if check.passed { "passed" } else { "failed" },
                "output": format!("{result}\n{remark}").trim_end(),
                "output_format": "text",
            })
        };
        let printed =
            if let Status::Rejected { output, .. } = &self.status { output.as_str() } else { "" };
        json!({
            "score": self.points,
            "output": format!("{}\n{printed}", self.status.sentence()).trim_end(),
            "output_format": "text",
            "tests": Value::from_iter(self.checks.iter().zip(remarks).map(test)),
        })
    }
}
