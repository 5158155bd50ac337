//! The list of a class, as a gradebook exports it and as that takes it back with grades.
//!
//! Canvas's columns are those of `lib/gradebook_importer.rb` in its source, and those of Moodle's grading
//! worksheet are from `mod/assign/feedback/offline/importgradeslib.php`.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{CourseSystem, Grades, Status, Student, points};
use crate::render::{csv_text, spreadsheet_text};

/// The columns that say who a student is, in the order that Canvas insists on. Each has the headings that it may have.
const COLUMNS: [(Field, &[&str]); 14] = [
    (Field::Identifier, &["Identifier"]),
    (Field::Name, &["Student", "Full name", "Name"]),
    (Field::LastName, &["LastName", "Surname"]),
    (Field::FirstName, &["FirstName"]),
    (Field::Id, &["ID", "Student ID"]),
    (Field::Other, &["SIS User ID"]),
    (Field::Other, &["SIS Login ID"]),
    (Field::Other, &["Integration ID"]),
    (Field::Other, &["Root Account"]),
    (Field::Section, &["Section"]),
    (Field::Other, &["ID number"]),
    (Field::Other, &["Username"]),
    (Field::Other, &["Email address", "Email"]),
    (Field::Modified, &["Last modified (grade)"]),
];

/// What the worksheet puts before an id.
const PARTICIPANT: &str = "Participant ";
/// Above the headings.
const MOST_TITLE_ROWS: usize = 20;
const POINTS_POSSIBLE: &str = "Points Possible";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Identifier,
    Name,
    FirstName,
    LastName,
    Id,
    Section,
    Modified,
    /// Something else by which an entry may be named.
    Other,
}

