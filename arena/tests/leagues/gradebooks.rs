//! The rosters that `arena grade` reads, and the files that it writes for gradebooks.

use crate::grade::{check, plays, student};
use crate::support::Folder;

/// `passes` earns all 10 points, and `fails` none.
fn class(passes: &str, fails: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "rubric.toml",
        format!("title = 'Bots'\ngame = 'ipd:rounds=2'\ncycles = 2\n{}", check("ac", 5.0, 10)),
    );
    folder.write(&format!("in/{passes}"), plays("'defect'"));
    folder.write(&format!("in/{fails}"), plays("'cooperate'"));
    folder
}

const GRADE: &str = "grade rubric.toml --entries in --roster roster.csv";

fn gradebook(folder: &Folder, command: &str) -> String {
    folder.ok(command);
    String::from_utf8(folder.read("graded/grades.csv")).unwrap()
}

#[test]
fn canvas_gets_its_own_columns_back_however_they_were_saved() {
    let folder = class("alphaa_LATE_101_9001_bot.py", "other_109_9002_bot.py");
    let roster = "Student|ID|SIS User ID|SIS Login ID|Section|Essay (7)|Bots (8)|Current Score\n\
                  ||||||Manual Posting|\n    Points Possible|||||5.00|10.00|(read only)\n\
                  \"Álpha, A\"|101|s1|alpha|One|4||80\n=Beta|102|s2|beta|One|3|7|60\nGamma|103|s3|gamma|Two||EX|\n";
    let wanted = "Student,ID,SIS User ID,SIS Login ID,Section,Bots (8)\nPoints Possible,,,,,10\n\
                  \"Álpha, A\",101,s1,alpha,One,10\nother,109,,,,0\n'=Beta,102,s2,beta,One,7\nGamma,103,s3,gamma,Two,EX\n";
    let from_excel = format!("sep=;\r\n{};;;\r\n", roster.replace('|', ";").replace('\n', "\r\n"));
    let in_utf_16 = format!("\u{FEFF}{}", roster.replace('|', "\t").replace("Student", "STUDENT"));
    for saved in [
        roster.replace('|', ",").into_bytes(),
        format!("Name: Games 101\n\n{}", roster.replace("|101|", "|101.0|").replace('|', ","))
            .into_bytes(),
        from_excel.chars().map(|c| c as u8).collect(),
        in_utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        folder.write("roster.csv", saved);
        assert_eq!(gradebook(&folder, GRADE), wanted);
    }
    let grades = folder.json(GRADE);
    assert!(
        student(&grades, "101")["late"] == true && student(&grades, "102")["status"] == "missing"
    );
    assert!(
        folder.ok(GRADE).stdout.contains("not on the roster")
            && folder.path("graded/feedback/Gamma_103.html").exists()
    );

    folder.write("roster.csv", "Student,ID,Section\nA,1,One\n");
    folder.refuses(GRADE, "roster.csv: it lists nobody who has handed in");
    folder.write("roster.csv", "Student,ID,Section\nA,101,One\n\nB,101,One\n");
    folder.refuses(GRADE, "lines 2 and 4 have the same id");
}

#[test]
fn moodle_gets_a_worksheet_or_the_columns_of_its_gradebook() {
    let folder = class(
        "Álpha A_201_assignsubmission_file/bot.py",
        "Beta B_202_assignsubmission_file/bot.py",
    );
    assert_eq!(
        gradebook(&folder, "grade rubric.toml --entries in"),
        "Identifier,Full name,Last modified (grade),Grade\nParticipant 202,Beta B,,0\nParticipant 201,Álpha A,,10\n"
    );
    folder.write(
        "roster.csv",
        "\u{FEFF}Identifier,\"Full name\",Status,Grade,\"Maximum grade\",\"Last modified (grade)\",\"Feedback comments\"\n\
         \"Participant 201\",\"Álpha A\",\"Submitted for grading - 2 hours late\",,100.00,-,Good\n\
         \"Participant 203\",\"Gamma C\",\"No submission\",,100.00,-,\n",
    );
    assert_eq!(
        gradebook(&folder, GRADE),
        "Identifier,Full name,Last modified (grade),Grade\nParticipant 202,Beta B,,0\nParticipant 201,Álpha A,-,10\nParticipant 203,Gamma C,-,0\n"
    );
    let ran = folder.ok(GRADE);
    assert!(
        ran.stdout.contains("late") && ran.stderr.contains("has 100 points for this assignment"),
        "{ran:?}"
    );

    // Its `ID number` is the school's, and here somebody else's in the export.
    let roster = "First name,Last name,ID number,Email address\nÁlpha,A,202,a@example.org\nBeta,B,201,b@example.org\n";
    folder.write("roster.csv", roster);
    assert!(
        gradebook(&folder, GRADE)
            .ends_with("B,Beta,201,b@example.org,0\nA,Álpha,202,a@example.org,10\n")
    );
    folder.write("roster.csv", format!("{roster}Beta,B,300,c@example.org\n"));
    folder.refuses(GRADE, "several of its rows fit `Beta B`");
}

#[test]
fn entries_of_no_export_are_matched_by_whatever_names_them() {
    let folder = class("alpha.py", "B Beta/bot.py");
    folder.write(
        "roster.csv",
        "name,id,email\n\"Alpha, A\",1,alpha@example.org\n\"Beta, B\",2,b@example.org\n",
    );
    assert_eq!(
        gradebook(&folder, GRADE),
        "Name,ID,Email,Bots\n\"Beta, B\",2,b@example.org,0\n\"Alpha, A\",1,alpha@example.org,10\n"
    );
}
