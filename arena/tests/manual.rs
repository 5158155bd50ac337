//! The man page and the completions.

mod support;

use std::process::Command;

use support::{Folder, Ran};

#[test]
fn the_man_page_covers_every_command() {
    let folder = Folder::new();
    let (page, help) = (folder.ok("manual man").stdout, folder.ok("--help").stdout);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands = Vec::from_iter(listed.filter_map(|line| line.split_whitespace().next()));
    assert!(commands.contains(&"league") && page.contains(r"\-\-max\-faults"), "{help}");
    for command in commands.iter().filter(|&&command| command != "help") {
        assert!(page.contains(&format!(".SH \"ARENA {}\"", command.to_uppercase())), "{command}");
    }
}

#[test]
fn bash_completes_a_flag() {
    let folder = Folder::new();
    let typed = "COMP_WORDS=(arena league --cyc) COMP_CWORD=2; _arena arena --cyc league";
    let script = format!("{}\n{typed}; echo $COMPREPLY", folder.ok("manual bash").stdout);
    folder.write("script", script);
    let ran = Ran::from(Command::new("bash").arg(folder.path("script")).output().unwrap());
    assert_eq!(ran.stdout, "--cycles\n", "{ran:?}");
    assert!(folder.ok("manual zsh").stdout.starts_with("#compdef arena"));
    assert!(folder.ok("manual fish").stdout.contains("-l cycles"));
}