/// The students of a class.
#[derive(Clone, Debug, Default)]
pub struct ClassList {
    /// Those of [`COLUMNS`] that it has, each with its heading.
    columns: Vec<(Field, &'static str)>,
    /// The heading of the grades.
    assignment: String,
    /// What the gradebook has as the most points for that.
    pub possible: Option<f64>,
    /// In the order of the file.
    pub rows: Vec<Listed>,
}

/// One row of a [`ClassList`].
#[derive(Clone, Debug)]
pub struct Listed {
    /// Their id is their name if the list has no other.
    pub student: Student,
    cells: Vec<String>,
    /// What the gradebook has for this assignment already.
    earlier_grade: String,
}

/// The form in which headings and names are compared.
fn key(text: &str) -> String {
    text.nfc().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}

impl ClassList {
    /// Reads a gradebook's export, for the assignment with this `title`.
    pub fn parse(text: &str, title: &str) -> Result<Self, String> {
        let position =
            |headings: &[String], name: &str| headings.iter().position(|it| key(it) == key(name));
        let known = |headings: &[String]| {
            let find = |&(field, names): &(Field, &[&'static str])| {
                names.iter().find_map(|&name| Some((field, name, position(headings, name)?)))
            };
            Vec::from_iter(COLUMNS.iter().filter_map(find))
        };
        // The headings are the row with the most known ones, under any of the separators that spreadsheets use.
        let tables = [b'\t', b';', b','].map(|separator| {
            let mut rows = table(text, separator);
            let first = rows.iter().enumerate().take(MOST_TITLE_ROWS);
            let best = first.rev().max_by_key(|(_, (_, row))| known(row).len());
            rows.split_off(best.map_or(0, |(at, _)| at))
        });
        let mut table = tables
            .into_iter()
            .max_by_key(|it| it.first().map_or(0, |(_, headings)| known(headings).len()))
            .unwrap_or_default()
            .into_iter();
        let (_, headings) = table.next().ok_or("it is empty")?;
        let found = known(&headings);
        let columns = found.iter().map(|&(field, name, _)| (field, name)).collect();
        let mut list = Self { columns, ..Self::default() };
        if ![Field::Identifier, Field::Name, Field::LastName, Field::Id]
            .iter()
            .any(|&field| list.has(field))
        {
            return Err("it has no column `Student`, `ID`, `Identifier` or `Name`; export it in English, as CSV".into());
        }
        // Canvas follows an assignment's title with its number.
        let is_assignment = |heading: &String| {
            key(heading) == key(title)
                || heading.rsplit_once(" (").is_some_and(|it| key(it.0) == key(title))
        };
        let grades = headings.iter().position(is_assignment);
        list.assignment = grades.map_or(title, |at| &headings[at]).to_owned();
        let [status, most] = ["Status", "Maximum grade"].map(|name| position(&headings, name));

        let mut lines = HashMap::new();
        for (line, row) in table {
            let cell = |at: Option<usize>| at.and_then(|at| row.get(at)).map_or("", String::as_str);
            let number = |at| cell(at).replace(',', ".").parse().ok();
            // A table of numbers with a gap, as Canvas's is, may be saved with decimal points.
            let whole = |(field, _, at): &(Field, _, usize)| match (field, cell(Some(*at))) {
                (Field::Id, id) => id.strip_suffix(".0").unwrap_or(id).to_owned(),
                (_, other) => other.to_owned(),
            };
            let cells = Vec::from_iter(found.iter().map(whole));
            if row.iter().any(|it| key(it) == key(POINTS_POSSIBLE)) {
                list.possible = number(grades);
                continue;
            }
            let Some(mut student) = list.student_in(&cells) else { continue };
            if student.id.is_empty() {
                return Err(format!("line {line} has no id"));
            }
            if let Some(earlier) = lines.insert(student.id.clone(), line).filter(|_| list.has_ids())
            {
                return Err(format!("lines {earlier} and {line} have the same id"));
            }
            student.is_late =
                cell(status).split_whitespace().any(|word| word.eq_ignore_ascii_case("late"));
            list.possible = list.possible.or(number(most));
            list.rows.push(Listed { student, cells, earlier_grade: cell(grades).to_owned() });
        }
        if list.rows.is_empty() { Err("it lists no student".into()) } else { Ok(list) }
    }

    /// The list that the system of `students` would give, if it had only them.
    pub fn of(students: &[Student], title: &str) -> Self {
        let headings: &[_] = match students.iter().find_map(|it| it.system) {
            Some(CourseSystem::Canvas) => {
                &["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
            }
            Some(CourseSystem::Moodle) => &["Identifier", "Full name"],
            None => &["Name", "ID"],
        };
        let column = |heading: &&'static str| {
            COLUMNS.iter().find(|it| it.1.contains(heading)).map(|it| (it.0, *heading))
        };
        let mut list = Self {
            columns: headings.iter().filter_map(column).collect(),
            assignment: title.into(),
            ..Self::default()
        };
        list.rows = students
            .iter()
            .map(|it| Listed {
                student: it.clone(),
                cells: list.cells_of(it),
                earlier_grade: String::new(),
            })
            .collect();
        list
    }

    fn has(&self, field: Field) -> bool {
        self.columns.iter().any(|column| column.0 == field)
    }

    fn has_ids(&self) -> bool {
        self.has(Field::Identifier) || self.has(Field::Id)
    }

    /// `None` for a row that names nobody, such as Canvas's row of notes on posting.
    fn student_in(&self, cells: &[String]) -> Option<Student> {
        let get =
            |field| self.columns.iter().position(|it| it.0 == field).map(|at| cells[at].as_str());
        let whole = || {
            format!(
                "{} {}",
                get(Field::FirstName).unwrap_or(""),
                get(Field::LastName).unwrap_or("")
            )
        };
        let name =
            String::from_iter(get(Field::Name).map_or_else(whole, String::from).trim().nfc());
        let participant =
            get(Field::Identifier).and_then(|it| it.rsplit(|c: char| !c.is_ascii_digit()).next());
        let id = participant.or(get(Field::Id)).unwrap_or(&name).to_owned();
        let name = if name.is_empty() { id.clone() } else { name };
        (!name.is_empty()).then_some(Student { name, id, system: None, is_late: false })
    }

    fn cells_of(&self, student: &Student) -> Vec<String> {
        let cell = |(field, _): &(Field, &str)| match field {
            Field::Identifier => format!("{PARTICIPANT}{}", student.id),
            Field::Name | Field::LastName => student.name.clone(),
            Field::Id => student.id.clone(),
            _ => String::new(),
        };
        self.columns.iter().map(cell).collect()
    }

    /// The row of each of `students`. One from an export is found by their id if the list has ids, and any
    /// other by whatever names them. It is an error if that is ambiguous, or if none is found.
    pub fn find(&self, students: &[Student]) -> Result<Vec<Option<usize>>, String> {
        let (mut by_id, mut by_name) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (row, Listed { student, cells, .. }) in self.rows.iter().enumerate() {
            by_id.insert(&student.id, row);
            let others = self.columns.iter().zip(cells).filter(|it| it.0.0 == Field::Other);
            let others = others.filter_map(|(_, cell)| cell.split('@').next()).map(String::from);
            // As Canvas writes a name, and as people do.
            let turned = student
                .name
                .split_once(", ")
                .or(student.name.rsplit_once(' '))
                .map(|it| format!("{} {}", it.1, it.0));
            for name in
                [student.name.clone(), student.id.clone()].into_iter().chain(turned).chain(others)
            {
                let rows = by_name.entry(key(&name)).or_default();
                rows.extend((rows.last() != Some(&row)).then_some(row));
            }
        }
        let (mut rows, mut taken) = (Vec::new(), HashMap::new());
        for student in students {
            let row =
                match (by_id.get(&student.id), by_name.get(&key(&student.name)).map(Vec::as_slice))
                {
                    (row, _) if self.has_ids() && (row.is_some() || student.system.is_some()) => {
                        row.copied()
                    }
                    (_, Some([row])) => Some(*row),
                    (_, Some(_)) => {
                        return Err(format!(
                            "several of its rows fit `{}`; give a list that has their ids",
                            student.name
                        ));
                    }
                    (_, None) => None,
                };
            if let Some(other) = row.and_then(|row| taken.insert(row, &student.name)) {
                return Err(format!(
                    "`{other}` and `{}` both fit one student on this list; remove one of the entries",
                    student.name
                ));
            }
            rows.push(row);
        }
        if taken.is_empty() {
            return Err("it lists nobody who has handed in. Is it of another course, or are the entries anonymous?".into());
        }
        Ok(rows)
    }
}

/// The rows that have anything in them, each after its line. Excel's own line that names the separator is none.
pub(crate) fn table(text: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    // A row's position is before the blank lines above it.
    let line = |at: &csv::Position| {
        at.line()
            + text.bytes().skip(at.byte() as usize).take_while(|&byte| byte == b'\n').count() as u64
    };
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(|row| {
        (
            row.position().map_or(0, line),
            Vec::from_iter(row.iter().map(|cell| cell.trim().to_owned())),
        )
    });
    rows.filter(|(_, row)| row.iter().any(|it| !it.is_empty()) && !row[0].starts_with("sep="))
        .collect()
}

impl Grades {
    /// The file that the gradebook imports. It has no other assignment and no comments, so it changes none.
    pub fn for_gradebook(&self) -> String {
        let class = &self.class;
        let is_worksheet = class.has(Field::Identifier);
        let mut headings = Vec::from_iter(class.columns.iter().map(|column| column.1.to_owned()));
        // The worksheet is refused without this column.
        let lacks_time = is_worksheet && !class.has(Field::Modified);
        headings.extend(lacks_time.then(|| "Last modified (grade)".to_owned()));
        let (width, heading) =
            (headings.len(), if is_worksheet { "Grade" } else { &class.assignment });
        let mut rows = vec![(headings, spreadsheet_text(heading))];
        if class.has(Field::Section) && class.has(Field::Id) {
            rows.push((
                vec![POINTS_POSSIBLE.to_owned()],
                points(class.possible.unwrap_or(self.possible)),
            ));
        }
        for own in &self.students {
            let listed = own.row.map(|row| &class.rows[row]);
            let grade = match listed.map_or("", |it| &it.earlier_grade) {
                earlier if earlier.eq_ignore_ascii_case("EX") => "EX".to_owned(),
                // Such a student may have been graded in another way, or with a group.
                earlier
                    if matches!(own.status, Status::Missing)
                        && earlier.contains(char::is_numeric) =>
                {
                    spreadsheet_text(earlier)
                }
                _ => points(own.points),
            };
            rows.push((
                listed.map_or_else(|| class.cells_of(&own.student), |it| it.cells.clone()),
                grade,
            ));
        }
        csv_text(rows.into_iter().map(|(mut cells, grade)| {
            cells.resize(width, String::new());
            // A dash alone is Moodle's word for never, and no formula.
            let cells = cells
                .into_iter()
                .map(|cell| if cell == "-" { cell } else { spreadsheet_text(&cell) });
            Vec::from_iter(cells.chain([grade]))
        }))
    }
}
