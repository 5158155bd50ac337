//! What the teacher is shown of a class's grades.

use serde_json::{Value, json};

use super::{CheckGrade, Grades, Status, StudentGrade, points};
use crate::render::{self, Column, Format, Grid, count, paragraph};

impl Grades {
    /// A row for each student. A table is followed by what needs the teacher's eye.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            let mut all = json!(self);
            let id = |index: &usize| &self.students[*index].student.id;
            let pairs = self.copies.iter().flat_map(|group| {
                (1..).zip(group).flat_map(move |(next, one)| {
                    group[next..].iter().map(move |other| json!([id(one), id(other)]))
                })
            });
            all["copies"] = Value::from_iter(pairs);
            return render::json(&all);
        }
        let checks = self.students.iter().take(1).flat_map(|first| &first.checks);
        let mut columns =
            vec![Column::text("Student"), Column::text("Id"), Column::figures("Points")];
        columns.extend(checks.map(|check| Column::figures(&check.name)));
        columns.extend(self.league.iter().map(|_| Column::figures("Place")));
        columns.push(Column::text("Notes"));
        let rows = self.students.iter().map(|own| self.row(own, format)).collect();
        let table = Grid { columns, rows }.render(format);
        if format == Format::Csv {
            return table;
        }
        table + "\n" + &String::from_iter(self.notes().iter().map(|note| paragraph(note, format)))
    }

    fn row(&self, own: &StudentGrade, format: Format) -> Vec<String> {
        let is_csv = format == Format::Csv;
        let score = |check: &CheckGrade| match (check.score, check.passed, check.is_open) {
            (score, ..) if is_csv => score.map(|it| it.to_string()).unwrap_or_default(),
            (None, ..) => String::new(),
            (_, passed, is_open) => {
                format!(
                    "{}{} {}",
                    if is_open { "~" } else { "" },
                    check.score_text(),
                    if passed { "✓" } else { "✗" }
                )
            }
        };
        let rank = own.place.as_ref().and_then(|place| place.rank).map(|rank| rank.to_string());
        let notes = [
            (own.status == Status::Missing, "missing"),
            (matches!(own.status, Status::Rejected { .. }), "rejected"),
            (matches!(own.status, Status::Graded { is_starter: true, .. }), "starter"),
            (own.student.is_late, "late"),
            (own.row.is_none(), "not on the roster"),
            (own.checks.iter().any(|check| check.faults > 0), "faults"),
            (is_csv && own.checks.iter().any(|check| check.is_open), "too near to call"),
        ];
        let notes =
            Vec::from_iter(notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)));
        let mut row = vec![own.student.name.clone(), own.student.id.clone(), points(own.points)];
        row.extend(own.checks.iter().map(score));
        row.extend(self.league.iter().map(|_| rank.clone().unwrap_or_default()));
        row.push(notes.join(", "));
        row
    }

    fn notes(&self) -> Vec<String> {
        let checks = || self.students.iter().flat_map(|own| &own.checks);
        let mut notes = vec![format!(
            "{}, graded out of {}.",
            count(self.students.len() as u64, "student", "students"),
            points(self.possible)
        )];
        notes.extend(checks().any(|check| check.is_open).then(|| {
            "A score with ~ is still too near its threshold to call, and counts as it stands."
                .to_owned()
        }));
        notes.extend(self.students.iter().filter_map(|own| match &own.status {
            Status::Rejected { reason, .. } => Some(format!("{} is rejected: {reason}", own.label)),
            _ => None,
        }));
        notes.extend(self.copies.iter().map(|group| {
            let labels =
                Vec::from_iter(group.iter().map(|&index| self.students[index].label.as_str()));
            format!("These play alike, and may be copies: {}.", labels.join(", "))
        }));
        notes
    }
}
