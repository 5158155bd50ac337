//! The names in a list of teams, as a spreadsheet or a sign-up form exports it.

use std::collections::HashSet;

use super::teams::key;
use crate::grades::csv_rows;

/// The headings of the column that has them, the likeliest first.
const HEADINGS: [&str; 8] =
    ["team", "team name", "teams", "group", "group name", "student", "name", "full name"];

/// Each name once, in their order. The list has one name on each line, or a column with a known heading.
pub fn team_names(text: &str) -> Result<Vec<String>, String> {
    let tables = [b',', b';', b'\t'].map(|separator| csv_rows(text, separator));
    let headed = HEADINGS.iter().flat_map(|heading| tables.iter().map(move |rows| (heading, rows)));
    let mut found = headed.filter_map(|(heading, rows)| {
        let ((_, headings), rows) = rows.split_first()?;
        Some((rows, headings.iter().position(|own| key(&own.replace('_', " ")) == *heading)?))
    });
    let (rows, column) = match found.next() {
        Some(found) => found,
        None if let Some((line, _)) =
            tables.iter().flatten().find(|(_, row)| row[1..].iter().any(|it| !it.is_empty())) =>
        {
            return Err(format!(
                "line {line} has several columns, and none has the heading `Team`"
            ));
        }
        None => (&tables[0][..], 0),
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
            "group_name\tid\nNúñez\t1\nB 2\t2",
        ] {
            assert_eq!(team_names(text).unwrap(), ["Núñez", "B 2"], "{text:?}");
        }
        assert!(team_names("a\nb;c\n").unwrap_err().starts_with("line 2 has several columns"));
        assert_eq!(team_names("Team\n\n").unwrap_err(), "it names no team");
    }
}
