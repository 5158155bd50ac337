//! The first page of the help, which groups the commands by what a user has come to do.

use clap::Command;
use clap::builder::styling::Styles;

const WIDTH: usize = 80;
const INDENT: &str = "           ";

const GROUPS: [(&str, &[&str]); 5] = [
    ("Play and rank", &["league", "duel", "play", "list", "show", "replay", "faults"]),
    ("Write a bot or a game", &["new", "build", "check", "evolve"]),
    ("Teach a course or run a contest", &["grade", "contest", "serve", "report"]),
    ("Do research", &["sweep", "export", "solve", "exploit", "perft", "merge", "combine"]),
    ("Look things up", &["manual"]),
];

/// clap has one heading for all commands, so their list is made here.
pub(crate) fn with_groups(arena: Command) -> Command {
    let styles = Styles::default();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for command in names.iter().filter_map(|name| arena.find_subcommand(name)) {
            let about = command.get_about().unwrap_or_default().to_string();
            let lines = textwrap::wrap(&about, WIDTH - INDENT.len()).join(&format!("\n{INDENT}"));
            list += &format!("  {literal}{:8}{literal:#} {lines}\n", command.get_name());
        }
        list += "\n";
    }
    arena.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let arena = crate::cli::Cli::command();
        let shown = arena.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name);
        let grouped = GROUPS.iter().flat_map(|group| group.1).copied();
        let [mut shown, mut grouped] = [Vec::from_iter(shown), Vec::from_iter(grouped)];
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, shown);
    }
}
