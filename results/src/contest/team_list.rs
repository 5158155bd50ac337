//! The names in a list of teams, as a spreadsheet or a sign-up form exports it.

use std::collections::HashSet;

use super::teams::key;
use crate::grades::csv_rows;

/// The headings of the column that has them: a team's, or else a person's. The likeliest come first.
const HEADINGS: [&[&str]; 2] =
    [&["team", "team name", "teams", "group", "group name"], &["student", "name", "full name"]];

/// Above the headings.
const MOST_TITLE_ROWS: usize = 20;

/// Each with its line.
type Rows = [(u64, Vec<String>)];

fn width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// The rows below one of `headings`, and its column. In a list of one column, only the first row can be a heading.
fn below<'a>(rows: &'a Rows, headings: &[&str]) -> Option<(&'a Rows, usize)> {
    let candidates = rows.iter().enumerate().take(MOST_TITLE_ROWS);
    candidates.filter(|(index, (_, row))| *index == 0 || width(row) > 1).find_map(
        |(index, (_, row))| {
            let column = headings
                .iter()
                .find_map(|&it| row.iter().position(|cell| key(&cell.replace('_', " ")) == it))?;
            // Under one heading, a further cell is more likely the rest of a name.
            let is_cut = width(row) == 1 && rows.iter().any(|(_, other)| width(other) > 1);
            (!is_cut).then_some((&rows[index + 1..], column))
        },
    )
}

/// Each name once, in their order. The list has one name on each line, or a column with a known heading.
pub fn team_names(text: &str) -> Result<Vec<String>, String> {
    let tables = [b',', b';', b'\t'].map(|separator| csv_rows(text, separator));
    let found =
        HEADINGS.iter().find_map(|headings| tables.iter().find_map(|rows| below(rows, headings)));
    let (rows, column) = match (found, tables.iter().flatten().find(|(_, row)| width(row) > 1)) {
        (Some(found), _) => found,
        (None, Some((line, _))) => {
            return Err(format!(
                "line {line} has several columns, and none has the heading `Team`"
            ));
        }
        (None, None) => (&tables[0][..], 0),
    };
    let mut seen = HashSet::new();
    let names = rows.iter().filter_map(|(_, row)| row.get(column));
    let names =
        Vec::from_iter(names.filter(|name| !name.is_empty() && seen.insert(key(name))).cloned());
    if names.is_empty() { Err("it names no team".to_owned()) } else { Ok(names) }
}

#[cfg(test)]
mod tests {
    use super::team_names;

    #[test]
    fn a_list_gives_the_same_teams_however_it_was_saved() {
        for text in [
            "Núñez\nB 2\n",
            "Núñez,\r\n\r\nB 2,\r\nnúñez,\r\n",
            "Name,TEAM\nAda,Núñez\nBo,Núñez\nCy,\nDi,B 2\n",
            "sep=;\nEmail;Team name\na@example.org;Núñez\n;\nb@example.org; B 2 \n",
            "Sign-ups\nName,Spring Cup\nMember,Team\nAda,Núñez\nBo,B 2",
            "group_name\tid\nNúñez\t1\nB 2\t2",
        ] {
            assert_eq!(team_names(text).unwrap(), ["Núñez", "B 2"], "{text:?}");
        }
        assert_eq!(team_names("Team\nSmith, Jones\nName").unwrap(), ["Smith, Jones", "Name"]);
        assert!(team_names("a\nb;c\n").unwrap_err().starts_with("line 2 has several columns"));
        assert_eq!(team_names("Team\n\n").unwrap_err(), "it names no team");
    }
}
